"""Words for messages and reports."""

import sys
from collections.abc import Iterable


def printable(text: object) -> str:
    """Text from an app or a file on one line, with no character that a terminal would act on."""
    text = str(text)
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """The same for several lines, such as a stack."""
    return "\n".join(map(printable, text.rstrip().replace("\t", "    ").split("\n")))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def warn(subject: object, lines: Iterable[str]) -> None:
    for line in lines:
        print(f"droidconc: {printable(subject)}: {printable(line)}", file=sys.stderr)
