package droidconc.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Loads Android's classes, Robolectric's and the part of the host that uses them, linking each on first use. */
public final class FrameworkLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** Classes in other jars that link to the framework's. */
  private static final List<String> LINKED_PACKAGES = List.of("android/", "droidconc/android/", "org/robolectric/", "org/apache/http/");

  private final ZipFile framework;
  /** Classes that an earlier run linked, or null. */
  private final ZipFile linked;
  /** The JVM shares a class's parsed form between runs only if it is told which jar the class came from. */
  private final CodeSource linkedSource;
  private final int api;
  private Linker linker;
  private Map<String, byte[]> recorded;

  public FrameworkLoader(Path framework, Path linked, int api) throws IOException {
    super(new URL[] {framework.toUri().toURL()}, getSystemClassLoader());
    this.framework = new ZipFile(framework.toFile());
    this.linked = Files.exists(linked) ? new ZipFile(linked.toFile()) : null;
    this.linkedSource = new CodeSource(linked.toUri().toURL(), (CodeSigner[]) null);
    this.api = api;
  }

  /** Keeps the classes that are linked from now on, for {@link #save}. */
  public void record() {
    recorded = new ConcurrentSkipListMap<>();
  }

  public void save(Path jar) throws IOException, ClassNotFoundException {
    // A patch that fits no method should fail here, not under an app.
    for (String patched : linker().patched()) {
      loadClass(patched.replace('/', '.'));
    }
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> entry : recorded.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String file = name.replace('.', '/') + ".class";
      if (!owns(file)) {
        return getParent().loadClass(name);
      }
      byte[] bytes = linked == null ? null : read(linked, file);
      if (bytes != null) {
        return defineClass(name, bytes, 0, bytes.length, linkedSource);
      }
      bytes = original(file);
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      bytes = linker().link(bytes);
      if (recorded != null) {
        recorded.put(file, bytes);
      }
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private boolean owns(String file) {
    if (file.startsWith("java/")) {
      return false;
    }
    if (file.startsWith("javax/") || file.startsWith("org/w3c/") || file.startsWith("org/xml/")) {
      // Android's jar repeats some of the JDK's classes, which the JDK's other classes must agree on.
      return framework.getEntry(file) != null && getPlatformClassLoader().getResource(file) == null;
    }
    return LINKED_PACKAGES.stream().anyMatch(file::startsWith) || framework.getEntry(file) != null;
  }

  private synchronized Linker linker() {
    if (linker == null) {
      linker = new Linker(this::original, api);
    }
    return linker;
  }

  private byte[] original(String file) {
    byte[] bytes = read(framework, file);
    if (bytes != null) {
      return bytes;
    }
    try (InputStream in = getParent().getResourceAsStream(file)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static byte[] read(ZipFile jar, String file) {
    ZipEntry entry = jar.getEntry(file);
    if (entry == null) {
      return null;
    }
    try (InputStream in = jar.getInputStream(entry)) {
      return in.readNBytes((int) entry.getSize());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
