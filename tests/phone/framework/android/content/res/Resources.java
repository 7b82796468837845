package android.content.res;

import android.util.DisplayMetrics;

public class Resources {
  public static Resources getSystem() { return new Resources(); }

  public DisplayMetrics getDisplayMetrics() {
    DisplayMetrics metrics = new DisplayMetrics();
    metrics.widthPixels = 360;
    metrics.heightPixels = 640;
    metrics.density = 1;
    return metrics;
  }
}
