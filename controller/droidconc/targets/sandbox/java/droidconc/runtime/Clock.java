package droidconc.runtime;

import java.util.Comparator;
import java.util.List;

/** Virtual time. It moves when the host advances it, or when the main thread waits or computes at length. */
public final class Clock {
  /** The uptime at which every life starts. */
  public static final long START_MILLIS = 100_000;
  /** The wall-clock time at which every life starts: 2024-06-12 10:00 UTC. */
  public static final long EPOCH_MILLIS = 1_718_186_400_000L;

  static final long NEVER = Long.MAX_VALUE;

  private static final long NANOS_PER_MILLI = 1_000_000;
  /** A reading counts as this many back edges, so that a loop that waits for the clock soon moves it. */
  private static final int READING_LOOPS = 500;

  /** A thread in a timed wait, named after its class or its task's, and the uptime at which it wakes. */
  public record Sleeper(String name, long wakeMillis) {}

  private static volatile long uptime = START_MILLIS;
  private static volatile long nanoReadings;

  private Clock() {}

  public static long uptimeMillis() {
    return uptime;
  }

  public static long currentTimeMillis() {
    return EPOCH_MILLIS + uptime - START_MILLIS;
  }

  public static long nanoTime() {
    return uptime * NANOS_PER_MILLI;
  }

  /** The app's System.currentTimeMillis. */
  public static long readMillis() {
    chargeReading();
    return currentTimeMillis();
  }

  /** The app's System.nanoTime. On a device two readings differ, and apps divide by the difference. */
  public static long readNanos() {
    chargeReading();
    return nanoTime() + Math.min(++nanoReadings * 100, NANOS_PER_MILLI - 1);
  }

  private static void chargeReading() {
    if (Scheduler.find(Thread.currentThread()) instanceof Strand self) {
      self.loopsLeft -= READING_LOOPS;
    }
  }

  /** Moves time forwards, never back. Threads that become due run at the next {@link Threads#quiesce}. */
  public static void advanceTo(long uptimeMillis) {
    if (uptimeMillis > uptime) {
      uptime = uptimeMillis;
      nanoReadings = 0;
    }
  }

  /** The threads that time will wake, soonest first. A pool's worker that would only wake to end is left out. */
  public static List<Sleeper> sleepers() {
    return Scheduler.all().stream()
        .filter(strand -> !strand.isMain() && !strand.doomed && !Threads.isSpare(strand))
        .filter(strand -> strand.idleOn == null || !strand.idleOn.isEmpty())
        .map(strand -> new Sleeper(name(strand.thread), Scheduler.wakeTime(strand)))
        .filter(sleeper -> sleeper.wakeMillis() != NEVER && sleeper.wakeMillis() > uptime)
        .sorted(Comparator.comparingLong(Sleeper::wakeMillis))
        .toList();
  }

  private static String name(Thread thread) {
    Object holder = Jdk.get(Thread.class, "holder", thread);
    Object task = Jdk.get(holder.getClass(), "task", holder);
    // A hidden class's name ends in its address.
    return (task == null ? thread : task).getClass().getName().split("/")[0];
  }

  static long after(long millis) {
    return millis >= NEVER / NANOS_PER_MILLI - uptime ? NEVER : uptime + millis;
  }

  static long afterNanos(long nanos) {
    return after(Math.ceilDiv(nanos, NANOS_PER_MILLI));
  }

  static void reset() {
    uptime = START_MILLIS;
    nanoReadings = 0;
  }
}
