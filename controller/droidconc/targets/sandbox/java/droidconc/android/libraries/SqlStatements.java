package droidconc.android.libraries;

import static droidconc.android.libraries.SqlConnections.MISUSE;
import static droidconc.android.libraries.SqlConnections.RANGE;
import static droidconc.android.libraries.SqlConnections.failure;
import static java.nio.charset.StandardCharsets.UTF_8;

import android.database.Cursor;
import android.database.CursorWindow;
import droidconc.android.Hidden;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statements of libsqliteJni. The framework cannot step through rows, so the first step reads them all. */
public final class SqlStatements {
  private static final int WINDOW_BYTES = 16 << 20;
  private static final Pattern INTEGER = Pattern.compile("\\s*([-+]?\\d{1,19})");
  private static final Pattern REAL = Pattern.compile("\\s*([-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)");
  private static final Handles<Statement> PREPARED = new Handles<>();

  private static final class Statement {
    final long connection;
    final long pointer;
    final Object[] bindings;
    /** The current row and those after it. It is empty before the first step and after the last. */
    final Queue<Object[]> rows = new ArrayDeque<>();
    boolean closed;

    Statement(long connection, String sql) {
      this.connection = connection;
      pointer = SqlConnections.call("nativePrepareStatement", connection, sql);
      bindings = new Object[this.<Integer>call("nativeGetParameterCount")];
    }

    <T> T call(String method, Object... arguments) {
      if (closed) {
        throw failure(MISUSE, "connection is closed");
      }
      return SqlConnections.call(method, Stream.concat(Stream.of(connection, pointer), Stream.of(arguments)).toArray());
    }

    int columns() {
      return call("nativeGetColumnCount");
    }

    void run() {
      for (int index = 1; index <= bindings.length; index++) {
        switch (bindings[index - 1]) {
          case Long number -> call("nativeBindLong", index, number);
          case Double number -> call("nativeBindDouble", index, number);
          case String text -> call("nativeBindString", index, text);
          case byte[] bytes -> call("nativeBindBlob", index, bytes);
          case null, default -> call("nativeBindNull", index);
        }
      }
      try {
        if (columns() == 0) {
          call("nativeExecute", false);
        } else {
          read();
        }
      } finally {
        try {
          call("nativeResetStatementAndClearBindings");
        } catch (RuntimeException _) {
          // SQLite repeats the error of the last step, which is on its way to the app.
        }
      }
    }

    private void read() {
      try (CursorWindow window = new CursorWindow("rows", WINDOW_BYTES)) {
        long address = Hidden.get(window, "mWindowPtr");
        int columns = columns();
        int total;
        do {
          total = this.<Long>call("nativeExecuteForCursorWindow", address, rows.size(), rows.size(), true).intValue();
          for (int row = 0; row < window.getNumRows(); row++) {
            Object[] values = new Object[columns];
            for (int column = 0; column < columns; column++) {
              values[column] = cell(window, row, column);
            }
            rows.add(values);
          }
        } while (rows.size() < total && window.getNumRows() > 0);
      }
    }

    void close() {
      if (!closed) {
        call("nativeFinalizeStatement");
        closed = true;
      }
    }
  }

  private SqlStatements() {}

  static long prepare(long connection, String sql) {
    return PREPARED.add(new Statement(connection, sql));
  }

  static void closeAll(long connection) {
    PREPARED.all().stream().filter(statement -> statement.connection == connection).forEach(Statement::close);
  }

  static void reset() {
    PREPARED.all().forEach(Statement::close);
    PREPARED.reset();
  }

  public static void nativeBindBlob(long handle, int index, byte[] value) {
    bind(handle, index, value.clone());
  }

  public static void nativeBindDouble(long handle, int index, double value) {
    bind(handle, index, value);
  }

  public static void nativeBindLong(long handle, int index, long value) {
    bind(handle, index, value);
  }

  public static void nativeBindText(long handle, int index, String value) {
    bind(handle, index, value);
  }

  public static void nativeBindNull(long handle, int index) {
    bind(handle, index, null);
  }

  public static boolean nativeStep(long handle) {
    Statement statement = PREPARED.get(handle);
    if (statement.rows.poll() == null) {
      statement.run();
    }
    return !statement.rows.isEmpty();
  }

  public static byte[] nativeGetBlob(long handle, int index) {
    return value(handle, index) instanceof byte[] bytes ? bytes.clone() : nativeGetText(handle, index).getBytes(UTF_8);
  }

  public static double nativeGetDouble(long handle, int index) {
    return value(handle, index) instanceof Number number ? number.doubleValue() : Double.parseDouble(prefix(REAL, handle, index));
  }

  public static long nativeGetLong(long handle, int index) {
    if (value(handle, index) instanceof Number number) {
      return number.longValue();
    }
    try {
      return Long.parseLong(prefix(INTEGER, handle, index));
    } catch (NumberFormatException tooLarge) {
      return (long) nativeGetDouble(handle, index);
    }
  }

  public static String nativeGetText(long handle, int index) {
    return switch (value(handle, index)) {
      case null -> "";
      case byte[] bytes -> new String(bytes, UTF_8);
      case Object other -> other.toString();
    };
  }

  public static int nativeGetColumnCount(long handle) {
    return PREPARED.get(handle).columns();
  }

  public static String nativeGetColumnName(long handle, int index) {
    Statement statement = PREPARED.get(handle);
    checkRange(index, statement.columns());
    return statement.call("nativeGetColumnName", index);
  }

  /** In SQLite's own numbers. */
  public static int nativeGetColumnType(long handle, int index) {
    return switch (value(handle, index)) {
      case Long _ -> 1;
      case Double _ -> 2;
      case String _ -> 3;
      case byte[] _ -> 4;
      case null, default -> 5;
    };
  }

  public static void nativeReset(long handle) {
    PREPARED.get(handle).rows.clear();
  }

  public static void nativeClearBindings(long handle) {
    Arrays.fill(PREPARED.get(handle).bindings, null);
  }

  public static void nativeClose(long handle) {
    if (PREPARED.remove(handle) instanceof Statement statement) {
      statement.close();
    }
  }

  private static void bind(long handle, int index, Object value) {
    Object[] bindings = PREPARED.get(handle).bindings;
    checkRange(index - 1, bindings.length);
    bindings[index - 1] = value;
  }

  private static Object value(long handle, int index) {
    Object[] row = PREPARED.get(handle).rows.peek();
    if (row == null) {
      throw failure(MISUSE, "no row");
    }
    checkRange(index, row.length);
    return row[index];
  }

  /** SQLite reads as much of a text as is a number. */
  private static String prefix(Pattern number, long handle, int index) {
    Matcher found = number.matcher(nativeGetText(handle, index));
    return found.lookingAt() ? found.group(1) : "0";
  }

  private static void checkRange(int index, int size) {
    if (index < 0 || index >= size) {
      throw failure(RANGE, "column index out of range");
    }
  }

  private static Object cell(CursorWindow window, int row, int column) {
    return switch (window.getType(row, column)) {
      case Cursor.FIELD_TYPE_INTEGER -> window.getLong(row, column);
      case Cursor.FIELD_TYPE_FLOAT -> window.getDouble(row, column);
      case Cursor.FIELD_TYPE_STRING -> window.getString(row, column);
      case Cursor.FIELD_TYPE_BLOB -> window.getBlob(row, column);
      default -> null;
    };
  }
}
