package droidconc.runtime;

import droidconc.runtime.Strand.Status;
import java.util.Comparator;
import java.util.List;

/**
 * The monitors of app code. The scheduler settles who gets one, and who a notify wakes, before the JVM has a say. The
 * library's monitors are the JVM's alone: {@link Stalls} finds threads that block on those.
 */
public final class Monitors {
  private Monitors() {}

  /** Comes before each monitor-enter, and returns when that will not block. */
  public static void entering(Object monitor) {
    if (monitor != null && Scheduler.current() instanceof Strand self) {
      self.wanted = monitor;
      // Library code may have entered it for this thread already.
      while (!isFree(monitor, self) && !Thread.holdsLock(monitor)) {
        // This is what ends a deadlock.
        self.dieIfDoomed();
        self.suspend(Status.CONTENDING, Clock.NEVER);
      }
      self.wanted = null;
      self.held.add(monitor);
    }
  }

  /** Comes after each monitor-exit. Gives way to a thread that wants the monitor, which might otherwise starve. */
  public static void exited(Object monitor) {
    if (Scheduler.current() instanceof Strand self) {
      self.letGo(monitor);
      for (Strand other : Scheduler.all()) {
        boolean wants = other.status == Status.CONTENDING && other.wanted == monitor || other.monitor == monitor;
        if (wants && other.isDue() || other.status == Status.DETACHED) {
          self.suspend(Status.READY, 0);
          return;
        }
      }
    }
  }

  static boolean isFree(Object monitor, Strand asker) {
    for (Strand other : Scheduler.all()) {
      if (other != asker && other.monitor != monitor && other.holds(monitor)) {
        return false;
      }
    }
    return true;
  }

  public static void notify(Object monitor) {
    List<Strand> waiters = waiters(monitor);
    if (waiters.isEmpty()) {
      monitor.notify();
    }
    waiters.stream()
        .filter(waiter -> !waiter.notified)
        .min(Comparator.comparingLong(waiter -> waiter.ticket))
        .ifPresent(waiter -> waiter.notified = true);
  }

  public static void notifyAll(Object monitor) {
    List<Strand> waiters = waiters(monitor);
    if (waiters.isEmpty()) {
      monitor.notifyAll();
    }
    waiters.forEach(waiter -> waiter.notified = true);
  }

  /** Empty if the caller does not hold the monitor, so that the real call throws. */
  private static List<Strand> waiters(Object monitor) {
    return Thread.holdsLock(monitor)
        ? Scheduler.all().stream().filter(strand -> strand.monitor == monitor).toList()
        : List.of();
  }
}
