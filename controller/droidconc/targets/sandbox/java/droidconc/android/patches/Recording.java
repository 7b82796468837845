package droidconc.android.patches;

import android.graphics.Canvas;
import android.graphics.Picture;
import droidconc.android.Hidden;

/** A canvas with a real clip and matrix, whose operations are recorded and then dropped. */
record Recording(Picture picture, Canvas canvas) implements AutoCloseable {
  private static final Canvas NOWHERE = new Canvas();

  static Recording begin(int width, int height) {
    Picture picture = new Picture();
    return new Recording(picture, picture.beginRecording(width, height));
  }

  @Override
  public void close() {
    picture.endRecording();
    picture.close();
    // Some apps keep the canvas and draw on it later, which must not reach freed memory.
    Hidden.set(canvas, "mNativeCanvasWrapper", NOWHERE.getNativeCanvasWrapper());
  }
}
