package droidconc.runtime;

import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Every source of chance that an app sees. Each class draws from a stream of its own, because the framework's classes
 * draw in the first life what they keep for later ones, and must not shift the app's numbers.
 */
public final class Randomness {
  private static final Map<String, SplittableRandom> STREAMS = new HashMap<>();
  private static final Map<Object, Integer> HASHES = new MapMaker().weakKeys().makeMap();
  private static long seed;

  private Randomness() {}

  static void reset(long lifeSeed) {
    synchronized (STREAMS) {
      seed = lifeSeed;
      STREAMS.clear();
    }
    for (String owner : new String[] {"java.lang.Math", "java.lang.StrictMath"}) {
      Class<?> holder = Jdk.type(owner + "$RandomNumberGeneratorHolder");
      ((Random) Jdk.get(holder, "randomNumberGenerator", null)).setSeed(next(owner));
    }
    Jdk.set(Collections.class, "r", null, new Random(next("shuffle")));
    ((AtomicLong) Jdk.get(SplittableRandom.class, "defaultGen", null)).set(next("splittable"));
    seedThread(Scheduler.main());
  }

  /** Seeds ThreadLocalRandom, which Kotlin's Random uses. A probe other than zero marks it as seeded. */
  static void seedThread(Strand strand) {
    Jdk.set(Thread.class, "threadLocalRandomSeed", strand.thread, next("thread"));
    Jdk.set(Thread.class, "threadLocalRandomProbe", strand.thread, strand.number);
  }

  /** The next number for the nearest caller outside the JDK. */
  static long draw() {
    return next(StackWalker.getInstance().walk(frames -> frames
        .map(StackWalker.StackFrame::getClassName)
        .filter(name -> !name.startsWith("java.") && !name.startsWith("sun.") && !name.startsWith("droidconc."))
        .findFirst()
        .orElse("")));
  }

  static void fill(byte[] bytes) {
    new SplittableRandom(draw()).nextBytes(bytes);
  }

  /** The app's System.identityHashCode, and the hashCode of its classes that would inherit Object's. */
  public static int identityHashCode(Object object) {
    if (object == null) {
      return 0;
    }
    if (object instanceof Class<?> type) {
      return type.getName().hashCode();
    }
    Integer known = HASHES.get(object);
    return known != null
        ? known
        : HASHES.computeIfAbsent(object, key -> (int) (next("hash " + key.getClass().getName()) >>> 36));
  }

  private static long next(String stream) {
    synchronized (STREAMS) {
      return STREAMS.computeIfAbsent(stream, name -> new SplittableRandom(seed ^ (long) name.hashCode() << 32))
          .nextLong();
    }
  }
}
