"""Checks the agent with tsc and ESLint, on the Node that pip installed: `python -m scripts.lint_agent`."""

import sys

from scripts.build import agent
from scripts.build.tools import BuildError


def main() -> None:
    try:
        agent.install_packages()
        agent.npm("run", "--silent", "lint")
    except BuildError as error:
        sys.exit(str(error))
    print("The agent passes tsc and ESLint")


if __name__ == "__main__":
    main()
