package droidconc.runtime;

import java.util.HashMap;
import java.util.Map;

/** The library methods that app code must not reach, and the static methods that it calls instead. */
public final class Redirects {
  private static final String SYSTEM = "Ljava/lang/System;";
  private static final String STRING = "Ljava/lang/String;";
  private static final Map<String, String> TABLE = new HashMap<>();

  static {
    TABLE.put(SYSTEM + "->currentTimeMillis()J", Clock.class.descriptorString() + "->readMillis()J");
    TABLE.put(SYSTEM + "->nanoTime()J", Clock.class.descriptorString() + "->readNanos()J");
    statics(SYSTEM, Randomness.class, "identityHashCode(Ljava/lang/Object;)I");
    statics(SYSTEM, Life.class, "exit(I)V");
    statics(SYSTEM, Libcore.class,
        "gc()V",
        "loadLibrary(" + STRING + ")V",
        "getProperties()Ljava/util/Properties;",
        "getProperty(" + STRING + ")" + STRING,
        "getProperty(" + STRING + STRING + ")" + STRING,
        "setProperty(" + STRING + STRING + ")" + STRING,
        "clearProperty(" + STRING + ")" + STRING);
    virtuals("Ljava/lang/Runtime;", Libcore.class,
        "exit(I)V", "halt(I)V", "gc()V", "addShutdownHook(Ljava/lang/Thread;)V",
        "availableProcessors()I", "maxMemory()J", "totalMemory()J", "freeMemory()J");
    statics("Ljava/util/concurrent/Executors;", Libcore.class,
        "newSingleThreadExecutor(Ljava/util/concurrent/ThreadFactory;)Ljava/util/concurrent/ExecutorService;");
    statics("Ljava/security/Security;", Libcore.class,
        "addProvider(Ljava/security/Provider;)I", "insertProviderAt(Ljava/security/Provider;I)I");
    virtuals("Ljava/lang/Object;", Monitors.class, "notify()V", "notifyAll()V");
    virtuals("Ljava/lang/Thread;", Libcore.class, "getId()J", "suspend()V", "resume()V", "destroy()V");
  }

  private Redirects() {}

  /** Both are of the form {@code Lclass;->name(arguments)result}. Null if the method stays. */
  public static String find(String reference) {
    return TABLE.get(reference);
  }

  private static void statics(String owner, Class<?> host, String... methods) {
    for (String method : methods) {
      TABLE.put(owner + "->" + method, host.descriptorString() + "->" + method);
    }
  }

  private static void virtuals(String owner, Class<?> host, String... methods) {
    for (String method : methods) {
      TABLE.put(owner + "->" + method, host.descriptorString() + "->" + method.replace("(", "(" + owner));
    }
  }
}
