from rich.console import Console
from rich.text import Text

from droidconc.text import printable


def plain(text: object, style: str = "") -> Text:
    """Printable text for rich, which must not read it as markup."""
    return Text(printable(text), style)


def say(text: str = "", style: str = "") -> None:
    Console(highlight=False).print(plain(text, style), soft_wrap=True)
