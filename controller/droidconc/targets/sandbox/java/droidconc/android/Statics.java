package droidconc.android;

import android.os.AsyncTask;
import android.os.Looper;
import android.util.SparseArray;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Puts the framework's per-process statics, with the contents of their collections, back as their initialisers left them. */
public final class Statics {
  private record Saved(Field field, Object value, Runnable refill) {}

  private static final List<Saved> SAVED = new CopyOnWriteArrayList<>();

  private Statics() {}

  /** The linker has the initialisers of the classes in question end with this. */
  public static void save(Class<?> type) throws IllegalAccessException {
    List<Saved> fields = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      // By convention a framework constant has a name in capitals. Robolectric has dropped nearly every "final".
      boolean constant = Character.isUpperCase(field.getName().charAt(0)) && !Map.class.isAssignableFrom(field.getType());
      if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers()) && !constant) {
        field.setAccessible(true);
        Object value = field.get(null);
        fields.add(new Saved(field, value, refill(value)));
      }
    }
    SAVED.addAll(fields);
  }

  static void restore() {
    try {
      for (Saved one : SAVED) {
        one.field.set(null, one.value);
        if (one.refill != null) {
          one.refill.run();
        }
      }
    } catch (IllegalAccessException error) {
      throw new LinkageError("a static field cannot be restored", error);
    }
    // The main thread outlives the process that it plays. Only its looper stays.
    Hidden.set(Thread.currentThread(), "threadLocals", null);
    Hidden.set(Thread.currentThread(), "inheritableThreadLocals", null);
    Hidden.<ThreadLocal<Looper>>get(Looper.class, "sThreadLocal").set(Looper.getMainLooper());
    // These hold executors, whose threads have just been ended.
    for (Class<?> type : List.of(AsyncTask.class, Hidden.type("android.app.SharedPreferencesImpl"))) {
      Hidden.call(type, "__staticInitializer__");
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
