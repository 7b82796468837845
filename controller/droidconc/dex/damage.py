"""A DEX file is parsed only as it is used, so damage that its checksum does not show can turn up at any time."""

import struct
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from droidconc.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")


def parses[**P, T](read: Callable[P, T]) -> Callable[P, T]:
    """Marks a function that follows the file's own offsets and indices."""

    @wraps(read)
    def checked(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return read(*arguments, **options)
        except (IndexError, ValueError, OverflowError, struct.error) as error:
            raise InputError(f"the app's code is damaged: a DEX file's tables do not fit together ({error})") from error

    return checked
