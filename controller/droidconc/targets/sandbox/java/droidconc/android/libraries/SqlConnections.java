package droidconc.android.libraries;

import android.database.SQLException;
import android.database.sqlite.SQLiteConnection;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import droidconc.android.Hidden;
import droidconc.dex.Gate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The driver and the connections of libsqliteJni, which is Room's bundled SQLite, on the framework's SQLite. */
public final class SqlConnections {
  static final int MISUSE = 21;
  static final int RANGE = 25;
  private static final int READ_ONLY = 1;
  private static final int CREATE = 4;
  private static final int MULTI_THREAD = 2;
  private static final Pattern FRAMEWORK_MESSAGE = Pattern.compile("(?s)(.*?) ?\\(code (\\d+).*");
  private static final Handles<Long> OPEN = new Handles<>();

  private SqlConnections() {}

  public static void reset() {
    SqlStatements.reset();
    OPEN.all().forEach(connection -> call("nativeClose", connection));
    OPEN.reset();
  }

  public static int nativeThreadSafeMode() {
    return MULTI_THREAD;
  }

  public static long nativeOpen(String path, int flags) {
    int mode = (flags & READ_ONLY) != 0 ? SQLiteDatabase.OPEN_READONLY : (flags & CREATE) != 0 ? SQLiteDatabase.CREATE_IF_NECESSARY : 0;
    return OPEN.add(call("nativeOpen", path, mode, path, false, false, -1, -1));
  }

  /** The framework does not pass on SQLite's own answer. A deferred transaction takes no lock, and cannot be nested. */
  public static boolean nativeInTransaction(long handle) {
    try {
      execute(handle, "BEGIN");
    } catch (RuntimeException nested) {
      return true;
    }
    execute(handle, "END");
    return false;
  }

  public static long nativePrepare(long handle, String sql) {
    return SqlStatements.prepare(OPEN.get(handle), sql);
  }

  public static void nativeClose(long handle) {
    if (OPEN.remove(handle) instanceof Long connection) {
      SqlStatements.closeAll(connection);
      call("nativeClose", connection);
    }
  }

  private static void execute(long handle, String sql) {
    long statement = nativePrepare(handle, sql);
    try {
      SqlStatements.nativeStep(statement);
    } finally {
      SqlStatements.nativeClose(statement);
    }
  }

  /** Calls one of the framework's native methods, and fails as the library would. */
  static <T> T call(String method, Object... arguments) {
    try {
      return Hidden.call(SQLiteConnection.class, method, arguments);
    } catch (SQLiteException error) {
      Matcher parts = FRAMEWORK_MESSAGE.matcher(String.valueOf(error.getMessage()));
      throw parts.matches() ? failure(Integer.parseInt(parts.group(2)), parts.group(1)) : failure(1, error.getMessage());
    }
  }

  /** Early versions of the library have an exception of their own. */
  static RuntimeException failure(int code, String reason) {
    String message = "Error code: " + code + ", message: " + reason;
    try {
      return (RuntimeException) Gate.loader.loadClass("androidx.sqlite.SQLiteException").getConstructor(String.class).newInstance(message);
    } catch (ReflectiveOperationException absent) {
      return new SQLException(message);
    }
  }
}
