package droidconc.android.server;

import android.app.Activity;
import android.app.ResultInfo;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.media.RingtoneManager;
import android.net.Uri;
import android.provider.Settings;
import android.speech.RecognizerIntent;
import droidconc.android.providers.Samples;
import java.util.ArrayList;
import java.util.List;

/** The rest of the device's apps, as one that opens any implicit intent, and returns at once. */
final class OtherApps {
  static final String NAME = "com.android.other";

  private OtherApps() {}

  /** An intent that names a package needs that package, and only the system's own are installed. */
  static boolean handle(Intent intent, String app) {
    String target = intent.getComponent() != null ? intent.getComponent().getPackageName() : intent.getPackage();
    if (target == null) {
      return intent.getAction() != null || intent.getData() != null;
    }
    return !target.equals(app) && (target.equals("android") || target.startsWith("com.android."));
  }

  /** Null for a package that is not installed. */
  static ApplicationInfo info(String name) {
    if (!NAME.equals(name) && !"android".equals(name)) {
      return null;
    }
    ApplicationInfo info = new ApplicationInfo();
    info.packageName = info.processName = name;
    info.nonLocalizedLabel = "Other app";
    info.flags = ApplicationInfo.FLAG_SYSTEM | ApplicationInfo.FLAG_INSTALLED;
    return info;
  }

  static ActivityInfo activity() {
    ActivityInfo info = new ActivityInfo();
    info.applicationInfo = info(NAME);
    info.packageName = NAME;
    info.name = NAME + ".Main";
    info.exported = true;
    return info;
  }

  /** The user picks a sample where there is one, and otherwise backs out. */
  static ResultInfo answer(Intent intent, String type, Permissions permissions) {
    Intent data = switch (String.valueOf(intent.getAction())) {
      case "android.content.pm.action.REQUEST_PERMISSIONS" -> permissions.answer(intent);
      case "android.intent.action.PICK", "android.intent.action.GET_CONTENT", "android.intent.action.OPEN_DOCUMENT" -> {
        Uri picked = Samples.pick(intent.getData(), type);
        yield picked == null ? null : new Intent().setData(picked);
      }
      case "android.provider.action.PICK_IMAGES" -> new Intent().setData(Samples.pick(null, "image/*"));
      case "android.intent.action.RINGTONE_PICKER" ->
          new Intent().putExtra(RingtoneManager.EXTRA_RINGTONE_PICKED_URI, Settings.System.DEFAULT_RINGTONE_URI);
      case "android.speech.action.RECOGNIZE_SPEECH" ->
          new Intent().putStringArrayListExtra(RecognizerIntent.EXTRA_RESULTS, new ArrayList<>(List.of("hello")));
      default -> null;
    };
    return new ResultInfo(null, 0, data == null ? Activity.RESULT_CANCELED : Activity.RESULT_OK, data);
  }
}
