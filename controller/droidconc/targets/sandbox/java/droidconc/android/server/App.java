package droidconc.android.server;

import android.app.ActivityThread;
import android.app.Application;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageParser;
import android.content.pm.pkg.FrameworkPackageUserState;
import android.content.res.Resources;
import droidconc.android.Hidden;
import java.io.IOException;
import java.nio.file.Path;

/** The installed app's manifest. */
public record App(PackageParser.Package manifest) {
  public static final int UID = 10_100;
  public static final int PID = 4_000;

  public App {
    ApplicationInfo info = manifest.applicationInfo;
    info.uid = UID;
    info.sourceDir = info.publicSourceDir = manifest.baseCodePath;
    info.splitNames = manifest.splitNames;
    info.splitSourceDirs = info.splitPublicSourceDirs = manifest.splitCodePaths;
    info.privateFlags &= ~ApplicationInfo.PRIVATE_FLAG_ISOLATED_SPLIT_LOADING; // One loader holds all the splits.
    info.nativeLibraryDir = "/data/app/lib";
    info.initForUser(0);
    // The screen is the same for all apps: none is scaled as if it predated large or dense screens.
    info.flags |= ApplicationInfo.FLAG_SUPPORTS_SCREEN_DENSITIES | ApplicationInfo.FLAG_INSTALLED;
    info.processName = manifest.packageName;
  }

  public static App parse(Path folder) throws IOException {
    // Reading a label in bold asks the current application for its font weight. A phone's system server has one.
    ActivityThread system = Hidden.create(ActivityThread.class);
    Hidden.set(system, "mInitialApplication", new Application() {
      @Override
      public Resources getResources() {
        return Resources.getSystem();
      }
    });
    Hidden.set(ActivityThread.class, "sCurrentActivityThread", system);
    try {
      return new App(new PackageParser().parsePackage(folder.toFile(), 0));
    } catch (PackageParser.PackageParserException error) {
      throw new IOException("Android cannot install this app: " + error.getMessage(), error);
    } finally {
      Hidden.set(ActivityThread.class, "sCurrentActivityThread", null);
    }
  }

  public String name() {
    return manifest.packageName;
  }

  public ApplicationInfo info() {
    return PackageParser.generateApplicationInfo(manifest, 0, FrameworkPackageUserState.DEFAULT);
  }
}
