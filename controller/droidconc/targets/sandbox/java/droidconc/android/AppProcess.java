package droidconc.android;

import android.animation.ValueAnimator;
import android.app.ActivityThread;
import android.app.AppCompatCallbacks;
import android.app.Application;
import android.app.IApplicationThread;
import android.app.Instrumentation;
import android.app.LoadedApk;
import android.app.ResourcesManager;
import android.app.servertransaction.ClientTransaction;
import android.app.servertransaction.ClientTransactionItem;
import android.content.pm.ApplicationInfo;
import android.content.pm.ProviderInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.ddm.DdmHandleAppName;
import android.graphics.Compatibility;
import android.os.AsyncTask;
import android.os.Build;
import android.os.Bundle;
import android.os.LocaleList;
import android.os.Message;
import android.provider.FontsContract;
import android.util.UtilConfig;
import dalvik.system.VMRuntime;
import droidconc.android.server.App;
import droidconc.android.server.CompatChanges;
import droidconc.android.server.Screen;
import droidconc.dex.DexClasses;
import droidconc.link.Replaces;
import java.util.List;

/** The app's process for one life: a real ActivityThread, and the loader of the app's classes. */
public final class AppProcess {
  private static ClassLoader currentLoader;

  private final App app;
  private final ActivityThread thread;

  AppProcess(App app, ClassLoader loader) {
    this.app = app;
    currentLoader = loader;
    Thread.currentThread().setContextClassLoader(loader);
    thread = Hidden.create(ActivityThread.class);
  }

  /** The process, as system services address it. */
  public IApplicationThread client() {
    return Hidden.get(thread, "mAppThread");
  }

  public Application application() {
    return thread.getApplication();
  }

  /** A context that exists before the application does. */
  public android.content.Context context() {
    return Hidden.call(Hidden.type("android.app.ContextImpl"), "createAppContext", thread, thread.peekPackageInfo(app.name(), true));
  }

  /** Takes an activity through some steps of its life cycle, at once. */
  public void execute(List<ClientTransactionItem> items) {
    ClientTransaction transaction = ClientTransaction.obtain(client());
    items.forEach(transaction::addTransactionItem);
    thread.executeTransaction(transaction);
  }

  /** The steps of ActivityThread.handleBindApplication that do not set up a profiler, a GPU or a network. */
  void bind(List<ProviderInfo> providers) {
    ApplicationInfo info = app.info();
    Configuration configuration = Screen.configuration();
    Hidden.call(thread, "attach", false, 0L);
    Hidden.set(ActivityThread.class, "sMainThreadHandler", thread.getHandler());
    adaptTo(info.targetSdkVersion);
    Hidden.set(android.os.Process.class, "sArgV0", app.name());
    DdmHandleAppName.setAppName(app.name(), app.name(), 0);

    Object data = Hidden.create(Hidden.type("android.app.ActivityThread$AppBindData"));
    Hidden.set(data, "processName", app.name());
    Hidden.set(data, "appInfo", info);
    Hidden.set(thread, "mBoundApplication", data);
    Hidden.set(thread, "mCoreSettings", new Bundle());
    Hidden.set(thread, "mCompatibilityInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    Hidden.set(thread, "mProfiler", Hidden.create(Hidden.type("android.app.ActivityThread$Profiler")));
    Hidden.set(thread, "mConfiguration", configuration);
    Hidden.set(thread, "mCurDefaultDisplayDpi", Screen.DENSITY);
    Object controller = Hidden.get(thread, "mConfigurationController");
    Hidden.call(controller, "setConfiguration", configuration);
    Hidden.call(controller, "setCompatConfiguration", configuration);
    LocaleList.setDefault(configuration.getLocales());
    ResourcesManager.getInstance().applyConfigurationToResources(configuration, CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    ValueAnimator.setDurationScale(0);

    Instrumentation instrumentation = new Instrumentation();
    Hidden.set(instrumentation, "mThread", thread);
    Hidden.set(thread, "mInstrumentation", instrumentation);
    LoadedApk apk = thread.getPackageInfoNoCheck(info, CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    Hidden.set(data, "info", apk);
    Application application = apk.makeApplicationInner(false, null);
    Hidden.set(thread, "mInitialApplication", application);
    Hidden.call(thread, "installContentProviders", application, providers);
    FontsContract.setApplicationContextForResources(application);
    instrumentation.callApplicationOnCreate(application);
  }

  private static void adaptTo(int targetSdk) {
    VMRuntime.getRuntime().setTargetSdkVersion(targetSdk);
    AppCompatCallbacks.install(CompatChanges.disabledFor(targetSdk), new long[0]);
    if (targetSdk <= Build.VERSION_CODES.HONEYCOMB_MR1) {
      AsyncTask.setDefaultExecutor(AsyncTask.THREAD_POOL_EXECUTOR);
    }
    UtilConfig.setThrowExceptionForUpperArrayOutOfBounds(targetSdk >= Build.VERSION_CODES.Q);
    Message.updateCheckRecycle(targetSdk);
    Compatibility.setTargetSdkVersion(targetSdk);
  }

  @Replaces("android.app.LoadedApk")
  public static void createOrUpdateClassLoaderLocked(LoadedApk apk) {
    Hidden.set(apk, "mDefaultClassLoader", currentLoader);
    Hidden.set(apk, "mClassLoader", currentLoader);
    Hidden.set(apk, "mAppComponentFactory", Hidden.call(apk, "createAppFactory", apk.getApplicationInfo(), currentLoader));
  }

  /** Object mappers and routers list the app's classes to find their own. */
  @Replaces("dalvik.system.DexFile")
  public static String[] getClassNameList() {
    return DexClasses.namesIn(currentLoader);
  }

  /** Where the framework means its own loader or the app's, it asks for the system's. */
  @Replaces("android.app.LoadedApk")
  public static void initializeJavaContextClassLoader() {}

  @Replaces({
    "android.security.net.config.NetworkSecurityConfigProvider#handleNewApplication",
    "com.android.internal.os.BinderInternal#addGcWatcher",
    "android.app.ActivityThread#reportSizeConfigurations",
    "android.app.ActivityThread#scheduleGcIdler",
    "android.app.ActivityThread#schedulePurgeIdler",
  })
  public static void skip() {}
}
