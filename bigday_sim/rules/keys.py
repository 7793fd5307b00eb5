"""Dotted paths into a rules file, such as `cards.Cake.points` or `money.rows.0.circles`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.core.game import Game
from bigday_sim.rules.model import key_name
from bigday_sim.rules.toml_text import parse_toml

Step = str | int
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


def describe_errors(error: ValidationError, values: dict[str, Any], within: str = "") -> list[str]:
    """Each thing that is wrong, as a sentence that names its key."""
    sentences = []
    for each in error.errors():
        names, place = [within] * bool(within), values
        for step in each["loc"]:
            place = _child(place, step)
            name = _child(place, "name") if isinstance(step, int) else None
            names.append(name if isinstance(name, str) and name.strip() and name.isprintable() else str(step))
        shown = "a huge number" if isinstance(each["input"], int) and abs(each["input"]) > 1e18 else None
        details = {**each.get("ctx", {}), "input": shown or repr(each["input"])[:60]}
        template = COMPLAINTS.get(each["type"])
        complaint = template.format(**details) if template else f"is wrong: {each['msg']}."
        # A list whose entries are all wrong is also reported as too short.
        if each["type"] != "too_short" or len(each["input"]) < details["min_length"]:
            sentences.append(f"{'.'.join(names) or 'the file'} {complaint}")
    return sentences


def one_error(source: str, faults: list[str], lead: str = ": ") -> InputError:
    more = [f"and {len(faults) - MOST_FAULTS} more."] * (len(faults) > MOST_FAULTS)
    lead = f" has {len(faults)} faults:\n  " if faults[1:] else lead
    return InputError(source + lead + "\n  ".join(faults[:MOST_FAULTS] + more))


def get_value(values: dict[str, Any], key: str, per_seat: Sequence[str] = ()) -> Any:
    place: Any = values
    for step in resolve(values, key, per_seat):
        place = place if isinstance(place, int) else place[step]  # one number stands for every seat
    return place


def set_value(document: dict[str, Any], values: dict[str, Any], key: str, value: Any, game: Game) -> None:
    """Change both the document, and `values`: the same with its defaults, which decides what paths exist."""
    *steps, last = resolve(values, key, game.model.per_seat)
    if steps and _child(document, steps[0]) is None:
        section = _child(parse_toml(game.default_rules, game.name), steps[0])
        document[str(steps[0])] = {} if section is None else section
    written: Any = document
    full: Any = values
    try:
        for step, following in zip(steps, [*steps, last][1:], strict=True):
            if isinstance(following, int) and not isinstance(full[step], list):  # one number for every seat
                full[step] = [full[step]] * game.players[-1]
            found = _child(written, step)
            if found is None or (isinstance(following, int) and not isinstance(found, list)):
                written[_as_written(written, step)] = plain_python(full[step]) if isinstance(following, int) else {}
            written, full = written[_as_written(written, step)], full[step]
        full[last] = plain_python(value)
        written[_as_written(written, last)] = plain_python(value)
    except (TypeError, ValueError, IndexError):
        raise InputError(f"{key} cannot be set to {value!r}.") from None


def resolve(values: dict[str, Any], key: str, per_seat: Sequence[str] = ()) -> list[Step]:
    """A dotted path as keys and indices. An entry of a list is found by its `name`, or by its number."""
    steps: list[Step] = []
    place: Any = values
    parts = key.split(".")
    while parts:
        so_far = ".".join(map(str, steps))
        if so_far in per_seat and len(parts) == 1 and parts[0].isdecimal() and not isinstance(place, list):
            return [*steps, int(parts[0])]
        choices = _choices(place)
        # A name may hold dots itself, so the longest match wins.
        lengths = (n for n in range(len(parts), 0, -1) if key_name(".".join(parts[:n])) in choices)
        if not (length := next(lengths, 0)):
            names = [label for label, _ in choices.values()]
            raise InputError(f"{key}: {so_far or 'the rules file'} has no {parts[0]!r}; {suggest(parts[0], names)}")
        steps.append(choices[key_name(".".join(parts[:length]))][1])
        place, parts = place[steps[-1]], parts[length:]
    return steps


def _choices(place: Any) -> dict[str, tuple[str, Step]]:
    """By plain spelling: each child's label, and the step that leads to it."""
    if isinstance(place, dict):
        return {key_name(key): (key, key) for key in place}
    if not isinstance(place, list):
        return {}
    labels = [str(_child(entry, "name") or index) for index, entry in enumerate(place)]
    numbered: dict[str, tuple[str, Step]] = {str(index): (label, index) for index, label in enumerate(labels)}
    return numbered | {key_name(label): (label, index) for index, label in enumerate(labels)}


def _as_written(place: Any, step: Step) -> Step:
    if isinstance(step, int):
        return step
    return next((written for written in place if key_name(written) == plain(step)), step)


def _child(place: Any, step: Step) -> Any:
    if isinstance(step, int):
        return place[step] if isinstance(place, list) and step < len(place) else None
    return place.get(_as_written(place, step)) if isinstance(place, dict) else None


def plain_python(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain_python(each) for key, each in value.items() if each is not None}
    return [plain_python(each) for each in value] if isinstance(value, list | tuple) else value
