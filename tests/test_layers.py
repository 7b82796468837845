"""The table of layers in docs/architecture.md is true."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "controller/droidconc"


def test_no_import_points_up_the_table():
    section = (ROOT / "docs/architecture.md").read_text().partition("## Layers")[2]
    rows = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    depth = {name: number for number, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}
    upwards = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in {*PACKAGE.rglob("*.py")} - {*PACKAGE.glob("__*__.py")}
        for name in re.findall(r"^ *(?:from|import) droidconc(?:\.| import )([a-z]\w*)", path.read_text(), re.MULTILINE)
        if depth[name] < depth[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upwards == []
