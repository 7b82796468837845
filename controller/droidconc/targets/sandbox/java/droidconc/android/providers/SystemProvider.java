package droidconc.android.providers;

import android.content.ContentProvider;

/** A provider of the system's, which lives in the app's process and starts afresh with it. */
public abstract class SystemProvider extends ContentProvider {
  /** A checksum of what the app has written, or 0 if it has written nothing. */
  public abstract int changes();

  /** The compiler sees ContentProvider as Robolectric left it, where this is abstract. Nothing calls it. */
  public Object $$robo$getData() {
    return null;
  }

  @Override
  public boolean onCreate() {
    return true;
  }
}
