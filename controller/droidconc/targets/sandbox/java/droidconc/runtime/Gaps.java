package droidconc.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers which methods got nothing where a phone has something, so that their crashes are not laid on the app. */
public final class Gaps {
  /** From a service's client to the app's method that called it. */
  private static final int DEPTH = 4;
  private static final Map<String, String> LACKED = new ConcurrentHashMap<>();

  private Gaps() {}

  /** The caller is about to be told that there is no {@code what}. */
  public static void note(String what) {
    StackWalker.getInstance().walk(frames -> frames
        .dropWhile(frame -> frame.getClassName().startsWith("droidconc.") || frame.getClassName().contains("$Proxy"))
        .limit(DEPTH)
        .toList())
        .forEach(frame -> LACKED.put(frame.getClassName() + "." + frame.getMethodName(), what));
  }

  static void reset() {
    LACKED.clear();
  }

  /** A last line for the stack trace, which results/faults.py reads; or "". */
  static String behind(Throwable thrown) {
    // An app's exception may override getCause with anything, or be its own cause.
    for (int depth = 0; depth < 20 && !isOfNothing(thrown) && isPlatform(thrown) && thrown.getCause() != null; depth++) {
      thrown = thrown.getCause();
    }
    for (StackTraceElement frame : isOfNothing(thrown) ? thrown.getStackTrace() : new StackTraceElement[0]) {
      if (!frame.getClassName().matches("(java|jdk|droidconc)\\..*")) {
        String what = LACKED.get(frame.getClassName() + "." + frame.getMethodName());
        return what == null ? "" : "The sandbox has no " + what + "\n";
      }
    }
    return "";
  }

  private static boolean isOfNothing(Throwable thrown) {
    return isPlatform(thrown) && (thrown instanceof NullPointerException || thrown instanceof IndexOutOfBoundsException);
  }

  private static boolean isPlatform(Throwable thrown) {
    return thrown.getClass().getName().matches("(java|android\\.view)\\..*");
  }
}
