package droidconc.android;

import droidconc.android.providers.Samples;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;

/** All that the app can write: its private folder and the shared storage, at their real paths, and /tmp. */
public final class Storage {
  public static final String EXTERNAL = "/storage/emulated/0";

  /** A larger file is known by its size and time, as reading it after every event would cost too much. */
  private static final long READ_BYTES = 1 << 20;
  private static final int LOG_HEADER_BYTES = 32;
  private static final int FRAME_HEADER_BYTES = 24;
  private static final Path DATA = Path.of("/data/data");
  private static final List<Path> ROOTS = List.of(DATA, Path.of("/data/user_de"), Path.of(EXTERNAL), Path.of("/tmp"));

  private final Path data;
  /** What the sandbox itself keeps under the roots. */
  private final Set<Path> kept = new HashSet<>();
  private String fresh;

  Storage(String app) {
    data = DATA.resolve(app);
  }

  void reset() {
    if (fresh == null) {
      Arrays.stream(new File("/tmp").listFiles()).map(File::toPath).forEach(kept::add);
    } else if (digest().equals(fresh)) {
      return;
    }
    try {
      for (Path root : ROOTS) {
        empty(root);
      }
      Files.createDirectories(data);
      Samples.write();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    fresh = digest();
  }

  /** A checksum of every name and byte. */
  String digest() {
    CRC32C sum = new CRC32C();
    for (Path root : ROOTS) {
      add(root.toFile(), sum);
    }
    return Long.toHexString(sum.getValue());
  }

  private void add(File folder, CRC32C sum) {
    String[] names = folder.list();
    if (names == null) {
      return;
    }
    Arrays.sort(names);
    for (String name : names) {
      File file = new File(folder, name);
      if (kept.contains(file.toPath()) || name.endsWith("-shm")) {
        continue;
      }
      sum.update(file.getPath().getBytes(StandardCharsets.UTF_8));
      try {
        BasicFileAttributes attributes = Files.readAttributes(file.toPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isDirectory()) {
          add(file, sum);
        } else if (attributes.isRegularFile() && name.endsWith("-wal")) {
          addLog(ByteBuffer.wrap(Files.readAllBytes(file.toPath())), sum);
        } else if (attributes.isRegularFile() && attributes.size() <= READ_BYTES) {
          sum.update(Files.readAllBytes(file.toPath()));
        } else {
          sum.update((attributes.size() + " " + attributes.lastModifiedTime()).getBytes(StandardCharsets.UTF_8));
        }
      } catch (IOException unreadable) {
        sum.update(0); // The app may take away its own right to read a file.
      }
    }
  }

  /** SQLite salts the headers of its write-ahead log, and the log's index, at random. Only the pages count. */
  private static void addLog(ByteBuffer log, CRC32C sum) {
    int page = log.limit() < LOG_HEADER_BYTES ? 0 : log.getInt(8);
    for (long at = LOG_HEADER_BYTES + FRAME_HEADER_BYTES; page > 0 && at + page <= log.limit(); at += FRAME_HEADER_BYTES + (long) page) {
      sum.update(log.array(), (int) at, page);
    }
  }

  private void empty(Path folder) throws IOException {
    File unlocked = folder.toFile();
    unlocked.setReadable(true);
    unlocked.setWritable(true);
    unlocked.setExecutable(true);
    for (String name : unlocked.list()) {
      Path entry = folder.resolve(name);
      if (kept.contains(entry)) {
        continue;
      }
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        empty(entry);
      }
      Files.delete(entry);
    }
  }
}
