"""Bad input gets one line that names the cause, exit status 2, and leaves nothing behind."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from cli_support import COMMAND, ENVIRONMENT, refusal
from droidconc.compiler.summaries import Summaries
from droidconc.config import load_config
from droidconc.errors import InputError
from droidconc.model.event import Event, Locator
from droidconc.model.screen import Rect
from droidconc.results.trace import Trace, load_trace, save_trace
from droidconc.ui.text import plain

TAP = {"kind": "tap", "x": 1, "y": 2}

STORED = Path(__file__).parent / "fixtures/runs/format-1"


def repacked(demo, path, change):
    with zipfile.ZipFile(demo) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            if (data := change(name, source.read(name))) is not None:
                archive.writestr(name, data)


def without_launcher(_name, data):
    for encoding in ("utf-8", "utf-16-le"):
        data = data.replace("category.LAUNCHER".encode(encoding), "category.LAUNCHED".encode(encoding))
    return data


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, data: None if name.endswith(".dex") else data, "no classes.dex"),
        (lambda name, data: data[:-9] if name.endswith(".dex") else data, "damaged classes.dex"),
        (lambda name, data: None if name == "AndroidManifest.xml" else data, "is not an APK"),
        (lambda name, data: b"<manifest/>" if name == "AndroidManifest.xml" else data, "damaged AndroidManifest.xml"),
        (without_launcher, "no launcher"),
    ],
)
def test_an_apk_that_lacks_a_part(demo, tmp_path, change, cause):
    repacked(demo, tmp_path / "app.apk", change)
    assert cause in refusal("explore", "app.apk", cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["app.apk"]


def test_a_file_that_is_no_apk(demo, tmp_path):
    for content, cause in [
        (b"", "is not an APK"),
        (b"hello", "is not an APK"),
        (demo.read_bytes()[:5000], "cut short"),
    ]:
        (tmp_path / "app.apk").write_bytes(content)
        assert cause in refusal("explore", "app.apk", cwd=tmp_path)
    assert "No such file" in refusal("explore", "missing.apk", cwd=tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kinds", "tap,pinch"], "'pinch'"),
        (["--prune", "readonly"], "read-only"),
        (["--strategy", "classic", "--prune", "merge"], "no pruning"),
        (["--strategy", "crawl", "-k", "2"], "--events"),
        (["--time", "soon"], "90s"),
        (["--scope", "org.nowhere.*"], "matches no class"),
    ],
)
def test_a_wrong_option(demo, tmp_path, options, cause):
    assert cause in refusal("explore", demo, *options, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trace_reads_back_however_an_editor_saved_it(tmp_path, encoding):
    widget = Locator("android.widget.Button", "ok", "Zoë\n", 0, Rect(0, 0, 9, 9))
    trace = Trace("com.example", (Event.of("tap", widget, x=1, y=2), Event.of("back")), 7, ("La;->b()V@1:not",))
    path = tmp_path / "trace.json"
    save_trace(path, trace)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_trace(path) == trace


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"format": 99}, "upgrade"),
        ({"format": None}, "not a file of droidconc"),
        ({"events": [TAP, {"kind": "tap", "x": 1}]}, 'event 2, "y" is missing'),
        ({"events": [TAP | {"x": "1"}]}, '"x" must be a whole number'),
        ({"events": [TAP | {"x": 2**40}]}, "32 bits"),
        ({"events": [{"kind": "shake"}]}, "'shake'"),
        ({"events": ["tap"]}, "must be an object"),
        ({"events": [TAP | {"widget": {"bounds": [1]}}]}, "bounds"),
    ],
)
def test_a_damaged_trace(tmp_path, content, cause):
    path = tmp_path / "trace.json"
    path.write_text(json.dumps({"format": 1, "package": "a", "events": []} | content))
    with pytest.raises(InputError, match=cause):
        load_trace(path)


def test_a_users_summary_comes_before_the_built_in_one(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes(b'\xef\xbb\xbfirrelevant = ["com.ads.*"]\r\n\r\n[summaries]\r\nreads = ["android.util.Log.d"]\r\n')
    summaries = load_config(path).summaries
    assert summaries.classify(["Lcom/ads/net/Beacon;"], "send")[0] == "ignored"
    assert summaries.classify(["Landroid/util/Log;"], "d")[0] == "reads"
    assert Summaries().classify(["Landroid/util/Log;"], "d")[0] == "ignored"
    assert Summaries().classify(["Lcom/ads/net/Beacon;"], "send")[0] == "writes"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("irelevant = []", "did you mean irrelevant"),
        ("irrelevant = [1]", "list of names"),
        ("irrelevant", "line 1|end"),
    ],
)
def test_a_damaged_configuration(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_config(tmp_path / "settings.toml")


@pytest.mark.parametrize("name", ["setText", "setChecked", "setEnabled", "setVisibility", "setTag", "setSelection"])
def test_widget_state_is_never_irrelevant(name):
    lineage = ["Landroid/widget/CheckBox;", "Landroid/widget/TextView;", "Landroid/view/View;"]
    assert Summaries().classify([*lineage, "Landroid/widget/Checkable;"], name)[0] in ("widget", "writes", "sets")


def test_an_apps_text_cannot_steer_the_terminal():
    assert plain("\x1b[2J[red]\u202ea\n").plain == "\\x1b[2J[red]\\u202ea\\n"


def test_a_run_folder_that_lacks_a_listed_trace_is_refused(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    (folder / "crashes/1.json").unlink()
    assert "lacks crashes/1.json" in refusal("report", folder)


def test_output_that_cannot_be_written_is_not_taken_for_a_crash():
    with Path("/dev/full").open("w") as full:
        line = [*COMMAND, "export", STORED / "crashes/1.json"]
        result = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT, check=False)
    assert result.returncode == 2
    assert result.stderr.splitlines() == ["droidconc: [Errno 28] No space left on device"]
