package droidconc.android.patches;

import android.graphics.Canvas;
import android.graphics.Picture;
import android.view.View;
import droidconc.android.Hidden;

/** A canvas with a real clip and matrix, whose operations are recorded as the next frame of a view. */
record Recording(View view, Picture picture, Canvas canvas) implements AutoCloseable {
  private static final Canvas NOWHERE = new Canvas();

  static Recording begin(View view, int width, int height) {
    Picture picture = new Picture();
    return new Recording(view, picture, picture.beginRecording(width, height));
  }

  @Override
  public void close() {
    picture.endRecording();
    Frames.show(view, picture);
    // Some apps keep the canvas and draw on it later, which must not reach freed memory.
    Hidden.set(canvas, "mNativeCanvasWrapper", NOWHERE.getNativeCanvasWrapper());
  }
}
