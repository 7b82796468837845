"""Builds the files that ship inside the package, skipping those that are up to date."""

import argparse
import sys

from droidconc.errors import DroidconcError
from scripts.build.products import PRODUCTS, build
from scripts.build.tools import BuildError


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.build", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(PRODUCTS), help="what to build (default: all)")
    names = parser.parse_args().names or list(PRODUCTS)
    if unknown := [name for name in names if name not in PRODUCTS]:
        parser.error(f"there is no product called {unknown[0]!r}")
    status = 0
    for name in names:
        try:
            build(name)
        except (BuildError, DroidconcError) as error:
            print(f"Cannot build {name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
