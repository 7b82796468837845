package droidconc.runtime;

import droidconc.dex.Gate;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Where Android's core library differs from the JDK, or shows the host machine, and the state that a process owns. */
public final class Libcore {
  private static final long MEGABYTE = 1 << 20;
  private static final Map<String, String> DEVICE = Map.of(
      "java.vm.name", "Dalvik",
      "java.vm.version", "2.1.0",
      "java.vm.vendor", "The Android Project",
      "java.vendor", "The Android Project",
      "java.runtime.name", "Android Runtime",
      "java.version", "0",
      "java.specification.version", "0.9",
      "os.version", "6.6.0",
      "http.agent", "Dalvik/2.1.0 (Linux; U; Android 15)");
  private static final List<String> ABIS = List.of("arm64-v8a", "armeabi-v7a", "armeabi", "x86_64", "x86");
  private static final Locale LOCALE = Locale.getDefault();
  private static final TimeZone ZONE = TimeZone.getDefault();

  /** The app's own system properties, in front of the JVM's. */
  private static volatile Properties properties = freshProperties();

  /** The names of the security providers that the app has added. */
  private static final List<String> ADDED = new ArrayList<>();

  private Libcore() {}

  private static Properties freshProperties() {
    Properties fresh = new Properties(System.getProperties());
    fresh.putAll(DEVICE);
    return fresh;
  }

  /** On the main thread. */
  static void reset() {
    properties = freshProperties();
    ADDED.forEach(Security::removeProvider);
    ADDED.clear();
    Keys.reset();
    Locale.setDefault(LOCALE);
    TimeZone.setDefault(ZONE);
    Thread.setDefaultUncaughtExceptionHandler(Life::fail);
    Thread.currentThread().setUncaughtExceptionHandler(null);
    // Thread names show in crashes.
    Jdk.set(Jdk.type("java.lang.Thread$ThreadNumbering"), "next", null, 0);
    ((AtomicInteger) Jdk.get(Timer.class, "nextSerialNumber", null)).set(0);
    Class<?> factory = Jdk.type("java.util.concurrent.Executors$DefaultThreadFactory");
    ((AtomicInteger) Jdk.get(factory, "poolNumber", null)).set(1);
  }

  public static String getProperty(String key) {
    return properties.getProperty(key);
  }

  public static String getProperty(String key, String otherwise) {
    return properties.getProperty(key, otherwise);
  }

  public static String setProperty(String key, String value) {
    String old = getProperty(key);
    properties.setProperty(key, value);
    return old;
  }

  public static String clearProperty(String key) {
    return (String) properties.remove(key);
  }

  public static Properties getProperties() {
    return properties;
  }

  /** A library that the app holds seems to load, so that all goes well until one of its methods is called. */
  public static void loadLibrary(String name) {
    if (ABIS.stream().noneMatch(abi -> Gate.loader.getResource("lib/" + abi + "/lib" + name + ".so") != null)) {
      throw new UnsatisfiedLinkError("dlopen failed: library \"lib" + name + ".so\" not found");
    }
  }

  public static int addProvider(Provider provider) {
    return insertProviderAt(provider, 0);
  }

  public static int insertProviderAt(Provider provider, int position) {
    int place = Security.insertProviderAt(provider, position);
    if (place > 0) {
      ADDED.add(provider.getName());
    }
    return place;
  }

  /** Android takes these as hints. Here a collection would only cost time. */
  public static void gc() {}

  public static void gc(Runtime runtime) {}

  public static void exit(Runtime runtime, int status) {
    Life.exit(status);
  }

  public static void halt(Runtime runtime, int status) {
    Life.exit(status);
  }

  /** Android kills a process without running its hooks. */
  public static void addShutdownHook(Runtime runtime, Thread hook) {}

  public static int availableProcessors(Runtime runtime) {
    return 4;
  }

  public static long maxMemory(Runtime runtime) {
    return 256 * MEGABYTE;
  }

  public static long totalMemory(Runtime runtime) {
    return 64 * MEGABYTE;
  }

  public static long freeMemory(Runtime runtime) {
    return 32 * MEGABYTE;
  }

  public static long getId(Thread thread) {
    return Hooks.threadNumber(thread);
  }

  /** The JDK has dropped these methods. Android keeps them, to throw. */
  public static void suspend(Thread thread) {
    throw new UnsupportedOperationException();
  }

  public static void resume(Thread thread) {
    throw new UnsupportedOperationException();
  }

  public static void destroy(Thread thread) {
    throw new UnsupportedOperationException();
  }

  /** The JDK's own registers a cleaner, which would keep the factory, and so all the app's classes, for ever. */
  public static ExecutorService newSingleThreadExecutor(ThreadFactory factory) {
    return Executors.unconfigurableExecutorService(Executors.newFixedThreadPool(1, factory));
  }
}
