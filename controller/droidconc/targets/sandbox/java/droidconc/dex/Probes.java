package droidconc.dex;

import droidconc.runtime.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Branch coverage: translated code reports each arm that it takes. */
public final class Probes {
  private static final List<String> ARMS = new ArrayList<>();
  private static final List<Integer> FRESH = new ArrayList<>();
  private static volatile boolean[] seen = new boolean[1024];

  private Probes() {}

  static synchronized int add(int method, int offset, String arm) {
    ARMS.add(method + " " + offset + " " + arm + "\n");
    if (ARMS.size() > seen.length) {
      seen = Arrays.copyOf(seen, 2 * seen.length);
    }
    return ARMS.size() - 1;
  }

  public static void hit(int probe) {
    if (!seen[probe] && !Threads.isDying()) {
      record(probe);
    }
  }

  private static synchronized void record(int probe) {
    if (!seen[probe]) {
      FRESH.add(probe);
      seen[probe] = true;
    }
  }

  static synchronized String drain() {
    StringBuilder lines = new StringBuilder();
    for (int probe : FRESH) {
      seen[probe] = false;
      lines.append(ARMS.get(probe));
    }
    FRESH.clear();
    return lines.toString();
  }
}
