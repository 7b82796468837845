package droidconc.runtime;

import droidconc.runtime.Strand.Status;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The waits that no hook sees: for a library's monitor, a class's initialisation or real input. The scheduler's
 * thread finds them by looking at the JVM's threads.
 */
final class Stalls {
  static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static final Pattern INPUT_OUTPUT = Pattern.compile("java\\.io\\.|java\\.net\\.|sun\\.nio\\.");
  private static final long STALL_NANOS = 200_000_000;
  /** The processor time of a turn, for loops too heavy to wait for their back edges to add up. */
  private static final long FIRST_TURN_NANOS = 2_000_000_000, BUSY_TURN_NANOS = 100_000_000;
  /** The processor time at which each stalled thread was left behind. */
  private static final Map<Strand, Long> STALLED = new HashMap<>();

  private static long turnStartCpu;
  private static long lastCpu;
  private static long lastProgress;

  private Stalls() {}

  static long cpu(Strand strand) {
    return THREADS.getThreadCpuTime(strand.thread.threadId());
  }

  static void turnBegins() {
    turnStartCpu = -1;
  }

  /** Whether the running thread cannot go on until another has run. Also marks it when its turn is overdue. */
  static boolean isHeldUp(Strand strand) {
    if (isBlocked(strand)) {
      return true;
    }
    if (Scheduler.all().size() == 1) {
      return false;
    }
    long cpu = cpu(strand);
    if (turnStartCpu < 0 || cpu != lastCpu) {
      turnStartCpu = turnStartCpu < 0 ? cpu : turnStartCpu;
      lastCpu = cpu;
      lastProgress = System.nanoTime();
    }
    strand.overdue = !strand.isMain() && cpu - turnStartCpu > (strand.busy ? BUSY_TURN_NANOS : FIRST_TURN_NANOS);
    // A loop in library code has no back edges at which to stop.
    boolean unstoppable = strand.overdue && cpu - turnStartCpu > 5 * FIRST_TURN_NANOS;
    if (!unstoppable && System.nanoTime() - lastProgress < STALL_NANOS) {
      return false;
    }
    lastProgress = System.nanoTime();
    if (unstoppable || waitsInJvm(strand) && cpu(strand) == cpu) {
      STALLED.put(strand, unstoppable ? Long.MAX_VALUE : cpu);
      return true;
    }
    return false;
  }

  /** Other native code is the agent's, which is waiting for the controller and must keep its turn. */
  private static boolean waitsInJvm(Strand strand) {
    if (strand.isMain() && !Watchdog.isWatching()) {
      return false;
    }
    StackTraceElement[] stack = stack(strand);
    return stack.length > 0
        && (!stack[0].isNativeMethod() || INPUT_OUTPUT.matcher(stack[0].getClassName()).lookingAt());
  }

  static StackTraceElement[] stack(Strand strand) {
    ThreadInfo info = THREADS.getThreadInfo(strand.thread.threadId(), 200);
    return info == null ? new StackTraceElement[0] : info.getStackTrace();
  }

  /** Whether it needs a monitor that another of the app's threads holds while it waits for its turn. */
  private static boolean isBlocked(Strand strand) {
    if (Jdk.getState(strand.thread) != Thread.State.BLOCKED) {
      return false;
    }
    ThreadInfo info = THREADS.getThreadInfo(strand.thread.threadId());
    if (info == null || info.getLockInfo() == null) {
      return false;
    }
    int lock = info.getLockInfo().getIdentityHashCode();
    for (Strand owner : Scheduler.all()) {
      if (owner.thread.threadId() == info.getLockOwnerId() && owner != strand) {
        // A waiter holds its own monitor only in passing, as do all with the scheduler's.
        boolean passing =
            lock == System.identityHashCode(owner.monitor) || lock == System.identityHashCode(Scheduler.LOCK);
        boolean still = Jdk.getState(owner.thread) != Thread.State.RUNNABLE || STALLED.containsKey(owner);
        return !passing && still && owner.status != Status.RUNNING && isOwnedBy(strand, owner);
      }
    }
    return false;
  }

  /** A second look, in case the owner let go just before it came to a stop. */
  private static boolean isOwnedBy(Strand blocked, Strand owner) {
    ThreadInfo info = THREADS.getThreadInfo(blocked.thread.threadId());
    return info != null && info.getLockOwnerId() == owner.thread.threadId();
  }

  /** Whether nothing about the thread can change before its next turn. Any thread may ask. */
  static boolean isAtRest(Strand strand) {
    return switch (strand.status) {
      case WAITING -> Jdk.getState(strand.thread) == Thread.State.WAITING;
      case DETACHED, ENDED -> false;
      default -> true;
    };
  }

  /** Waits out the last turn's after-effects: a notify being noted, a monitor changing hands, a thread's end. */
  static void awaitRest(Strand strand) {
    long start = System.nanoTime();
    for (int looks = 0; System.nanoTime() - start < 10 * STALL_NANOS; looks++) {
      boolean moving = switch (strand.status) {
        case WAITING -> !isAtRest(strand) && !isBlocked(strand);
        case DETACHED -> !STALLED.containsKey(strand) && !isBlocked(strand);
        case ENDED -> Jdk.getState(strand.thread) != Thread.State.TERMINATED && !isBlocked(strand);
        default -> false;
      };
      if (!moving) {
        break;
      } else if (looks < 20) {
        Jdk.yieldProcessor();
      } else {
        Jdk.park(false, 20_000);
      }
    }
    if (strand.status == Status.ENDED) {
      // The JVM notifies those who join it a moment after it shows as gone.
      Scheduler.all().stream().filter(other -> other.monitor == strand.thread).forEach(other -> other.notified = true);
      Scheduler.forget(strand);
    }
    if (strand.status != Status.DETACHED) {
      STALLED.remove(strand);
    }
  }

  static boolean canRun(Strand strand) {
    if (strand.status != Status.DETACHED) {
      return strand.isDue() && (strand.status != Status.WAITING || !isBlocked(strand));
    }
    if (!STALLED.containsKey(strand)) {
      return !isBlocked(strand);
    }
    // Gives it a moment to show that it has come free.
    Jdk.park(false, strand.isMain() ? 2_000_000 : 1);
    if (cpu(strand) <= STALLED.get(strand)) {
      return false;
    }
    STALLED.remove(strand);
    return true;
  }
}
