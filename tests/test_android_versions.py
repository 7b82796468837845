"""The UI driver against the real widgets of the oldest and the newest Android that Robolectric offers."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import frida
import pytest

from droidconc.cache import cached
from droidconc.compiler.summaries import Summaries
from droidconc.dex.apk import open_apk
from droidconc.dex.scope import choose_scope
from droidconc.model.event import Event, Locator
from droidconc.runner.app import AppRunner
from droidconc.targets.sandbox import jars, jvm
from scripts.build import agent, java, products
from scripts.build.stamps import files_under, fingerprint

FIXTURES = Path(__file__).parent / "fixtures"
SOURCES = [FIXTURES / "robolectric", FIXTURES / "apps/events/src/toolkit"]
LEVELS = {"oldest": 24, "newest": 37}


def compile_host(scratch):
    sources = [file for folder in SOURCES for file in files_under(folder, "*.java")]
    java.compile_java(
        sources,
        [java.compiled_helper("ShadowedObject", release="-17"), products.build("host"), *java.sandbox_api()],
        scratch / "classes",
        "-25",
    )
    return scratch / "classes"


@pytest.fixture(scope="module", params=LEVELS)
def app(request, build_apk, tmp_path_factory):
    frameworks = dict(zip(LEVELS, jars.fetch(jars.read_lock(FIXTURES.with_name("frameworks.lock"))), strict=True))
    folder, apk = tmp_path_factory.mktemp("robolectric"), open_apk(build_apk("ledger"))
    products.build("agent")
    classes = cached(f"fixtures/{fingerprint(SOURCES)}/robolectric", compile_host)
    command = [
        jvm.java(),
        *jvm.options(),
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        f"-Djava.io.tmpdir={folder}",
        "-Drobolectric.offline=true",
        "-Drobolectric.usePreinstrumentedJars=false",
        f"-Drobolectric.dependency.dir={frameworks[request.param].parent}",
        "-cp",
        os.pathsep.join(map(str, [classes, products.build("host"), *jars.classpath()[:-1], frameworks["newest"]])),
        *("droidconc.host.Versions", request.param, build_apk("ledger")),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert next(line for line in process.stdout if line.startswith("API")) == f"API {LEVELS[request.param]}\n"
            target = SimpleNamespace(attach=lambda: frida.attach(process.pid), log=str)
            yield AppRunner(apk, choose_scope(apk.program, apk.manifest), target, Summaries(), 0)
        finally:
            process.kill()


class User:
    def __init__(self, app):
        self.app = app
        app.restart("off")

    def find(self, name):
        return next(each for each in self.app.screen.widgets if name in (each.description, each.text))

    def fire(self, kind, widget=None, **parameters):
        """What the app has noticed last, or None behind a dialog."""
        step = self.app.fire(Event.of(kind, widget and Locator.of(widget, self.app.screen), **parameters))
        assert step.crash is None, step.crash.stack
        return next((each.text for each in step.screen.widgets if each.description == "log"), None)

    def touch(self, kind, name, **parameters):
        x, y = self.find(name).bounds.centre
        return self.fire(kind, x=x, y=y, **parameters)


@pytest.fixture
def user(app):
    return User(app)


def test_touches_and_keys(user):
    assert user.touch("tap", "box") == "checked true"
    assert user.touch("long", "button") == "held"
    assert user.fire("key", key=135) == "key 135"


def test_a_dialog_takes_the_touches_and_back_closes_it(user):
    assert user.touch("tap", "button") is None
    assert user.touch("tap", "agree") == "agreed"
    user.touch("tap", "button")
    assert user.fire("back") == "cancelled"


def test_a_list_scrolls(user):
    assert user.touch("tap", "a") == "row 0"
    x, y = user.find("list").bounds.centre
    user.fire("scroll", x=x, y=y + 45, to_x=x, to_y=y - 45)
    assert user.touch("tap", "c") == "row 2"


def test_text_passes_the_fields_filters(user):
    assert user.find("field").entry == ("text", 0, 4, (), "0123456789")
    user.fire("text", user.find("field"), text="1x23456")
    assert user.touch("ime", "field") == "search 123"


def test_sliders_and_pickers(user):
    user.fire("set", user.find("slider"), value=1234)
    assert user.find("slider").entry[:4] == ("set", 0, 5000, (1234,))
    assert user.fire("set", user.find("stars"), value=3) == "rated 1.5"
    assert user.fire("set", user.find("number"), value=7) == "picked 7"
    assert user.fire("date", user.find("date"), year=2031, month=2, day=9) == "2031-2-9"
    assert user.fire("time", user.find("time"), hour=21, minute=5) == "21:5"


def test_widgets_that_are_only_accessibility_nodes(user):
    assert user.fire("text", user.find("canvas").children[0], text="sesame") == "typed sesame"
    assert user.fire("set", user.find("canvas").children[1], value=50) == "level 1.0"
    assert user.touch("tap", "item 1") == "item 1"


def test_it_has_all_that_a_device_needs(user, request):
    source = frida.Compiler().build("test/device-members.ts", project_root=str(agent.AGENT), type_check="none")
    script = user.app.target.attach().create_script(source)
    script.load()
    has_controls, waiting, is_idle = script.exports_sync.look()
    assert (has_controls, is_idle) == (True, False)
    # Android 17's queue does not show its messages.
    assert ("inside.Widgets" in waiting) == (request.node.callspec.params["app"] == "oldest")
