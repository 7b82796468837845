package android.app;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import android.util.ArrayMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import dalvik.system.PathClassLoader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.util.ArrayList;

/** {@code ActivityThread PACKAGE PID APK ACTIVITY FIFO} is an app's process, and the system's side of its lifecycle. */
public final class ActivityThread {
  public static final class ActivityClientRecord { Activity activity; }

  /** The time that a request takes to come back from system_server. */
  private static final int BINDER_MILLIS = 25;
  private static volatile ActivityThread sCurrentActivityThread;
  static String sPackage;
  private static String sPid;

  final ArrayMap<Object, ActivityClientRecord> mActivities = new ArrayMap<>();
  private final ArrayList<Activity> stack = new ArrayList<>();
  private final Handler handler = new Handler();
  private boolean covered;

  public static ActivityThread currentActivityThread() { return sCurrentActivityThread; }

  public static void main(String[] arguments) throws Exception {
    sPackage = arguments[0];
    sPid = arguments[1];
    RandomAccessFile system = new RandomAccessFile(arguments[4], "rw");
    log("I", "Zygote", "forked");
    system.readLine(); // Frida holds a new process here until it is resumed.
    Thread.setDefaultUncaughtExceptionHandler(ActivityThread::die);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> log("I", "art", "System.exit called, status: 0")));
    Looper.prepareMainLooper();
    ActivityThread thread = sCurrentActivityThread = new ActivityThread();
    new Thread(() -> thread.obey(system)).start();
    Thread.sleep(BINDER_MILLIS);
    thread.start(new PathClassLoader(arguments[2], null).loadClass(arguments[3]));
    Looper.loop();
  }

  /** With null, another app's activity comes in front. */
  void start(Class<?> type) {
    later(() -> {
      show(false);
      if (type == null) covered = true;
      else later(() -> create(type));
    });
  }

  void remove(Activity activity) {
    later(() -> {
      show(false);
      stack.remove(activity);
      mActivities.remove(activity);
      activity.window.close();
      later(() -> show(!covered));
    });
  }

  private void create(Class<?> type) {
    ActivityClientRecord record = new ActivityClientRecord();
    try {
      record.activity = (Activity) type.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new RuntimeException("Unable to instantiate activity", e);
    }
    record.activity.onCreate(null);
    mActivities.put(record.activity, record);
    show(false);
    stack.add(record.activity);
    show(true);
  }

  private void show(boolean shown) {
    if (stack.isEmpty()) return;
    Activity top = stack.get(stack.size() - 1);
    top.mResumed = shown;
    top.window.show(shown);
  }

  /** From another thread, since the app's queue holds no sign of what the system is about to send. */
  private void later(Runnable step) {
    new Thread(() -> {
      java.util.concurrent.locks.LockSupport.parkNanos(BINDER_MILLIS * 1_000_000L);
      handler.post(step);
    }).start();
  }

  /** Takes the arguments of the shell's {@code input}. */
  private void obey(RandomAccessFile system) {
    try {
      while (true) {
        String[] words = system.readLine().split(" ");
        handler.post(() -> input(words));
      }
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private void input(String[] words) {
    boolean back = words[1].equals("KEYCODE_BACK");
    if (covered || stack.isEmpty()) {
      covered &= !back;
      show(!covered);
      return;
    }
    var window = stack.get(stack.size() - 1).window;
    long now = SystemClock.uptimeMillis();
    for (int action = 0; action < 2; action++) {
      if (back) window.enqueue(new KeyEvent(now, now, action, 4, 0, 0, 0, 0, 0, 0));
      else if (words[0].equals("tap")) {
        window.enqueue(MotionEvent.obtain(now, now, action, Float.parseFloat(words[1]), Float.parseFloat(words[2]), 0));
      }
    }
  }

  private static void die(Thread thread, Throwable exception) {
    StringWriter stack = new StringWriter();
    exception.printStackTrace(new PrintWriter(stack));
    log("E", "AndroidRuntime", "FATAL EXCEPTION: " + thread.getName() + "\nProcess: " + sPackage + ", PID: " + sPid + "\n" + stack);
    Runtime.getRuntime().halt(10);
  }

  private static void log(String level, String tag, String text) {
    for (String line : text.split("\n")) System.out.println(String.format("%s/%-8s(%5s): %s", level, tag, sPid, line));
  }
}
