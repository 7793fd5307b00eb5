"""The two errors that users see, and the spelling help that goes with them."""

import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import takewhile
from threading import Event
from typing import Any

may_end_process = Event()
"""Set by the command line and by workers, but never in a user's own program. A bot stuck in C code can
hold the GIL, and then only faulthandler's thread can stop it, by ending the process."""


class InputError(ValueError):
    """A file, flag or argument is wrong. The message says which, and how to fix it."""


class PlayError(RuntimeError):
    """A bot or a worker failed while games were being played."""


def warn(text: str) -> None:
    """The warning points at the user's own line, however deep in the harness it arises."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    ours = takewhile(lambda name: name.startswith(("bigday_sim.", "contextlib")), modules)
    warnings.warn(text, stacklevel=1 + len(list(ours)))


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a sentence about a wrong `word`: the nearest spelling, or else all the choices."""
    by_spelling = {plain(choice): choice for choice in choices}
    if nearest := get_close_matches(plain(word), by_spelling, n=1):
        return f"did you mean {by_spelling[nearest[0]]!r}?"
    return f"choose from {', '.join(by_spelling.values())}." if by_spelling else "there are none."


def plain(name: str) -> str:
    """A name without the differences that people do not mean: case, and spaces or hyphens for `_`."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Check an integer argument, which may be one of NumPy's, or a float such as 1e6."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__") or not low <= value.__index__() <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value.__index__())


def mapping(name: str, value: object, example: str) -> dict[str, Any]:
    """Check an argument that is a dict with names for keys, or None."""
    if value is not None and not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        raise InputError(f"{name} must be a dict, as in {name}={example}, not {value!r}.")
    return dict(value or {})
