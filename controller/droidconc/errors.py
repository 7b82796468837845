"""Failures that the user is told about in one line, each with its exit status."""

from collections.abc import Iterable


class DroidconcError(Exception):
    """A failure whose message names the cause and, where there is one, the fix."""

    status: int


class GoalMissedError(DroidconcError):
    """A trace does not do what it was given for."""

    status = 1


class InputError(DroidconcError):
    """A file or an option is wrong."""

    status = 2


class WriteError(InputError):
    """A result cannot be saved, as on a full disk."""


class TargetError(DroidconcError):
    """The device or the sandbox failed."""

    status = 3


def closest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """What a mistyped name was probably meant to be, or "". `cutoff` is the least likeness, from 0 to 1."""
    import difflib

    spellings = {each.casefold(): each for each in sorted(known)}
    near = difflib.get_close_matches(name.casefold()[:200], spellings, 1, cutoff)
    return spellings[near[0]] if near else ""


def did_you_mean(near: str) -> str:
    """The end of a message, or "" if nothing is near."""
    return f"; did you mean {near}?" if near else ""
