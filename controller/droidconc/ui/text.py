import sys
from collections.abc import Iterable

from rich.text import Text


def printable(text: object) -> str:
    """Text from an app or a file on one line, with no character that a terminal would act on."""
    text = str(text)
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    """The same for several lines, such as a stack."""
    return "\n".join(map(printable, text.rstrip().replace("\t", "    ").split("\n")))


def plain(text: object, style: str = "") -> Text:
    """The same for rich, which must not read it as markup either."""
    return Text(printable(text), style)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def warn(subject: object, lines: Iterable[str]) -> None:
    for line in lines:
        print(f"droidconc: {printable(subject)}: {printable(line)}", file=sys.stderr)
