package droidconc.android.server;

import android.media.AudioManager;
import android.os.Environment;
import android.os.UserHandle;
import android.os.storage.StorageVolume;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import droidconc.android.Storage;
import java.io.File;
import java.util.Map;

/** What the lesser system services say about this device: awake, unlocked, offline, and with shared storage. */
final class Hardware {
  interface Answer {
    Object to(Object[] arguments) throws Exception;
  }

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
          "getPrimaryClipDescription", (Answer) _ -> SystemServer.current.clip instanceof android.content.ClipData clip ? clip.getDescription() : null,
          "hasPrimaryClip", (Answer) _ -> SystemServer.current.clip != null,
          "hasClipboardText", (Answer) _ -> SystemServer.current.clip != null);
      case "input" -> Map.of(
          "getInputDeviceIds", new int[] {KeyCharacterMap.VIRTUAL_KEYBOARD},
          "getInputDevice", (Answer) _ -> keyboard());
      case "IImeTracker" -> Map.of("onStart", (Answer) _ -> android.view.inputmethod.ImeTracker.Token.empty());
      case "mount" -> Map.of(
          "getVolumeList", (Answer) _ -> new StorageVolume[] {volume()},
          "mkdirs", (Answer) arguments -> new File((String) arguments[1]).mkdirs());
      case "notification" -> Map.of("areNotificationsEnabled", true, "areNotificationsEnabledForPackage", true);
      case "permissionmgr" -> Map.of(
          "checkPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]),
          "checkUidPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]));
      case "power" -> Map.of("isInteractive", true, "isDisplayInteractive", true, "isWakeLockLevelSupported", true);
      case "telecom" -> Map.of("getCallStateUsingPackage", (Answer) _ -> SystemServer.current.telephony.callState);
      case "telephony.registry" -> Map.of("listenWithEventList", (Answer) arguments -> SystemServer.current.telephony.listen(arguments));
      case "uimode" -> Map.of("getCurrentModeType", android.content.res.Configuration.UI_MODE_TYPE_NORMAL, "getNightMode", 1);
      case "user" -> Map.of("isUserUnlocked", true, "isUserUnlockingOrUnlocked", true, "isUserRunning", true, "getProfileIds", new int[] {0});
      default -> Map.of();
    };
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
