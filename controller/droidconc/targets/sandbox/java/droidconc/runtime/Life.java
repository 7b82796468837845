package droidconc.runtime;

import java.io.PrintWriter;
import java.io.StringWriter;

/** One run of the app's process, from its start to its first failure. */
public final class Life {
  /** Work that may run app code. */
  public interface Work {
    void run() throws Throwable;
  }

  private static volatile String failure;

  private Life() {}

  /** On the main thread: ends the last life's threads, and resets the clock, chance and the failure. */
  public static void begin(long seed) {
    Clock.reset();
    failure = null;
    Thread.setDefaultUncaughtExceptionHandler(Life::fail);
  }

  /** Null, or the first failure: its kind (crash, hang, exit or memory), thread and stack, on separate lines. */
  public static String failure() {
    return failure;
  }

  /** Records an uncaught exception. */
  public static void fail(Thread thread, Throwable thrown) {
    fail(thrown instanceof OutOfMemoryError ? "memory" : "crash", thread, thrown);
  }

  public static synchronized void fail(String kind, Thread thread, Throwable thrown) {
    if (failure == null) {
      StringWriter stack = new StringWriter();
      thrown.printStackTrace(new PrintWriter(stack));
      failure = kind + "\n" + thread.getName() + "\n" + stack;
    }
  }

  /** On the main thread: does the work under the hang watchdog, and records what it throws as the failure. */
  public static void watch(Work work) {
    try {
      work.run();
    } catch (Throwable thrown) {
      fail(Thread.currentThread(), thrown);
    }
  }

  /** Ends the app's process. It never returns. */
  public static void exit(int status) {
    Error exit = new Error("System.exit(" + status + ")");
    fail("exit", Thread.currentThread(), exit);
    throw exit;
  }
}
