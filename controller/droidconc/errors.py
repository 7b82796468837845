"""Failures that the user is told about in one line, each with its exit status."""


class DroidconcError(Exception):
    """A failure whose message names the cause and, where there is one, the fix."""

    status: int


class GoalMissedError(DroidconcError):
    """A trace does not do what it was given for."""

    status = 1


class InputError(DroidconcError):
    """A file or an option is wrong."""

    status = 2


class TargetError(DroidconcError):
    """The device or the sandbox failed."""

    status = 3
