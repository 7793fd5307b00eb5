"""What is wrong with rules or cards, as records that name the key, and as one error that lists them all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bigday_sim.base.errors import InputError
from bigday_sim.rules.model import Refusal, key_name

MOST_FAULTS = 30
COMPLAINTS = {
    "missing": "is missing; add it.",
    "int_type": "must be a whole number, not {input}.",
    "bool_type": "must be true or false, not {input}.",
    "string_type": "must be text in quotes, not {input}.",
    "tuple_type": "must be a list, in square brackets or under [[double brackets]], not {input}.",
    "model_type": "must be a table of keys and values, not {input}.",
    "greater_than_equal": "must be at least {ge:,}, not {input}.",
    "less_than_equal": "must be at most {le:,}, not {input}.",
    "too_short": "must have at least {min_length} in its list.",
    "too_long": "must have at most {max_length} in its list.",
    "value_error": "{error}",
}


class Fault(NamedTuple):
    """It reads as one sentence: `row 3: cards.Cake.points must be at most 1,000, not 5000.`"""

    path: tuple[str, ...]
    """The key at fault, such as `("cards", "Cake", "points")`. It is empty if the complaint is a whole sentence."""
    complaint: str
    where: str = ""
    """A row of a spreadsheet, or the numbers of players at which the fault arises."""
    key: str | None = None
    """The key to correct, where the path is that of a whole card."""
    aside: str = ""
    """More help, such as a list of every choice."""

    def __str__(self) -> str:
        sentence = " ".join(filter(None, (".".join(self.path), self.complaint, self.aside)))
        return f"{self.where}: {sentence}" if self.where else sentence


class RulesError(InputError):
    """Every fault of one file. A screen can show each of `faults` beside its own cell."""

    def __init__(self, source: str, faults: Sequence[Fault]) -> None:
        super().__init__(source, faults)
        self.source, self.faults = source, faults

    def __str__(self) -> str:
        first, *others = self.faults
        if not others:
            return f"{self.source}, {first}" if first.where else f"{self.source}: {first}"
        lines = [f"{self.source} has {len(self.faults)} faults:", *map(str, self.faults[:MOST_FAULTS])]
        if len(self.faults) > MOST_FAULTS:
            lines.append(f"and {len(self.faults) - MOST_FAULTS} more.")
        return "\n  ".join(lines)


def faults_in(error: ValidationError, values: dict[str, Any], within: tuple[str, ...] = ()) -> list[Fault]:
    """`values` are what was refused, and `within` is the path that leads to them."""
    faults = []
    for each in error.errors():
        # A list whose entries are all wrong is also reported as too short.
        if each["type"] == "too_short" and len(each["input"]) >= each["ctx"]["min_length"]:
            continue
        path = within + _path(each["loc"], values)
        fault = Fault(path, _complaint(each) if path else f"the file {_complaint(each)}")
        if isinstance(cause := each.get("ctx", {}).get("error"), Refusal):
            fault = fault._replace(key=cause.key, aside=cause.aside)
        faults.append(fault)
    return faults


def entry_name(entry: Any, index: int) -> str:
    """An entry of a list goes by its name, if it has one that can be printed, and otherwise by its number."""
    name = _value_of(entry, "name")
    return name if isinstance(name, str) and name.strip() and name.isprintable() else str(index)


def _path(steps: Sequence[str | int], place: Any) -> tuple[str, ...]:
    names = []
    for step in steps:
        if isinstance(step, int):
            place = place[step] if isinstance(place, list) and step < len(place) else None
            names.append(entry_name(place, step))
        else:
            place = _value_of(place, step)
            names.append(step)
    return tuple(names)


def _value_of(table: Any, key: str) -> Any:
    entries = table.items() if isinstance(table, dict) else ()
    return next((value for written, value in entries if key_name(written) == key), None)


def _complaint(error: ErrorDetails) -> str:
    if error["type"] not in COMPLAINTS:
        return f"is wrong: {error['msg']}."
    given = error["input"]
    shown = "a huge number" if isinstance(given, int) and abs(given) > 1e18 else repr(given)[:60]
    return COMPLAINTS[error["type"]].format(**error.get("ctx", {}), input=shown)
