package droidconc.host;

import droidconc.runtime.Life;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** What the agent sees of the sandbox. It calls all but {@link #attached} from inside {@link #serve}. */
public final class Bridge {
  private static final CountDownLatch ATTACHED = new CountDownLatch(1);
  private static Device device;

  private Bridge() {}

  /** The agent's command loop, on Android's main thread. */
  public static native void serve();

  /** The agent has bound {@link #serve}. */
  public static void attached() {
    ATTACHED.countDown();
  }

  /** The loader of Android's classes. */
  public static ClassLoader framework() {
    return device.getClass().getClassLoader();
  }

  /** Begins a new life, with fresh classes, storage, threads and clock. No app code runs yet. */
  public static void restart(long seed) {
    device.restart(seed);
  }

  /** Starts the application, its providers and its launcher activity, and settles. */
  public static void launch() {
    run(device::launch);
  }

  /** Runs all that is due while virtual time advances by {@code millis}. */
  public static void settle(int millis) {
    run(() -> device.settle(millis));
  }

  /** Begins a system event, given as a command of a device's shell. It takes effect as the app settles. */
  public static void system(String[] command) {
    run(() -> device.system(command));
  }

  /** The class of the resumed activity, or "" when the app has been left. */
  public static String foreground() {
    return device.foreground();
  }

  /** The state outside the app's heap, as lines of a label, a tab and a value. Equal states give equal text. */
  public static String outside() {
    return device.outside();
  }

  /** A JPEG in Base64 of the windows with these indices, such as "0,2", from back to front. No app code runs. */
  public static String screenshot(String windows) {
    return device.screenshot(Arrays.stream(windows.split(",")).mapToInt(Integer::parseInt).toArray());
  }

  /** Null, or this life's failure: its kind (crash, hang, exit or memory), thread and stack, on separate lines. */
  public static String failure() {
    return Life.failure();
  }

  /** Records an uncaught exception of the main thread. */
  public static void abort(Throwable thrown) {
    Life.fail(Thread.currentThread(), thrown);
  }

  static void connect(Device booted) {
    device = booted;
  }

  static void awaitAgent() throws InterruptedException {
    ATTACHED.await();
  }

  private static void run(Life.Work work) {
    if (Life.failure() == null) {
      Life.watch(work);
    }
  }
}
