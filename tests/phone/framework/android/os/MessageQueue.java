package android.os;

import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Only the native methods: the rest is Android's. */
public class MessageQueue {
  private static final CopyOnWriteArrayList<Semaphore> WAKERS = new CopyOnWriteArrayList<>();

  private static synchronized long nativeInit() {
    WAKERS.add(new Semaphore(0));
    return WAKERS.size();
  }

  private static void nativeWake(long queue) { WAKERS.get((int) queue - 1).release(); }

  private void nativePollOnce(long queue, int millis) throws InterruptedException {
    WAKERS.get((int) queue - 1).tryAcquire(millis < 0 ? Integer.MAX_VALUE : millis, TimeUnit.MILLISECONDS);
  }
}
