package droidconc.android.server;

import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.PermissionInfo;
import android.os.Build;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The app holds what its manifest names. A run-time permission must be asked for first, and the user agrees unless told to deny it. */
final class Permissions {
  private static final Pattern AT_RUN_TIME = Pattern.compile("android\\.permission\\.("
      + "(READ|WRITE)_(CALENDAR|CALL_LOG|CONTACTS|EXTERNAL_STORAGE)|READ_(MEDIA_\\w+|PHONE_STATE|PHONE_NUMBERS|SMS)"
      + "|ACCESS_(FINE|COARSE|BACKGROUND|MEDIA)_LOCATION|BLUETOOTH_(SCAN|CONNECT|ADVERTISE)|(SEND|RECEIVE)_(SMS|MMS)"
      + "|CAMERA|RECORD_AUDIO|CALL_PHONE|GET_ACCOUNTS|BODY_SENSORS|ACTIVITY_RECOGNITION|POST_NOTIFICATIONS|NEARBY_WIFI_DEVICES)");

  private static final List<String> DENIED = List.of(System.getProperty("droidconc.denied", "").split(","));

  private final List<String> requested;
  private final Set<String> granted = new TreeSet<>();

  Permissions(App app) {
    requested = app.manifest().requestedPermissions.stream().filter(name -> !DENIED.contains(name)).toList();
    boolean asks = app.manifest().applicationInfo.targetSdkVersion >= Build.VERSION_CODES.M;
    for (String permission : requested) {
      if (!asks || !AT_RUN_TIME.matcher(permission).matches()) {
        granted.add(permission);
      }
    }
  }

  /** Null for a permission that neither Android nor the app defines. */
  static PermissionInfo info(String name) {
    for (PackageParser.Permission own : SystemServer.current.app.manifest().permissions) {
      if (own.info.name.equals(name)) {
        return own.info;
      }
    }
    PermissionInfo info = new PermissionInfo();
    info.nonLocalizedLabel = info.name = name;
    info.packageName = "android";
    info.protectionLevel = AT_RUN_TIME.matcher(name).matches() ? PermissionInfo.PROTECTION_DANGEROUS : PermissionInfo.PROTECTION_NORMAL;
    return name.startsWith("android.permission.") ? info : null;
  }

  Set<String> granted() {
    return granted;
  }

  int check(String permission) {
    return permission != null && granted.contains(permission) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
  }

  /** The result of the system's dialog. */
  Intent answer(Intent request) {
    String[] names = request.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    Arrays.stream(names).filter(requested::contains).forEach(granted::add);
    return new Intent(request.getAction())
        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, names)
        .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, Arrays.stream(names).mapToInt(this::check).toArray());
  }

  String describe() {
    return String.join(",", granted);
  }
}
