package droidconc.android.libraries;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** DataStore's libdatastore_shared_counter. It maps a file to share a version between processes, and here there is one. */
public final class SharedCounters {
  private static final List<AtomicInteger> COUNTERS = new CopyOnWriteArrayList<>();

  private SharedCounters() {}

  public static void reset() {
    COUNTERS.clear();
  }

  public static int nativeTruncateFile(int descriptor) {
    return 0;
  }

  public static synchronized long nativeCreateSharedCounter(int descriptor) {
    COUNTERS.add(new AtomicInteger());
    return COUNTERS.size();
  }

  public static int nativeGetCounterValue(long address) {
    return COUNTERS.get((int) address - 1).get();
  }

  public static int nativeIncrementAndGetCounterValue(long address) {
    return COUNTERS.get((int) address - 1).incrementAndGet();
  }
}
