package droidconc.dex;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An app's classes, each translated to a JVM class on first use. The JVM's verifier must be off. */
public final class DexClasses {
  private final Program program;
  private final ClassLoader parent;
  private final URL[] archives;
  private final Map<String, byte[]> translated = new ConcurrentHashMap<>();

  public DexClasses(List<Path> apksOrJars, ClassLoader parent) throws IOException {
    this.program = new Program(apksOrJars, parent);
    this.parent = parent;
    this.archives = new URL[apksOrJars.size()];
    for (int i = 0; i < archives.length; i++) {
      archives[i] = apksOrJars.get(i).toUri().toURL();
    }
  }

  /** A loader with fresh statics, like a new process. Translations are shared between loaders. */
  public ClassLoader newLoader() {
    return new Loader();
  }

  /** The names of all the classes of a loader that {@link #newLoader} gave. */
  public static String[] namesIn(ClassLoader loader) {
    return ((Loader) loader).names();
  }

  private final class Loader extends URLClassLoader {
    static {
      registerAsParallelCapable();
    }

    Loader() {
      super(archives, parent);
    }

    String[] names() {
      return program.types().stream().map(type -> Names.internal(type).replace('/', '.')).toArray(String[]::new);
    }

    /** The app comes first, so that the libraries it bundles win over the host's own copies. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.startsWith("droidconc.dex.") || name.startsWith("droidconc.runtime.")) {
        return Class.forName(name, false, Gate.class.getClassLoader());
      }
      String type = "L" + name.replace('.', '/') + ";";
      Program.AppClass found = name.contains("/") ? null : program.find(type);
      if (found == null) {
        return Class.forName(name, false, parent);
      }
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] bytes = translated.computeIfAbsent(type, key -> translate(found));
        return defineClass(name, bytes, 0, bytes.length);
      }
    }

    @Override
    public URL getResource(String name) {
      URL own = findResource(name);
      return own != null ? own : super.getResource(name);
    }

    /** The default text holds an identity hash, which differs between lives. */
    @Override
    public String toString() {
      return "dalvik.system.PathClassLoader[" + archives[0].getPath() + "]";
    }

    private byte[] translate(Program.AppClass found) {
      try {
        return ClassTranslator.translate(program, found);
      } catch (RuntimeException e) {
        // What ART throws for code that it cannot make sense of.
        throw (VerifyError) new VerifyError("Cannot translate " + found.def().getType()).initCause(e);
      }
    }
  }
}
