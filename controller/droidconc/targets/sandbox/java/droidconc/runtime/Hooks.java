package droidconc.runtime;

import java.security.SecureRandom;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** What the patched JDK calls. The app's threads get the virtual world, and the JVM's own get the real one. */
public final class Hooks {
  private Hooks() {}

  private static boolean inApp() {
    return Scheduler.find(Thread.currentThread()) != null;
  }

  public static long nanoTime() {
    return inApp() ? Clock.nanoTime() : System.nanoTime();
  }

  public static long currentTimeMillis() {
    return inApp() ? Clock.readMillis() : System.currentTimeMillis();
  }

  public static Instant instant(Instant real) {
    return inApp() ? Instant.ofEpochMilli(Clock.readMillis()) : real;
  }

  public static void park(Object unsafe, boolean absolute, long time) {
    Strand self = Scheduler.current();
    if (self == null) {
      Jdk.park(absolute, time);
    } else if (absolute) {
      self.park(Clock.after(Math.max(0, time - Clock.currentTimeMillis())));
    } else {
      self.park(time == 0 ? Clock.NEVER : Clock.afterNanos(time));
    }
  }

  public static void unpark(Object unsafe, Object thread) {
    if (Scheduler.find((Thread) thread) instanceof Strand strand) {
      strand.permit = true;
    } else {
      Jdk.unpark(thread);
    }
  }

  public static void await(Object monitor, long millis) throws InterruptedException {
    Strand self = Scheduler.current();
    if (self == null || !Thread.holdsLock(monitor)) {
      Jdk.await(monitor, millis);
    } else {
      self.await(monitor, millis == 0 ? Clock.NEVER : Clock.after(millis));
    }
  }

  public static void sleep(long nanos) throws InterruptedException {
    if (Scheduler.current() instanceof Strand self) {
      self.sleep(Clock.afterNanos(nanos));
    } else {
      Jdk.sleep(nanos);
    }
  }

  public static void yieldTurn() {
    if (Scheduler.current() instanceof Strand self) {
      self.yieldTurn();
    } else {
      Jdk.yieldProcessor();
    }
  }

  public static void start(Thread thread) {
    Strand self = Scheduler.current();
    // The JDK starts its cleaners and reapers on whichever thread first needs them, in groups of its own.
    ThreadGroup group = thread.getThreadGroup();
    if (self == null || group.getParent() == null || group.getName().equals("InnocuousThreadGroup")) {
      Jdk.start(thread);
    } else {
      self.dieIfDoomed();
      Scheduler.add(thread);
    }
  }

  public static boolean alive(boolean real, Thread thread) {
    return real || Scheduler.find(thread) instanceof Strand strand && strand.status == Strand.Status.NEW;
  }

  public static void interrupt(Thread thread) {
    if (!(Scheduler.find(thread) instanceof Strand strand && strand.deferInterrupt())) {
      Jdk.interrupt(thread);
    }
  }

  public static boolean interrupted(boolean real, Thread thread) {
    return real || Scheduler.find(thread) instanceof Strand strand && strand.interruptPending;
  }

  public static void exited(Thread thread) {
    if (Scheduler.find(thread) instanceof Strand self && !self.isMain()) {
      Scheduler.release(self, Strand.Status.ENDED, Clock.NEVER);
    }
  }

  /** An app's own handler would hide the crash, or send it off and exit. Libraries also call the handler directly. */
  public static Thread.UncaughtExceptionHandler handler(Thread.UncaughtExceptionHandler real, Thread thread) {
    return Scheduler.find(thread) == null ? real : Life::fail;
  }

  public static Object takeTask(BlockingQueue<?> queue) throws InterruptedException {
    Threads.tick(0);
    return queue.take();
  }

  /** A pool's worker waits for a task, or until it has been idle long enough to end. */
  public static Object pollTask(BlockingQueue<?> queue, long timeout, TimeUnit unit) throws InterruptedException {
    Threads.tick(0);
    Strand self = Scheduler.current();
    if (self == null) {
      return queue.poll(timeout, unit);
    }
    self.idleOn = queue;
    try {
      return queue.poll(timeout, unit);
    } finally {
      self.idleOn = null;
    }
  }

  public static long threadNumber(Thread thread) {
    return Scheduler.find(thread) instanceof Strand strand ? strand.number : thread.threadId();
  }

  public static long seed() {
    return inApp() ? Randomness.draw() : ThreadLocalRandom.current().nextLong();
  }

  public static void randomBytes(SecureRandom source, byte[] bytes) {
    randomSeed(bytes);
  }

  public static byte[] randomSeed(byte[] bytes) {
    if (inApp()) {
      Randomness.fill(bytes);
    }
    return bytes;
  }

  /** Android also has c, for a weekday that stands alone. Quoted text is followed by an odd number of quotes. */
  public static char[] compileDates(SimpleDateFormat format, String pattern) {
    String known = pattern.indexOf('c') < 0 ? pattern : pattern.replaceAll("c(?=(?:[^']*'[^']*')*[^']*$)", "E");
    return Jdk.compileDates(format, known);
  }

  public static void compile(Pattern pattern) {
    IcuPatterns.compile(pattern, inApp());
  }
}
