package droidconc.android.server;

import android.app.ActivityManager;
import android.app.IServiceConnection;
import android.app.ServiceStartArgs;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.content.pm.ResolveInfo;
import android.content.pm.ServiceInfo;
import android.os.Binder;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The app's started and bound services. One lives while it is started, or bound with BIND_AUTO_CREATE. */
final class Services {
  private static final int STATE = ActivityManager.PROCESS_STATE_TOP;

  private record Client(IServiceConnection connection, boolean creates) {}

  /** The clients of one intent, who share what onBind returned. */
  private static final class Binding {
    final List<Client> clients = new ArrayList<>();
    boolean requested;
    boolean published;
    boolean wantsRebind;
    IBinder binder;
  }

  private static final class Service {
    final ServiceInfo info;
    final Map<Intent.FilterComparison, Binding> bindings = new LinkedHashMap<>();
    /** Names the running instance, if there is one. */
    IBinder token;
    boolean started;
    int lastStart;

    Service(ServiceInfo info) {
      this.info = info;
    }
  }

  private final SystemServer server;
  private final Map<String, Service> services = new TreeMap<>();

  Services(SystemServer server) {
    this.server = server;
  }

  ComponentName start(Intent intent, String type) {
    Service service = resolve(intent, type);
    if (service == null) {
      return null;
    }
    service.started = true;
    update(service);
    IBinder token = service.token;
    ServiceStartArgs arguments = new ServiceStartArgs(false, ++service.lastStart, 0, SystemServer.copy(intent));
    server.post(() -> server.process.client().scheduleServiceArgs(token, new ParceledListSlice<>(List.of(arguments))));
    return service.info.getComponentName();
  }

  boolean stop(Intent intent, String type) {
    Service service = resolve(intent, type);
    return service != null && service.token != null && stopSelf(service.token, -1);
  }

  boolean stopSelf(IBinder token, int startId) {
    Service service = find(token);
    if (service == null || startId >= 0 && startId != service.lastStart) {
      return false;
    }
    service.started = false;
    update(service);
    return true;
  }

  boolean bind(Intent intent, String type, IServiceConnection connection, boolean creates) {
    Service service = resolve(intent, type);
    if (service == null) {
      return false;
    }
    Intent copy = SystemServer.copy(intent);
    Binding binding = service.bindings.computeIfAbsent(new Intent.FilterComparison(copy), _ -> new Binding());
    binding.clients.add(new Client(connection, creates));
    if (binding.published) {
      connect(service, connection, binding.binder);
    }
    if (binding.wantsRebind) {
      binding.wantsRebind = false;
      IBinder token = service.token;
      server.post(() -> server.process.client().scheduleBindService(token, copy, true, STATE, 0));
    }
    update(service);
    return true;
  }

  void publish(IBinder token, Intent intent, IBinder binder) {
    Service service = find(token);
    if (service != null) {
      Binding binding = service.bindings.get(new Intent.FilterComparison(intent));
      binding.published = true;
      binding.binder = binder;
      binding.clients.forEach(client -> connect(service, client.connection, binder));
    }
  }

  void unbind(IServiceConnection connection) {
    for (Service service : services.values()) {
      service.bindings.forEach((filter, binding) -> {
        if (binding.clients.removeIf(client -> client.connection == connection) && binding.clients.isEmpty() && binding.requested) {
          IBinder token = service.token;
          server.post(() -> server.process.client().scheduleUnbindService(token, filter.getIntent()));
        }
      });
      update(service);
    }
  }

  void unbound(IBinder token, Intent intent, boolean wantsRebind) {
    Service service = find(token);
    if (service != null) {
      service.bindings.get(new Intent.FilterComparison(intent)).wantsRebind = wantsRebind;
    }
  }

  List<ActivityManager.RunningServiceInfo> running() {
    List<ActivityManager.RunningServiceInfo> running = new ArrayList<>();
    for (Service service : services.values()) {
      if (service.token != null) {
        ActivityManager.RunningServiceInfo info = new ActivityManager.RunningServiceInfo();
        info.service = service.info.getComponentName();
        info.process = server.app.name();
        info.pid = App.PID;
        info.uid = App.UID;
        info.started = service.started;
        running.add(info);
      }
    }
    return running;
  }

  String describe() {
    StringJoiner text = new StringJoiner(",");
    services.forEach((name, service) -> {
      if (service.token != null) {
        int clients = service.bindings.values().stream().mapToInt(binding -> binding.clients.size()).sum();
        text.add(name + (service.started ? " started" : "") + (clients > 0 ? " bound " + clients : ""));
      }
    });
    return text.toString();
  }

  /** Creates, binds or destroys the instance, as the service's clients now require. */
  private void update(Service service) {
    boolean needed = service.started || service.bindings.values().stream().flatMap(binding -> binding.clients.stream()).anyMatch(Client::creates);
    if (needed && service.token == null) {
      IBinder created = service.token = new Binder();
      server.post(() -> server.process.client().scheduleCreateService(created, service.info, null, STATE));
    }
    IBinder token = service.token;
    if (needed) {
      service.bindings.forEach((filter, binding) -> {
        if (!binding.requested && !binding.clients.isEmpty()) {
          binding.requested = true;
          server.post(() -> server.process.client().scheduleBindService(token, filter.getIntent(), false, STATE, 0));
        }
      });
    } else if (token != null) {
      service.token = null;
      service.lastStart = 0;
      for (Binding binding : service.bindings.values()) {
        binding.clients.forEach(client -> connect(service, client.connection, null));
        binding.requested = binding.published = binding.wantsRebind = false;
      }
      server.post(() -> server.process.client().scheduleStopService(token));
    }
  }

  private void connect(Service service, IServiceConnection connection, IBinder binder) {
    server.post(() -> connection.connected(service.info.getComponentName(), binder, false));
  }

  private Service find(IBinder token) {
    return services.values().stream().filter(service -> service.token == token).findFirst().orElse(null);
  }

  private Service resolve(Intent intent, String type) {
    List<ResolveInfo> found = server.packages.services(intent, type);
    return found.isEmpty() ? null : services.computeIfAbsent(found.getFirst().serviceInfo.name, _ -> new Service(found.getFirst().serviceInfo));
  }
}
