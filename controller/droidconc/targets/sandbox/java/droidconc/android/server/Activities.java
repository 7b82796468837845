package droidconc.android.server;

import static android.content.Intent.*;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.ResultInfo;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.IBinder;
import com.android.internal.content.ReferrerIntent;
import droidconc.android.server.ActivityRecord.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The back stack: one task, with results, intent flags and launch modes. {@link Lifecycle} makes the app follow it. */
public final class Activities {
  /** From the root up, with those that are still finishing. */
  final List<ActivityRecord> stack = new ArrayList<>();
  /** The task has been sent to the back. */
  boolean hidden;

  private final SystemServer server;
  private final Lifecycle lifecycle;

  Activities(SystemServer server) {
    this.server = server;
    lifecycle = new Lifecycle(server, this);
  }

  /** Starts the app as the launcher does. */
  public void launch(Intent intent) {
    List<ResolveInfo> found = server.packages.activities(intent, null, 0);
    if (!found.isEmpty()) {
      place(found.getFirst().activityInfo, intent.addFlags(FLAG_ACTIVITY_NEW_TASK), null);
    }
  }

  public String foreground() {
    ActivityRecord top = top();
    return top != null && top.state == ActivityRecord.State.RESUMED ? top.className() : "";
  }

  /** Returns one of ActivityManager's START codes. */
  int start(Intent original, String type, IBinder token, String who, int requestCode) {
    Intent intent = SystemServer.copy(original);
    ActivityRecord source = find(token);
    Caller caller = source != null && requestCode >= 0 ? new Caller(source, who, requestCode) : null;
    if (source != null && has(intent, FLAG_ACTIVITY_FORWARD_RESULT)) {
      if (requestCode >= 0) {
        return ActivityManager.START_FORWARD_AND_REQUEST_CONFLICT;
      }
      caller = source.caller;
      source.caller = null;
    }
    List<ResolveInfo> found = server.packages.activities(intent, type, PackageManager.MATCH_DEFAULT_ONLY);
    if (!found.isEmpty()) {
      if (has(intent, FLAG_ACTIVITY_NEW_TASK)) {
        answer(caller, Activity.RESULT_CANCELED, null);
        caller = null;
      }
      place(found.getFirst().activityInfo, intent, caller);
    } else if (OtherApps.handle(intent, server.app.name())) {
      ResultInfo result = OtherApps.answer(intent, type, server);
      answer(caller, result.mResultCode, result.mData);
      if (top() != null) {
        top().interrupted = true;
      }
      lifecycle.schedule();
    } else {
      return intent.getComponent() != null ? ActivityManager.START_CLASS_NOT_FOUND : ActivityManager.START_INTENT_NOT_RESOLVED;
    }
    return ActivityManager.START_SUCCESS;
  }

  boolean finish(ActivityRecord record, int resultCode, Intent data) {
    if (record != null && !record.finishing) {
      record.finishing = true;
      answer(record.caller, resultCode, SystemServer.copy(data));
      lifecycle.schedule();
    }
    return true;
  }

  void cancel(List<ActivityRecord> records) {
    records.forEach(record -> finish(record, Activity.RESULT_CANCELED, null));
  }

  void hide() {
    hidden = true;
    lifecycle.schedule();
  }

  /** Has the app follow a change to the display or to a record. */
  void update() {
    lifecycle.schedule();
  }

  void show() {
    hidden = false;
    lifecycle.schedule();
  }

  void answer(Caller caller, int resultCode, Intent data) {
    if (caller != null) {
      caller.activity().results.add(new ResultInfo(caller.who(), caller.requestCode(), resultCode, data));
      lifecycle.schedule();
    }
  }

  /** The record that a token names, or null once the activity is gone. */
  ActivityRecord find(IBinder token) {
    return token instanceof ActivityRecord record && stack.contains(record) ? record : null;
  }

  /** The stack, less those that are finishing. */
  List<ActivityRecord> living() {
    List<ActivityRecord> living = new ArrayList<>(stack);
    living.removeIf(record -> record.finishing);
    return living;
  }

  /** The activity that should be resumed, or null. */
  ActivityRecord top() {
    List<ActivityRecord> living = living();
    return hidden || living.isEmpty() ? null : living.getLast();
  }

  String describe() {
    return stack.stream().map(record -> record.className() + (record.caller == null ? "" : "#" + record.caller.requestCode()))
        .collect(Collectors.joining(",", "", hidden ? " hidden" : ""));
  }

  private void place(ActivityInfo info, Intent intent, Caller caller) {
    intent.setComponent(info.getComponentName());
    hidden = false;
    lifecycle.schedule();
    if (has(intent, FLAG_ACTIVITY_CLEAR_TASK) && has(intent, FLAG_ACTIVITY_NEW_TASK)) {
      cancel(living());
    }
    ActivityRecord reused = reuse(info, intent, caller != null);
    if (reused != null) {
      reused.newIntents.add(new ReferrerIntent(intent, server.app.name()));
      answer(caller, Activity.RESULT_CANCELED, null);
      return;
    }
    ActivityRecord below = top();
    if (below != null && (has(below.intent, FLAG_ACTIVITY_NO_HISTORY) || (below.info.flags & ActivityInfo.FLAG_NO_HISTORY) != 0)) {
      cancel(List.of(below));
    }
    stack.add(new ActivityRecord(info, intent, caller));
  }

  /** Clears or reorders the stack as the intent asks. Returns the instance that takes the intent, or null for a new one. */
  private ActivityRecord reuse(ActivityInfo info, Intent intent, boolean forResult) {
    List<ActivityRecord> living = living();
    int index = living.stream().map(record -> record.info.name).toList().lastIndexOf(info.name);
    if (index < 0) {
      return null;
    }
    ActivityRecord existing = living.get(index);
    boolean single = info.launchMode >= ActivityInfo.LAUNCH_SINGLE_TASK;
    boolean singleTop = info.launchMode == ActivityInfo.LAUNCH_SINGLE_TOP || has(intent, FLAG_ACTIVITY_SINGLE_TOP);
    if (info.launchMode != ActivityInfo.LAUNCH_SINGLE_INSTANCE && (single || has(intent, FLAG_ACTIVITY_CLEAR_TOP))) {
      boolean kept = single || singleTop;
      cancel(living.subList(kept ? index + 1 : index, living.size()));
      return kept ? existing : null;
    }
    if (single || has(intent, FLAG_ACTIVITY_REORDER_TO_FRONT)) {
      stack.remove(existing);
      stack.add(existing);
      return existing;
    }
    return singleTop && !forResult && existing == living.getLast() ? existing : null;
  }

  private static boolean has(Intent intent, int flag) {
    return (intent.getFlags() & flag) != 0;
  }
}
