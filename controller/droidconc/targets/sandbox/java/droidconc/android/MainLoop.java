package droidconc.android;

import android.os.Handler;
import android.os.Looper;
import android.os.Message;
import android.os.MessageQueue;
import droidconc.link.Replaces;
import droidconc.runtime.Clock;
import droidconc.runtime.Life;
import droidconc.runtime.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs the main looper in virtual time, and stands in for the native side of every message queue. */
public final class MainLoop {
  /** A loop that posts itself with no delay takes real time on a device, so after this many turns time moves on. */
  private static final int TURNS_PER_INSTANT = 400;
  private static final int BUSY_STEP_MILLIS = 100;
  private static final int NEVER = -1;

  /** Leaves MessageQueue.next, which otherwise returns only with a message. */
  private static final class Idle extends Error {
    Idle() {
      super(null, null, false, false);
    }
  }

  private static final Idle IDLE = new Idle();
  /** What wakes each queue of this life, by its native pointer less one. The main queue is first. */
  private static final List<Semaphore> WAKERS = new CopyOnWriteArrayList<>();
  private static final List<MessageQueue> BACKGROUND = new CopyOnWriteArrayList<>();
  private static final long MAIN = 1;

  private static long deadline;
  private static int turns;
  private static volatile boolean woken;

  private MainLoop() {}

  static void run(int millis) {
    MessageQueue queue = Looper.getMainLooper().getQueue();
    deadline = Clock.uptimeMillis() + millis;
    turns = 0;
    try {
      while (Life.failure() == null) {
        Message message = Hidden.call(queue, "next");
        message.getTarget().dispatchMessage(message);
        Hidden.call(message, "recycleUnchecked");
      }
    } catch (Idle expected) {
      // The deadline has come.
    }
  }

  static void reset() {
    MessageQueue queue = Looper.getMainLooper().getQueue();
    Hidden.call(queue, "removeAllMessagesLocked");
    Hidden.<List<?>>get(queue, "mIdleHandlers").clear();
    Hidden.set(queue, "mPendingIdleHandlers", null);
    Looper.getMainLooper().setMessageLogging(null);
    WAKERS.subList(1, WAKERS.size()).clear();
    BACKGROUND.clear();
  }

  /** Adds a line for each kind of pending message or sleeping thread, with the milliseconds that each has left. */
  static void describe(StringBuilder lines) {
    long now = Clock.uptimeMillis();
    Map<String, StringJoiner> timers = new TreeMap<>();
    List<MessageQueue> queues = new ArrayList<>(BACKGROUND);
    queues.addFirst(Looper.getMainLooper().getQueue());
    for (MessageQueue queue : queues) {
      for (Message message = Hidden.get(queue, "mMessages"); message != null; message = Hidden.get(message, "next")) {
        if (message.getTarget() != null) {
          timers.computeIfAbsent(name(message), _ -> new StringJoiner(",")).add(Long.toString(Math.max(0, message.getWhen() - now)));
        }
      }
    }
    for (Clock.Sleeper sleeper : Clock.sleepers()) {
      timers.computeIfAbsent(sleeper.name(), _ -> new StringJoiner(",")).add(Long.toString(sleeper.wakeMillis() - now));
    }
    timers.forEach((name, left) -> lines.append("timer:").append(name).append('\t').append(left).append('\n'));
  }

  private static String name(Message message) {
    Handler target = message.getTarget();
    Object code = message.getCallback() != null ? message.getCallback() : Hidden.get(target, "mCallback");
    String name = (code != null ? code : target).getClass().getName();
    // The JVM names a lambda's class after its address.
    int address = name.indexOf('/');
    return address < 0 ? name : name.substring(0, address);
  }

  @Replaces("android.os.MessageQueue")
  public static synchronized long nativeInit() {
    WAKERS.add(new Semaphore(0));
    return WAKERS.size();
  }

  @Replaces("android.os.MessageQueue")
  public static void nativeWake(long queue) {
    if (queue == MAIN) {
      woken = true;
    } else if (queue <= WAKERS.size()) {
      WAKERS.get((int) queue - 1).release();
    }
  }

  @Replaces("android.os.MessageQueue")
  public static void nativePollOnce(MessageQueue queue, long pointer, int timeoutMillis) {
    if (pointer == MAIN) {
      pollMain(timeoutMillis);
      return;
    }
    if (!BACKGROUND.contains(queue)) {
      BACKGROUND.add(queue);
    }
    Threads.tick(1);
    Semaphore waker = WAKERS.get((int) pointer - 1);
    try {
      if (timeoutMillis == NEVER) {
        waker.acquire();
      } else if (timeoutMillis > 0) {
        waker.tryAcquire(timeoutMillis, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException ignored) {
      // A looper does not heed interruptions.
    }
    waker.drainPermits();
  }

  /** The framework would keep these threads in constants, past the end of their life. */
  @Replaces({"android.net.wifi.WifiFrameworkInitializer", "android.net.ConnectivityThread"})
  public static Looper getInstanceLooper() {
    return Looper.getMainLooper();
  }

  private static void pollMain(int timeoutMillis) {
    long now = Clock.uptimeMillis();
    if (timeoutMillis == 0) {
      if (++turns > TURNS_PER_INSTANT) {
        Threads.quiesce();
        advanceTo(now + BUSY_STEP_MILLIS);
      }
      return;
    }
    woken = false;
    Threads.quiesce();
    if (Life.failure() != null) {
      throw IDLE;
    }
    if (!woken) {
      long next = timeoutMillis == NEVER ? Long.MAX_VALUE : now + timeoutMillis;
      List<Clock.Sleeper> sleepers = Clock.sleepers();
      advanceTo(sleepers.isEmpty() ? next : Math.min(next, Math.max(now + 1, sleepers.getFirst().wakeMillis())));
    }
  }

  private static void advanceTo(long uptime) {
    if (Clock.uptimeMillis() >= deadline) {
      throw IDLE;
    }
    turns = 0;
    Clock.advanceTo(Math.min(uptime, deadline));
  }
}
