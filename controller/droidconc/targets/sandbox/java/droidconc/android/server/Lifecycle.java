package droidconc.android.server;

import android.app.ActivityManager;
import android.app.servertransaction.*;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.os.Binder;
import android.window.ActivityWindowInfo;
import com.android.internal.R;
import droidconc.android.server.ActivityRecord.State;
import droidconc.runtime.Threads;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings the app's activities into line with the back stack, in Android's order: pause the old, resume the new, then
 * stop or destroy the rest. Each step is a message of its own, and may change the stack.
 */
final class Lifecycle {
  private final SystemServer server;
  private final Activities activities;
  private boolean scheduled;

  Lifecycle(SystemServer server, Activities activities) {
    this.server = server;
    this.activities = activities;
  }

  void schedule() {
    if (!scheduled) {
      scheduled = true;
      server.post(() -> {
        Threads.quiesce(); // On a phone, the app's threads get going while the system is being asked.
        scheduled = false;
        if (step()) {
          server.windows.update();
          schedule();
        }
      });
    }
  }

  private boolean step() {
    ActivityRecord top = activities.top();
    for (ActivityRecord record : activities.stack) {
      if (record.state == State.RESUMED && (record != top || record.hasNews())) {
        return move(record, State.PAUSED, TopResumedActivityChangeItem.obtain(record, false),
            PauseActivityItem.obtain(record, record.finishing, !record.finishing, false, false));
      }
    }
    if (top != null && server.rotation.follow(top)) {
      return true;
    }
    if (top != null && top.state != State.RESUMED) {
      return resume(top);
    }
    boolean visible = top != null;
    for (ActivityRecord record : activities.stack.reversed()) {
      if (record.finishing) {
        if (record.state != State.NEW) {
          move(record, State.STOPPED, DestroyActivityItem.obtain(record, true));
        }
        return activities.stack.remove(record);
      }
      if (record.state == State.PAUSED && !visible) {
        return move(record, State.STOPPED, StopActivityItem.obtain(record));
      }
      if (record.state == State.STOPPED && visible) {
        return move(record, State.PAUSED, StartActivityItem.obtain(record, null));
      }
      visible = visible && record != activities.stack.getFirst() && isSeeThrough(record.info);
    }
    return false;
  }

  private boolean resume(ActivityRecord record) {
    List<ClientTransactionItem> items = new ArrayList<>();
    if (record.state == State.NEW) {
      items.add(LaunchActivityItem.obtain(record, new Intent(record.intent), 0, record.info, Screen.configuration(),
          server.rotation.override(record), 0, server.app.name(), null, ActivityManager.PROCESS_STATE_TOP, null, null, null, null, null,
          true, null, new Binder(), null, new Binder(), false, null, null, new ActivityWindowInfo()));
    }
    if (!record.results.isEmpty()) {
      items.add(ActivityResultItem.obtain(record, new ArrayList<>(record.results)));
    }
    if (!record.newIntents.isEmpty()) {
      items.add(NewIntentItem.obtain(record, new ArrayList<>(record.newIntents), false));
    }
    record.results.clear();
    record.newIntents.clear();
    record.interrupted = false;
    items.add(ResumeActivityItem.obtain(record, true, false));
    items.add(TopResumedActivityChangeItem.obtain(record, true));
    return move(record, State.RESUMED, items.toArray(ClientTransactionItem[]::new));
  }

  private boolean move(ActivityRecord record, State state, ClientTransactionItem... items) {
    record.state = state;
    server.process.execute(List.of(items));
    return true;
  }

  private boolean isSeeThrough(ActivityInfo info) {
    Resources.Theme theme = server.process.application().getResources().newTheme();
    theme.applyStyle(info.getThemeResource(), true);
    try (TypedArray window = theme.obtainStyledAttributes(R.styleable.Window)) {
      return ActivityInfo.isTranslucentOrFloating(window);
    }
  }
}
