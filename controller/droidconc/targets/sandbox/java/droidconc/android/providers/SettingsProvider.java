package droidconc.android.providers;

import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.provider.Settings;
import java.util.HashMap;
import java.util.Map;

/** The device's settings. The system, secure and global tables are one, as their names do not clash. */
public final class SettingsProvider extends SystemProvider {
  private static final Map<String, String> DEFAULTS = Map.ofEntries(
      Map.entry(Settings.Global.AIRPLANE_MODE_ON, "0"),
      Map.entry(Settings.Global.ANIMATOR_DURATION_SCALE, "0"),
      Map.entry(Settings.Global.AUTO_TIME, "1"),
      Map.entry(Settings.Global.AUTO_TIME_ZONE, "1"),
      Map.entry(Settings.Global.TRANSITION_ANIMATION_SCALE, "0"),
      Map.entry(Settings.Global.WINDOW_ANIMATION_SCALE, "0"),
      Map.entry(Settings.Secure.ACCESSIBILITY_ENABLED, "0"),
      Map.entry(Settings.Secure.ANDROID_ID, "0123456789abcdef"),
      Map.entry(Settings.Secure.DEFAULT_INPUT_METHOD, "com.android.other/.Keyboard"),
      Map.entry(Settings.Secure.LOCATION_MODE, "3"),
      Map.entry(Settings.System.ACCELEROMETER_ROTATION, "0"),
      Map.entry(Settings.System.FONT_SCALE, "1.0"),
      Map.entry(Settings.System.HAPTIC_FEEDBACK_ENABLED, "1"),
      Map.entry(Settings.System.RINGTONE, "content://media/external/audio/media/1"),
      Map.entry(Settings.System.SCREEN_BRIGHTNESS, "128"),
      Map.entry(Settings.System.SCREEN_BRIGHTNESS_MODE, "0"),
      Map.entry(Settings.System.SCREEN_OFF_TIMEOUT, "60000"));

  private final Map<String, String> written = new HashMap<>();

  @Override
  public int changes() {
    return written.hashCode();
  }

  @Override
  public Bundle call(String method, String name, Bundle extras) {
    if (method.startsWith("PUT_")) {
      written.put(name, extras.getString(Settings.NameValueTable.VALUE));
    }
    return Bundle.forPair(Settings.NameValueTable.VALUE, method.startsWith("GET_") ? read(name) : null);
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
    MatrixCursor cursor = new MatrixCursor(columns != null ? columns : new String[] {"_id", "name", "value"});
    String name = arguments != null && arguments.length == 1 ? arguments[0] : uri.getLastPathSegment();
    if (read(name) != null) {
      cursor.newRow().add("_id", 1).add("name", name).add("value", read(name));
    }
    return cursor;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    written.put(values.getAsString("name"), values.getAsString("value"));
    return Uri.withAppendedPath(uri, values.getAsString("name"));
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  private String read(String name) {
    return name == null ? null : written.getOrDefault(name, DEFAULTS.get(name));
  }
}
