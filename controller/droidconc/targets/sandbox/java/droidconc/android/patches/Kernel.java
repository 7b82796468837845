package droidconc.android.patches;

import android.os.Process;
import android.system.ErrnoException;
import android.system.OsConstants;
import android.system.StructStatVfs;
import android.util.Log;
import droidconc.android.server.App;
import droidconc.link.Replaces;
import droidconc.runtime.Clock;
import droidconc.runtime.Life;
import java.io.File;

/** What the framework asks of the kernel: time, identity, files and the log. */
public final class Kernel {
  private static final boolean LOGS = Boolean.getBoolean("droidconc.logcat");
  private static final int BLOCK_BYTES = 4096;
  private static final long BLOCKS = 1 << 20;

  private Kernel() {}

  @Replaces({"android.os.SystemClock", "android.os.SystemClock#elapsedRealtime", "android.os.SystemClock#currentThreadTimeMillis"})
  public static long uptimeMillis() {
    return Clock.uptimeMillis();
  }

  @Replaces({"android.os.SystemClock", "android.os.SystemClock#elapsedRealtimeNanos"})
  public static long uptimeNanos() {
    return Clock.nanoTime();
  }

  @Replaces({"android.os.Process", "android.os.Binder#getCallingUid", "libcore.io.Linux#getuid"})
  public static int myUid() {
    return App.UID;
  }

  @Replaces({"android.os.Process", "android.os.Process#myTid", "android.os.Binder#getCallingPid", "libcore.io.Linux#getpid"})
  public static int myPid() {
    return App.PID;
  }

  @Replaces({"android.os.Process#sendSignal", "android.os.Process#sendSignalQuiet"})
  public static void signal(int pid, int signal) {
    if (pid == App.PID && signal == Process.SIGNAL_KILL) {
      Life.exit(signal);
    }
  }

  @Replaces("android.util.Log")
  public static int println_native(int buffer, int priority, String tag, String message) {
    if (message == null) {
      throw new NullPointerException("println needs a message");
    }
    if (LOGS) {
      System.err.println("??VDIWEA".charAt(priority & 7) + " " + tag + ": " + message);
    }
    return message.length();
  }

  @Replaces("android.util.Log")
  public static boolean isLoggable(String tag, int priority) {
    return priority >= Log.INFO;
  }

  @Replaces("android.util.Log")
  public static int logger_entry_max_payload_native() {
    return 4068;
  }

  @Replaces("libcore.io.Linux")
  public static StructStatVfs statvfs(Object os, String path) throws ErrnoException {
    if (!new File(path).exists()) {
      throw new ErrnoException("statvfs", OsConstants.ENOENT);
    }
    return new StructStatVfs(BLOCK_BYTES, BLOCK_BYTES, BLOCKS, BLOCKS / 2, BLOCKS / 2, BLOCKS, BLOCKS, BLOCKS, 0, 0, 255);
  }

  @Replaces("libcore.io.Linux")
  public static long sysconf(Object os, int name) {
    return name == OsConstants._SC_CLK_TCK ? 100 : name == OsConstants._SC_PAGESIZE ? BLOCK_BYTES : 4;
  }

  /** In megabytes, as Runtime.maxMemory has it. */
  @Replaces({"android.app.ActivityManager", "android.app.ActivityManager#staticGetLargeMemoryClass"})
  public static int staticGetMemoryClass() {
    return 256;
  }

  @Replaces("libcore.io.Linux")
  public static boolean access(Object os, String path) throws ErrnoException {
    if (!new File(path).exists()) {
      throw new ErrnoException("access", OsConstants.ENOENT);
    }
    return true;
  }

  @Replaces("libcore.io.Linux")
  public static void rename(Object os, String from, String to) throws ErrnoException {
    if (!new File(from).renameTo(new File(to))) {
      throw new ErrnoException("rename", OsConstants.ENOENT);
    }
  }

  @Replaces({"libcore.io.Linux", "libcore.io.Linux#unlink"})
  public static void remove(Object os, String path) throws ErrnoException {
    if (!new File(path).delete()) {
      throw new ErrnoException("remove", OsConstants.ENOENT);
    }
  }

  /** Robolectric's Linux has no use for the checks of StrictMode, which need libcore's own FileDescriptor. */
  @Replaces({"android.os.StrictMode#setThreadPolicyMask", "android.os.StrictMode#setVmPolicy", "dalvik.system.CloseGuard#openWithCallSite"})
  public static void unguarded() {}

  /** Caches that a system service would invalidate through a system property. */
  @Replaces("android.app.PropertyInvalidatedCache")
  public static boolean isDisabled() {
    return true;
  }

  /** The client's cache of settings, and of their provider, would outlive the life that filled it. */
  @Replaces("android.provider.Settings$ContentProviderHolder")
  public static Object getProvider(Object holder, android.content.ContentResolver resolver) {
    return resolver.acquireProvider(android.provider.Settings.AUTHORITY);
  }
}
