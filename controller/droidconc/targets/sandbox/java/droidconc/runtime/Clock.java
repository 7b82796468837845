package droidconc.runtime;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;

/** Virtual time. It moves when the host advances it, or when the main thread waits. */
public final class Clock {
  /** The uptime at which every life starts. */
  public static final long START_MILLIS = 100_000;
  /** The wall-clock time at which every life starts: 2024-06-12 10:00 UTC. */
  public static final long EPOCH_MILLIS = 1_718_186_400_000L;

  /** A thread in a timed wait, named after its class or the app's code in it, and the uptime at which it wakes. */
  public record Sleeper(String name, long wakeMillis) {}

  private static final List<LongConsumer> LISTENERS = new CopyOnWriteArrayList<>();
  private static volatile long uptime = START_MILLIS;

  private Clock() {}

  public static long uptimeMillis() {
    return uptime;
  }

  public static long currentTimeMillis() {
    return EPOCH_MILLIS + uptime - START_MILLIS;
  }

  public static long nanoTime() {
    return uptime * 1_000_000;
  }

  /** Moves time forwards, never back. Threads that become due run at the next {@link Threads#quiesce}. */
  public static void advanceTo(long uptimeMillis) {
    if (uptimeMillis > uptime) {
      uptime = uptimeMillis;
      LISTENERS.forEach(listener -> listener.accept(uptimeMillis));
    }
  }

  /** The app's threads that are in a timed wait, soonest first. */
  public static List<Sleeper> sleepers() {
    return List.of();
  }

  /** Tells the listener each new uptime, in this life and later ones. It may be called on any thread. */
  public static void onAdvance(LongConsumer listener) {
    LISTENERS.add(listener);
  }

  static void reset() {
    uptime = START_MILLIS;
  }
}
