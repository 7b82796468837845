package droidconc.dex;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jf.dexlib2.Opcodes;
import org.jf.dexlib2.dexbacked.DexBackedClassDef;
import org.jf.dexlib2.dexbacked.DexBackedDexFile;
import org.jf.dexlib2.dexbacked.DexBackedMethod;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.reference.MethodReference;

/** The classes in some archives' DEX files, and the questions about them that translation asks. */
final class Program {
  /** Packages in which a device's boot class path wins. D8 bundles stubs of some of their classes. */
  private static final Pattern PLATFORM = Pattern.compile(
      "L(java|javax/(crypto|microedition|net|security|sql|xml)|android|dalvik|org/(json|w3c|xml|xmlpull))/");

  record AppClass(DexBackedClassDef def, int dexOrdinal) {
    int methodId(DexBackedMethod method) {
      return dexOrdinal << 16 | method.methodIndex;
    }
  }

  private final Map<String, AppClass> classes = new LinkedHashMap<>();
  private final Map<String, Optional<Class<?>>> library = new ConcurrentHashMap<>();
  private final ClassLoader framework;
  private Nesting nesting;

  Program(List<Path> archives, ClassLoader framework) throws IOException {
    this.framework = framework;
    int ordinal = 0;
    for (Path archive : archives) {
      try (ZipFile zip = new ZipFile(archive.toFile())) {
        ZipEntry entry = zip.getEntry("classes.dex");
        for (int next = 2; entry != null; entry = zip.getEntry("classes" + next++ + ".dex"), ordinal++) {
          for (DexBackedClassDef def : parse(zip.getInputStream(entry).readAllBytes()).getClasses()) {
            classes.putIfAbsent(def.getType(), new AppClass(def, ordinal));
          }
        }
      }
    }
  }

  private static DexBackedDexFile parse(byte[] dex) {
    // dexlib2 refuses version 040, which differs from 039 only in the characters that names may hold.
    if (dex.length > 6 && dex[5] == '4' && dex[6] == '0') {
      dex[5] = '3';
      dex[6] = '9';
    }
    return new DexBackedDexFile(Opcodes.forDexVersion(39), dex);
  }

  /** The app's class of this descriptor, or null if it has none or the platform's hides it. */
  AppClass find(String type) {
    AppClass found = classes.get(type);
    boolean hidden = found != null && PLATFORM.matcher(type).lookingAt() && libraryClass(type).isPresent();
    return hidden ? null : found;
  }

  Set<String> types() {
    return classes.keySet();
  }

  synchronized Nesting nesting() {
    if (nesting == null) {
      nesting = new Nesting(classes);
    }
    return nesting;
  }

  boolean isInterface(String type) {
    AppClass found = find(type);
    return found != null
        ? Modifier.isInterface(found.def().getAccessFlags())
        : libraryClass(type).map(Class::isInterface).orElse(false);
  }

  /** R8 deletes constructors that only forward. ART then finds the inherited one; the JVM does not. */
  String constructorOwner(MethodReference constructor) {
    String wanted = Names.descriptor(constructor);
    String type = constructor.getDefiningClass();
    // The bound ends the walk in a malformed, cyclic hierarchy.
    for (int depth = 0; depth < classes.size() && find(type) != null; depth++) {
      DexBackedClassDef def = find(type).def();
      for (Method method : def.getDirectMethods()) {
        if (method.getName().equals("<init>") && Names.descriptor(method).equals(wanted)) {
          return type;
        }
      }
      type = def.getSuperclass();
    }
    return type;
  }

  /** Whether this is a library class that leaves {@code hashCode} to {@code Object}. */
  boolean hashesByIdentity(String type) {
    if (find(type) != null || libraryClass(type).isEmpty()) {
      return false;
    }
    try {
      return libraryClass(type).get().getMethod("hashCode").getDeclaringClass() == Object.class;
    } catch (NoSuchMethodException | LinkageError e) {
      return false;
    }
  }

  Optional<Class<?>> libraryClass(String type) {
    Optional<Class<?>> known = library.get(type);
    if (known == null) {
      try {
        known = Optional.of(Class.forName(Names.internal(type).replace('/', '.'), false, framework));
      } catch (ClassNotFoundException | LinkageError e) {
        known = Optional.empty();
      }
      library.put(type, known);
    }
    return known;
  }
}
