package droidconc.android.server;

import android.app.AlarmManager;
import android.app.IAlarmCompleteListener;
import android.app.IAlarmListener;
import android.app.IAlarmManager;
import android.app.PendingIntent;
import android.content.IIntentSender;
import android.os.IInterface;
import android.os.WorkSource;
import droidconc.runtime.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Alarms, which go off exactly on time by the virtual clock. */
public final class Alarms {
  /** Android stretches shorter intervals to this. */
  private static final long LEAST_INTERVAL_MILLIS = 60_000;

  /** Its target is a pending intent's sender or a listener. */
  public record Alarm(Alarms alarms, IInterface target, long uptime, long interval) implements Runnable {
    @Override
    public void run() {
      alarms.fire(this);
    }
  }

  private final SystemServer server;
  private final List<Alarm> pending = new ArrayList<>();

  Alarms(SystemServer server) {
    this.server = server;
  }

  void remove(IInterface target) {
    pending.removeIf(alarm -> alarm.target == target);
    server.handler.removeCallbacksAndMessages(target);
  }

  String describe() {
    long now = Clock.uptimeMillis();
    return pending.stream().map(alarm -> Long.toString(alarm.uptime - now)).collect(Collectors.joining(","))
        + pending.stream().map(alarm -> alarm.target instanceof IIntentSender sender ? " " + PendingIntents.describe(sender) : " listener").collect(Collectors.joining());
  }

  private void set(IInterface target, long uptime, long interval) {
    remove(target);
    Alarm alarm = new Alarm(this, target, Math.max(uptime, Clock.uptimeMillis()), interval);
    pending.add(alarm);
    pending.sort(Comparator.comparingLong(Alarm::uptime));
    server.handler.postAtTime(alarm, target, alarm.uptime);
  }

  private void fire(Alarm alarm) {
    remove(alarm.target);
    if (alarm.interval > 0) {
      set(alarm.target, alarm.uptime + Math.max(alarm.interval, LEAST_INTERVAL_MILLIS), alarm.interval);
    }
    if (alarm.target instanceof IAlarmListener listener) {
      server.post(() -> listener.doAlarm(new IAlarmCompleteListener.Default()));
    } else {
      server.pendingIntents.send((IIntentSender) alarm.target, 0, null, null, null, -1);
    }
  }

  static final class Service extends IAlarmManager.Default {
    @Override
    public void set(String app, int type, long time, long window, long interval, int flags, PendingIntent operation,
        IAlarmListener listener, String tag, WorkSource source, AlarmManager.AlarmClockInfo clock) {
      boolean byWallClock = type == AlarmManager.RTC || type == AlarmManager.RTC_WAKEUP;
      long uptime = byWallClock ? time - Clock.currentTimeMillis() + Clock.uptimeMillis() : time;
      if (operation != null || listener != null) {
        SystemServer.current.alarms.set(operation != null ? operation.getTarget() : listener, uptime, interval);
      }
    }

    @Override
    public void remove(PendingIntent operation, IAlarmListener listener) {
      SystemServer.current.alarms.remove(operation != null ? operation.getTarget() : listener);
    }

    @Override
    public boolean canScheduleExactAlarms(String app) {
      return true;
    }
  }
}
