package droidconc.runtime;

/** One run of the app's process, from its start to its first failure. The same seed and events give the same run. */
public final class Life {
  /** Work that may run app code. */
  public interface Work {
    void run() throws Throwable;
  }

  private static volatile String failure;
  private static boolean prepared;
  /** Room in which to describe an out-of-memory error. */
  private static volatile byte[] reserve;

  private Life() {}

  /**
   * Ends the last life's threads, and resets the clock, chance and the failure. The thread that first calls this is
   * the main one from then on.
   */
  public static void begin(long seed) {
    if (!prepared) {
      prepared = true;
      Jdk.link();
      Jdk.openCoreLibrary();
      Patches.apply();
      Scheduler.start();
    }
    Watchdog.restart();
    Threads.endOthers();
    Scheduler.reset();
    Clock.reset();
    Randomness.reset(seed);
    Libcore.reset();
    Gaps.reset();
    Thread.interrupted();
    Watchdog.restart();
    failure = null;
    if (reserve == null) {
      reserve = new byte[4 << 20];
    }
  }

  /** Null, or the first failure: its kind (crash, hang, exit or memory), thread and stack, on separate lines. */
  public static String failure() {
    return failure;
  }

  /** Records an uncaught exception. */
  public static void fail(Thread thread, Throwable thrown) {
    fail(thrown instanceof OutOfMemoryError ? "memory" : "crash", thread, thrown);
  }

  /** Records the failure if it is the first, and makes the app's threads and the watched work unwind. */
  public static void fail(String kind, Thread thread, Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      reserve = null;
    }
    if (failure == null && !Threads.isDying()) {
      record(kind, thread, Traces.of(thrown) + Gaps.behind(thrown));
    }
  }

  /** On the main thread: does the work under the hang watchdog, and records what it throws as the failure. */
  public static void watch(Work work) {
    if (prepared) {
      Watchdog.enter();
    }
    boolean watched = prepared;
    try {
      work.run();
    } catch (Throwable thrown) {
      fail(Thread.currentThread(), thrown);
    } finally {
      if (watched) {
        Watchdog.leave();
      }
    }
  }

  /** Ends the app's process. It never returns. */
  public static void exit(int status) {
    if (!Threads.isDying()) {
      stop("exit", Thread.currentThread(), "System.exit(" + status + ")", new Throwable().getStackTrace());
    }
    throw new Strand.Killed();
  }

  /** A failure without an exception. */
  static void stop(String kind, Thread thread, String title, StackTraceElement[] stack) {
    record(kind, thread, Traces.of(title, stack));
    if (prepared) {
      Scheduler.main().doomed = true;
    }
  }

  private static void record(String kind, Thread thread, String stack) {
    synchronized (Scheduler.LOCK) {
      if (failure == null) {
        failure = kind + "\n" + thread.getName().replace('\n', ' ') + "\n" + stack;
      }
      Threads.doomOthers();
      if (Watchdog.isWatching()) {
        Scheduler.main().doomed = true;
      }
    }
  }
}
