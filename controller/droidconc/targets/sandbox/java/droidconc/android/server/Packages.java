package droidconc.android.server;

import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ComponentInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.ProviderInfo;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.content.pm.pkg.FrameworkPackageUserState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the app's components by name or by intent. */
public final class Packages {
  private final PackageParser.Package manifest;
  /** What the app has switched on or off. */
  final Map<ComponentName, Integer> settings = new TreeMap<>();

  Packages(App app) {
    manifest = app.manifest();
  }

  /** The providers that start with the process, in their order. */
  public List<ProviderInfo> providers() {
    List<ProviderInfo> providers = new ArrayList<>();
    for (PackageParser.Provider provider : manifest.providers) {
      if (enabled(provider)) {
        providers.add((ProviderInfo) info(provider));
      }
    }
    providers.sort(Comparator.comparingInt(provider -> -provider.initOrder));
    return providers;
  }

  List<ResolveInfo> activities(Intent intent, String type, long flags) {
    return query(manifest.activities, intent, type, flags);
  }

  List<ResolveInfo> receivers(Intent intent, String type) {
    return query(manifest.receivers, intent, type, 0);
  }

  List<ResolveInfo> services(Intent intent, String type) {
    return query(manifest.services, intent, type, 0);
  }

  /** The named component, or null. */
  @SuppressWarnings("unchecked")
  <T extends ComponentInfo> T find(List<? extends PackageParser.Component<?>> components, ComponentName name, long flags) {
    for (PackageParser.Component<?> component : components) {
      if (component.getComponentName().equals(name) && (enabled(component) || (flags & PackageManager.MATCH_DISABLED_COMPONENTS) != 0)) {
        return (T) info(component);
      }
    }
    return null;
  }

  String describe() {
    return settings.isEmpty() ? "" : " " + settings;
  }

  private List<ResolveInfo> query(List<? extends PackageParser.Component<?>> components, Intent intent, String type, long flags) {
    List<ResolveInfo> found = new ArrayList<>();
    if (intent.getComponent() != null) {
      ComponentInfo info = find(components, intent.getComponent(), flags);
      if (info != null) {
        found.add(resolved(info, null));
      }
    } else if (intent.getPackage() == null || intent.getPackage().equals(manifest.packageName)) {
      boolean defaultOnly = (flags & PackageManager.MATCH_DEFAULT_ONLY) != 0;
      for (PackageParser.Component<?> component : components) {
        for (IntentFilter filter : component.intents) {
          if (enabled(component) && matches(filter, intent, type) && (!defaultOnly || filter.hasCategory(Intent.CATEGORY_DEFAULT))) {
            found.add(resolved(info(component), filter));
            break;
          }
        }
      }
      found.sort(Comparator.comparingInt(one -> -one.priority));
    }
    return found;
  }

  static boolean matches(IntentFilter filter, Intent intent, String type) {
    boolean describesAnything = intent.getAction() != null || intent.getData() != null || type != null;
    return describesAnything && filter.match(intent.getAction(), type, intent.getScheme(), intent.getData(), intent.getCategories(), "") >= 0;
  }

  static ResolveInfo resolved(ComponentInfo info, IntentFilter filter) {
    ResolveInfo resolved = new ResolveInfo();
    if (info instanceof ActivityInfo activity) {
      resolved.activityInfo = activity;
    } else {
      resolved.serviceInfo = (ServiceInfo) info;
    }
    resolved.filter = filter;
    resolved.priority = filter == null ? 0 : filter.getPriority();
    return resolved;
  }

  private boolean enabled(PackageParser.Component<?> component) {
    int setting = settings.getOrDefault(component.getComponentName(), PackageManager.COMPONENT_ENABLED_STATE_DEFAULT);
    if (setting != PackageManager.COMPONENT_ENABLED_STATE_DEFAULT) {
      return setting == PackageManager.COMPONENT_ENABLED_STATE_ENABLED;
    }
    return switch (component) {
      case PackageParser.Activity activity -> activity.info.enabled;
      case PackageParser.Service service -> service.info.enabled;
      default -> ((PackageParser.Provider) component).info.enabled;
    };
  }

  private static ComponentInfo info(PackageParser.Component<?> component) {
    int flags = PackageManager.GET_META_DATA | PackageManager.GET_URI_PERMISSION_PATTERNS;
    FrameworkPackageUserState user = FrameworkPackageUserState.DEFAULT;
    return switch (component) {
      case PackageParser.Activity activity -> PackageParser.generateActivityInfo(activity, flags, user, 0);
      case PackageParser.Service service -> PackageParser.generateServiceInfo(service, flags, user, 0);
      default -> PackageParser.generateProviderInfo((PackageParser.Provider) component, flags, user, 0);
    };
  }
}
