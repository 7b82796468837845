"""Tools for working on droidconc. Run them from the repository's root, as `python -m scripts.NAME`."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The build uses the package's own cache and downloader before the package can be installed.
sys.path.insert(0, str(ROOT / "controller"))
