"""A bot's parameters: its keyword defaults, with limits where it gives them."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError

Value: TypeAlias = bool | int | float | str
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Range:
    """For `patience: Annotated[int, Range(0, 10)] = 3`: the values allowed, which `tune` searches."""

    low: float
    high: float
    tuned: bool = True


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    range: Range | None

    def read(self, text: str, bot: str) -> Value:
        kind = type(self.default)
        value: Any = None
        with suppress(ValueError, KeyError):
            value = TRUTHS[text.casefold()] if kind is bool else kind(text)
        limits = self.range or Range(-(2**63), 2**63 - 1)
        if value is None or (kind is not str and not (math.isfinite(value) and limits.low <= value <= limits.high)):
            within = f" from {limits.low:,} to {limits.high:,}" if self.range else ""
            raise InputError(f"{bot}: {self.name} must be {KINDS[kind]}{within}, not {text!r}.")
        return value


def parameters_of(function: Callable[..., Any], after: int) -> dict[str, Parameter]:
    """The simple keyword defaults that follow the first `after` arguments."""
    try:
        signature = inspect.signature(function, eval_str=True)
    except NameError:  # an annotation that only a type checker can resolve
        signature = inspect.signature(function)
    found = {}
    for each in list(signature.parameters.values())[after:]:
        if type(each.default) in KINDS:
            limits = [note for note in getattr(each.annotation, "__metadata__", ()) if isinstance(note, Range)]
            is_float = getattr(each.annotation, "__origin__", each.annotation) is float
            default = float(each.default) if is_float else each.default
            found[each.name] = Parameter(each.name, default, limits[0] if limits else None)
    return found
