package droidconc.android.server;

import android.app.*;
import android.content.*;
import android.content.pm.UserInfo;
import android.content.res.Configuration;
import android.net.Uri;
import android.os.Bundle;
import android.os.Debug;
import android.os.IBinder;
import android.os.RemoteCallback;
import android.os.RemoteException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The activity manager, as the app's process calls it. It only passes each call on. */
final class ActivityManagerService extends IActivityManager.Default {
  private static SystemServer server() {
    return SystemServer.current;
  }

  @Override
  public ComponentName startService(IApplicationThread caller, Intent intent, String type, boolean foreground, String app, String feature, int user) {
    return server().services.start(intent, type);
  }

  @Override
  public int stopService(IApplicationThread caller, Intent intent, String type, int user) {
    return server().services.stop(intent, type) ? 1 : 0;
  }

  @Override
  public boolean stopServiceToken(ComponentName name, IBinder token, int startId) {
    return server().services.stopSelf(token, startId);
  }

  @Override
  public int bindServiceInstance(IApplicationThread caller, IBinder token, Intent intent, String type, IServiceConnection connection,
      long flags, String instance, String app, int user) {
    return server().services.bind(intent, type, connection, (flags & Context.BIND_AUTO_CREATE) != 0) ? 1 : 0;
  }

  @Override
  public boolean unbindService(IServiceConnection connection) {
    server().services.unbind(connection);
    return true;
  }

  @Override
  public void publishService(IBinder token, Intent intent, IBinder binder) {
    server().services.publish(token, intent, binder);
  }

  @Override
  public void unbindFinished(IBinder token, Intent intent, boolean wantsRebind) {
    server().services.unbound(token, intent, wantsRebind);
  }

  @Override
  public List<ActivityManager.RunningServiceInfo> getServices(int most, int flags) {
    return server().services.running();
  }

  @Override
  public Intent registerReceiverWithFeature(IApplicationThread caller, String app, String feature, String id, IIntentReceiver receiver,
      IntentFilter filter, String permission, int user, int flags) {
    return server().broadcasts.register(receiver, filter);
  }

  @Override
  public void unregisterReceiver(IIntentReceiver receiver) {
    server().broadcasts.unregister(receiver);
  }

  @Override
  public int broadcastIntentWithFeature(IApplicationThread caller, String feature, Intent intent, String type, IIntentReceiver resultTo,
      int code, String data, Bundle extras, String[] permissions, String[] excluded, String[] excludedApps, int operation,
      Bundle options, boolean ordered, boolean sticky, int user) {
    server().broadcasts.send(intent, type, ordered, sticky, resultTo, new Broadcasts.Result(code, data, extras));
    return ActivityManager.BROADCAST_SUCCESS;
  }

  @Override
  public void finishReceiver(IBinder who, int code, String data, Bundle extras, boolean abort, int flags) {
    server().broadcasts.finished(new Broadcasts.Result(code, data, extras), abort);
  }

  @Override
  public ContentProviderHolder getContentProvider(IApplicationThread caller, String app, String authority, int user, boolean stable) {
    return server().providers.find(authority);
  }

  @Override
  public void getMimeTypeFilterAsync(Uri uri, int user, RemoteCallback callback) {
    callback.sendResult(new Bundle());
  }

  @Override
  public IIntentSender getIntentSenderWithFeature(int kind, String app, String feature, IBinder token, String who, int requestCode,
      Intent[] intents, String[] types, int flags, Bundle options, int user) {
    return server().pendingIntents.get(kind, token, who, requestCode, intents, types, flags);
  }

  @Override
  public int sendIntentSender(IApplicationThread caller, IIntentSender sender, IBinder allowlist, int code, Intent fillIn, String type,
      IIntentReceiver finished, String permission, Bundle options) throws RemoteException {
    int result = server().pendingIntents.send(sender, code, fillIn, null, null, -1);
    if (finished != null && result >= 0) {
      finished.performReceive(fillIn == null ? new Intent() : fillIn, code, null, null, false, false, 0);
    }
    return result;
  }

  @Override
  public void cancelIntentSender(IIntentSender sender) {
    server().pendingIntents.cancel(sender);
  }

  @Override
  public ActivityManager.PendingIntentInfo getInfoForIntentSender(IIntentSender sender) {
    return server().pendingIntents.info(sender);
  }

  @Override
  public int checkPermission(String permission, int pid, int uid) {
    return server().permissions.check(permission);
  }

  @Override
  public int checkPermissionForDevice(String permission, int pid, int uid, int device) {
    return server().permissions.check(permission);
  }

  @Override
  public Configuration getConfiguration() {
    return Screen.configuration();
  }

  @Override
  public UserInfo getCurrentUser() {
    return new UserInfo(0, "Owner", UserInfo.FLAG_PRIMARY);
  }

  @Override
  public List<ActivityManager.RunningAppProcessInfo> getRunningAppProcesses() {
    ActivityManager.RunningAppProcessInfo process = new ActivityManager.RunningAppProcessInfo();
    getMyMemoryState(process);
    return new ArrayList<>(List.of(process));
  }

  @Override
  public void getMyMemoryState(ActivityManager.RunningAppProcessInfo process) {
    process.processName = server().app.name();
    process.pkgList = new String[] {process.processName};
    process.pid = App.PID;
    process.uid = App.UID;
    process.importance = ActivityManager.RunningAppProcessInfo.IMPORTANCE_FOREGROUND;
  }

  @Override
  public void getMemoryInfo(ActivityManager.MemoryInfo memory) {
    memory.totalMem = 4L << 30;
    memory.availMem = 2L << 30;
  }

  @Override
  public Debug.MemoryInfo[] getProcessMemoryInfo(int[] pids) {
    return Stream.generate(Debug.MemoryInfo::new).limit(pids.length).toArray(Debug.MemoryInfo[]::new);
  }
}
