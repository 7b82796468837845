package droidconc.android;

import droidconc.android.providers.Samples;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** The app's private folder and the shared storage, at their real paths. */
public final class Storage {
  public static final String EXTERNAL = "/storage/emulated/0";

  /** A larger file is known by its size and time, as reading it after every event would cost too much. */
  private static final long READ_BYTES = 1 << 20;

  private final Path data;
  private final List<Path> roots;
  private String fresh;

  Storage(String app) {
    data = Path.of("/data/data", app);
    roots = List.of(Path.of("/data/data"), Path.of("/data/user_de"), Path.of(EXTERNAL));
  }

  void reset() {
    if (digest().equals(fresh)) {
      return;
    }
    try {
      for (Path root : roots) {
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
    for (Path root : roots) {
      add(root.toFile(), sum);
    }
    return Long.toHexString(sum.getValue());
  }

  private static void add(File folder, CRC32C sum) {
    String[] names = folder.list();
    if (names == null) {
      return;
    }
    Arrays.sort(names);
    for (String name : names) {
      File file = new File(folder, name);
      sum.update(file.getPath().getBytes(StandardCharsets.UTF_8));
      try {
        BasicFileAttributes attributes = Files.readAttributes(file.toPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isDirectory()) {
          add(file, sum);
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

  private static void empty(Path folder) throws IOException {
    File unlocked = folder.toFile();
    unlocked.setReadable(true);
    unlocked.setWritable(true);
    unlocked.setExecutable(true);
    Files.createDirectories(folder);
    for (String name : unlocked.list()) {
      Path entry = folder.resolve(name);
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        empty(entry);
      }
      Files.delete(entry);
    }
  }
}
