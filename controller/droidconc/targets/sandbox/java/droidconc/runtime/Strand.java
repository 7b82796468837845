package droidconc.runtime;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A thread of the app, as the scheduler knows it. Its own thread calls the methods that wait. */
final class Strand {
  enum Status {
    /** Started by the app. The real thread starts at its first turn. */
    NEW,
    RUNNING,
    READY,
    PARKED,
    SLEEPING,
    /** In Object.wait. */
    WAITING,
    /** Before a monitor that another holds. */
    CONTENDING,
    /** The main thread, letting all others run. */
    QUIESCING,
    /** Lost its turn while held up by the JVM. It asks for another at its next hook or back edge. */
    DETACHED,
    ENDED
  }

  /** Unwinds a thread whose process is over. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;

    Killed() {
      super("The app's process has ended", null, false, false);
    }
  }

  /** The back edges that a thread may run between waits, then in each further slice, and what a slice takes. */
  private static final int FIRST_SLICE = 5_000_000, SLICE = 1_000_000, SLICE_MILLIS = 100;
  private static final int MAIN_SLICE = 500_000, MAIN_SLICE_MILLIS = 10;
  private static final int YIELD_LOOPS = 20_000;
  /** How often a doomed thread may wait, or be thrown out of a loop, before it is treated more harshly. */
  private static final int PATIENCE = 100;

  private static long tickets;

  final Thread thread;
  /** Counts from 1, the main thread, in each life. */
  final int number;
  volatile Status status;
  volatile long deadline = Clock.NEVER;
  volatile boolean permit;
  volatile Object monitor;
  volatile boolean notified;
  volatile boolean interruptPending;
  volatile boolean doomed;
  /** Has outrun a slice since it last waited. */
  volatile boolean busy;
  /** Has had the processor for too long, however few its back edges. */
  volatile boolean overdue;
  volatile BlockingQueue<?> idleOn;
  /** The order in which waiters began to wait. */
  volatile long ticket;
  volatile Object wanted;
  /** The monitors that app code has entered, innermost last. */
  final List<Object> held = new CopyOnWriteArrayList<>();
  long loopsLeft;
  private int doomedParks;
  private int deaths;

  Strand(Thread thread, int number, Status status) {
    this.thread = thread;
    this.number = number;
    this.status = status;
    refresh();
  }

  boolean isMain() {
    return number == 1;
  }

  void refresh() {
    loopsLeft = isMain() ? MAIN_SLICE : FIRST_SLICE;
    busy = false;
  }

  /** Whether what it waits for has happened. */
  boolean isDue() {
    boolean roused = doomed || Clock.uptimeMillis() >= deadline;
    return switch (status) {
      case NEW -> true;
      case READY -> roused;
      case PARKED -> roused || interruptPending || permit;
      case SLEEPING -> roused || interruptPending;
      case WAITING -> (roused || interruptPending || notified) && Monitors.isFree(monitor, this);
      case CONTENDING -> doomed || Monitors.isFree(wanted, this);
      default -> false;
    };
  }

  boolean holds(Object object) {
    for (Object entered : held) {
      if (entered == object) {
        return true;
      }
    }
    return false;
  }

  void letGo(Object object) {
    for (int i = held.size() - 1; i >= 0; i--) {
      if (held.get(i) == object) {
        held.remove(i);
        return;
      }
    }
  }

  /** An error thrown at a back edge leaves monitors without a monitor-exit. */
  private void forgetLostMonitors() {
    held.removeIf(object -> !Thread.holdsLock(object));
  }

  void dieIfDoomed() {
    if (doomed) {
      if (++deaths > PATIENCE && !isMain()) {
        // It catches everything and carries on.
        Scheduler.abandon(this);
      }
      throw new Killed();
    }
  }

  /** Makes a busy thread pay for its slice in time, so that it holds up neither the clock nor other threads. */
  void endSlice() {
    // Stopping inside a monitor would only make others block on it.
    if (!held.isEmpty() && loopsLeft > -SLICE && !overdue && !isMain()) {
      return;
    }
    busy = true;
    suspend(Status.READY, Clock.after(isMain() ? MAIN_SLICE_MILLIS : SLICE_MILLIS));
    loopsLeft = isMain() ? MAIN_SLICE : SLICE;
  }

  void yieldTurn() {
    loopsLeft -= YIELD_LOOPS;
    suspend(Status.READY, 0);
  }

  void park(long until) {
    if (doomed && ++doomedParks < PATIENCE) {
      // An interrupt makes a lock or queue unlink this waiter. The framework's pools outlive the app, and need that.
      suspend(Status.READY, 0);
      Jdk.interrupt(thread);
      return;
    }
    dieIfDoomed();
    if (!permit && !thread.isInterrupted()) {
      suspend(Status.PARKED, until);
      rested();
    }
    permit = false;
    if (doomed) {
      Jdk.interrupt(thread);
    }
  }

  void sleep(long until) throws InterruptedException {
    checkWait();
    if (until <= Clock.uptimeMillis()) {
      yieldTurn();
    } else {
      suspend(Status.SLEEPING, until);
      rested();
    }
    checkWait();
  }

  /**
   * Only the real wait lets go of a monitor, and only the real notify ends it. So a notified thread notes the fact and
   * waits again, until the scheduler interrupts it for its turn.
   */
  void await(Object object, long until) throws InterruptedException {
    checkWait();
    forgetLostMonitors();
    notified = false;
    ticket = ++tickets;
    monitor = object;
    Scheduler.release(this, Status.WAITING, until);
    while (!Scheduler.hasTurn(this)) {
      try {
        Jdk.await(object, 0);
        Scheduler.notified(this);
      } catch (InterruptedException turn) {
        // The app's own interrupts come by deferInterrupt.
      }
    }
    // The turn may have come before the wait that its interrupt was meant for.
    Thread.interrupted();
    resume();
    rested();
    dieIfDoomed();
    if (!notified) {
      checkWait();
    }
  }

  void suspend(Status reason, long until) {
    forgetLostMonitors();
    synchronized (Scheduler.LOCK) {
      interruptPending |= Thread.interrupted();
      Scheduler.release(this, reason, until);
    }
    while (!Scheduler.hasTurn(this)) {
      Jdk.park(false, 0);
      if (Thread.interrupted()) {
        interruptPending = true;
      }
    }
    resume();
  }

  /** Keeps an interrupt for the thread's next turn, if it is waiting for one. */
  boolean deferInterrupt() {
    synchronized (Scheduler.LOCK) {
      boolean running = status == Status.RUNNING && monitor == null;
      if (running || status == Status.NEW || status == Status.DETACHED || status == Status.ENDED) {
        return false;
      }
      interruptPending = true;
      return true;
    }
  }

  private void resume() {
    synchronized (Scheduler.LOCK) {
      monitor = null;
      if (interruptPending) {
        Jdk.interrupt(thread);
      }
      interruptPending = false;
    }
  }

  private void rested() {
    if (!isMain()) {
      refresh();
    }
  }

  private void checkWait() throws InterruptedException {
    dieIfDoomed();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
