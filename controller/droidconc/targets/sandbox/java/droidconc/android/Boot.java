package droidconc.android;

import android.app.ActivityThread;
import android.content.res.Resources;
import android.graphics.Bitmap;
import android.graphics.Typeface;
import android.os.Looper;
import android.view.ThreadedRenderer;
import droidconc.android.server.Screen;
import droidconc.link.Replaces;
import java.nio.file.Path;
import java.security.Security;
import java.util.Map;
import libcore.content.type.MimeMap;
import libcore.io.Libcore;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.nativeruntime.DefaultNativeRuntimeLoader;
import org.robolectric.util.TempDirectory;

/** What the zygote does: readies the native libraries, fonts and resources that all lives share. */
public final class Boot extends DefaultNativeRuntimeLoader {
  /** Where the controller mounts what it has unpacked from the jars. */
  private static final String NATIVE = "/system/native/";

  private Boot() {}

  static void run(int api, Path framework) {
    offerProviders();
    configureRobolectric(api, framework);
    new Boot().loadNatives();
    Libcore.os = Hidden.get(Libcore.class, "rawOs"); // Its wrapper only serves StrictMode.
    ThreadedRenderer.sRendererEnabled = false;
    Bitmap.setDefaultDensity(Screen.DENSITY);
    MimeMap.setDefaultSupplier(android.content.type.DefaultMimeMapFactory::create);
    Looper.prepareMainLooper();
    ActivityThread.initializeMainlineModules();
    Resources.getSystem().updateConfiguration(Screen.configuration(), Screen.metrics());
  }

  /** Robolectric's own loading would unpack 250 MB at every start. */
  @Replaces("org.robolectric.nativeruntime.DefaultNativeRuntimeLoader")
  public static void injectAndLoad() {}

  /** Android has ciphers and a key store that the JDK lacks. Named like this, they are loaded only if asked for. */
  private static void offerProviders() {
    int place = 1;
    while (Security.getProperty("security.provider." + place) != null) {
      place++;
    }
    Security.setProperty("security.provider." + place, "org.bouncycastle.jce.provider.BouncyCastleProvider");
    Security.setProperty("security.provider." + (place + 1), "droidconc.runtime.Keys");
  }

  private static void configureRobolectric(int api, Path framework) {
    Hidden.set(RobolectricInternals.class, "classLoader", Boot.class.getClassLoader());
    Hidden.set(InvokeDynamicSupport.class, "INTERCEPTORS", new Interceptors(AndroidInterceptors.all()));
    Hidden.set(RuntimeEnvironment.class, "apiLevel", api);
    ConfigurationRegistry.instance = new ConfigurationRegistry(Map.of(
        GraphicsMode.Mode.class, GraphicsMode.Mode.NATIVE,
        LooperMode.Mode.class, LooperMode.Mode.PAUSED,
        ResourcesMode.Mode.class, ResourcesMode.Mode.BINARY,
        SQLiteMode.Mode.class, SQLiteMode.Mode.NATIVE));
    RuntimeEnvironment.setAndroidFrameworkJarPath(framework);
    RuntimeEnvironment.setTempDirectory(new TempDirectory("shadows"));
  }

  private void loadNatives() {
    System.setProperty("icu.data.path", NATIVE + "icu.dat");
    System.setProperty("icu.locale.default", "en-US");
    System.setProperty("robolectric.nativeruntime.fontdir", NATIVE + "fonts/");
    System.setProperty("use_base_native_hostruntime", "true");
    System.setProperty("core_native_classes", String.join(",", getCoreClassNatives()));
    System.setProperty("graphics_native_classes", String.join(",", getGraphicsNatives()));
    System.setProperty("method_binding_format", METHOD_BINDING_FORMAT);
    System.load(NATIVE + "libandroid_runtime.so");
    for (String deferred : getDeferredStaticInitializers()) {
      Hidden.call(Hidden.type(deferred), "__staticInitializer__");
    }
    Typeface.loadPreinstalledSystemFontMap();
  }
}
