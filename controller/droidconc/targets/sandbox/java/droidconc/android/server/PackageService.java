package droidconc.android.server;

import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.*;
import android.content.pm.FeatureInfo;
import android.content.pm.IPackageInstaller;
import android.content.pm.pkg.FrameworkPackageUserState;
import droidconc.runtime.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The package manager, as the app's process calls it. */
@SuppressWarnings("rawtypes")
final class PackageService extends IPackageManager.Default {
  private static final Set<String> FEATURES = Set.of(
      PackageManager.FEATURE_TOUCHSCREEN, PackageManager.FEATURE_TOUCHSCREEN_MULTITOUCH, PackageManager.FEATURE_FAKETOUCH,
      PackageManager.FEATURE_SCREEN_PORTRAIT, PackageManager.FEATURE_AUDIO_OUTPUT, PackageManager.FEATURE_MICROPHONE,
      PackageManager.FEATURE_CAMERA, PackageManager.FEATURE_CAMERA_ANY, PackageManager.FEATURE_SENSOR_ACCELEROMETER,
      PackageManager.FEATURE_WIFI, PackageManager.FEATURE_LOCATION, PackageManager.FEATURE_WEBVIEW, PackageManager.FEATURE_APP_WIDGETS);
  private static Signature signature;

  private static Packages packages() {
    return SystemServer.current.packages;
  }

  private static PackageParser.Package manifest() {
    return SystemServer.current.app.manifest();
  }

  private static boolean isApp(String name) {
    return manifest().packageName.equals(name);
  }

  @Override
  public boolean isPackageAvailable(String name, int user) {
    return isApp(name);
  }

  @Override
  public PackageInfo getPackageInfo(String name, long flags, int user) {
    if (!isApp(name)) {
      PackageInfo other = new PackageInfo();
      other.packageName = name;
      other.applicationInfo = OtherApps.info(name);
      return other.applicationInfo == null ? null : other;
    }
    int unsigned = (int) flags & ~(PackageManager.GET_SIGNATURES | PackageManager.GET_SIGNING_CERTIFICATES);
    PackageInfo info = PackageParser.generatePackageInfo(manifest(), new int[0], unsigned, Clock.EPOCH_MILLIS, Clock.EPOCH_MILLIS,
        SystemServer.current.permissions.granted(), FrameworkPackageUserState.DEFAULT, 0);
    if (info != null && unsigned != (int) flags) {
      signature = signature != null ? signature : Signatures.of(manifest().baseCodePath);
      info.signatures = new Signature[] {signature};
      info.signingInfo = new SigningInfo(new SigningDetails(info.signatures, 2, null, null));
    }
    return info;
  }

  @Override
  public ApplicationInfo getApplicationInfo(String name, long flags, int user) {
    return isApp(name) ? PackageParser.generateApplicationInfo(manifest(), (int) flags, FrameworkPackageUserState.DEFAULT, 0) : OtherApps.info(name);
  }

  @Override
  public int getTargetSdkVersion(String name) {
    return manifest().applicationInfo.targetSdkVersion;
  }

  @Override
  public int getPackageUid(String name, long flags, int user) {
    return isApp(name) ? App.UID : -1;
  }

  @Override
  public String[] getPackagesForUid(int uid) {
    return uid == App.UID ? new String[] {manifest().packageName} : null;
  }

  @Override
  public String getNameForUid(int uid) {
    return uid == App.UID ? manifest().packageName : null;
  }

  @Override
  public ParceledListSlice getInstalledPackages(long flags, int user) {
    return slice(List.of(getPackageInfo(manifest().packageName, flags, user)));
  }

  @Override
  public ParceledListSlice getInstalledApplications(long flags, int user) {
    return slice(List.of(getApplicationInfo(manifest().packageName, flags, user)));
  }

  @Override
  public InstallSourceInfo getInstallSourceInfo(String name, int user) {
    return isApp(name) ? new InstallSourceInfo(null, null, null, null) : null;
  }

  @Override
  public ActivityInfo getActivityInfo(ComponentName name, long flags, int user) {
    return name.getPackageName().equals(OtherApps.NAME) ? OtherApps.activity() : packages().find(manifest().activities, name, flags);
  }

  @Override
  public ActivityInfo getReceiverInfo(ComponentName name, long flags, int user) {
    return packages().find(manifest().receivers, name, flags);
  }

  @Override
  public ServiceInfo getServiceInfo(ComponentName name, long flags, int user) {
    return packages().find(manifest().services, name, flags);
  }

  @Override
  public ProviderInfo getProviderInfo(ComponentName name, long flags, int user) {
    return packages().find(manifest().providers, name, flags);
  }

  @Override
  public ResolveInfo resolveIntent(Intent intent, String type, long flags, int user) {
    List<?> found = queryIntentActivities(intent, type, flags, user).getList();
    return found.isEmpty() ? null : (ResolveInfo) found.getFirst();
  }

  @Override
  public ParceledListSlice queryIntentActivities(Intent intent, String type, long flags, int user) {
    List<ResolveInfo> found = packages().activities(intent, type, flags);
    return slice(found.isEmpty() && OtherApps.handle(intent, manifest().packageName) ? List.of(Packages.resolved(OtherApps.activity(), null)) : found);
  }

  @Override
  public ParceledListSlice queryIntentActivityOptions(
      ComponentName caller, Intent[] specifics, String[] specificTypes, Intent intent, String type, long flags, int user) {
    List<ResolveInfo> found = packages().activities(intent, type, flags);
    found.removeIf(one -> one.activityInfo.getComponentName().equals(caller));
    return slice(found);
  }

  @Override
  public ParceledListSlice queryIntentReceivers(Intent intent, String type, long flags, int user) {
    return slice(packages().receivers(intent, type));
  }

  @Override
  public ResolveInfo resolveService(Intent intent, String type, long flags, int user) {
    return packages().services(intent, type).stream().findFirst().orElse(null);
  }

  @Override
  public ParceledListSlice queryIntentServices(Intent intent, String type, long flags, int user) {
    return slice(packages().services(intent, type));
  }

  @Override
  public ProviderInfo resolveContentProvider(String authority, long flags, int user) {
    return packages().providers().stream().filter(info -> List.of(info.authority.split(";")).contains(authority)).findFirst().orElse(null);
  }

  @Override
  public ParceledListSlice queryContentProviders(String process, int uid, long flags, String key) {
    return slice(packages().providers());
  }

  @Override
  public void setComponentEnabledSetting(ComponentName name, int state, int flags, int user, String caller) {
    packages().settings.put(name, state);
  }

  @Override
  public int getComponentEnabledSetting(ComponentName name, int user) {
    return packages().settings.getOrDefault(name, PackageManager.COMPONENT_ENABLED_STATE_DEFAULT);
  }

  @Override
  public boolean hasSystemFeature(String name, int version) {
    return name != null && FEATURES.contains(name);
  }

  @Override
  public ParceledListSlice getSystemAvailableFeatures() {
    return slice(FEATURES.stream().sorted().map(name -> {
      FeatureInfo feature = new FeatureInfo();
      feature.name = name;
      return feature;
    }).toList());
  }

  @Override
  public String[] getSystemSharedLibraryNames() {
    return new String[] {"org.apache.http.legacy"};
  }

  @Override
  public int[] getPackageGids(String name, long flags, int user) {
    return isApp(name) ? new int[0] : null;
  }

  @Override
  public IPackageInstaller getPackageInstaller() {
    return (IPackageInstaller) Registry.answering(IPackageInstaller.class, Map.of());
  }

  @Override
  public String getPermissionControllerPackageName() {
    return "com.android.permissioncontroller";
  }

  @Override
  public int checkPermission(String permission, String name, int user) {
    return SystemServer.current.permissions.check(permission);
  }

  @Override
  public int checkUidPermission(String permission, int uid) {
    return SystemServer.current.permissions.check(permission);
  }

  private static <T extends android.os.Parcelable> ParceledListSlice<T> slice(List<T> items) {
    return new ParceledListSlice<>(new ArrayList<>(items));
  }
}
