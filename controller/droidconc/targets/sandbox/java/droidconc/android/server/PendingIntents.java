package droidconc.android.server;

import android.app.ActivityManager;
import android.app.PendingIntent;
import android.content.IIntentSender;
import android.content.Intent;
import android.os.Binder;
import android.os.IBinder;
import java.util.HashMap;
import java.util.Map;

/** Pending intents. Two that Android counts as equal are one object. */
final class PendingIntents {
  private static final int HOW_TO_GET = PendingIntent.FLAG_NO_CREATE | PendingIntent.FLAG_CANCEL_CURRENT | PendingIntent.FLAG_UPDATE_CURRENT;

  private record Key(int kind, IBinder activity, String who, int requestCode, Intent.FilterComparison intent, int flags) {}

  private final class Sender extends IIntentSender.Default {
    final Binder binder = new Binder();
    final Key key;
    Intent[] intents;
    String[] types;

    Sender(Key key) {
      this.key = key;
      binder.attachInterface(this, "android.content.IIntentSender");
    }

    @Override
    public IBinder asBinder() {
      return binder;
    }
  }

  private final SystemServer server;
  private final Map<Key, Sender> senders = new HashMap<>();

  PendingIntents(SystemServer server) {
    this.server = server;
  }

  IIntentSender get(int kind, IBinder activity, String who, int requestCode, Intent[] originals, String[] types, int flags) {
    Intent[] intents = new Intent[originals.length];
    java.util.Arrays.setAll(intents, i -> originals[i] == null ? new Intent() : SystemServer.copy(originals[i]));
    Key key = new Key(kind, activity, who, requestCode, new Intent.FilterComparison(intents[intents.length - 1]), flags & ~HOW_TO_GET);
    if ((flags & PendingIntent.FLAG_CANCEL_CURRENT) != 0) {
      senders.remove(key);
    }
    Sender sender = (flags & PendingIntent.FLAG_NO_CREATE) != 0 ? senders.get(key) : senders.computeIfAbsent(key, Sender::new);
    if (sender != null && (sender.intents == null || (flags & PendingIntent.FLAG_UPDATE_CURRENT) != 0)) {
      sender.intents = intents;
      sender.types = types == null ? new String[intents.length] : types;
    }
    return sender;
  }

  void cancel(IIntentSender sender) {
    senders.values().remove(sender);
    server.alarms.remove(sender);
  }

  /** Returns one of ActivityManager's START codes. */
  int send(IIntentSender target, int code, Intent fillIn, IBinder resultTo, String who, int requestCode) {
    if (!(target instanceof Sender sender) || senders.get(sender.key) != sender) {
      return ActivityManager.START_CANCELED;
    }
    Key key = sender.key;
    if ((key.flags & PendingIntent.FLAG_ONE_SHOT) != 0) {
      senders.remove(key);
    }
    for (int i = 0; i < sender.intents.length; i++) {
      Intent intent = new Intent(sender.intents[i]);
      if (fillIn != null && (key.flags & PendingIntent.FLAG_IMMUTABLE) == 0) {
        intent.fillIn(fillIn, key.flags);
      }
      String type = sender.types[i];
      if (key.kind == ActivityManager.INTENT_SENDER_ACTIVITY) {
        server.activities.start(intent, type, resultTo, who, requestCode);
      } else if (key.kind == ActivityManager.INTENT_SENDER_BROADCAST) {
        server.broadcasts.send(intent, type, false, false, null, new Broadcasts.Result(code, null, null));
      } else if (key.kind == ActivityManager.INTENT_SENDER_ACTIVITY_RESULT) {
        server.activities.answer(new ActivityRecord.Caller((ActivityRecord) key.activity, key.who, key.requestCode), code, intent);
      } else {
        server.services.start(intent, type);
      }
    }
    return ActivityManager.START_SUCCESS;
  }

  ActivityManager.PendingIntentInfo info(IIntentSender target) {
    Key key = ((Sender) target).key;
    return new ActivityManager.PendingIntentInfo(server.app.name(), App.UID, (key.flags & PendingIntent.FLAG_IMMUTABLE) != 0, key.kind);
  }

  static String describe(IIntentSender target) {
    Key key = ((Sender) target).key;
    return key.intent.getIntent().cloneFilter().toUri(0) + key.requestCode;
  }
}
