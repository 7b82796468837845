"""The built files that ship inside the package."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from scripts import ROOT
from scripts.build import agent
from scripts.build.apk import build_apk
from scripts.build.java import compile_for_sandbox, pack
from scripts.build.stamps import RECIPES, refresh
from scripts.build.tools import BuildError

BUILT = ROOT / "controller/droidconc/_built"
HOST_SOURCES = ROOT / "controller/droidconc/targets/sandbox/java"
DEMO = ROOT / "demo"


class Product(NamedTuple):
    path: Path
    inputs: Sequence[Path]
    make: Callable[[Path], Path]  # Gets a scratch folder, and returns the file that it made there.


def _build_host(scratch: Path) -> Path:
    return pack(compile_for_sandbox(HOST_SOURCES, scratch / "classes"), scratch / "host.jar")


PRODUCTS = {
    "agent": Product(BUILT / "agent.js", agent.INPUTS, agent.build_agent),
    "host": Product(BUILT / "host.jar", [HOST_SOURCES], _build_host),
    "demo": Product(BUILT / "demo.apk", [DEMO], partial(build_apk, DEMO)),
}


def build(name: str) -> Path:
    """The path of a product, after bringing it up to date."""
    product = PRODUCTS[name]
    for path in product.inputs:
        if not path.exists():
            raise BuildError(f"{path.relative_to(ROOT)} is missing")

    def make() -> None:
        BUILT.mkdir(exist_ok=True)
        # Replacing the file whole keeps it intact for a sandbox that has it open.
        with TemporaryDirectory(dir=BUILT) as scratch:
            product.make(Path(scratch)).replace(product.path)

    started = time.monotonic()
    if refresh(product.path, [*product.inputs, *RECIPES], make):
        print(f"Built {product.path.name} in {time.monotonic() - started:.1f} s", flush=True)
    return product.path
