package droidconc.host;

/** Tells the agent of calls to the few framework methods that it would hook on a device. */
public final class Witness {
  /** Set by the agent, once it has bound {@link #called}. */
  public static volatile boolean on;

  private Witness() {}

  public static void tell(String method, Object self, Object argument) {
    if (on) {
      called(method, self, argument);
    }
  }

  private static native void called(String method, Object self, Object argument);
}
