package droidconc.android.server;

import android.app.servertransaction.*;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.hardware.display.DisplayManagerGlobal;
import android.util.MergedConfiguration;
import android.view.Display;
import android.window.ActivityWindowInfo;
import droidconc.android.server.ActivityRecord.State;
import java.util.List;

/** Turns the display as the user holds it or as the top activity demands, and tells the app. */
final class Rotation {
  private static final int CHANGES = ActivityInfo.CONFIG_ORIENTATION | ActivityInfo.CONFIG_SCREEN_SIZE;

  private final SystemServer server;
  private boolean heldSideways;
  private int sequence;

  Rotation(SystemServer server) {
    this.server = server;
    Screen.sideways = false;
  }

  void hold(int quarterTurns) {
    heldSideways = quarterTurns % 2 != 0;
    server.activities.update();
  }

  /** Takes one step towards showing the activity the right way up. Returns false if it already is. */
  boolean follow(ActivityRecord top) {
    if (wantsSideways(top.orientation) != Screen.sideways) {
      Screen.sideways = !Screen.sideways;
      DisplayManagerGlobal.getInstance().handleDisplayChangeFromWindowManager(Display.DEFAULT_DISPLAY);
      server.process.execute(List.of(ConfigurationChangeItem.obtain(Screen.configuration(), 0)));
      return true;
    }
    boolean stale = top.state != State.NEW && top.sideways != Screen.sideways;
    top.sideways = Screen.sideways;
    if (stale) {
      reconfigure(top);
    }
    return stale;
  }

  /** An activity hears of a turn only if its resources still differ, so one that listens has a configuration of its own. */
  Configuration override(ActivityRecord record) {
    if (!handlesTurns(record)) {
      return new Configuration();
    }
    Configuration configuration = Screen.configuration();
    configuration.seq = ++sequence; // The app drops one that is not known to be the latest.
    return configuration;
  }

  String describe() {
    return heldSideways ? " sideways" : "";
  }

  private static boolean handlesTurns(ActivityRecord record) {
    return (CHANGES & ~record.info.getRealConfigChanged()) == 0;
  }

  private boolean wantsSideways(int orientation) {
    return switch (orientation) {
      case ActivityInfo.SCREEN_ORIENTATION_LOCKED, ActivityInfo.SCREEN_ORIENTATION_BEHIND -> Screen.sideways;
      case ActivityInfo.SCREEN_ORIENTATION_NOSENSOR -> false;
      default -> ActivityInfo.isFixedOrientationLandscape(orientation) || (heldSideways && !ActivityInfo.isFixedOrientationPortrait(orientation));
    };
  }

  /** An activity is made anew unless it has declared that it handles the change. */
  private void reconfigure(ActivityRecord record) {
    if (handlesTurns(record)) {
      server.process.execute(List.of(ActivityConfigurationChangeItem.obtain(record, override(record), new ActivityWindowInfo())));
      server.post(() -> server.windows.resize(record));
      return;
    }
    MergedConfiguration configuration = new MergedConfiguration(Screen.configuration(), new Configuration());
    ClientTransactionItem relaunch = ActivityRelaunchItem.obtain(record, null, null, CHANGES, configuration, false, new ActivityWindowInfo());
    boolean resumed = record.state == State.RESUMED;
    record.state = resumed ? State.RESUMED : State.PAUSED;
    server.process.execute(List.of(relaunch, resumed ? ResumeActivityItem.obtain(record, true, false) : PauseActivityItem.obtain(record)));
  }
}
