package droidconc.runtime;

import java.util.HashMap;
import java.util.Map;

/** The library methods that app code must not reach, and the static methods that it calls instead. */
public final class Redirects {
  private static final Map<String, String> TABLE = new HashMap<>();

  static {
    forStatic("Ljava/lang/System;", "currentTimeMillis()J", Clock.class);
    forStatic("Ljava/lang/System;", "nanoTime()J", Clock.class);
    forStatic("Ljava/lang/System;", "identityHashCode(Ljava/lang/Object;)I", Randomness.class);
    forStatic("Ljava/lang/System;", "exit(I)V", Life.class);
  }

  private Redirects() {}

  /** Both are of the form {@code Lclass;->name(arguments)result}. Null if the method stays. */
  public static String find(String reference) {
    return TABLE.get(reference);
  }

  private static void forStatic(String owner, String method, Class<?> host) {
    TABLE.put(owner + "->" + method, host.descriptorString() + "->" + method);
  }
}
