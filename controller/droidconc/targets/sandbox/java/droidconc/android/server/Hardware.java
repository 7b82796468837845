package droidconc.android.server;

import android.app.AppOpsManager;
import android.app.NotificationChannel;
import android.app.SyncNotedAppOp;
import android.content.ClipData;
import android.content.pm.ParceledListSlice;
import android.content.res.Configuration;
import android.hardware.biometrics.BiometricManager;
import android.media.AudioManager;
import android.net.ConnectivityManager;
import android.net.DhcpInfo;
import android.net.NetworkInfo;
import android.net.NetworkRequest;
import android.net.wifi.WifiInfo;
import android.net.wifi.WifiManager;
import android.os.BatteryManager;
import android.os.BatteryProperty;
import android.os.Environment;
import android.os.UserHandle;
import android.os.storage.StorageVolume;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.inputmethod.ImeTracker;
import com.android.internal.inputmethod.InputMethodInfoSafeList;
import droidconc.android.Hidden;
import droidconc.android.Storage;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the lesser system services say about this device: awake, unlocked, offline, and with shared storage. */
final class Hardware {
  interface Answer {
    Object to(Object[] arguments) throws Exception;
  }

  /** They are on, but never get a fix. */
  private static final List<String> LOCATORS = List.of("gps", "network", "passive");

  private static final long FREE_BYTES = 2L << 30;

  private Hardware() {}

  /** A service's answers, by the name of the method. */
  static Map<String, Object> answers(String service) {
    return switch (service) {
      case "appops" -> Stream.of("noteOperation", "noteOperationForDevice", "noteProxyOperation", "noteProxyOperationWithState",
              "startOperation", "startOperationForDevice", "startProxyOperation", "startProxyOperationWithState")
          .collect(Collectors.toMap(name -> name, _ -> new SyncNotedAppOp(AppOpsManager.MODE_ALLOWED, 0, null, OtherApps.NAME)));
      case "audio" -> Map.of(
          "requestAudioFocus", AudioManager.AUDIOFOCUS_REQUEST_GRANTED,
          "abandonAudioFocus", AudioManager.AUDIOFOCUS_REQUEST_GRANTED,
          "getRingerModeExternal", AudioManager.RINGER_MODE_NORMAL,
          "getStreamMaxVolume", 15,
          "getStreamVolume", 7);
      case "auth" -> Map.of("canAuthenticate", BiometricManager.BIOMETRIC_ERROR_NONE_ENROLLED);
      case "batteryproperties" -> Map.of("getProperty", (Answer) arguments -> {
        ((BatteryProperty) arguments[1]).setLong((int) arguments[0] == BatteryManager.BATTERY_PROPERTY_STATUS ? BatteryManager.BATTERY_STATUS_DISCHARGING : 80);
        return 0;
      });
      case "clipboard" -> Map.of(
          "setPrimaryClip", (Answer) arguments -> SystemServer.current.clip = arguments[0],
          "clearPrimaryClip", (Answer) _ -> SystemServer.current.clip = null,
          "getPrimaryClip", (Answer) _ -> SystemServer.current.clip,
          "getPrimaryClipDescription", (Answer) _ -> SystemServer.current.clip instanceof ClipData clip ? clip.getDescription() : null,
          "hasPrimaryClip", (Answer) _ -> SystemServer.current.clip != null,
          "hasClipboardText", (Answer) _ -> SystemServer.current.clip != null);
      case "connectivity" -> Map.of(
          "getNetworkInfo", (Answer) arguments -> disconnected((int) arguments[0]),
          "getAllNetworkInfo", (Answer) _ -> new NetworkInfo[] {disconnected(ConnectivityManager.TYPE_MOBILE), disconnected(ConnectivityManager.TYPE_WIFI)},
          "listenForNetwork", (Answer) _ -> new NetworkRequest.Builder().build(),
          "requestNetwork", (Answer) _ -> new NetworkRequest.Builder().build());
      case "input" -> Map.of(
          "getInputDeviceIds", new int[] {KeyCharacterMap.VIRTUAL_KEYBOARD},
          "getInputDevice", (Answer) _ -> keyboard());
      case "IImeTracker" -> Map.of("onStart", (Answer) _ -> ImeTracker.Token.empty());
      case "input_method" -> Map.of(
          "getInputMethodList", (Answer) _ -> InputMethodInfoSafeList.empty(),
          "getEnabledInputMethodList", (Answer) _ -> InputMethodInfoSafeList.empty());
      case "jobscheduler" -> Jobs.answers();
      case "locale" -> Map.of(
          "getSystemLocales", (Answer) _ -> Screen.configuration().getLocales(),
          "setApplicationLocales", (Answer) arguments -> SystemServer.current.locales = arguments[2],
          "getApplicationLocales", (Answer) _ -> SystemServer.current.locales);
      case "location" -> Map.of(
          "getAllProviders", (Answer) _ -> new ArrayList<>(LOCATORS),
          "getProviders", (Answer) _ -> new ArrayList<>(LOCATORS),
          "getBestProvider", LOCATORS.getFirst(),
          "hasProvider", (Answer) arguments -> LOCATORS.contains(arguments[0]),
          "isProviderEnabledForUser", (Answer) arguments -> LOCATORS.contains(arguments[0]),
          "forwardGeocode", (Answer) arguments -> Hidden.call(arguments[1], "onError", "Service not Available"),
          "reverseGeocode", (Answer) arguments -> Hidden.call(arguments[1], "onError", "Service not Available"),
          "isLocationEnabledForUser", true);
      case "mount" -> Map.of(
          "getVolumeList", (Answer) _ -> new StorageVolume[] {volume()},
          "getAllocatableBytes", FREE_BYTES,
          "mkdirs", (Answer) arguments -> new File((String) arguments[1]).mkdirs());
      case "notification" -> Map.of(
          "areNotificationsEnabled", true,
          "createNotificationChannels", (Answer) arguments -> addChannels((ParceledListSlice<?>) arguments[1]),
          "getNotificationChannels", (Answer) _ -> new ParceledListSlice<>(new ArrayList<>(SystemServer.current.channels.values())),
          "deleteNotificationChannel", (Answer) arguments -> SystemServer.current.channels.remove(arguments[1]),
          "getNotificationChannel", (Answer) arguments -> SystemServer.current.channels.get(arguments[3]));
      case "permissionmgr" -> Map.of(
          "getPermissionInfo", (Answer) arguments -> Permissions.info((String) arguments[0]),
          "checkPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]),
          "checkUidPermission", (Answer) arguments -> SystemServer.current.permissions.check((String) arguments[1]));
      case "phone" -> Map.of("getNetworkCountryIsoForPhone", "us");
      case "power" -> Map.of("isInteractive", true, "isDisplayInteractive", true, "isWakeLockLevelSupported", true);
      case "shortcut" -> Map.of("setDynamicShortcuts", true, "addDynamicShortcuts", true, "updateShortcuts", true,
          "getMaxShortcutCountPerActivity", 15, "getIconMaxDimensions", 96);
      case "storagestats" -> Map.of("getTotalBytes", 2 * FREE_BYTES, "getFreeBytes", FREE_BYTES);
      case "telecom" -> Map.of("getCallStateUsingPackage", (Answer) _ -> SystemServer.current.telephony.callState);
      case "telephony.registry" -> Map.of("listenWithEventList", (Answer) arguments -> SystemServer.current.telephony.listen(arguments));
      case "uimode" -> Map.of("getCurrentModeType", Configuration.UI_MODE_TYPE_NORMAL, "getNightMode", 1);
      case "user" -> Map.of("isUserUnlocked", true, "isUserUnlockingOrUnlocked", true, "isUserRunning", true, "getProfileIds", new int[] {0});
      case "wifi" -> Map.of("getConnectionInfo", (Answer) _ -> new WifiInfo.Builder().build(), "getDhcpInfo", (Answer) _ -> new DhcpInfo(),
          "getWifiEnabledState", WifiManager.WIFI_STATE_DISABLED);
      default -> Map.of();
    };
  }

  private static NetworkInfo disconnected(int type) {
    NetworkInfo info = new NetworkInfo(type, 0, ConnectivityManager.getNetworkTypeName(type), "");
    info.setDetailedState(NetworkInfo.DetailedState.DISCONNECTED, null, null);
    return info;
  }

  private static Object addChannels(ParceledListSlice<?> channels) {
    for (Object channel : channels.getList()) {
      SystemServer.current.channels.putIfAbsent(((NotificationChannel) channel).getId(), (NotificationChannel) channel);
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
