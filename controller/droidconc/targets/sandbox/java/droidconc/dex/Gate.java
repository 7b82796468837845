package droidconc.dex;

import droidconc.runtime.Redirects;
import droidconc.runtime.Threads;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where translated code meets the agent, which binds the native methods and calls the rest through JNI. */
public final class Gate {
  /** Whether gates and class initialisers call the agent. */
  public static volatile boolean on;

  /** The app's class loader in the current life. */
  public static volatile ClassLoader loader;

  private static volatile Map<String, Set<Integer>> entries = Map.of();
  private static volatile Set<String> marks = Set.of();

  private static final ThreadLocal<Boolean> MUTED = ThreadLocal.withInitial(() -> false);

  private Gate() {}

  public static boolean isOpen() {
    return on && !MUTED.get();
  }

  /** Closes the gates to the calling thread, or opens them again. */
  public static void mute(boolean muted) {
    MUTED.set(muted);
  }

  /**
   * Says which classes get branch probes and which of their methods get a gate. Call it before they are loaded.
   *
   * @param scope a line for each class: its descriptor, then the ids of its entry methods, separated by spaces. An
   *     id is {@code dexOrdinal << 16 | method_idx}.
   */
  public static void configure(String scope) {
    Map<String, Set<Integer>> parsed = new HashMap<>();
    scope.lines().filter(line -> !line.isBlank()).map(line -> line.split(" ")).forEach(words ->
        parsed.put(words[0], Arrays.stream(words).skip(1).map(Integer::valueOf).collect(Collectors.toSet())));
    entries = parsed;
  }

  /** Gives instructions a probe with the arm {@code at}, a line each: method id and offset. Call it before they load. */
  public static void mark(String points) {
    marks = points.lines().collect(Collectors.toSet());
  }

  static boolean isMarked(int method, int offset) {
    return !marks.isEmpty() && marks.contains(method + " " + offset);
  }

  /** The ids of a class's entry methods, or null if it is out of scope. */
  static Set<Integer> entries(String descriptor) {
    return entries.get(descriptor);
  }

  /**
   * Offers the agent a call to an entry method.
   *
   * @param primitives the primitive arguments, floating-point ones as raw bits; a primitive result is left in the
   *     first element
   * @return {@code references} itself to run the method's own body, or else the method's reference result
   */
  public static native Object divert(int method, Object self, Object[] references, long[] primitives);

  /** Brackets the static initialiser of a class in scope, also when it throws. */
  public static native void initialiser(String descriptor, boolean finished);

  /** The arms taken since the last call, a line each: method id, offset, and taken, not, a key or default. */
  public static String coverage() {
    return Probes.drain();
  }

  /** The static method that replaces this library method in app code, or null. A receiver comes first. */
  public static String redirect(String reference) {
    return Redirects.find(reference);
  }

  /** Accounts for back edges that the agent ran. Throws if the thread must stop. */
  public static void tick(int loops) {
    Threads.tick(loops);
  }
}
