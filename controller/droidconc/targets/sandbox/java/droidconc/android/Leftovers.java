package droidconc.android;

import android.app.ResourcesManager;
import android.content.res.ApkAssets;
import android.content.res.Resources;
import android.content.res.ResourcesImpl;
import android.database.sqlite.SQLiteException;
import android.os.Parcel;
import android.view.MotionEvent;
import dalvik.system.VMRuntime;
import droidconc.android.server.Screen;
import droidconc.link.Precedes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.robolectric.res.android.Registries;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowMotionEvent;
import org.robolectric.shadows.ShadowParcel;

/** Frees what the end of a process would: native objects, and those that Robolectric keeps in their place. */
public final class Leftovers {
  private static final Set<Object> OPEN = Collections.synchronizedSet(new HashSet<>());
  /** Parsed resource tables and styles never change, and are slow to make, so they outlive a life. */
  private static final Set<ResourcesImpl> RESOURCES = new HashSet<>();
  private static final Set<ApkAssets> TABLES = new HashSet<>();

  /** How much the process may grow before the collector is called. */
  private static final long GROWTH_PAGES = (96 << 20) / 4096;

  private static boolean reconfigured;
  private static long leastPages = Long.MAX_VALUE - GROWTH_PAGES;

  private Leftovers() {}

  static void release() {
    for (Object open : new ArrayList<>(OPEN)) {
      try {
        if (open instanceof android.database.CursorWindow) {
          Hidden.call(open, "dispose");
        } else {
          Hidden.call(open, "close");
        }
      } catch (SQLiteException busy) {
        // A thread was killed in the middle of a statement. The file is deleted all the same.
      }
    }
    OPEN.clear();
    releaseResources();
    Hidden.<Map<?, Reference<?>>>get(Shadow.extract(VMRuntime.getRuntime()), "nonMovableArraysReverse").values().removeIf(array -> array.get() == null);
    objects(ShadowParcel.class, "NATIVE_BYTE_BUFFER_REGISTRY").clear();
    Hidden.set(Parcel.class, "sOwnedPool", null);
    Hidden.set(Parcel.class, "sOwnedPoolSize", 0);
    objects(ShadowMotionEvent.class, "nativeMotionEventRegistry").clear();
    Hidden.set(MotionEvent.class, "gRecyclerTop", null);
    Hidden.set(MotionEvent.class, "gRecyclerUsed", 0);
    collect();
  }

  /** The collector knows nothing of the native memory behind a bitmap, and would leave a gigabyte of it lying. */
  private static void collect() {
    try {
      long resident = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
      if (resident > leastPages + GROWTH_PAGES) {
        System.gc();
        leastPages = resident;
      }
      leastPages = Math.min(leastPages, resident);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Precedes({"android.database.sqlite.SQLiteConnection#__constructor__", "android.database.CursorWindow#__constructor__"})
  public static void opened(Object closeable) {
    OPEN.add(closeable);
  }

  @Precedes({"android.database.sqlite.SQLiteConnection", "android.database.CursorWindow"})
  public static void dispose(Object closeable) {
    OPEN.remove(closeable);
  }

  /** Apps call this to change their language, which the next life must not inherit. */
  @Precedes("android.content.res.Resources")
  public static void updateConfiguration() {
    reconfigured = true;
  }

  private static void releaseResources() {
    ResourcesManager manager = ResourcesManager.getInstance();
    Map<?, Reference<ResourcesImpl>> known = Hidden.get(manager, "mResourceImpls");
    known.values().stream().map(Reference::get).filter(java.util.Objects::nonNull).forEach(RESOURCES::add);
    RESOURCES.forEach(resources -> TABLES.addAll(List.of(resources.getAssets().getApkAssets())));
    if (reconfigured) {
      known.clear();
      RESOURCES.clear();
      Resources.getSystem().updateConfiguration(Screen.configuration(), Screen.metrics());
      reconfigured = false;
    }
    RESOURCES.add(Resources.getSystem().getImpl());
    Set<Long> managers = new HashSet<>();
    for (ResourcesImpl resources : RESOURCES) {
      resources.clearAllCaches(); // Drawables of one resource share state, which an app may have changed.
      managers.add(Hidden.get(resources.getAssets(), "mObject"));
    }
    Hidden.<List<?>>get(manager, "mResourceReferences").clear();
    Hidden.<List<?>>get(manager, "mAllResourceReferences").clear();
    Hidden.<Map<?, ?>>get(manager, "mActivityResourceReferences").clear();
    objects(Registries.class, "NATIVE_ASSET_MANAGER_REGISTRY").keySet().retainAll(managers);
    objects(Registries.class, "NATIVE_STRING_POOLS").values().removeIf(pool -> ((Reference<?>) pool).get() == null);
    for (String registry : List.of("NATIVE_ASSET_REGISTRY", "NATIVE_THEME9_REGISTRY", "NATIVE_RES_XML_TREES", "NATIVE_RES_XML_PARSERS")) {
      objects(Registries.class, registry).clear();
    }
  }

  private static Map<Long, ?> objects(Class<?> owner, String registry) {
    return Hidden.get(Hidden.get(owner, registry), "nativeObjToIdMap");
  }
}
