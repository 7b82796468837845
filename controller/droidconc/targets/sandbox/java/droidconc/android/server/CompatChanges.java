package droidconc.android.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Changes of the framework's behaviour that apply only to apps that target a recent level. Its jar lists them. */
public final class CompatChanges {
  /** By each change's id, the first target level at which it applies. */
  private static final Map<Long, Integer> SINCE = read();

  private CompatChanges() {}

  public static long[] disabledFor(int targetSdk) {
    return SINCE.entrySet().stream().filter(change -> targetSdk < change.getValue()).mapToLong(Map.Entry::getKey).sorted().toArray();
  }

  private static Map<Long, Integer> read() {
    Pattern element = Pattern.compile("<compat-change((?: \\w+=\"[^\"]*\")+)");
    Pattern attribute = Pattern.compile("(\\w+)=\"([^\"]*)\"");
    Map<Long, Integer> since = new HashMap<>();
    try (ZipFile jar = new ZipFile(System.getProperty("droidconc.framework"))) {
      for (ZipEntry entry : jar.stream().filter(entry -> entry.getName().endsWith("_compat_config.xml")).toList()) {
        String text = new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
        for (MatchResult found : element.matcher(text).results().toList()) {
          Map<String, String> change = new HashMap<>(Map.of("enableAfterTargetSdk", "-1", "enableSinceTargetSdk", "0"));
          attribute.matcher(found.group(1)).results().forEach(pair -> change.put(pair.group(1), pair.group(2)));
          int level = Math.max(Integer.parseInt(change.get("enableAfterTargetSdk")) + 1, Integer.parseInt(change.get("enableSinceTargetSdk")));
          since.put(Long.valueOf(change.get("id")), "true".equals(change.get("disabled")) ? Integer.MAX_VALUE : level);
        }
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return since;
  }
}
