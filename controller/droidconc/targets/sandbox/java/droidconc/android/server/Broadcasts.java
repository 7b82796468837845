package droidconc.android.server;

import android.app.ActivityManager;
import android.content.IIntentReceiver;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ResolveInfo;
import android.os.BatteryManager;
import android.os.Build;
import android.os.Bundle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Delivers broadcasts to registered receivers and to those of the manifest. */
final class Broadcasts {
  record Result(int code, String data, Bundle extras) {
    static final Result NONE = new Result(0, null, null);
  }

  private record Registration(IIntentReceiver receiver, IntentFilter filter) {}

  /** One of the two is set. */
  private record Target(IIntentReceiver registered, ActivityInfo declared, int priority) {}

  /** An ordered broadcast, which goes to one receiver at a time. */
  private record Chain(Intent intent, Deque<Target> targets, IIntentReceiver resultTo, Result initial) {}

  private final SystemServer server;
  private final List<Registration> registrations = new ArrayList<>();
  private final List<Intent> sticky = new ArrayList<>();
  private final Deque<Chain> chains = new ArrayDeque<>();

  Broadcasts(SystemServer server) {
    this.server = server;
    sticky.add(new Intent(Intent.ACTION_BATTERY_CHANGED)
        .putExtra(BatteryManager.EXTRA_PRESENT, true)
        .putExtra(BatteryManager.EXTRA_LEVEL, 80)
        .putExtra(BatteryManager.EXTRA_SCALE, 100)
        .putExtra(BatteryManager.EXTRA_PLUGGED, 0)
        .putExtra(BatteryManager.EXTRA_HEALTH, BatteryManager.BATTERY_HEALTH_GOOD)
        .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_DISCHARGING));
  }

  /** Returns the first sticky broadcast that matches. */
  Intent register(IIntentReceiver receiver, IntentFilter filter) {
    List<Intent> matching = sticky.stream().filter(intent -> Packages.matches(filter, intent, intent.getType())).toList();
    if (receiver != null) {
      registrations.add(new Registration(receiver, new IntentFilter(filter)));
      matching.forEach(intent -> deliver(new Target(receiver, null, 0), intent, Result.NONE, false, true));
    }
    return matching.isEmpty() ? null : SystemServer.copy(matching.getFirst());
  }

  void unregister(IIntentReceiver receiver) {
    registrations.removeIf(registration -> registration.receiver == receiver);
  }

  void send(Intent original, String type, boolean ordered, boolean stays, IIntentReceiver resultTo, Result initial) {
    Intent intent = SystemServer.copy(original);
    if (stays) {
      sticky.removeIf(intent::filterEquals);
      sticky.add(intent);
    }
    List<Target> targets = targets(intent, type);
    if (!ordered) {
      targets.forEach(target -> deliver(target, intent, initial, false, false));
      return;
    }
    chains.add(new Chain(intent, new ArrayDeque<>(targets), resultTo, OtherApps.reply(intent, initial)));
    if (chains.size() == 1) {
      finished(chains.peek().initial, false);
    }
  }

  /** The receiver of an ordered broadcast is done, so it is the next one's turn. */
  void finished(Result result, boolean abort) {
    Chain chain = chains.peek();
    if (chain == null) {
      return;
    }
    if (!abort && !chain.targets.isEmpty()) {
      deliver(chain.targets.remove(), chain.intent, result, true, false);
      return;
    }
    chains.remove();
    if (chain.resultTo != null) {
      deliver(new Target(chain.resultTo, null, 0), chain.intent, result, false, false);
    }
    if (!chains.isEmpty()) {
      finished(chains.peek().initial, false);
    }
  }

  String describe() {
    return registrations.stream().flatMap(one -> IntStream.range(0, one.filter.countActions()).mapToObj(one.filter::getAction))
        .sorted().collect(Collectors.joining(","));
  }

  private List<Target> targets(Intent intent, String type) {
    List<Target> targets = new ArrayList<>();
    if (intent.getComponent() == null && (intent.getPackage() == null || intent.getPackage().equals(server.app.name()))) {
      for (Registration one : registrations) {
        if (Packages.matches(one.filter, intent, type) && targets.stream().noneMatch(target -> target.registered == one.receiver)) {
          targets.add(new Target(one.receiver, null, one.filter.getPriority()));
        }
      }
    }
    boolean implicit = intent.getComponent() == null && intent.getPackage() == null;
    boolean registeredOnly = (intent.getFlags() & Intent.FLAG_RECEIVER_REGISTERED_ONLY) != 0;
    if (!registeredOnly && (!implicit || server.app.manifest().applicationInfo.targetSdkVersion < Build.VERSION_CODES.O)) {
      for (ResolveInfo found : server.packages.receivers(intent, type)) {
        targets.add(new Target(null, found.activityInfo, found.priority));
      }
    }
    targets.sort(Comparator.comparingInt(target -> -target.priority));
    return targets;
  }

  /** Only an ordered delivery is acknowledged: the process is told to assume that the others have arrived. */
  private void deliver(Target target, Intent intent, Result result, boolean ordered, boolean isSticky) {
    Intent copy = SystemServer.copy(intent);
    int state = ActivityManager.PROCESS_STATE_TOP;
    server.post(() -> {
      if (target.registered != null) {
        server.process.client().scheduleRegisteredReceiver(target.registered, copy, result.code, result.data, result.extras,
            ordered, isSticky, !ordered, 0, state, App.UID, server.app.name());
      } else {
        server.process.client().scheduleReceiver(copy.setComponent(target.declared.getComponentName()), target.declared, null,
            result.code, result.data, result.extras, ordered, !ordered, 0, state, App.UID, server.app.name());
      }
    });
  }
}
