package droidconc.android.server;

import android.content.pm.ParceledListSlice;
import android.net.TrafficStats;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import android.os.IInterface;
import droidconc.android.Hidden;
import droidconc.link.Replaces;
import droidconc.runtime.Gaps;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * The service manager. The framework keeps what it gets here across lives, so each service is a fixed object that finds
 * the current life's state in {@link SystemServer}. A service that the host lacks gives empty answers.
 */
public final class Registry {
  /** Services that a device may lack, and whose clients would otherwise wait for answers. */
  private static final Set<String> ABSENT = Set.of("autofill", "content_capture", "textclassification", "translation", "game", "performance_hint");

  /** What is null on a phone too, when it is offline, indoors or new. An app that cannot cope is at fault. */
  private static final Pattern TRULY_NULL = Pattern.compile(
      "get(ActiveNetwork|NetworkCapabilities|LinkProperties|LastLocation|DeviceId|Imei|SubscriberId|Line1Number|IccSerial).*");
  private static final Map<String, IBinder> BINDERS = new HashMap<>();

  private Registry() {}

  @Replaces({"android.os.ServiceManager", "android.os.ServiceManager#checkService", "android.os.ServiceManager#waitForService"})
  public static synchronized IBinder getService(String name) {
    return ABSENT.contains(name) ? null : BINDERS.computeIfAbsent(name, Service::new);
  }

  private static IInterface create(String name, String descriptor) {
    return switch (name) {
      case "activity" -> new ActivityManagerService();
      case "activity_task" -> new TaskService();
      case "alarm" -> new Alarms.Service();
      case "content" -> new Providers.Service();
      case "display" -> new Screen();
      case "package" -> new PackageService();
      case "window" -> new WindowService();
      default -> answering(Hidden.type(descriptor), Hardware.answers(name));
    };
  }

  /** A service that gives the answers, by method name, and otherwise nothing. An answer may depend on the arguments. */
  static IInterface answering(Class<?> type, Map<String, Object> answers) {
    Binder binder = new Binder();
    IInterface service = (IInterface) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) ->
        switch (method.getName()) {
          case "asBinder" -> binder;
          case "equals" -> self == arguments[0];
          case "toString" -> type.getName();
          default -> switch (answers.get(method.getName())) {
            case null -> empty(method, arguments);
            case Hardware.Answer answer -> answer.to(arguments);
            case Object constant -> constant;
          };
        });
    binder.attachInterface(service, type.getName());
    return service;
  }

  private static Object empty(Method method, Object[] arguments) {
    for (Object argument : arguments == null ? new Object[0] : arguments) {
      if (argument instanceof CompletableFuture<?> awaited) {
        awaited.complete(null);
      }
    }
    Object answer = nothing(method);
    if (answer == null && method.getReturnType() != void.class && !TRULY_NULL.matcher(method.getName()).matches()) {
      Gaps.note("answer to " + method.getDeclaringClass().getSimpleName() + "." + method.getName());
    }
    return answer;
  }

  /** Android would set this up as it binds the application. */
  @Replaces("android.net.TrafficStats")
  public static Object getStatsService() throws NoSuchFieldException {
    return answering(TrafficStats.class.getDeclaredField("sStatsService").getType(), Map.of());
  }

  private static Object nothing(Method method) {
    Class<?> type = method.getReturnType();
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), 0);
    } else if (type.isPrimitive()) {
      return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    } else if (type.isInterface() && IInterface.class.isAssignableFrom(type)) {
      return answering(type, Hardware.answers(type.getSimpleName()));
    } else if (type == List.class) {
      return new ArrayList<>();
    } else if (type == Map.class) {
      return new HashMap<>();
    } else if (type == Bundle.class) {
      return new Bundle();
    } else if (type.getSimpleName().equals("ParceledListSlice")) {
      return type == ParceledListSlice.class ? ParceledListSlice.emptyList() : Hidden.call(type, "emptyList");
    }
    return null;
  }

  /** Only its client knows a service's interface, so the service is made when that is first named. */
  private static final class Service extends Binder {
    private final String name;
    private IInterface service;

    Service(String name) {
      this.name = name;
    }

    @Override
    public synchronized IInterface queryLocalInterface(String descriptor) {
      if (service == null) {
        service = create(name, descriptor);
      }
      return service;
    }
  }
}
