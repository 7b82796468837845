"""An app that R8 has minified, with and without its mapping."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from cli_support import refusal, summary_of
from droidconc.cache import cached
from droidconc.dex.apk import open_apk
from droidconc.dex.manifest import Manifest
from droidconc.dex.mapping import Mapping, load_mapping
from droidconc.dex.names import name_of
from droidconc.dex.scope import choose_scope
from droidconc.errors import InputError
from droidconc.reach.flow import Flow
from droidconc.reach.locations import locate
from droidconc.results.trace import load_trace
from scripts.build import apk, products
from scripts.build.stamps import RECIPES, fingerprint

APP = Path(__file__).parent / "fixtures/apps/minified"


@pytest.fixture(scope="module")
def build():
    """A folder of app.apk and mapping.txt."""

    def make(scratch):
        sources = shutil.copytree(APP, scratch / "sources")
        (folder := scratch / "build").mkdir()
        with (sources / "keep.pro").open("a") as rules:
            rules.write(f"-printmapping '{folder / 'mapping.txt'}'\n")
        apk.build_apk(sources, scratch, r8=True).rename(folder / "app.apk")
        return folder

    return cached(f"fixtures/{fingerprint([APP, *RECIPES])}/minified", make)


def scope_of(build, globs=(), mapping=None):
    app = open_apk(build / "app.apk")
    return choose_scope(app.program, app.manifest, globs, mapping)


@pytest.mark.parametrize("is_mapped", [False, True])
def test_the_scope_is_the_apps_classes_and_none_of_the_librarys(build, is_mapped):
    mapping = load_mapping(build / "mapping.txt")
    scope = scope_of(build, mapping=mapping if is_mapped else None)
    names = {descriptor: mapping.original(name_of(descriptor)) for descriptor in scope.program.classes}
    assert "Lorg/shop/app/cart/Cart;" not in names
    assert set(scope.classes) == {each for each, name in names.items() if not name.startswith("com.vendor.")}
    assert scope.basis == ("mapping" if is_mapped else "references")


def test_options_take_the_sources_names(build):
    mapping = load_mapping(build / "mapping.txt")
    assert len(scope_of(build, ["com.vendor.text"], mapping).classes) == 2
    flow = Flow(scope_of(build, mapping=mapping))
    assert locate("Cart.pay", flow, Manifest("", None, (), ())).points
    assert locate("cart/Cart.java:10", flow, Manifest("", None, (), ())).points


def test_a_crash_has_the_sources_names_and_replays_without_them(build, tmp_path):
    products.build("host")
    products.build("agent")
    options = ["--mapping", build / "mapping.txt", "--kinds", "tap", "--events", 25, "--out", tmp_path / "run"]
    summary = summary_of("explore", build / "app.apk", *options, status=1)
    (found,) = summary["crashes"]
    assert (found["exception"], found["frame"]) == ("org.shop.app.money.Declined", "org.shop.app.cart.Cart.pay")
    assert found["line"] == 10
    crash = load_trace(tmp_path / "run" / found["trace"]).crash
    assert "at org.shop.app.cart.Cart.pay(Cart.java:10)\n\tat org.shop.app.Main.lambda$" in crash.stack
    assert "org.shop.app.cart.Cart" in (tmp_path / "run/report.html").read_text()
    exception, frame = crash.minified.split(" in ")
    assert replace(crash, exception=exception, frame=frame, minified="").matches(crash)


def test_a_mapping_reads_the_same_however_it_was_saved(build, tmp_path):
    text = (build / "mapping.txt").read_text()
    (tmp_path / "mapping.txt").write_bytes(text.replace("\n", " \r\n\r\n").encode("utf-8-sig"))
    saved, clean = (scope_of(build, mapping=each) for each in (load_mapping(tmp_path / "mapping.txt"), Mapping(text)))
    assert [*map(saved.places, saved.methods())] == [*map(clean.places, clean.methods())]


def test_a_wrong_mapping_is_refused(build, tmp_path):
    other = Mapping((build / "mapping.txt").read_text().replace("pg_map_id: ", "pg_map_id: 0"))
    with pytest.raises(InputError, match="another build"):
        scope_of(build, mapping=other)
    (tmp_path / "seeds.txt").write_text("org.shop.app.Main\n")
    assert "give R8's mapping.txt" in refusal("explore", build / "app.apk", "--mapping", "seeds.txt", cwd=tmp_path)
