package droidconc.android;

import android.os.Looper;
import android.util.SparseArray;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Puts the framework's per-process state back as the zygote had it: the static fields of the classes in statics.txt,
 * with the contents of the collections that they hold.
 */
final class Statics {
  private record Saved(Field field, Object value, Runnable refill) {}

  private final List<Saved> saved = new ArrayList<>();
  /** Classes whose statics hold threads. They are initialised anew instead. */
  private final List<Class<?>> reinitialised = new ArrayList<>();

  Statics() {
    try (InputStream in = Statics.class.getResourceAsStream("statics.txt")) {
      for (String name : new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("#.*", "").trim().split("\\s+")) {
        if (name.endsWith("!")) {
          reinitialised.add(Hidden.type(name.substring(0, name.length() - 1)));
        }
        save(Hidden.type(name.replace("!", "")));
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    } catch (IllegalAccessException error) {
      throw new LinkageError("statics.txt", error);
    }
  }

  void restore() {
    try {
      for (Saved one : saved) {
        one.field.set(null, one.value);
        if (one.refill != null) {
          one.refill.run();
        }
      }
    } catch (IllegalAccessException error) {
      throw new LinkageError("statics.txt", error);
    }
    // The main thread outlives the process that it plays. Only its looper stays.
    Hidden.set(Thread.currentThread(), "threadLocals", null);
    Hidden.set(Thread.currentThread(), "inheritableThreadLocals", null);
    Hidden.<ThreadLocal<Looper>>get(Looper.class, "sThreadLocal").set(Looper.getMainLooper());
    reinitialised.forEach(type -> Hidden.call(type, "__staticInitializer__"));
  }

  private void save(Class<?> type) throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      // By convention a framework constant has a name in capitals. Robolectric has dropped nearly every "final".
      boolean constant = Character.isUpperCase(field.getName().charAt(0)) && !Map.class.isAssignableFrom(field.getType());
      if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers()) && !constant) {
        field.setAccessible(true);
        Object value = field.get(null);
        saved.add(new Saved(field, value, refill(value)));
      }
    }
  }

  /** What gives a container its present contents again, or null for other values. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Runnable refill(Object value) {
    switch (value) {
      case Map map -> {
        Map contents = new LinkedHashMap(map);
        return () -> {
          if (!map.equals(contents)) {
            map.clear();
            map.putAll(contents);
          }
        };
      }
      case Collection collection -> {
        List contents = new ArrayList(collection);
        return () -> {
          if (collection.size() != contents.size()) {
            collection.clear();
            collection.addAll(contents);
          }
        };
      }
      case SparseArray array when array.size() == 0 -> {
        return array::clear;
      }
      case Object[] array -> {
        Object[] contents = array.clone();
        return () -> System.arraycopy(contents, 0, array, 0, array.length);
      }
      case AtomicInteger counter -> {
        int start = counter.get();
        return () -> counter.set(start);
      }
      case android.util.Singleton singleton -> {
        return () -> Hidden.set(singleton, "mInstance", null);
      }
      case null, default -> {
        return null;
      }
    }
  }
}
