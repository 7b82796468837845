package droidconc.runtime;

import java.util.concurrent.TimeUnit;

/** Decides that the main thread has hung. Limits in virtual time are repeatable; those in real time back them up. */
final class Watchdog {
  /** The JVM's exit status when the main thread has hung where nothing can be thrown at it. */
  private static final int UNRECOVERABLE = 70;
  /** The virtual time that the main thread may spend on one piece of work, waiting or looping. */
  private static final long WAIT_MILLIS = 20_000;
  private static final long CPU_NANOS = TimeUnit.SECONDS.toNanos(Long.getLong("droidconc.hangSeconds", 30));
  private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static volatile int depth;
  private static volatile long startCpu;
  private static volatile long waited;
  /** The real times since which nothing could run, and at which a hang was declared; or zero. */
  private static volatile long stuckSince;
  private static volatile long hungAt;
  private static volatile long hungCpu;

  private Watchdog() {}

  static boolean isWatching() {
    return depth > 0;
  }

  static void enter() {
    if (depth == 0) {
      restart();
    }
    depth++;
  }

  static void leave() {
    if (--depth == 0) {
      restart();
    }
  }

  static void restart() {
    startCpu = Stalls.cpu(Scheduler.main());
    hungAt = 0;
    Scheduler.main().doomed = false;
    progress();
  }

  /** The main thread is back in the host. */
  static void progress() {
    waited = 0;
    stuckSince = 0;
    Scheduler.main().refresh();
  }

  static boolean mayWait(long millis) {
    stuckSince = 0;
    if (millis > WAIT_MILLIS - waited) {
      hang("The main thread was busy or waiting for " + WAIT_MILLIS / 1000 + " s");
      return false;
    }
    waited += millis;
    return true;
  }

  /** No thread can run, and none has a deadline. */
  static void stuck() {
    long now = System.nanoTime();
    if (stuckSince == 0) {
      stuckSince = now;
    } else if (now - stuckSince > STUCK_NANOS && hungAt == 0) {
      hang("The main thread waits for something that cannot happen");
    } else if (hungAt != 0 && now - hungAt > GRACE_NANOS) {
      giveUp();
    }
  }

  /** Called often, on the scheduler's thread. */
  static void check() {
    if (Scheduler.running != null) {
      stuckSince = 0;
    }
    if (!isWatching()) {
      return;
    }
    long cpu = Stalls.cpu(Scheduler.main());
    if (hungAt == 0 && cpu - startCpu > CPU_NANOS) {
      hang("The main thread computed for " + TimeUnit.NANOSECONDS.toSeconds(CPU_NANOS) + " s");
    } else if (hungAt != 0 && cpu - hungCpu > GRACE_NANOS) {
      giveUp();
    }
  }

  private static void hang(String reason) {
    Strand main = Scheduler.main();
    hungCpu = Stalls.cpu(main);
    hungAt = System.nanoTime();
    Life.stop("hang", main.thread, "ANR: " + reason, Stalls.stack(main));
  }

  /** A deadlock or an endless loop inside library code. */
  private static void giveUp() {
    System.err.println("The app's main thread cannot be stopped:\n" + Life.failure());
    Runtime.getRuntime().halt(UNRECOVERABLE);
  }
}
