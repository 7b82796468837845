package droidconc.android.server;

import android.app.*;
import android.app.IAppTask;
import android.app.TaskInfo;
import android.content.ComponentName;
import android.content.IIntentSender;
import android.content.Intent;
import android.content.pm.ConfigurationInfo;
import android.content.pm.ParceledListSlice;
import android.os.Bundle;
import android.os.IBinder;
import android.os.RemoteException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The activity task manager, as the app's process calls it. */
final class TaskService extends IActivityTaskManager.Default {
  private static final int TASK = 1;

  private static Activities activities() {
    return SystemServer.current.activities;
  }

  @Override
  public int startActivity(IApplicationThread caller, String app, String feature, Intent intent, String type, IBinder resultTo,
      String who, int requestCode, int flags, ProfilerInfo profiler, Bundle options) {
    return activities().start(intent, type, resultTo, who, requestCode);
  }

  @Override
  public int startActivities(IApplicationThread caller, String app, String feature, Intent[] intents, String[] types,
      IBinder resultTo, Bundle options, int user) {
    int result = ActivityManager.START_SUCCESS;
    for (int i = 0; i < intents.length && result >= 0; i++) {
      result = activities().start(intents[i], types[i], resultTo, null, -1);
    }
    return result;
  }

  @Override
  public int startActivityIntentSender(IApplicationThread caller, IIntentSender sender, IBinder allowlist, Intent fillIn,
      String type, IBinder resultTo, String who, int requestCode, int mask, int flags, Bundle options) {
    return SystemServer.current.pendingIntents.send(sender, 0, fillIn, resultTo, who, requestCode);
  }

  @Override
  public List<ActivityManager.RunningTaskInfo> getTasks(int most, boolean visibleOnly, boolean keepExtras, int display) {
    ActivityManager.RunningTaskInfo task = described(new ActivityManager.RunningTaskInfo());
    task.id = TASK;
    task.numRunning = task.numActivities;
    return new ArrayList<>(task.numActivities == 0 ? List.of() : List.of(task));
  }

  private static <T extends TaskInfo> T described(T task) {
    List<ActivityRecord> living = activities().living();
    task.taskId = TASK;
    task.numActivities = living.size();
    if (!living.isEmpty()) {
      task.baseIntent = SystemServer.copy(living.getFirst().intent);
      task.baseActivity = task.baseIntent.getComponent();
      task.topActivity = living.getLast().intent.getComponent();
    }
    return task;
  }

  @Override
  public ParceledListSlice<ActivityManager.RecentTaskInfo> getRecentTasks(int most, int flags, int user) {
    return ParceledListSlice.emptyList();
  }

  @Override
  public List<IBinder> getAppTasks(String app) {
    Hardware.Answer describe = _ -> described(new ActivityManager.RecentTaskInfo());
    Hardware.Answer finish = _ -> {
      activities().cancel(activities().living());
      return null;
    };
    return List.of(Registry.answering(IAppTask.class, Map.of("getTaskInfo", describe, "finishAndRemoveTask", finish)).asBinder());
  }

  @Override
  public ConfigurationInfo getDeviceConfigurationInfo() {
    ConfigurationInfo info = new ConfigurationInfo();
    info.reqGlEsVersion = 0x20000;
    return info;
  }

  @Override
  public IActivityClientController getActivityClientController() {
    return new Controller();
  }

  /** What an activity asks about itself. */
  private static final class Controller extends IActivityClientController.Default {
    @Override
    public boolean finishActivity(IBinder token, int resultCode, Intent data, int finishTask) {
      activities().finish(activities().find(token), resultCode, data);
      if (finishTask == Activity.FINISH_TASK_WITH_ACTIVITY) {
        activities().cancel(activities().living());
      }
      return true;
    }

    @Override
    public boolean finishActivityAffinity(IBinder token) {
      List<ActivityRecord> living = activities().living();
      activities().cancel(living.subList(0, living.indexOf(token) + 1));
      return true;
    }

    @Override
    public void finishSubActivity(IBinder token, String who, int requestCode) {
      ActivityRecord.Caller caller = new ActivityRecord.Caller(activities().find(token), who, requestCode);
      activities().cancel(activities().living().stream().filter(record -> caller.equals(record.caller)).toList());
    }

    @Override
    public void onBackPressed(IBinder token, IRequestFinishCallback callback) throws RemoteException {
      callback.requestFinish();
    }

    @Override
    public boolean moveActivityTaskToBack(IBinder token, boolean evenIfNotRoot) {
      boolean moves = evenIfNotRoot || getTaskForActivity(token, true) == TASK;
      if (moves) {
        activities().hide();
      }
      return moves;
    }

    @Override
    public boolean navigateUpTo(IBinder token, Intent parent, String type, int resultCode, Intent data) {
      boolean found = activities().living().stream().anyMatch(record -> record.intent.getComponent().equals(parent.getComponent()));
      activities().finish(activities().find(token), resultCode, data);
      if (found) {
        activities().start(new Intent(parent).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), type, null, null, -1);
      }
      return found;
    }

    @Override
    public int getTaskForActivity(IBinder token, boolean onlyRoot) {
      int index = activities().living().indexOf(token);
      return index == 0 || !onlyRoot ? TASK : ActivityTaskManager.INVALID_TASK_ID;
    }

    @Override
    public boolean isTopOfTask(IBinder token) {
      return activities().top() == token;
    }

    @Override
    public boolean willActivityBeVisible(IBinder token) {
      return isTopOfTask(token);
    }

    @Override
    public ComponentName getCallingActivity(IBinder token) {
      ActivityRecord.Caller caller = ((ActivityRecord) token).caller;
      return caller == null ? null : caller.activity().intent.getComponent();
    }

    @Override
    public String getCallingPackage(IBinder token) {
      return getCallingActivity(token) == null ? null : SystemServer.current.app.name();
    }

    @Override
    public void setRequestedOrientation(IBinder token, int orientation) {
      ((ActivityRecord) token).orientation = orientation;
      SystemServer.current.activities.update();
    }

    @Override
    public int getRequestedOrientation(IBinder token) {
      return ((ActivityRecord) token).orientation;
    }
  }
}
