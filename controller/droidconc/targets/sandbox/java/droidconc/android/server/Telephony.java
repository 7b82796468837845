package droidconc.android.server;

import android.Manifest;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.provider.Telephony.Sms;
import android.telephony.TelephonyCallback;
import android.telephony.TelephonyManager;
import com.android.internal.telephony.IPhoneStateListener;
import com.android.internal.telephony.gsm.SmsMessage;
import droidconc.runtime.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Text messages and calls that come in. */
final class Telephony {
  /** In the order of TelephonyManager's CALL_STATE numbers. */
  private static final List<String> STATES = List.of(
      TelephonyManager.EXTRA_STATE_IDLE, TelephonyManager.EXTRA_STATE_RINGING, TelephonyManager.EXTRA_STATE_OFFHOOK);
  /** What fits in one message in any alphabet. */
  private static final int PART_LENGTH = 70;

  int callState = TelephonyManager.CALL_STATE_IDLE;

  private final SystemServer server;
  /** Whether each is a PhoneStateListener, which is also told the number. */
  private final Map<IPhoneStateListener, Boolean> listeners = new LinkedHashMap<>();

  Telephony(SystemServer server) {
    this.server = server;
  }

  /** Takes the arguments of ITelephonyRegistry.listenWithEventList. */
  Object listen(Object[] arguments) {
    IPhoneStateListener listener = (IPhoneStateListener) arguments[5];
    List<Integer> events = IntStream.of((int[]) arguments[6]).boxed().toList();
    boolean legacy = events.contains(TelephonyCallback.EVENT_LEGACY_CALL_STATE_CHANGED);
    listeners.remove(listener);
    if (legacy || events.contains(TelephonyCallback.EVENT_CALL_STATE_CHANGED)) {
      listeners.put(listener, legacy);
      tell(listener, legacy, "");
    }
    return null;
  }

  /** Keeps the listeners in step with the broadcasts. */
  void observe(Intent intent) {
    int state = STATES.indexOf(String.valueOf(intent.getStringExtra(TelephonyManager.EXTRA_STATE)));
    if (TelephonyManager.ACTION_PHONE_STATE_CHANGED.equals(intent.getAction()) && state >= 0) {
      callState = state;
      String number = intent.getExtras().getString(TelephonyManager.EXTRA_INCOMING_NUMBER, "");
      listeners.forEach((listener, legacy) -> tell(listener, legacy, number));
    }
  }

  void receiveText(String sender, String text) {
    if (server.permissions.check(Manifest.permission.RECEIVE_SMS) != PackageManager.PERMISSION_GRANTED) {
      return;
    }
    byte[][] parts = new byte[Math.max(1, Math.ceilDiv(text.length(), PART_LENGTH))][];
    for (int n = 0; n < parts.length; n++) {
      String part = text.substring(n * PART_LENGTH, Math.min(text.length(), (n + 1) * PART_LENGTH));
      SmsMessage.SubmitPdu pdu = SmsMessage.getDeliverPdu(null, sender, part, Clock.EPOCH_MILLIS);
      if (pdu == null) {
        return; // No network would carry it.
      }
      // The first byte, zero, says that no service centre is named.
      parts[n] = new byte[1 + pdu.encodedMessage.length];
      System.arraycopy(pdu.encodedMessage, 0, parts[n], 1, pdu.encodedMessage.length);
    }
    Intent intent = new Intent(Sms.Intents.SMS_RECEIVED_ACTION).setPackage(server.app.name());
    intent.putExtra("pdus", parts).putExtra("format", "3gpp");
    server.broadcasts.send(intent, null, true, false, null, Broadcasts.Result.NONE);
  }

  /** As more actions for the list of receivers. */
  String describe() {
    return (listeners.isEmpty() ? "" : "," + TelephonyManager.ACTION_PHONE_STATE_CHANGED) + " " + STATES.get(callState);
  }

  private void tell(IPhoneStateListener listener, boolean legacy, String number) {
    int state = callState;
    server.post(() -> {
      if (legacy) {
        listener.onLegacyCallStateChanged(state, number);
      } else {
        listener.onCallStateChanged(state);
      }
    });
  }
}
