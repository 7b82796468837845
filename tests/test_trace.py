"""`droidconc trace` on an APK: in a real terminal, and piped."""

import json
import subprocess
import sys

import pytest
from rich.cells import cell_len

from droidconc.results.trace import load_trace
from scripts.terminal import Terminal

COMMAND = [sys.executable, "-m", "droidconc", "trace"]


@pytest.fixture(scope="module")
def ledger(build_apk):
    return build_apk("ledger")


def assert_fills(screen, width, height):
    header, *body, footer = screen.splitlines()
    assert "branches" in header
    assert footer
    assert [cell_len(line) for line in body] == [width] * (height - 2)


def test_a_person_types_flips_and_leaves(ledger, tmp_path):
    record = tmp_path / "my trace.json"
    with Terminal([*COMMAND, ledger, "--record", record]) as terminal:
        assert_fills(terminal.wait_for("1 launch", "LIVE", "Ledger.deduction 0 → 50", "q quit"), 80, 24)
        title = terminal.ask("pane_title")

        terminal.press("Enter")
        terminal.wait_for("text for EditText#amount")
        terminal.press("7", "x", "BSpace", "0", "Enter")
        terminal.wait_for("2 text amount '70'")
        terminal.press("Down", "Down", "Enter")
        screen = terminal.wait_for('3 tap "Deduct"', "entered  Ledger.onClick", "Ledger.amount 0 → 70")
        assert "◆ parseInt(amount.text) - deduction >= 0" in screen

        terminal.press("f")
        assert_fills(terminal.wait_for("PAUSED", 'where amount.text = "70", deduction = 50'), 80, 24)
        terminal.press("f")
        terminal.wait_for("Flipped in event 6", "- deduction < 0", "Ledger.overdrawn false → true", "LIVE")

        terminal.press("Down", "Enter")
        screen = terminal.wait_for("7 tap", "Ledger.note")
        assert r"[/][red]\x1b]0;owned\x07\x1b[2J\x9b1m\u202e\n:x:" in screen
        assert_fills(screen, 80, 24)
        assert terminal.ask("pane_title") == title

        for width, height in ((132, 40), (50, 14)):
            terminal.resize(width, height)
            assert_fills(terminal.wait_for("╰" + "─" * (width - 20), "q quit"), width, height)
        terminal.resize(30, 8)
        terminal.wait_for("The window must be")
        terminal.resize(80, 24)

        terminal.press("Tab", "Home")
        terminal.wait_for("PAUSED", "╭─ 1  launch")
        terminal.press("End", "/")
        terminal.write("over*n")
        terminal.press("Enter")
        terminal.wait_for("LIVE", "matching over*n", "╭─ 6  tap", without="launch")
        terminal.press("?")
        terminal.wait_for("Pause the view")

        terminal.press("q")
        terminal.wait_for("Saved 3 events", "ended with 0, restored", without="Widgets")
    text, deduct, _ = load_trace(record).events
    assert int(dict(text.parameters)["text"]) < 50
    assert deduct.widget.id == "deduct"


def test_piped_it_prints_a_line_for_each_event_up_to_a_crash(ledger, tmp_path):
    taps = [{"kind": "tap", "x": 100, "y": y} for y in (220, 170, 120, 220)]
    command = [*COMMAND, ledger, "--filter", "tap", "--record", tmp_path / "crash.json"]
    done = subprocess.run(command, input="\n".join(map(json.dumps, taps)), capture_output=True, text=True, check=False)
    dial, hostile, deduct = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert "\x1b" not in done.stdout + done.stderr
    assert dial["read_only"]
    assert [each["text"] for each in dial["constraints"] if each["flippable"]] == ["(float) x <= 300.0"]
    assert [(each["location"], each["old"]) for each in hostile["writes"]] == [
        ("com.example.ledger.Ledger.note#Ledger:1", '""')
    ]
    assert deduct["crash"]["exception"] == "java.lang.NumberFormatException"
    assert load_trace(tmp_path / "crash.json").crash.frame == "com.example.ledger.Ledger.onClick"


def test_a_record_that_cannot_be_written_is_refused_before_the_app_starts(tmp_path):
    (tmp_path / "file").touch()
    for record in (tmp_path, tmp_path / "file" / "trace.json"):
        done = subprocess.run([*COMMAND, "a.apk", "--record", record], capture_output=True, text=True, check=False)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
        assert str(record) in done.stderr
