package droidconc.android.server;

import android.app.Activity;
import android.app.ResultInfo;
import android.content.ContentResolver;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.res.Resources;
import android.graphics.Bitmap;
import android.graphics.Color;
import android.graphics.drawable.BitmapDrawable;
import android.graphics.drawable.Drawable;
import android.media.RingtoneManager;
import android.net.Uri;
import android.os.Bundle;
import android.provider.MediaStore;
import android.provider.Settings;
import android.speech.RecognizerIntent;
import droidconc.android.providers.Documents;
import droidconc.android.providers.Samples;
import droidconc.link.Replaces;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rest of the device's apps, as one that opens any implicit intent, and returns at once. */
public final class OtherApps {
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
    info.metaData = Bundle.forPair(RecognizerIntent.DETAILS_META_DATA, NAME + ".Details");
    return info;
  }

  /** The user picks a sample where there is one, and otherwise backs out. */
  static ResultInfo answer(Intent intent, String type, SystemServer server) {
    Intent data = switch (String.valueOf(intent.getAction())) {
      case "android.content.pm.action.REQUEST_PERMISSIONS" -> server.permissions.answer(intent);
      case "android.intent.action.PICK" -> holding(Samples.pick(intent.getData(), type));
      case "android.intent.action.GET_CONTENT" -> {
        Uri row = Samples.pick(intent.getData(), type);
        yield holding(row != null ? row : document(intent, type));
      }
      case "android.intent.action.OPEN_DOCUMENT" -> holding(document(intent, type));
      case "android.intent.action.CREATE_DOCUMENT" -> holding(Documents.create(intent.getStringExtra(Intent.EXTRA_TITLE)));
      case "android.intent.action.OPEN_DOCUMENT_TREE" -> holding(Documents.tree());
      case "android.media.action.IMAGE_CAPTURE" -> photograph(intent, server.process.application().getContentResolver());
      case "android.provider.action.PICK_IMAGES" -> new Intent().setData(Samples.pick(null, "image/*"));
      case "android.intent.action.RINGTONE_PICKER" ->
          new Intent().putExtra(RingtoneManager.EXTRA_RINGTONE_PICKED_URI, Settings.System.DEFAULT_RINGTONE_URI);
      case "android.speech.action.RECOGNIZE_SPEECH" ->
          new Intent().putStringArrayListExtra(RecognizerIntent.EXTRA_RESULTS, new ArrayList<>(List.of("hello")));
      default -> null;
    };
    return new ResultInfo(null, 0, data == null ? Activity.RESULT_CANCELED : Activity.RESULT_OK, data);
  }

  /** The result of an ordered broadcast once it has been here. */
  static Broadcasts.Result reply(Intent intent, Broadcasts.Result initial) {
    if (!RecognizerIntent.ACTION_GET_LANGUAGE_DETAILS.equals(intent.getAction())) {
      return initial;
    }
    Bundle details = Bundle.forPair(RecognizerIntent.EXTRA_LANGUAGE_PREFERENCE, "en-US");
    details.putStringArrayList(RecognizerIntent.EXTRA_SUPPORTED_LANGUAGES, new ArrayList<>(List.of("en-US")));
    return new Broadcasts.Result(Activity.RESULT_OK, null, details);
  }

  private static Intent holding(Uri uri) {
    int granted = Intent.FLAG_GRANT_READ_URI_PERMISSION | Intent.FLAG_GRANT_WRITE_URI_PERMISSION;
    return uri == null ? null : new Intent().setData(uri).addFlags(granted);
  }

  private static Uri document(Intent intent, String type) {
    String[] types = intent.getStringArrayExtra(Intent.EXTRA_MIME_TYPES);
    return Documents.pick(Stream.of(types != null ? types : new String[] {type}).map(String::valueOf).toList());
  }

  /** The camera writes where it is told to, and otherwise returns a thumbnail. */
  private static Intent photograph(Intent intent, ContentResolver resolver) {
    if (!(intent.getParcelableExtra(MediaStore.EXTRA_OUTPUT, Object.class) instanceof Uri output)) {
      return new Intent("inline-data").putExtra("data", picture(160));
    }
    try (OutputStream stream = resolver.openOutputStream(output)) {
      // ExifInterface does not recognise a file of less than 5,000 bytes.
      return stream != null && picture(1024).compress(Bitmap.CompressFormat.JPEG, 90, stream) ? new Intent() : null;
    } catch (IOException | IllegalArgumentException unwritable) {
      return null;
    }
  }

  @Replaces({"android.app.WallpaperManager#getDrawable", "android.app.WallpaperManager#getFastDrawable"})
  public static Drawable wallpaper() {
    return new BitmapDrawable(Resources.getSystem(), picture(360));
  }

  private static Bitmap picture(int width) {
    Bitmap picture = Bitmap.createBitmap(width, width * 3 / 4, Bitmap.Config.ARGB_8888);
    picture.eraseColor(Color.GRAY);
    return picture;
  }
}
