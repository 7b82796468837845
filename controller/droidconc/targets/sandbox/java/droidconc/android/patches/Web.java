package droidconc.android.patches;

import android.webkit.WebView;
import droidconc.link.Replaces;

/** A WebView leaves its geometry to its engine. With none, it must still take its place on the screen. */
public final class Web {
  private Web() {}

  @Replaces("android.webkit.WebView")
  public static boolean setFrame(WebView view, int left, int top, int right, int bottom) {
    return view.new PrivateAccess().super_setFrame(left, top, right, bottom);
  }
}
