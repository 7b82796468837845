package droidconc.runtime;

import droidconc.runtime.Strand.Status;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;

/**
 * The app's threads: the one that began the life, and all that descend from it. They run one at a time, and the
 * others only while the main one waits or calls {@link #quiesce}. Before the first life, all this does nothing.
 */
public final class Threads {
  private Threads() {}

  /** On the main thread: lets the others run until all wait or have ended. Returns whether any ran. */
  public static boolean quiesce() {
    Strand main = Scheduler.current();
    if (main == null || !main.isMain()) {
      throw new IllegalStateException("Only the thread that began the life can wait for the others");
    }
    boolean ran = Scheduler.quiesce(main);
    Watchdog.progress();
    if (Watchdog.isWatching()) {
      main.dieIfDoomed();
    }
    return ran;
  }

  /** Accounts for back edges. May give up the turn, and throws if the thread must stop. */
  public static void tick(int loops) {
    Strand self = Scheduler.current();
    if (self != null) {
      if (((self.loopsLeft -= loops) < 0 || self.overdue) && loops > 0 && !self.doomed) {
        self.endSlice();
      }
      self.dieIfDoomed();
    }
  }

  /** Whether the calling thread is only unwinding, after the end of its process. */
  public static boolean isDying() {
    return Scheduler.find(Thread.currentThread()) instanceof Strand self && self.doomed;
  }

  static void doomOthers() {
    for (Strand strand : Scheduler.all()) {
      strand.doomed |= !strand.isMain() && !isSpare(strand);
    }
  }

  /** An idle worker of the JDK's common pool. That pool would go on counting on it, and it holds nothing of the app. */
  static boolean isSpare(Strand strand) {
    return strand.status == Status.PARKED && LockSupport.getBlocker(strand.thread) == ForkJoinPool.commonPool();
  }

  /** On the main thread. Those that cannot be made to end stay doomed, and die if they ever come free. */
  static void endOthers() {
    doomOthers();
    Scheduler.quiesce(Scheduler.current());
  }
}
