"""`droidconc trace PACKAGE` on the simulated phone, where `input tap` plays the person."""

import json

from droidconc.results.trace import load_trace
from phone.lab import wait_until
from scripts.terminal import Terminal

PACKAGE = "dev.droidconc.vault"


def test_it_attaches_flips_and_leaves_the_app_running(lab):
    pid = lab.open_app(PACKAGE)
    command = lab.droidconc_command("trace", PACKAGE, "--frida-server", lab.frida_server)
    with Terminal(command, env=lab.env) as terminal:
        terminal.wait_for("1 attach")
        data = lab.snapshot()
        lab.shell("input tap 20 100")
        terminal.wait_for("◆ x * 3 + 7 != 418", "Vault$Dial.onTouchEvent", "read-only")
        terminal.press("f", "f")
        terminal.wait_for("Flipped in event", "137, 100", "Vault.unlocked false → true")
        terminal.press("q")
        terminal.wait_for("ended with 0, restored")
    assert lab.shell(f"pidof {PACKAGE}") == str(pid)
    assert lab.snapshot() == data
    # With the hooks gone, the app still takes input, and acts on the state that the flip left.
    lab.shell("input tap 100 500")
    wait_until(lambda: "the vault is open" in lab.shell("logcat -d -b crash"))


def test_piped_it_spawns_the_app_and_records_up_to_its_crash(lab):
    process = lab.start("trace", PACKAGE, "--frida-server", lab.frida_server, "--record", "crash.json")
    launch = json.loads(process.stdout.readline())
    assert launch["event"] == {"kind": "launch"}
    assert "Ldev/droidconc/vault/Vault;->onCreate(Landroid/os/Bundle;)V" in launch["handlers"]
    lab.shell("input tap 137 100")
    assert json.loads(process.stdout.readline())["writes"][0]["new"] == "true"
    lab.shell("input tap 100 500")
    done = lab.finish(process)
    assert done.returncode == 1, done.stderr
    last = json.loads(done.stdout.splitlines()[-1])
    assert last["crash"]["exception"] == "java.lang.IllegalStateException"
    assert "Ldev/droidconc/vault/Vault$Alarm;->run()V" in last["handlers"]
    trace = load_trace(lab.folder / "crash.json")
    assert [(event.number("x"), event.widget.text) for event in trace.events] == [(137, ""), (100, "Open as guest")]
    assert trace.crash.frame == "dev.droidconc.vault.Vault$Alarm.run"
