"""The hooks on a real ART, with its moving collector and its checks of JNI."""

import subprocess

import frida
import pytest

from droidconc.compiler.linker import Linker
from droidconc.compiler.summaries import Summaries
from droidconc.dex.apk import read_program
from droidconc.dex.scope import choose_scope
from droidconc.runner.agent import Agent
from droidconc.runner.steps import StepReader
from jvm_support import art_command
from phone.computer import wait_until
from scripts.build import products


class Harness:
    def __init__(self, process, jar):
        self.process = process
        self.linker = Linker(choose_scope(read_program(jar), None, ["app"]), Summaries())

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"ART died in {line}"
        return answer.strip()

    def hook(self):
        self.session = frida.attach(self.process.pid)
        self.agent = Agent(self.session, self.linker)
        self.agent.call("watch", "inputs")

    def step(self):
        return StepReader(self.linker).read(self.agent.call("watch", "inputs"))

    def entries(self):
        return [entry.removeprefix("Lapp/Subjects$").partition("(")[0] for entry in self.step().entries]


@pytest.fixture
def harness(art, build_dex):
    products.build("agent")
    jar = build_dex("hooks")
    command = art_command(art, jar, "-Xcheck:jni", "harness.Main")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        started = Harness(process, jar)
        started.ask("log")
        yield started
        process.kill()


def test_no_entry_is_missed_whenever_its_class_arrives(harness):
    harness.ask("call Early")
    harness.ask("load Loaded")
    harness.hook()
    for name, result in [("Early", 1), ("Loaded", 2), ("Late", 3)] * 2:
        assert harness.ask(f"call {name}") == str(result)
        assert harness.entries() == [f"{name};-><init>", f"{name};->getAsInt"]
    assert harness.ask("call Inheriting") == "4"
    assert harness.entries() == ["Inheriting;-><init>", "Defaults;->getAsInt"]


def test_classes_are_initialised_when_the_app_uses_them(harness):
    harness.ask("load Loaded")
    harness.hook()
    assert harness.ask("log") == ""
    harness.ask("call Late")
    assert harness.step().opaque == {f"Lapp/Subjects${name};-><clinit>()V" for name in ("Base", "Late")}
    harness.ask("call Loaded")
    assert harness.ask("log") == "Base Late Loaded"


def test_calls_on_three_threads_survive_collections(harness):
    harness.hook()
    right, collections = map(int, harness.ask("storm 3 33334").split())
    assert right == 100_002
    assert collections > 3
    assert "Counter;->applyAsInt" in harness.entries()
    assert harness.ask("who") == "hook"


def test_the_program_goes_on_without_the_agent_and_can_be_hooked_again(harness):
    for _ in range(2):
        harness.hook()
        assert harness.ask("who") == "hook"
        harness.agent.call("watch", "off")
        assert harness.ask("who") == "body"
        harness.agent.call("watch", "inputs")
        assert harness.ask("who") == "hook"
        harness.session.detach()
        assert harness.ask("storm 2 300000").startswith("600000 ")
        assert harness.ask("who") == "body"


def test_a_thread_that_stays_in_a_hook_outlives_the_controller(harness):
    harness.hook()
    harness.ask("sleep")
    wait_until(lambda: "Sleeper;->run" in harness.entries())
    harness.agent.call("watch", "off")
    assert harness.agent.call("busy")
    harness.agent.leave(stay_loaded=True)
    harness.session.detach()
    assert harness.ask("who") == "body"
    assert harness.ask("wake") == "Unused"
