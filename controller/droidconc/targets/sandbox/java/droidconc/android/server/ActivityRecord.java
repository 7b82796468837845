package droidconc.android.server;

import android.app.ResultInfo;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.os.Binder;
import com.android.internal.content.ReferrerIntent;
import java.util.ArrayList;
import java.util.List;

/** An entry of the back stack. It is also the token by which the app's process names the activity. */
final class ActivityRecord extends Binder {
  enum State { NEW, RESUMED, PAUSED, STOPPED }

  /** Who waits for an activity's result. */
  record Caller(ActivityRecord activity, String who, int requestCode) {}

  final ActivityInfo info;
  final Intent intent;
  final List<ResultInfo> results = new ArrayList<>();
  final List<ReferrerIntent> newIntents = new ArrayList<>();
  Caller caller;
  State state = State.NEW;
  boolean finishing;
  /** Another app has come and gone in front of it. */
  boolean interrupted;
  int orientation;
  /** How the display lay when the activity was last told. */
  boolean sideways;

  ActivityRecord(ActivityInfo info, Intent intent, Caller caller) {
    this.info = info;
    this.intent = intent;
    this.caller = caller;
    orientation = info.screenOrientation;
  }

  String className() {
    return info.targetActivity != null ? info.targetActivity : info.name;
  }

  boolean hasNews() {
    return interrupted || !results.isEmpty() || !newIntents.isEmpty();
  }
}
