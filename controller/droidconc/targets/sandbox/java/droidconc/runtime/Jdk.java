package droidconc.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.text.SimpleDateFormat;

/** The JDK's private parts, among them the real operations behind those that {@link Patches} replaces. */
final class Jdk {
  private static final Class<?> UNSAFE_CLASS = type("jdk.internal.misc.Unsafe");
  private static final Object UNSAFE = get(UNSAFE_CLASS, "theUnsafe", null);
  private static final MethodHandle PARK = method(UNSAFE_CLASS, "park", boolean.class, long.class).bindTo(UNSAFE);
  private static final MethodHandle UNPARK = method(UNSAFE_CLASS, "unpark", Object.class).bindTo(UNSAFE);
  private static final MethodHandle WAIT = method(Object.class, "wait0", long.class);
  private static final MethodHandle SLEEP = method(Thread.class, "sleepNanos0", long.class);
  private static final MethodHandle YIELD = method(Thread.class, "yield0");
  private static final MethodHandle START = method(Thread.class, "start0");
  private static final MethodHandle INTERRUPT = method(Thread.class, "interrupt0");
  private static final MethodHandle STATE = method(Thread.class, "threadState");
  private static final MethodHandle COMPILE_DATES = method(SimpleDateFormat.class, "compile", String.class);
  private static final Field INTERRUPTED = field(Thread.class, "interrupted");

  private interface Call<T> {
    T run() throws Throwable;
  }

  private Jdk() {}

  static void park(boolean absolute, long time) {
    unchecked(() -> PARK.invoke(absolute, time));
  }

  static void unpark(Object thread) {
    unchecked(() -> UNPARK.invoke(thread));
  }

  static void await(Object monitor, long millis) throws InterruptedException {
    unchecked(() -> WAIT.invoke(monitor, millis));
  }

  static void sleep(long nanos) throws InterruptedException {
    unchecked(() -> SLEEP.invoke(nanos));
  }

  static void yieldProcessor() {
    unchecked(() -> YIELD.invoke());
  }

  static void start(Thread thread) {
    unchecked(() -> START.invoke(thread));
  }

  /** Like the methods of the same names in Thread, which an app's subclass may override. */
  static void interrupt(Thread thread) {
    unchecked(() -> {
      INTERRUPTED.setBoolean(thread, true);
      return INTERRUPT.invoke(thread);
    });
  }

  static Thread.State getState(Thread thread) {
    return (Thread.State) unchecked(() -> STATE.invoke(thread));
  }

  static char[] compileDates(SimpleDateFormat format, String pattern) {
    return (char[]) unchecked(() -> COMPILE_DATES.invoke(format, pattern));
  }

  /** Calls each operation once. Linking one later, on a thread that is out of stack or memory, would fail for good. */
  static void link() {
    park(false, 1);
    unpark(null);
    yieldProcessor();
    getState(Thread.currentThread());
  }

  static Class<?> type(String name) {
    return unchecked(() -> Class.forName(name));
  }

  static Object get(Class<?> owner, String name, Object instance) {
    return unchecked(() -> field(owner, name).get(instance));
  }

  static void set(Class<?> owner, String name, Object instance, Object value) {
    unchecked(() -> {
      field(owner, name).set(instance, value);
      return null;
    });
  }

  static Object invoke(MethodHandle method, Object... arguments) {
    return unchecked(() -> method.invokeWithArguments(arguments));
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    return unchecked(() -> {
      Method method = owner.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return MethodHandles.lookup().unreflect(method);
    });
  }

  /** Android has no modules, and apps reflect on the core library freely. */
  static void openCoreLibrary() {
    MethodHandle open = method(Module.class, "implAddOpensToAllUnnamed", String.class);
    for (Module module : ModuleLayer.boot().modules()) {
      if (module.getName().startsWith("java.")) {
        module.getPackages().stream()
            .filter(name -> name.startsWith("java"))
            .forEach(name -> invoke(open, module, name));
      }
    }
  }

  private static Field field(Class<?> owner, String name) {
    return unchecked(() -> {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    });
  }

  /** Lets whatever the call throws pass as it is. */
  @SuppressWarnings("unchecked")
  private static <T, E extends Throwable> T unchecked(Call<T> call) throws E {
    try {
      return call.run();
    } catch (Throwable thrown) {
      throw (E) thrown;
    }
  }
}
