"""Builds the ART rig unless the cache has it, and prints its folder."""

import argparse
import sys

from droidconc.errors import DroidconcError
from scripts.art import rig
from scripts.build.tools import BuildError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.art", description=__doc__)
    parser.add_argument("--packages", action="store_true", help="only print the Debian packages that the build needs")
    if parser.parse_args().packages:
        print(*rig.PREREQUISITES)
    elif reason := rig.obstacle():
        sys.exit(f"Cannot build the ART rig: {reason}")
    else:
        try:
            print(rig.build())
        except (BuildError, DroidconcError) as error:
            sys.exit(f"Cannot build the ART rig: {error}")


if __name__ == "__main__":
    main()
