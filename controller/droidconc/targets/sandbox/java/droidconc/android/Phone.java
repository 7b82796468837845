package droidconc.android;

import android.content.Intent;
import droidconc.android.libraries.SharedCounters;
import droidconc.android.libraries.SqlConnections;
import droidconc.android.patches.Frames;
import droidconc.android.patches.Players;
import droidconc.android.patches.Surfaces;
import droidconc.android.server.App;
import droidconc.android.server.Shell;
import droidconc.android.server.SystemServer;
import droidconc.dex.DexClasses;
import droidconc.dex.Gate;
import droidconc.host.Device;
import droidconc.runtime.Life;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The device: one installed app, and the process and system services of its current life. */
public final class Phone implements Device {
  /** Long enough for what apps post as they start, and as long as the agent waits after an event. */
  private static final int LAUNCH_MILLIS = 500;

  private App app;
  private DexClasses classes;
  private Storage storage;
  private AppProcess process;
  private SystemServer server;

  public Phone(int api, Path framework) {
    Boot.run(api, framework);
  }

  @Override
  public void warmUp() {
    app = Rehearsal.app();
    storage = new Storage(app.name());
    for (int life = 0; life < 2; life++) {
      begin(0, getClass().getClassLoader());
      launch();
      Rehearsal.perform(this);
      outside();
    }
  }

  @Override
  public void install(List<Path> apks) throws IOException {
    app = App.parse(apks.getFirst().getParent());
    classes = new DexClasses(apks, getClass().getClassLoader());
    storage = new Storage(app.name());
  }

  @Override
  public void restart(long seed) {
    ClassLoader loader = classes.newLoader();
    Gate.loader = loader;
    begin(seed, loader);
  }

  @Override
  public void launch() {
    process.bind(server.packages.providers());
    server.activities.launch(new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER));
    settle(LAUNCH_MILLIS);
  }

  @Override
  public void settle(int millis) {
    MainLoop.run(millis);
  }

  @Override
  public void system(String[] command) {
    new Shell(server).run(command);
  }

  @Override
  public String foreground() {
    return server.activities.foreground();
  }

  @Override
  public String outside() {
    StringBuilder lines = new StringBuilder();
    server.describe(lines);
    lines.append("storage\t").append(storage.digest()).append(server.providers.digest()).append('\n');
    Players.describe(lines);
    MainLoop.describe(lines);
    return lines.toString();
  }

  @Override
  public String screenshot(int[] windows) {
    return Frames.screenshot(windows);
  }

  private void begin(long seed, ClassLoader loader) {
    Life.begin(seed);
    MainLoop.reset();
    Statics.restore();
    Leftovers.release();
    Players.reset();
    Surfaces.reset();
    SharedCounters.reset();
    SqlConnections.reset();
    storage.reset();
    process = new AppProcess(app, loader);
    server = new SystemServer(app, process);
  }
}
