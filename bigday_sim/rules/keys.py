"""Dotted paths into a rules file, such as `cards.Cake.points`, `money.rows.0.circles` or `options.start_money.3p`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import tomlkit

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.core.game import Game
from bigday_sim.rules.model import key_name
from bigday_sim.rules.table_sizes import Values, as_table, by_size, is_by_size, players_in_words
from bigday_sim.rules.toml_text import for_document

ONE_SIZE = re.compile(r"(\d{1,2})_?(?:p|players?)")


@dataclass(frozen=True)
class TableSize:
    """The step `3p`, which leads to a key's value for three players."""

    players: int

    def __str__(self) -> str:
        return f"{self.players}p"


Step = str | int | TableSize


class Edit(NamedTuple):
    """A new value at a place that the rules really have, so its steps hold no table size."""

    steps: list[Any]
    value: Any


def resolve(values: Values, key: str, per_seat: Sequence[str] = ()) -> list[Step]:
    """A dotted path as steps. An entry of a list is found by its `name`, or by its number."""
    steps: list[Step] = []
    place: Any = values
    parts = key.split(".")
    while parts:
        so_far = ".".join(str(step) for step in steps if not isinstance(step, TableSize))
        if _may_vary(steps) and (size := ONE_SIZE.fullmatch(key_name(parts[0]))):
            steps.append(TableSize(int(size[1])))
            place, parts = place.get(size[1]) if isinstance(place, dict) else place, parts[1:]
            continue
        if _may_vary(steps) and is_by_size(place):
            example = f"{so_far}.3p.{parts[0]}" if so_far in per_seat and parts[0].isdecimal() else f"{so_far}.3p"
            raise InputError(f"{key}: {so_far} differs with the number of players; name one, as in {example}.")
        if so_far in per_seat and len(parts) == 1 and parts[0].isdecimal() and not isinstance(place, list):
            return [*steps, int(parts[0])]
        choices = _choices(place)
        # A name may hold dots itself, so the longest match wins.
        lengths = (n for n in range(len(parts), 0, -1) if key_name(".".join(parts[:n])) in choices)
        if not (length := next(lengths, 0)):
            advice = suggest(parts[0], [choice.label for choice in choices.values()])
            if _may_vary(steps) and not choices:
                advice = f"for one number of players, write {key.removesuffix('.'.join(parts))}3p."
            raise InputError(f"{key}: {so_far or 'the rules file'} has no {parts[0]!r}; {advice}")
        steps.append(choices[key_name(".".join(parts[:length]))].step)
        place, parts = place[steps[-1]], parts[length:]
    return steps


def _may_vary(steps: Sequence[Step]) -> bool:
    match steps:
        case ["options", str()] | ["cards", int(), "copies"]:
            return True
    return False


class _Choice(NamedTuple):
    label: str
    step: str | int


def _choices(place: Any) -> dict[str, _Choice]:
    """The children of a table or a list, by their plain spelling."""
    if isinstance(place, dict):
        return {key_name(key): _Choice(key, key) for key in place}
    if not isinstance(place, list):
        return {}
    names = [_child(entry, "name") for entry in place]
    choices = [_Choice(str(name or index), index) for index, name in enumerate(names)]
    return {str(choice.step): choice for choice in choices} | {key_name(choice.label): choice for choice in choices}


def get_value(values: Values, key: str, game: Game) -> Any:
    place: Any = values
    for step in resolve(values, key, game.model.per_seat):
        if isinstance(step, TableSize):
            _check_size(key, step, game)
            place = place.get(str(step.players)) if isinstance(place, dict) else place
        elif not isinstance(place, int):  # One number stands for every seat.
            place = place[step]
    return place


def set_value(values: Values, key: str, value: Any, game: Game, document: Values | None = None) -> None:
    """Change `values`, which have every default and so decide what paths exist, and their document too."""
    try:
        edit = _edit(values, key, plain_python(value), game)
        if document is not None:
            _write(document, values, edit, game)
        *steps, last = edit.steps
        _follow(values, steps)[last] = edit.value
    except InputError:
        raise
    except (TypeError, ValueError, LookupError):
        raise InputError(f"{key} cannot be set to {value!r}.") from None


def _edit(values: Values, key: str, value: Any, game: Game) -> Edit:
    """A value for one seat, or for one size, may call for a whole new list or table."""
    steps = resolve(values, key, game.model.per_seat)
    match steps:
        case [*path, TableSize() as size]:
            table = _each_size(values, path, size, key, game) | {size.players: value}
        case [*path, TableSize() as size, int(entry)]:
            table = _each_size(values, path, size, key, game)
            table[size.players] = _with_entry(table.get(size.players), entry, value, size.players)
        case [*path, int(seat)] if not isinstance(amount := _follow(values, path), list):
            return Edit(path, _with_entry(amount, seat, value, game.players[-1]))
        case _:
            return Edit(steps, value)
    return Edit(path, as_table({players: table.get(players) for players in game.players}))


def _each_size(values: Values, path: Sequence[Step], size: TableSize, key: str, game: Game) -> dict[int, Any]:
    """What each size has now. A list with too few seats for a size says nothing about that size."""
    _check_size(key, size, game)
    now, is_per_seat = _follow(values, path), ".".join(map(str, path)) in game.model.per_seat
    if isinstance(now, dict):
        return by_size(now, game.players, is_per_seat)
    if is_per_seat and isinstance(now, list):
        return {players: now[:players] for players in game.players if players <= len(now)}
    return dict.fromkeys(game.players, now)


def _with_entry(amounts: Any, index: int, value: Any, seats: int) -> list[Any]:
    entries = list(amounts) if isinstance(amounts, list) else [amounts or 0] * seats
    entries[index] = value
    return entries


def _check_size(key: str, size: TableSize, game: Game) -> None:
    if size.players not in game.players:
        raise InputError(f"{key}: {game.title} is for {players_in_words(game.players)}, not {size.players}.")


def _follow(place: Any, steps: Sequence[Step]) -> Any:
    for step in steps:
        place = place[step]
    return place


def _write(document: Values, values: Values, edit: Edit, game: Game) -> None:
    """What the file leaves out is first filled in: a section from the default file, and a list from `values`."""
    *steps, last = edit.steps
    if steps and _child(document, steps[0]) is None:
        section = _child(tomlkit.parse(game.default_rules), steps[0])
        document[steps[0]] = {} if section is None else section
    written: Any = document
    full: Any = values
    for step in steps:
        full, found = full[step], _child(written, step)
        if isinstance(full, list) and not isinstance(found, list):
            written[_as_written(written, step)] = for_document(full)
        elif found is None:
            written[_as_written(written, step)] = {}
        written = written[_as_written(written, step)]
    written[_as_written(written, last)] = for_document(edit.value)


def _as_written(place: Any, step: str | int) -> str | int:
    if isinstance(step, int):
        return step
    return next((written for written in place if key_name(written) == step), step)


def _child(place: Any, step: str | int) -> Any:
    if isinstance(step, int):
        return place[step] if isinstance(place, list) and step < len(place) else None
    return place.get(_as_written(place, step)) if isinstance(place, dict) else None


def plain_python(value: Any) -> Any:
    """A copy in the types of TOML: lists, text for keys, no NumPy numbers, and no key without a value."""
    if isinstance(value, str | int):
        return str(value) if isinstance(value, np.str_) else value
    if isinstance(value, dict):
        return {str(key): plain_python(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [plain_python(each) for each in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
