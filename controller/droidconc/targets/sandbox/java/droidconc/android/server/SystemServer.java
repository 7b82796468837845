package droidconc.android.server;

import android.app.NotificationChannel;
import android.content.Intent;
import android.os.Handler;
import android.os.LocaleList;
import android.os.Looper;
import android.os.Parcel;
import android.os.RemoteException;
import droidconc.android.AppProcess;
import java.util.HashMap;
import java.util.Map;

/** The system's side of one life. The sandbox runs one thread at a time, so none of it takes locks. */
public final class SystemServer {
  /** A call to the app's process. */
  interface Call {
    void run() throws RemoteException;
  }

  static SystemServer current;

  public final Packages packages;
  public final Activities activities;
  public final Providers providers;
  final App app;
  final AppProcess process;
  final Permissions permissions;
  final Services services;
  final Broadcasts broadcasts;
  final PendingIntents pendingIntents;
  final Alarms alarms;
  final Windows windows;
  final Rotation rotation;
  final Telephony telephony;
  final Handler handler = new Handler(Looper.getMainLooper());
  final Map<String, NotificationChannel> channels = new HashMap<>();
  final Jobs jobs = new Jobs(this);
  Object clip;
  Object locales = LocaleList.getEmptyLocaleList();

  public SystemServer(App app, AppProcess process) {
    this.app = app;
    this.process = process;
    packages = new Packages(app);
    permissions = new Permissions(app);
    activities = new Activities(this);
    providers = new Providers(this);
    services = new Services(this);
    broadcasts = new Broadcasts(this);
    pendingIntents = new PendingIntents(this);
    alarms = new Alarms(this);
    windows = new Windows(this);
    rotation = new Rotation(this);
    telephony = new Telephony(this);
    current = this;
  }

  public void describe(StringBuilder lines) {
    line(lines, "activities", activities.describe() + rotation.describe());
    line(lines, "services", services.describe());
    line(lines, "permissions", permissions.describe());
    line(lines, "receivers", broadcasts.describe() + telephony.describe() + packages.describe());
    line(lines, "alarms", alarms.describe());
  }

  /** Makes the call once the main thread is free, as a call from another process would arrive. */
  void post(Call call) {
    handler.post(() -> {
      try {
        call.run();
      } catch (RemoteException error) {
        throw error.rethrowFromSystemServer();
      }
    });
  }

  /** The intent as another process would get it: sharing nothing with the sender's. */
  static Intent copy(Intent intent) {
    if (intent == null) {
      return null;
    }
    Parcel parcel = Parcel.obtain();
    intent.writeToParcel(parcel, 0);
    parcel.setDataPosition(0);
    Intent copy = Intent.CREATOR.createFromParcel(parcel);
    parcel.recycle();
    return copy;
  }

  private static void line(StringBuilder lines, String label, String value) {
    // An app chooses names and actions.
    lines.append(label).append('\t').append(value.replace('\n', ' ').replace('\t', ' ')).append('\n');
  }
}
