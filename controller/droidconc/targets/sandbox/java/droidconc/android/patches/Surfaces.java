package droidconc.android.patches;

import android.graphics.Canvas;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.os.Looper;
import android.os.SystemClock;
import android.view.Surface;
import android.view.SurfaceHolder;
import android.view.SurfaceView;
import droidconc.android.Hidden;
import droidconc.link.Replaces;
import java.util.HashMap;
import java.util.Map;

/** Gives each SurfaceView that is shown a surface, whose canvas records, and paces those who draw on it. */
public final class Surfaces {
  /** The surfaces that exist, with their views. */
  private static final Map<Surface, SurfaceView> VIEWS = new HashMap<>();
  private static final Map<Canvas, Recording> RECORDINGS = new HashMap<>();

  private Surfaces() {}

  public static void reset() {
    VIEWS.clear();
    RECORDINGS.values().forEach(Recording::close);
    RECORDINGS.clear();
    Frames.reset();
  }

  @Replaces("android.view.SurfaceView")
  public static void updateSurface(SurfaceView view) {
    SurfaceHolder holder = view.getHolder();
    Surface surface = holder.getSurface();
    Rect frame = holder.getSurfaceFrame();
    boolean shown = Hidden.<Boolean>get(view, "mRequestedVisible") && Hidden.<Boolean>get(view, "mHaveFrame");
    SurfaceHolder.Callback[] callbacks = Hidden.call(view, "getSurfaceCallbacks");
    if (!shown) {
      if (VIEWS.containsKey(surface)) {
        for (SurfaceHolder.Callback callback : callbacks) {
          callback.surfaceDestroyed(holder);
        }
        VIEWS.remove(surface);
      }
      return;
    }
    int width = Hidden.<Integer>get(view, "mRequestedWidth") > 0 ? Hidden.get(view, "mRequestedWidth") : view.getWidth();
    int height = Hidden.<Integer>get(view, "mRequestedHeight") > 0 ? Hidden.get(view, "mRequestedHeight") : view.getHeight();
    boolean created = VIEWS.put(surface, view) == null;
    if (created || frame.width() != width || frame.height() != height) {
      frame.set(0, 0, width, height);
      for (SurfaceHolder.Callback callback : created ? callbacks : new SurfaceHolder.Callback[0]) {
        callback.surfaceCreated(holder);
      }
      for (SurfaceHolder.Callback callback : callbacks) {
        callback.surfaceChanged(holder, PixelFormat.RGBA_8888, width, height);
      }
    }
  }

  @Replaces("android.view.Surface")
  public static boolean isValid(Surface surface) {
    return VIEWS.containsKey(surface);
  }

  @Replaces("android.view.SurfaceView$2")
  public static Canvas internalLockCanvas(Object holder) {
    return lockCanvas(((SurfaceHolder) holder).getSurface());
  }

  /** Waits for the next frame, as the real one waits for a free buffer. */
  @Replaces({"android.view.Surface", "android.view.Surface#lockHardwareCanvas"})
  public static Canvas lockCanvas(Surface surface) {
    awaitFrame();
    SurfaceView view = VIEWS.get(surface);
    if (view == null) {
      return null;
    }
    Rect frame = Hidden.get(view, "mSurfaceFrame");
    Recording recording = Recording.begin(view, frame.width(), frame.height());
    RECORDINGS.put(recording.canvas(), recording);
    return recording.canvas();
  }

  @Replaces({"android.view.SurfaceView$2", "android.view.Surface"})
  public static void unlockCanvasAndPost(Object holder, Canvas canvas) {
    Recording recording = RECORDINGS.remove(canvas);
    if (recording == null) {
      throw new IllegalArgumentException("canvas object must be the same instance that was previously returned by lockCanvas");
    }
    recording.close();
  }

  static void awaitFrame() {
    if (!Looper.getMainLooper().isCurrentThread()) {
      SystemClock.sleep(Drawing.FRAME_MILLIS);
    }
  }
}
