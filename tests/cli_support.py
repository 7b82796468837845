"""Runs the command line as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

COMMAND = [sys.executable, "-m", "droidconc"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1] / "controller")}


def droidconc(*arguments, cwd=None):
    line = [*COMMAND, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, env=ENVIRONMENT, cwd=cwd, timeout=600, check=False)


def summary_of(*arguments, status=0):
    result = droidconc(*arguments, "--json")
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments, cwd=None):
    """The one line with which bad input is refused."""
    result = droidconc(*arguments, cwd=cwd)
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    (line,) = result.stderr.splitlines()
    return line
