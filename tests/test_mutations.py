"""Damaged APKs, configurations and run folders give a result or a one-line error, never another exception."""

import json
import shutil
import struct
import zipfile
import zlib
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from bank_support import PASSWORD, RULES, VARIABLE, write_rules
from droidconc import api
from droidconc.compiler.linker import Linker
from droidconc.config import load_config
from droidconc.dex.apk import open_apk
from droidconc.dex.scope import choose_scope
from droidconc.explore.entrances import Entrances
from droidconc.results.code import code_of
from droidconc.results.result import Options
from droidconc.results.resuming import resumed
from scripts.build import products

RUN = Path(__file__).parent / "fixtures/runs/format-1"
VALUES = [None, True, -1, 0, 2**70, 1.5, float("nan"), 1e308, "", "../x", "\0\ud800", [], [[]], [None], {}, {"a": 1}]
ROUNDS = 150


def mutated(data, chance):
    data, at = bytearray(data), chance.randrange(len(data))
    match chance.randrange(6):
        case 0:
            del data[at:]
        case 1:
            data[at:at] = data[chance.randrange(len(data)) :][:9]
        case _:
            for _ in range(chance.choice([1, 1, 3, 9])):
                data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256), chance.choice(data)])
    return bytes(data)


def reshaped(value, chance):
    """The same JSON with one part missing or of another type."""
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
        return chance.choice(VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.15:
        del value[key]
    else:
        value[key] = reshaped(value[key], chance)
    return value


def outcomes(attempt, rounds=ROUNDS):
    """Both kinds must occur, or the mutations were too mild or too harsh to test anything."""
    counts = Counter()
    for seed in range(rounds):
        try:
            attempt(Random(seed))
            counts["result"] += 1
        except api.DroidconcError:
            counts["error"] += 1
    return set(counts)


def repack(source, path, name, chance):
    """A DEX file gets its checksum back, as it would from a faulty tool."""
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(path, "w") as archive:
        for each in original.namelist():
            data = mutated(original.read(each), chance) if each == name else original.read(each)
            if each.endswith(".dex"):
                data = data[:8] + struct.pack("<I", zlib.adler32(data[12:])) + data[12:]
            archive.writestr(each, data)


@pytest.mark.parametrize("part", [None, "AndroidManifest.xml", "classes.dex"])
def test_an_apk(build_apk, tmp_path, part):
    source, path = build_apk("bank"), tmp_path / "app.apk"

    def attempt(chance):
        """All that the controller does with an APK."""
        repack(source, path, part, chance) if part else path.write_bytes(mutated(source.read_bytes(), chance))
        apk = open_apk(path)
        scope = choose_scope(apk.program, apk.manifest)
        code_of(scope, apk.manifest.activities)
        entrances, linker = Entrances(apk.manifest, scope), Linker(scope, summaries)
        assert entrances.starts + entrances.links + entrances.broadcasts(None) is not None
        for method in scope.methods():
            linker.code(method.id)

    summaries = load_config(None).summaries
    assert outcomes(attempt) == {"result", "error"}


def test_an_apk_that_only_android_finds_fault_with(build_apk, tmp_path):
    for product in ("agent", "host"):
        products.build(product)
    with zipfile.ZipFile(build_apk("bank")) as original, zipfile.ZipFile(tmp_path / "app.apk", "w") as archive:
        for each in original.namelist():
            archive.writestr(each, original.read(each)[: 40 if each == "resources.arsc" else None])
    with pytest.raises(api.DroidconcError):
        api.explore(tmp_path / "app.apk", events=30, out=tmp_path / "run")


def test_a_configuration(build_apk, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, PASSWORD)
    manifest = open_apk(build_apk("bank")).manifest
    rules = f'irrelevant = ["a.*"]\nrestarts = true\n{RULES}[summaries]\npure = ["a.B.c"]\n'

    def attempt(chance):
        path = write_rules(tmp_path, rules)
        if chance.random() < 0.3:
            trace = tmp_path / "login.json"
            trace.write_text(json.dumps(reshaped(json.loads(trace.read_text()), chance)))
        elif chance.random() < 0.5:
            lines = rules.splitlines()
            at = chance.choice([number for number, line in enumerate(lines) if "=" in line])
            value = chance.choice(["1", "[]", "[[]]", "{}", "{a = 1}", "''", '"\\u0000"', "2024-01-01", "'*'", "'~x'"])
            lines[at] = f"{lines[at].partition('=')[0]}= {value}"
            path.write_text("\n".join(lines))
        else:
            path.write_bytes(mutated(path.read_bytes(), chance))
        config = load_config(path)
        config.steering.fitted(manifest)
        assert config.irrelevant is not None

    assert outcomes(attempt, 400) == {"result", "error"}


def test_a_run_folder(tmp_path):
    run = shutil.copytree(RUN, tmp_path / "run")
    files = sorted(path for path in run.rglob("*") if path.is_file())

    def attempt(chance):
        path = chance.choice([*files, *[run / "summary.json", run / "crashes/1.json", run / "map.json"] * 4])
        original = path.read_bytes()
        try:
            if chance.random() < 0.05:
                path.unlink()
            elif path.suffix == ".json" and chance.random() < 0.85:
                path.write_text(json.dumps(reshaped(json.loads(original), chance)))
            else:
                path.write_bytes(mutated(original, chance))
            api.report([run], against=[RUN] * chance.randrange(2), out=tmp_path / "report")
            resumed(Options("explore"), run)
        finally:
            path.write_bytes(original)

    assert outcomes(attempt) == {"result", "error"}
