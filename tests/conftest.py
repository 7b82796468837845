"""Fixtures that build test programs. Each result is kept in the cache under a digest of its sources."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from droidconc.cache import cached
from phone.lab import Lab
from scripts.art import rig
from scripts.build import apk, dex, java, products
from scripts.build.stamps import RECIPES, fingerprint

FIXTURES = Path(__file__).parent / "fixtures"


def pytest_addoption(parser):
    parser.addoption("--attached", action="store_true", help="run test_end_to_end.py on the phone that adb shows")


def _built(name, inputs, make):
    return cached(f"fixtures/{fingerprint([*inputs, *RECIPES])}/{name}", make)


@pytest.fixture(scope="session")
def build_apk():
    """`build_apk(name, r8=False)` gives the APK of tests/fixtures/apps/NAME."""

    def build(name, r8=False):
        app = FIXTURES / "apps" / name
        return _built(f"{app.name}{'-r8' * r8}.apk", [app], partial(apk.build_apk, app, r8=r8))

    return build


@pytest.fixture(scope="session")
def build_dex():
    """`build_dex(folder, r8=False)` gives a jar of classes.dex. A relative folder lies in tests/fixtures."""

    def build(folder, r8=False):
        folder = FIXTURES / folder
        return _built(f"{folder.name}{'-r8' * r8}.jar", [folder], partial(dex.build_dex_jar, folder, r8=r8))

    return build


@pytest.fixture(scope="session")
def build_classes():
    """`build_classes(folder)` gives a folder of JVM classes, compiled against an up-to-date host.jar and its jars."""

    def build(folder):
        folder, host = FIXTURES / folder, products.build("host")
        return _built(
            folder.name, [folder, host], lambda scratch: java.compile_for_sandbox(folder, scratch / "classes", [host])
        )

    return build


@pytest.fixture(scope="session")
def art():
    """The ART rig's folder. `bin/art APP.jar [-VM-OPTION...] CLASS [ARG...]` there runs a program."""
    if reason := rig.obstacle():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the ART rig cannot be built: {reason}")
    return rig.build()


@pytest.fixture
def lab(art, build_apk, tmp_path):
    """A computer and a simulated phone, on which the app in fixtures/apps/vault is installed."""
    products.build("agent")
    with closing(Lab(tmp_path, art)) as started:
        started.install(build_apk("vault"))
        yield started


@pytest.fixture(scope="session")
def demo():
    """The demo app, with all that running it needs."""
    for product in ("agent", "host"):
        products.build(product)
    return products.build("demo")
