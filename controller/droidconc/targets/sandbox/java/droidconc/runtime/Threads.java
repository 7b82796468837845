package droidconc.runtime;

/** The app's threads. */
public final class Threads {
  private Threads() {}

  /** On the main thread: lets the others run until all wait or have ended. Returns whether any ran. */
  public static boolean quiesce() {
    return false;
  }

  /** Accounts for back edges. Throws if the thread must stop. */
  public static void tick(int loops) {}

  /** App code has entered a monitor. */
  public static void locked() {}

  /** App code has left a monitor. */
  public static void unlocked() {}
}
