package droidconc.android.patches;

import android.content.ContentResolver;
import android.webkit.GeolocationPermissions;
import android.webkit.WebIconDatabase;
import android.webkit.WebView;
import droidconc.link.Replaces;

/** A WebView leaves its geometry to its engine. With none, it must still take its place on the screen. */
public final class Web {
  private Web() {}

  @Replaces("android.webkit.WebView")
  public static boolean setFrame(WebView view, int left, int top, int right, int bottom) {
    return view.new PrivateAccess().super_setFrame(left, top, right, bottom);
  }

  @Replaces("android.webkit.GeolocationPermissions#getInstance")
  public static GeolocationPermissions geolocation() {
    return new GeolocationPermissions();
  }

  @Replaces("android.webkit.WebIconDatabase#getInstance")
  public static WebIconDatabase icons() {
    return new WebIconDatabase() {
      public void open(String path) {}
      public void close() {}
      public void removeAllIcons() {}
      public void requestIconForPageUrl(String url, IconListener listener) {}
      public void bulkRequestIconForPageUrl(ContentResolver resolver, String where, IconListener listener) {}
      public void retainIconForPageUrl(String url) {}
      public void releaseIconForPageUrl(String url) {}

      /** The instrumented framework asks this of every subclass. */
      public Object $$robo$getData() {
        return null;
      }
    };
  }
}
