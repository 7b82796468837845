package droidconc.android.server;

import android.app.NotificationChannel;
import android.app.job.JobScheduler;
import android.content.ClipData;
import android.content.pm.ParceledListSlice;
import android.content.res.Configuration;
import android.media.AudioManager;
import android.net.DhcpInfo;
import android.net.wifi.WifiInfo;
import android.net.wifi.WifiManager;
import android.os.Environment;
import android.os.UserHandle;
import android.os.storage.StorageVolume;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.inputmethod.ImeTracker;
import com.android.internal.inputmethod.InputMethodInfoSafeList;
import droidconc.android.Storage;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the lesser system services say about this device: awake, unlocked, offline, and with shared storage. */
final class Hardware {
  interface Answer {
    Object to(Object[] arguments) throws Exception;
  }

  /** They are on, but never get a fix. */
  private static final List<String> LOCATORS = List.of("gps", "network", "passive");

  private Hardware() {}

  /** A service's answers, by the name of the method. */
  static Map<String, Object> answers(String service) {
    return switch (service) {
      case "audio" -> Map.of(
          "requestAudioFocus", AudioManager.AUDIOFOCUS_REQUEST_GRANTED,
          "abandonAudioFocus", AudioManager.AUDIOFOCUS_REQUEST_GRANTED,
          "getRingerModeExternal", AudioManager.RINGER_MODE_NORMAL,
          "getStreamMaxVolume", 15,
          "getStreamVolume", 7);
      case "clipboard" -> Map.of(
          "setPrimaryClip", (Answer) arguments -> SystemServer.current.clip = arguments[0],
          "clearPrimaryClip", (Answer) _ -> SystemServer.current.clip = null,
          "getPrimaryClip", (Answer) _ -> SystemServer.current.clip,
          "getPrimaryClipDescription", (Answer) _ -> SystemServer.current.clip instanceof ClipData clip ? clip.getDescription() : null,
          "hasPrimaryClip", (Answer) _ -> SystemServer.current.clip != null,
          "hasClipboardText", (Answer) _ -> SystemServer.current.clip != null);
      case "input" -> Map.of(
          "getInputDeviceIds", new int[] {KeyCharacterMap.VIRTUAL_KEYBOARD},
          "getInputDevice", (Answer) _ -> keyboard());
      case "IImeTracker" -> Map.of("onStart", (Answer) _ -> ImeTracker.Token.empty());
      case "input_method" -> Map.of(
          "getInputMethodList", (Answer) _ -> InputMethodInfoSafeList.empty(),
          "getEnabledInputMethodList", (Answer) _ -> InputMethodInfoSafeList.empty());
      case "jobscheduler" -> Map.of("schedule", JobScheduler.RESULT_SUCCESS, "enqueue", JobScheduler.RESULT_SUCCESS);
      case "location" -> Map.of(
          "getAllProviders", (Answer) _ -> new ArrayList<>(LOCATORS),
          "getProviders", (Answer) _ -> new ArrayList<>(LOCATORS),
          "getBestProvider", LOCATORS.getFirst(),
          "hasProvider", (Answer) arguments -> LOCATORS.contains(arguments[0]),
          "isProviderEnabledForUser", (Answer) arguments -> LOCATORS.contains(arguments[0]),
          "isLocationEnabledForUser", true);
      case "mount" -> Map.of(
          "getVolumeList", (Answer) _ -> new StorageVolume[] {volume()},
          "mkdirs", (Answer) arguments -> new File((String) arguments[1]).mkdirs());
      case "notification" -> Map.of(
          "areNotificationsEnabled", true,
          "createNotificationChannels", (Answer) arguments -> addChannels((ParceledListSlice<?>) arguments[1]),
          "getNotificationChannel", (Answer) arguments -> SystemServer.current.channels.get(arguments[3]));
      case "permissionmgr" -> Map.of(
          "checkPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]),
          "checkUidPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]));
      case "power" -> Map.of("isInteractive", true, "isDisplayInteractive", true, "isWakeLockLevelSupported", true);
      case "telecom" -> Map.of("getCallStateUsingPackage", (Answer) _ -> SystemServer.current.telephony.callState);
      case "telephony.registry" -> Map.of("listenWithEventList", (Answer) arguments -> SystemServer.current.telephony.listen(arguments));
      case "uimode" -> Map.of("getCurrentModeType", Configuration.UI_MODE_TYPE_NORMAL, "getNightMode", 1);
      case "user" -> Map.of("isUserUnlocked", true, "isUserUnlockingOrUnlocked", true, "isUserRunning", true, "getProfileIds", new int[] {0});
      case "wifi" -> Map.of("getConnectionInfo", (Answer) _ -> new WifiInfo.Builder().build(), "getDhcpInfo", (Answer) _ -> new DhcpInfo(),
          "getWifiEnabledState", WifiManager.WIFI_STATE_DISABLED);
      default -> Map.of();
    };
  }

  private static Object addChannels(ParceledListSlice<?> channels) {
    for (Object channel : channels.getList()) {
      SystemServer.current.channels.putIfAbsent(((NotificationChannel) channel).getId(), channel);
    }
    return null;
  }

  private static InputDevice keyboard() {
    return new InputDevice.Builder()
        .setId(KeyCharacterMap.VIRTUAL_KEYBOARD)
        .setName("Virtual")
        .setSources(InputDevice.SOURCE_KEYBOARD | InputDevice.SOURCE_DPAD)
        .setKeyboardType(InputDevice.KEYBOARD_TYPE_ALPHABETIC)
        .setKeyCharacterMap(KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD))
        .build();
  }

  private static StorageVolume volume() {
    File path = new File(Storage.EXTERNAL);
    return new StorageVolume("emulated;0", path, path, "Internal shared storage", true, false, true, false, false, 0,
        UserHandle.SYSTEM, null, null, Environment.MEDIA_MOUNTED);
  }
}
