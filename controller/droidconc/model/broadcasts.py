"""The broadcasts that the system sends, with what it puts in them."""

from collections.abc import Mapping
from typing import NamedTuple

from droidconc.model.expr import Value

SMS = "android.provider.Telephony.SMS_RECEIVED"


class Broadcast(NamedTuple):
    # The versions that are worth sending. A range is an extra that may be solved for; it starts from its middle.
    extras: tuple[Mapping[str, Value | range], ...] = ({},)
    data: str = ""
    permission: str = ""  # What the app must hold to get it.
    manifest_until: int = 25  # The last target SDK whose manifest receivers get it.


_ALWAYS, _NEVER = 10_000, 0
NUMBER = "5550100"
_CARD, _PACKAGE = "file:///storage/emulated/0", "package:com.android.other"


def _each(prefix: str, names: str, broadcast: Broadcast) -> dict[str, Broadcast]:
    return {prefix + name: broadcast for name in names.split()}


def _intents(names: str, broadcast: Broadcast) -> dict[str, Broadcast]:
    return _each("android.intent.action.", names, broadcast)


_BATTERY: dict[str, Value | range] = {
    "int:level": range(101),
    "int:scale": 100,
    "int:status": range(1, 6),
    "int:plugged": range(3),
    "int:health": range(1, 8),
    "int:temperature": range(600),
    "int:voltage": range(3000, 4500),
    "boolean:present": 1,
    "string:technology": "Li-ion",
}
_CALLS = tuple({"string:state": state, "string:incoming_number": NUMBER} for state in ("RINGING", "OFFHOOK", "IDLE"))

BROADCASTS: dict[str, Broadcast] = {
    SMS: Broadcast(({"string:sender": NUMBER, "string:body": "hello"},), "", "RECEIVE_SMS", _ALWAYS),
    **_intents("PHONE_STATE", Broadcast(_CALLS, "", "READ_PHONE_STATE", _ALWAYS)),
    **_intents(
        "NEW_OUTGOING_CALL",
        Broadcast(({"string:android.intent.extra.PHONE_NUMBER": NUMBER},), "", "PROCESS_OUTGOING_CALLS", _ALWAYS),
    ),
    **_intents("BOOT_COMPLETED LOCKED_BOOT_COMPLETED", Broadcast(({},), "", "RECEIVE_BOOT_COMPLETED", _ALWAYS)),
    **_intents("TIME_SET LOCALE_CHANGED MY_PACKAGE_REPLACED", Broadcast(manifest_until=_ALWAYS)),
    **_intents("TIMEZONE_CHANGED", Broadcast(({"string:time-zone": "UTC"},), manifest_until=_ALWAYS)),
    **_intents("SCREEN_ON SCREEN_OFF TIME_TICK", Broadcast(manifest_until=_NEVER)),
    **_intents("BATTERY_CHANGED", Broadcast((_BATTERY,), manifest_until=_NEVER)),
    **_intents("HEADSET_PLUG", Broadcast(({"int:state": range(2), "int:microphone": range(2)},), "", "", _NEVER)),
    **_intents("AIRPLANE_MODE", Broadcast(({"boolean:state": range(2)},))),
    **_intents("DOCK_EVENT", Broadcast(({"int:android.intent.extra.DOCK_STATE": range(5)},))),
    **_intents("BATTERY_LOW BATTERY_OKAY ACTION_POWER_CONNECTED ACTION_POWER_DISCONNECTED", Broadcast()),
    **_intents("USER_PRESENT DATE_CHANGED DEVICE_STORAGE_LOW DEVICE_STORAGE_OK ACTION_SHUTDOWN", Broadcast()),
    **_intents("PACKAGE_ADDED PACKAGE_REMOVED PACKAGE_REPLACED PACKAGE_CHANGED", Broadcast(data=_PACKAGE)),
    **_each(
        "android.intent.action.MEDIA_",
        "MOUNTED UNMOUNTED EJECT REMOVED BAD_REMOVAL SCANNER_STARTED SCANNER_FINISHED",
        Broadcast(data=_CARD, manifest_until=_ALWAYS),
    ),
    "android.media.AUDIO_BECOMING_NOISY": Broadcast(),
    "android.media.RINGER_MODE_CHANGED": Broadcast(({"int:android.media.EXTRA_RINGER_MODE": range(3)},)),
    "android.net.wifi.WIFI_STATE_CHANGED": Broadcast(({"int:wifi_state": range(5)},)),
    "android.bluetooth.adapter.action.STATE_CHANGED": Broadcast(
        ({"int:android.bluetooth.adapter.extra.STATE": range(10, 14)},)
    ),
    "android.os.action.POWER_SAVE_MODE_CHANGED": Broadcast(manifest_until=_NEVER),
}
