package droidconc.android.providers;

import android.content.ContentUris;
import android.content.ContentValues;
import android.content.Intent;
import android.database.Cursor;
import android.database.DatabaseUtils;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The media store, contacts, calendar and the like, as tables in SQLite, so that an app's own selections and orders work.
 * The real tables have hundreds of columns. These start with those of {@link Samples}, and gain any other that is named.
 */
public final class TableProvider extends SystemProvider {
  private static final Set<String> AUTHORITIES = Set.of(
      "media", "com.android.contacts", "contacts", "call_log", "com.android.calendar", "sms", "mms", "mms-sms", "downloads", "user_dictionary");
  private static final Pattern MISSING = Pattern.compile("(?:no such column: |has no column named )(\\w+)[ )]");

  private final Set<String> tables = new HashSet<>();
  private SQLiteDatabase database;
  private int changes;

  /** Null if the system has no such provider. */
  public static TableProvider of(String authority) {
    return AUTHORITIES.contains(authority) ? new TableProvider() : null;
  }

  @Override
  public int changes() {
    return changes;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
    String table = table(uri);
    Cursor cursor = widening(table, () -> database.query(table, columns, where(uri, selection), arguments, null, null, order));
    cursor.setNotificationUri(getContext().getContentResolver(), uri);
    return cursor;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    String table = table(uri);
    long id = widening(table, () -> database.insertOrThrow(table, "_data", values));
    changed(uri, values);
    return ContentUris.withAppendedId(uri, id);
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    String table = table(uri);
    changed(uri, values, selection, Arrays.hashCode(arguments));
    return widening(table, () -> database.update(table, values, where(uri, selection), arguments));
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    String table = table(uri);
    changed(uri, selection, Arrays.hashCode(arguments));
    return widening(table, () -> database.delete(table, where(uri, selection), arguments));
  }

  /** The media store tells its version like this. */
  @Override
  public Bundle call(String method, String argument, Bundle extras) {
    return Bundle.forPair(Intent.EXTRA_TEXT, "1");
  }

  @Override
  public String getType(Uri uri) {
    return id(uri) == null ? "vnd.android.cursor.dir/" + Samples.table(uri) : column(uri, "mime_type");
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    String path = column(uri, "_data");
    if (path == null) {
      throw new FileNotFoundException("No file for " + uri);
    }
    return ParcelFileDescriptor.open(new File(path), ParcelFileDescriptor.parseMode(mode));
  }

  private String column(Uri uri, String name) {
    try (Cursor cursor = query(uri, new String[] {name}, null, null, null)) {
      return cursor.moveToFirst() ? cursor.getString(0) : null;
    }
  }

  private void changed(Uri uri, Object... details) {
    changes = Objects.hash(changes, uri, Arrays.hashCode(details));
    getContext().getContentResolver().notifyChange(uri, null);
  }

  /** The quoted name of the URI's table, which is made on first use. */
  private String table(Uri uri) {
    if (database == null) {
      database = SQLiteDatabase.create(null);
    }
    String name = Samples.table(uri);
    String table = "`" + name.replace("`", "") + "`";
    if (tables.add(table)) {
      List<ContentValues> rows = Samples.rows(name);
      Set<String> columns = new java.util.TreeSet<>(Set.of("_data"));
      rows.forEach(row -> columns.addAll(row.keySet()));
      database.execSQL("CREATE TABLE " + table + " (_id INTEGER PRIMARY KEY, `" + String.join("` NUMERIC, `", columns) + "` NUMERIC)");
      rows.forEach(row -> database.insertOrThrow(table, null, row));
    }
    return table;
  }

  private <T> T widening(String table, Supplier<T> statement) {
    while (true) {
      try {
        return statement.get();
      } catch (SQLiteException error) {
        Matcher missing = MISSING.matcher(String.valueOf(error.getMessage()));
        if (!missing.find()) {
          throw error;
        }
        database.execSQL("ALTER TABLE " + table + " ADD COLUMN `" + missing.group(1) + "` NUMERIC");
      }
    }
  }

  private static String id(Uri uri) {
    String last = uri.getLastPathSegment();
    // The numbers after "instances" are a span of time.
    return last != null && !uri.getPathSegments().contains("instances") && last.matches("\\d+") ? last : null;
  }

  private static String where(Uri uri, String selection) {
    String volume = uri.getPathSegments().contains("internal") ? "0" : null; // All samples lie on the shared storage.
    return DatabaseUtils.concatenateWhere(DatabaseUtils.concatenateWhere(volume, id(uri) == null ? null : "_id = " + id(uri)), selection);
  }
}
