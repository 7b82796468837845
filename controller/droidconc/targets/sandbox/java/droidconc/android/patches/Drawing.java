package droidconc.android.patches;

import android.graphics.Rect;
import android.os.Handler;
import android.os.Looper;
import android.view.DisplayEventReceiver;
import android.view.DisplayEventReceiver.VsyncEventData;
import android.view.View;
import android.view.ViewRootImpl;
import droidconc.android.Hidden;
import droidconc.link.Replaces;
import droidconc.runtime.Clock;

/** Frames without a display: views draw into a recording, so their code runs but no pixel is computed. */
public final class Drawing {
  /** As on a slow phone. Each frame of an animation costs a layout and a drawing, and three times as many show nothing new. */
  public static final int FRAME_MILLIS = 48;

  private static final long FRAME_NANOS = FRAME_MILLIS * 1_000_000L;

  private record Vsync(DisplayEventReceiver receiver) implements Runnable {
    @Override
    public void run() {
      VsyncEventData data = frame();
      receiver.onVsync(Clock.nanoTime(), 0, 0, data);
    }
  }

  private Drawing() {}

  /** The next frame comes as soon as the last is one interval old, so that timing does not depend on a phase. */
  @Replaces("android.view.DisplayEventReceiver")
  public static void scheduleVsync(DisplayEventReceiver receiver) {
    long last = Hidden.<Long>get(receiver, "mTimestampNanos") / 1_000_000;
    Handler.createAsync(Looper.myLooper()).postAtTime(new Vsync(receiver), Math.max(Clock.uptimeMillis(), last + FRAME_MILLIS));
  }

  @Replaces("android.view.DisplayEventReceiver#getLatestVsyncEventData")
  public static VsyncEventData frame() {
    VsyncEventData data = Hidden.create(VsyncEventData.class);
    data.frameInterval = FRAME_NANOS;
    data.frameTimelinesLength = 1;
    data.frameTimelines[0].deadline = Clock.nanoTime() + FRAME_NANOS;
    data.frameTimelines[0].expectedPresentationTime = Clock.nanoTime() + FRAME_NANOS;
    return data;
  }

  @Replaces("android.view.ViewRootImpl")
  public static boolean draw(ViewRootImpl root, boolean everything) {
    View view = root.getView();
    Object attachment = Hidden.get(root, "mAttachInfo");
    if (Hidden.<Boolean>get(attachment, "mViewScrollChanged")) {
      Hidden.set(attachment, "mViewScrollChanged", false);
      Hidden.call(view.getViewTreeObserver(), "dispatchOnScrollChanged");
    }
    view.getViewTreeObserver().dispatchOnDraw();
    Rect dirty = Hidden.get(root, "mDirty");
    if (everything || !dirty.isEmpty() || Hidden.<Boolean>get(root, "mIsAnimating")) {
      dirty.setEmpty();
      Hidden.set(root, "mIsAnimating", false);
      Hidden.set(attachment, "mDrawingTime", Clock.uptimeMillis());
      try (Recording recording = Recording.begin(view, view.getWidth(), view.getHeight())) {
        view.draw(recording.canvas());
      }
    }
    return false;
  }

  /** A recording takes hardware bitmaps too, so a layer would only cost a rasterisation. */
  @Replaces("android.view.View#setLayerType")
  public static void unlayered() {}

  /** A blinking cursor and fading scroll bars are timers that would make equal states differ. */
  @Replaces({"android.widget.Editor#makeBlink", "android.view.View#awakenScrollBars"})
  public static void still() {}

  /** These need a real surface, or wait for the compositor. */
  @Replaces({
    "android.widget.Magnifier#show",
    "android.widget.Magnifier#update",
    "android.view.ViewRootImpl#createSyncIfNeeded",
    "android.graphics.HardwareRenderer#preload",
    "android.graphics.HardwareRenderer#trimMemory",
    "android.graphics.HardwareRenderer#trimCaches",
  })
  public static void skip() {}

  /** The real ones keep a native object, which the framework only tests against zero. */
  @Replaces({"android.view.SurfaceControl#nativeCreateTransaction", "android.view.InputEventReceiver#nativeInit"})
  public static long handle() {
    return 1;
  }

  @Replaces({"android.view.SurfaceControl#checkNotReleased"})
  public static void unchecked() {}
}
