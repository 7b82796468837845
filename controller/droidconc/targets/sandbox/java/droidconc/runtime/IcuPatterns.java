package droidconc.runtime;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Android's regular expressions are ICU's. This gives the JDK's engine their Unicode classes and extra syntax. */
final class IcuPatterns {
  private static final MethodHandle COMPILE = Jdk.method(Pattern.class, "compile");
  private static final Map<String, String> CATEGORIES = Map.ofEntries(
      Map.entry("uppercaseletter", "Lu"), Map.entry("lowercaseletter", "Ll"), Map.entry("mark", "M"),
      Map.entry("nonspacingmark", "Mn"), Map.entry("number", "N"), Map.entry("decimalnumber", "Nd"),
      Map.entry("symbol", "S"), Map.entry("currencysymbol", "Sc"), Map.entry("mathsymbol", "Sm"),
      Map.entry("separator", "Z"), Map.entry("spaceseparator", "Zs"), Map.entry("any", "all"),
      Map.entry("ascii", "ASCII"));

  private final String source;
  private final StringBuilder out = new StringBuilder();
  private int position;
  /** How many sets are open. */
  private int depth;

  private IcuPatterns(String source) {
    this.source = source;
  }

  /** Compiles a pattern under construction. Afterwards it shows the text and flags that it was given. */
  static void compile(Pattern pattern, boolean likeAndroid) {
    String text = pattern.pattern();
    int flags = pattern.flags();
    if (!likeAndroid || (flags & Pattern.LITERAL) != 0) {
      Jdk.invoke(COMPILE, pattern);
      return;
    }
    int unicode = Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNICODE_CASE;
    Jdk.set(Pattern.class, "pattern", pattern, new IcuPatterns(text).translate());
    Jdk.set(Pattern.class, "flags0", pattern, flags | unicode);
    Jdk.invoke(COMPILE, pattern);
    Jdk.set(Pattern.class, "pattern", pattern, text);
    Jdk.set(Pattern.class, "flags0", pattern, pattern.flags() & ~unicode | flags & unicode);
  }

  private String translate() {
    while (position < source.length()) {
      if (at("\\Q")) {
        out.append(through("\\E"));
      } else if (at("\\p{") || at("\\P{")) {
        String property = through("}");
        boolean negated = property.charAt(1) == 'P';
        out.append(property.endsWith("}") ? property(property.substring(3, property.length() - 1), negated) : property);
      } else if (at("\\U") && position + 10 <= source.length()) {
        out.append("\\x{").append(take(10).substring(2)).append('}');
      } else if (at("\\")) {
        out.append(take(2));
      } else if (at("[:") && isPosixClass()) {
        String name = through(":]");
        boolean negated = name.charAt(2) == '^';
        out.append(property(name.substring(negated ? 3 : 2, name.length() - 2), negated));
      } else if (depth == 0 && at("(?#")) {
        through(")");
      } else if (depth > 0 && (at("--[") || at("--\\p"))) {
        subtraction();
      } else {
        depth = Math.max(0, depth + (at("[") ? 1 : at("]") ? -1 : 0));
        out.append(take(1));
      }
    }
    return out.toString();
  }

  /** {@code [a--[b]]} is {@code [a&&[^b]]}. */
  private void subtraction() {
    take(2);
    String operand = through(at("[") ? "]" : "}");
    out.append("&&[^").append(new IcuPatterns(operand).translate()).append(']');
  }

  private boolean isPosixClass() {
    int end = source.indexOf(":]", position + 2);
    return end > position + 2
        && source.substring(position + 2, end).chars().allMatch(c -> Character.isLetter(c) || c == '^' || c == '_');
  }

  /** ICU takes any name of a script, category or property, in any case, with no prefix. */
  private static String property(String name, boolean negated) {
    String loose = name.replace("_", "").replace(" ", "").toLowerCase(Locale.ROOT);
    String known = List.of(CATEGORIES.getOrDefault(loose, name), "Is" + name).stream()
        .filter(IcuPatterns::isKnown)
        .findFirst()
        .orElse(name);
    return (negated ? "\\P{" : "\\p{") + known + "}";
  }

  private static boolean isKnown(String property) {
    // A literal pattern is let through untranslated, and then compiled again as what it is.
    Pattern trial = Pattern.compile("\\p{" + property + "}", Pattern.LITERAL);
    Jdk.set(Pattern.class, "flags0", trial, Pattern.UNICODE_CHARACTER_CLASS);
    Jdk.set(Pattern.class, "cursor", trial, 0);
    try {
      Jdk.invoke(COMPILE, trial);
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private boolean at(String text) {
    return source.startsWith(text, position);
  }

  private String take(int length) {
    int start = position;
    position = Math.min(source.length(), position + length);
    return source.substring(start, position);
  }

  /** Takes the text up to and including the terminator, or else all that is left. */
  private String through(String terminator) {
    int end = source.indexOf(terminator, position);
    return take(end < 0 ? source.length() : end + terminator.length() - position);
  }
}
