package droidconc.runtime;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Stack traces as a device would print them, free of the addresses that differ between runs. */
final class Traces {
  private static final Pattern PLUMBING = Pattern.compile(
      "\\s+at (droidconc\\.(dex|runtime)\\.|java\\.lang\\.(invoke\\.|HostRelay)|jdk\\.internal\\.|.*/0x)");
  /** From HotSpot's wording to ART's. */
  private static final Map<Pattern, String> WORDING = Map.of(
      Pattern.compile("(?<=\tat )java\\.\\w+/"), "",
      Pattern.compile("class (\\S+) cannot be cast to class (\\S+) \\(.*\\)"), "$1 cannot be cast to $2",
      Pattern.compile("(?<=ArithmeticException: )/ by zero"), "divide by zero",
      Pattern.compile("(?<=(?:Array|String)IndexOutOfBoundsException: )Index (\\S+) out of bounds for length (\\d+)"),
      "length=$2; index=$1");

  private Traces() {}

  static String of(Throwable thrown) {
    StringWriter stack = new StringWriter();
    try {
      thrown.printStackTrace(new PrintWriter(stack));
    } catch (RuntimeException | Error e) {
      // An app's exception may override its methods with anything.
      return thrown.getClass().getName() + "\n";
    }
    return tidy(stack.toString());
  }

  static String of(String title, StackTraceElement[] stack) {
    return tidy(Arrays.stream(stack).map(Traces::line).collect(Collectors.joining("", title + "\n", "")));
  }

  private static String line(StackTraceElement frame) {
    String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
    String place = frame.getLineNumber() < 0 ? file : file + ":" + frame.getLineNumber();
    return "\tat " + frame.getClassName() + "." + frame.getMethodName() + "(" + place + ")\n";
  }

  private static String tidy(String trace) {
    for (var rule : WORDING.entrySet()) {
      trace = rule.getKey().matcher(trace).replaceAll(rule.getValue());
    }
    return trace.lines()
        .filter(line -> !PLUMBING.matcher(line).lookingAt())
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
