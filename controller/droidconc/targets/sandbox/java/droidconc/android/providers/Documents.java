package droidconc.android.providers;

import android.content.ClipDescription;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.CancellationSignal;
import android.os.FileUtils;
import android.os.ParcelFileDescriptor;
import android.provider.DocumentsContract;
import android.provider.DocumentsContract.Document;
import android.provider.DocumentsProvider;
import android.webkit.MimeTypeMap;
import droidconc.android.Storage;
import droidconc.runtime.Clock;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The shared storage as the system's file picker offers it. */
public final class Documents extends DocumentsProvider {
  public static final String AUTHORITY = "com.android.externalstorage.documents";

  private static final String VOLUME = "primary:";
  private static final String[] COLUMNS = {Document.COLUMN_DOCUMENT_ID, Document.COLUMN_MIME_TYPE, Document.COLUMN_DISPLAY_NAME,
      Document.COLUMN_LAST_MODIFIED, Document.COLUMN_FLAGS, Document.COLUMN_SIZE};
  private static final int EDITABLE = Document.FLAG_SUPPORTS_WRITE | Document.FLAG_SUPPORTS_DELETE | Document.FLAG_SUPPORTS_RENAME;

  /** A sample that has one of these types, plain text if that will do; or null. */
  public static Uri pick(List<String> types) {
    return Stream.of("Download", "Pictures", "Music")
        .flatMap(folder -> children(new File(Storage.EXTERNAL, folder)))
        .filter(file -> file.length() > 0)
        .filter(file -> types.stream().anyMatch(type -> ClipDescription.compareMimeTypes(typeOf(file), type)))
        .min(Comparator.comparing(file -> !typeOf(file).equals("text/plain")))
        .map(file -> DocumentsContract.buildDocumentUri(AUTHORITY, idOf(file))).orElse(null);
  }

  /** An empty file, as after "Save as"; or null. */
  public static Uri create(String title) {
    try {
      return DocumentsContract.buildDocumentUri(AUTHORITY, make(new File(Storage.EXTERNAL, "Download"), title, false));
    } catch (FileNotFoundException refused) {
      return null;
    }
  }

  /** A folder that an app may be given. Download is not one. */
  public static Uri tree() {
    return DocumentsContract.buildTreeDocumentUri(AUTHORITY, VOLUME + "Music");
  }

  /** See {@link SystemProvider}. */
  public Object $$robo$getData() {
    return null;
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor queryRoots(String[] columns) {
    throw new SecurityException("Permission Denial: only the system's picker may list the roots");
  }

  @Override
  public Cursor queryDocument(String id, String[] columns) throws FileNotFoundException {
    return rows(Stream.of(fileOf(id)), columns);
  }

  @Override
  public Cursor queryChildDocuments(String id, String[] columns, String order) throws FileNotFoundException {
    return rows(children(fileOf(id)), columns);
  }

  @Override
  public boolean isChildDocument(String parent, String id) {
    return id.startsWith(parent + "/");
  }

  @Override
  public ParcelFileDescriptor openDocument(String id, String mode, CancellationSignal signal) throws FileNotFoundException {
    return ParcelFileDescriptor.open(fileOf(id), ParcelFileDescriptor.parseMode(mode));
  }

  @Override
  public String createDocument(String parent, String type, String name) throws FileNotFoundException {
    return make(fileOf(parent), name, Document.MIME_TYPE_DIR.equals(type));
  }

  @Override
  public String renameDocument(String id, String name) throws FileNotFoundException {
    File renamed = unused(fileOf(id).getParentFile(), name);
    return fileOf(id).renameTo(renamed) ? idOf(renamed) : null;
  }

  @Override
  public void deleteDocument(String id) throws FileNotFoundException {
    FileUtils.deleteContentsAndDir(fileOf(id));
  }

  private static String make(File folder, String name, boolean isFolder) throws FileNotFoundException {
    File file = unused(folder, name);
    try {
      if (isFolder ? file.mkdir() : file.createNewFile()) {
        return idOf(file);
      }
    } catch (IOException refused) {
      // It is reported below.
    }
    throw new FileNotFoundException("Failed to create " + file);
  }

  private static File unused(File folder, String name) throws FileNotFoundException {
    return FileUtils.buildUniqueFile(folder, FileUtils.buildValidFatFilename(name));
  }

  private static Cursor rows(Stream<File> files, String[] columns) {
    MatrixCursor cursor = new MatrixCursor(columns == null ? COLUMNS : columns);
    files.forEach(file -> {
      int flags = EDITABLE | (file.isDirectory() ? Document.FLAG_DIR_SUPPORTS_CREATE : 0);
      Object[] values = {idOf(file), typeOf(file), file.getName(), Clock.EPOCH_MILLIS, flags, file.length()};
      MatrixCursor.RowBuilder row = cursor.newRow();
      for (int n = 0; n < COLUMNS.length; n++) {
        row.add(COLUMNS[n], values[n]);
      }
    });
    return cursor;
  }

  private static Stream<File> children(File folder) {
    return Arrays.stream(Objects.requireNonNullElse(folder.listFiles(), new File[0])).sorted();
  }

  private static String typeOf(File file) {
    String type = MimeTypeMap.getSingleton().getMimeTypeFromExtension(file.getName().substring(file.getName().lastIndexOf('.') + 1));
    return file.isDirectory() ? Document.MIME_TYPE_DIR : Objects.requireNonNullElse(type, "application/octet-stream");
  }

  private static String idOf(File file) {
    return VOLUME + file.getPath().substring(Storage.EXTERNAL.length() + 1);
  }

  private static File fileOf(String id) throws FileNotFoundException {
    File file = new File(Storage.EXTERNAL, id.substring(id.indexOf(':') + 1));
    if (!id.startsWith(VOLUME) || !file.exists()) {
      throw new FileNotFoundException("Missing file for " + id);
    }
    return file;
  }
}
