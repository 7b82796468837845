"""Builds the ART rig unless the cache has it, and prints its folder."""

import argparse
import sys

from droidconc.errors import DroidconcError
from scripts.art import rig
from scripts.build.tools import BuildError


def main() -> None:
    argparse.ArgumentParser(prog="python -m scripts.art", description=__doc__).parse_args()
    try:
        if reason := rig.obstacle():
            raise BuildError(reason)
        print(rig.build())
    except (BuildError, DroidconcError) as error:
        sys.exit(f"Cannot build the ART rig: {error}")


if __name__ == "__main__":
    main()
