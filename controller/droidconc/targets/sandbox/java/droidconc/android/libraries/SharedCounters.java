package droidconc.android.libraries;

import java.util.concurrent.atomic.AtomicInteger;

/** DataStore's libdatastore_shared_counter. It maps a file to share a version between processes, and here there is one. */
public final class SharedCounters {
  private static final Handles<AtomicInteger> COUNTERS = new Handles<>();

  private SharedCounters() {}

  public static void reset() {
    COUNTERS.reset();
  }

  public static int nativeTruncateFile(int descriptor) {
    return 0;
  }

  public static long nativeCreateSharedCounter(int descriptor) {
    return COUNTERS.add(new AtomicInteger());
  }

  public static int nativeGetCounterValue(long handle) {
    return COUNTERS.get(handle).get();
  }

  public static int nativeIncrementAndGetCounterValue(long handle) {
    return COUNTERS.get(handle).incrementAndGet();
  }
}
