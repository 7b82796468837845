package droidconc.android.patches;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Picture;
import android.graphics.Rect;
import android.view.View;
import android.view.WindowManager;
import android.view.WindowManagerGlobal;
import droidconc.android.Hidden;
import droidconc.android.server.Screen;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The last frame of each window and SurfaceView. A screenshot plays these back, so it runs none of the app's code. */
public final class Frames {
  private static final int JPEG_QUALITY = 95;

  private record Frame(View view, Picture picture) {}

  // A list, since a map would call the views' own hashCode.
  private static final List<Frame> LAST = new ArrayList<>();

  private Frames() {}

  public static void reset() {
    LAST.forEach(frame -> frame.picture.close());
    LAST.clear();
  }

  static void show(View view, Picture picture) {
    for (int index = LAST.size() - 1; index >= 0; index--) {
      if (LAST.get(index).view == view || attachment(LAST.get(index).view) == null) {
        LAST.remove(index).picture.close();
      }
    }
    LAST.add(new Frame(view, picture));
  }

  /** A JPEG in Base64 of the windows with these indices, which are given from back to front. */
  public static String screenshot(int[] windows) {
    List<View> roots = WindowManagerGlobal.getInstance().getWindowViews().stream().filter(view -> view.getParent() != null).toList();
    Bitmap bitmap = Bitmap.createBitmap(Screen.bounds().width(), Screen.bounds().height(), Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(bitmap);
    canvas.drawColor(Color.BLACK);
    for (int window : windows) {
      draw(canvas, roots.get(window));
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bitmap.compress(Bitmap.CompressFormat.JPEG, JPEG_QUALITY, bytes);
    bitmap.recycle();
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static void draw(Canvas canvas, View window) {
    WindowManager.LayoutParams attributes = Hidden.get(window.getParent(), "mWindowAttributes");
    if ((attributes.flags & WindowManager.LayoutParams.FLAG_DIM_BEHIND) != 0) {
      canvas.drawARGB((int) (255 * attributes.dimAmount), 0, 0, 0);
    }
    Rect place = Hidden.get(window.getParent(), "mWinFrame");
    for (boolean isSurface : new boolean[] {false, true}) {
      for (Frame frame : LAST) {
        if (attachment(frame.view) == attachment(window) && (frame.view != window) == isSurface) {
          int[] corner = new int[2];
          frame.view.transformFromViewToWindowSpace(corner);
          Rect bounds = new Rect(0, 0, frame.view.getWidth(), frame.view.getHeight());
          bounds.offset(place.left + corner[0], place.top + corner[1]);
          canvas.drawPicture(frame.picture, bounds);
        }
      }
    }
  }

  private static Object attachment(View view) {
    return Hidden.get(view, "mAttachInfo");
  }
}
