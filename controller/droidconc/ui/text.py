from rich.text import Text

from droidconc.text import printable


def plain(text: object, style: str = "") -> Text:
    """Printable text for rich, which must not read it as markup."""
    return Text(printable(text), style)
