package droidconc.android.libraries;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Numbers that the app holds in place of pointers. They are the same in every life. */
final class Handles<T> {
  private final Map<Long, T> held = new LinkedHashMap<>();
  private long last;

  synchronized long add(T object) {
    held.put(++last, object);
    return last;
  }

  synchronized T get(long handle) {
    T object = held.get(handle);
    if (object == null) {
      throw new IllegalStateException("A native object is used after it was freed");
    }
    return object;
  }

  synchronized T remove(long handle) {
    return held.remove(handle);
  }

  synchronized List<T> all() {
    return List.copyOf(held.values());
  }

  synchronized void reset() {
    held.clear();
    last = 0;
  }
}
