package droidconc.runtime;

/** Every source of chance that an app sees. */
public final class Randomness {
  private Randomness() {}

  public static int identityHashCode(Object object) {
    return System.identityHashCode(object);
  }
}
