package droidconc.runtime;

import droidconc.runtime.Strand.Status;
import java.util.Arrays;
import java.util.List;

/**
 * Runs the app's threads one at a time, in an order that depends only on what they do. A thread keeps its turn until
 * it waits. Then the scheduler's own thread lets all come to rest, and picks the next that is due, round robin. When
 * none is and the main thread waits too, time jumps to the nearest deadline.
 */
final class Scheduler {
  static final Object LOCK = new Object();

  private static final int MOST_THREADS = 1000;
  /** The agent runs on the app's threads, and needs more stack than their own code. */
  private static final long STACK_BYTES = 16L << 20;
  /** Threads that keep waking each other get this many turns in an instant, and then rest. */
  private static final int TURNS_AT_ONCE = 1000, REST_MILLIS = 100;
  /** The JVM's thread status for "alive and runnable". */
  private static final int ALIVE = 5;

  /** The thread whose turn it is, or null between turns. */
  static volatile Strand running;
  /** In the order of their start, so the main thread is first. */
  private static volatile Strand[] strands = {};
  private static volatile Strand previous;
  private static volatile int turns;
  private static volatile long turnsInstant;
  private static int started;
  private static Thread thread;

  private Scheduler() {}

  /** Makes the calling thread the main one. */
  static void start() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    thread = new Thread(root, Scheduler::run, "scheduler");
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    previous = running = new Strand(Thread.currentThread(), 1, Status.RUNNING);
    strands = new Strand[] {running};
    thread.start();
  }

  static void reset() {
    started = 1;
    turns = 0;
    previous = main();
  }

  static List<Strand> all() {
    return Arrays.asList(strands);
  }

  static Strand main() {
    return strands[0];
  }

  static Strand find(Thread thread) {
    for (Strand strand : strands) {
      if (strand.thread == thread) {
        return strand;
      }
    }
    return null;
  }

  /** The calling thread's strand, once it has the turn. Null if it is not one of the app's. */
  static Strand current() {
    Strand self = running;
    if (self == null || self.thread != Thread.currentThread()) {
      self = find(Thread.currentThread());
      if (self != null && self.status == Status.DETACHED) {
        self.suspend(Status.READY, 0);
      }
    }
    return self;
  }

  static void add(Thread added) {
    if (strands.length >= MOST_THREADS) {
      throw new OutOfMemoryError("pthread_create failed: the app has " + MOST_THREADS + " threads");
    }
    Object holder = Jdk.get(Thread.class, "holder", added);
    Jdk.set(holder.getClass(), "threadStatus", holder, ALIVE);
    Jdk.set(holder.getClass(), "stackSize", holder, STACK_BYTES);
    synchronized (LOCK) {
      Strand[] more = Arrays.copyOf(strands, strands.length + 1);
      more[strands.length] = new Strand(added, ++started, Status.NEW);
      Randomness.seedThread(more[strands.length]);
      strands = more;
    }
  }

  static void forget(Strand strand) {
    synchronized (LOCK) {
      strands = all().stream().filter(other -> other != strand).toArray(Strand[]::new);
    }
  }

  /** Stops the calling thread for good. */
  static void abandon(Strand self) {
    synchronized (LOCK) {
      forget(self);
      release(self, Status.ENDED, Clock.NEVER);
    }
    while (true) {
      Thread.interrupted();
      Jdk.park(false, 0);
    }
  }

  static void release(Strand strand, Status status, long deadline) {
    synchronized (LOCK) {
      strand.deadline = deadline;
      strand.status = status;
      if (running == strand) {
        running = null;
      }
    }
    Jdk.unpark(thread);
  }

  static boolean hasTurn(Strand strand) {
    synchronized (LOCK) {
      return running == strand;
    }
  }

  /** The real notify has woken this waiter. If it had had one already, this one belongs to the next in line. */
  static void notified(Strand woken) {
    synchronized (LOCK) {
      Strand receiver = woken;
      for (Strand other : strands) {
        if (receiver.notified && other.monitor == woken.monitor && other != previous) {
          receiver = other;
        }
      }
      receiver.notified = true;
    }
  }

  /** Whether there is surely nothing for the other threads to do. */
  static boolean isQuiet() {
    for (Strand strand : strands) {
      if (!strand.isMain() && (!Stalls.isAtRest(strand) || strand.isDue())) {
        return false;
      }
    }
    return true;
  }

  private static void run() {
    while (true) {
      try {
        if (running instanceof Strand strand) {
          supervise(strand);
        } else {
          schedule();
        }
        Watchdog.check();
      } catch (OutOfMemoryError e) {
        Life.fail(main().thread, e);
      } catch (RuntimeException e) {
        // One of the clock's listeners has failed. Without this thread nothing would run again.
        e.printStackTrace();
      }
    }
  }

  private static void supervise(Strand strand) {
    Jdk.park(false, strands.length > 1 ? 5_000_000 : 100_000_000);
    if (running == strand && Stalls.isHeldUp(strand)) {
      synchronized (LOCK) {
        if (running == strand && strand.monitor != null) {
          strand.notified = true;
          release(strand, Status.WAITING, Clock.NEVER);
        } else if (running == strand) {
          release(strand, Status.DETACHED, Clock.NEVER);
        }
      }
    }
  }

  private static void schedule() {
    for (Strand strand : strands) {
      Stalls.awaitRest(strand);
    }
    if (turnsInstant != Clock.uptimeMillis() && (turns < TURNS_AT_ONCE || Clock.uptimeMillis() >= restEnd())) {
      turnsInstant = Clock.uptimeMillis();
      turns = 0;
    }
    Strand next = pick();
    if (next != null) {
      grant(next);
    } else if (main().status == Status.QUIESCING) {
      grant(main());
    } else {
      passTime();
    }
  }

  private static long restEnd() {
    return turnsInstant + REST_MILLIS;
  }

  private static boolean isResting(Strand strand) {
    return turns >= TURNS_AT_ONCE && !strand.isMain() && !strand.doomed;
  }

  static long wakeTime(Strand strand) {
    return isResting(strand) && strand.isDue() ? restEnd() : strand.deadline;
  }

  private static Strand pick() {
    Strand first = null;
    for (Strand strand : strands) {
      if (!isResting(strand) && Stalls.canRun(strand)) {
        if (strand.number > previous.number) {
          return strand;
        }
        first = first == null ? strand : first;
      }
    }
    return first;
  }

  private static void passTime() {
    long next = Clock.NEVER;
    for (Strand strand : strands) {
      long deadline = wakeTime(strand);
      if (deadline > Clock.uptimeMillis() && !Threads.isSpare(strand)) {
        next = Math.min(next, deadline);
      }
    }
    if (next == Clock.NEVER || main().doomed) {
      // Only a thread from outside the app can help now.
      Watchdog.stuck();
      Jdk.park(false, 1_000_000);
    } else if (Watchdog.mayWait(next - Clock.uptimeMillis())) {
      Clock.advanceTo(next);
    }
  }

  private static void grant(Strand strand) {
    synchronized (LOCK) {
      Status was = strand.status;
      if (was == Status.ENDED) {
        return;
      }
      strand.status = Status.RUNNING;
      strand.overdue = false;
      // Whether the main thread had to ask is a matter of timing, so its asking must leave no trace.
      if (was != Status.QUIESCING) {
        previous = strand;
        turns += strand.isMain() ? 0 : 1;
      }
      running = strand;
      Stalls.turnBegins();
      if (was == Status.NEW) {
        Jdk.start(strand.thread);
      } else if (was == Status.WAITING) {
        Jdk.interrupt(strand.thread);
      } else {
        Jdk.unpark(strand.thread);
      }
    }
  }

  /** On the main thread: lets the others run. Returns whether any did. */
  static boolean quiesce(Strand main) {
    previous = main;
    if (!isQuiet()) {
      main.suspend(Status.QUIESCING, Clock.NEVER);
    }
    boolean ran = previous != main;
    previous = main;
    return ran;
  }
}
