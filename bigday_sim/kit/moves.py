"""A game's moves: each kind, with every value of its arguments."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from bigday_sim.compiler.layout import Memory, Short, allocate, struct_named
from bigday_sim.core.turn import MAX_MOVES
from bigday_sim.core.view import Move
from bigday_sim.kit.declarations import refuse


class Wildcard(Enum):
    CARD = "a card"
    SEAT = "a seat"


CARD, SEAT = Wildcard
Argument: TypeAlias = Wildcard | range | Sequence[str]
Moves: TypeAlias = Sequence[str] | Mapping[str, Mapping[str, Argument]]


@dataclass(frozen=True, repr=False)
class NamedMove(Move):
    """Each argument is an attribute too."""

    kind: str
    arguments: tuple[tuple[str, int | str], ...]

    def __getattr__(self, name: str) -> Any:
        if name not in (arguments := dict(vars(self).get("arguments", ()))):
            raise AttributeError(f"the move {vars(self).get('text')!r} has no argument {name!r}")
        return arguments[name]


class Entry(NamedTuple):
    """One move."""

    kind: int
    name: str
    values: dict[str, int]
    """By argument."""


class MoveList:
    """A move keeps its number in any deck, since there are numbers for as many cards as a deck may have."""

    def __init__(self, moves: Moves, cards: int, seats: int) -> None:
        self.has_arguments = isinstance(moves, Mapping)
        self.kinds = dict(moves) if isinstance(moves, Mapping) else {name: {} for name in moves}
        names = {" ".join(name.casefold().split()) for name in self.kinds if isinstance(name, str) and "#" not in name}
        if isinstance(moves, str) or not 0 < len(names - {""}) == len(moves):
            refuse("moves must be different names, with no #.")
        ranges = [
            {key: _numbers(name, key, each, cards, seats) for key, each in _arguments(name, arguments).items()}
            for name, arguments in self.kinds.items()
        ]
        if (count := sum(math.prod(map(len, each.values())) for each in ranges)) > MAX_MOVES:
            advice = (
                "lower `most_cards`, or split a move into two choices" if cards else "split a move into two choices"
            )
            refuse(
                f"there are {count:,} moves, counting each value of their arguments. The limit is {MAX_MOVES:,}; "
                f"{advice}."
            )
        self.entries = [
            Entry(kind, name, dict(zip(each, values, strict=True)))
            for kind, (name, each) in enumerate(zip(self.kinds, ranges, strict=True))
            for values in product(*each.values())
        ]
        self.struct = struct_named("Move", dict.fromkeys(["kind", *(key for each in ranges for key in each)], Short))

    def __len__(self) -> int:
        return len(self.entries)

    def table(self) -> Memory:
        table = allocate(self.struct, len(self))
        for move, (kind, _, values) in enumerate(self.entries):
            for key, value in (values | {"kind": kind}).items():
                table[key][move] = value
        return table

    def values_of(self, move: int, wanted: Wildcard) -> list[int]:
        """Its arguments that are cards, or seats."""
        _, name, values = self.entries[move]
        return [value for key, value in values.items() if self.kinds[name][key] is wanted]

    def is_possible(self, move: int, cards: int, players: int) -> bool:
        return all(value < most for of, most in ((CARD, cards), (SEAT, players)) for value in self.values_of(move, of))

    def named(self, move: int, rules: Any) -> NamedMove:
        _, name, values = self.entries[move]
        shown = {key: _shown(self.kinds[name][key], value, rules) for key, value in values.items()}
        words = [f"{key}={value}" if len(shown) > 1 else str(value) for key, value in shown.items()]
        return NamedMove(move, " ".join([name, *words]), name, tuple(shown.items()))


def _arguments(name: str, arguments: Any) -> Mapping[str, Argument]:
    if not isinstance(arguments, Mapping):
        refuse(f'the arguments of the move {name!r} must be a dict, such as {{"card": CARD}}, or {{}} for none.')
    return arguments


def _numbers(name: str, key: str, argument: Argument, cards: int, seats: int) -> range:
    if not (isinstance(key, str) and key.isidentifier()) or key in ("kind", "id", "text", "arguments"):
        refuse(f"the move {name!r} cannot have an argument named {key!r}; give it another name.")
    if argument is CARD and not cards:
        refuse(f"the move {name!r} names a card, so simple_game needs `cards`.")
    if isinstance(argument, Wildcard):
        return range(cards if argument is CARD else seats)
    if isinstance(argument, range) and argument and max(abs(argument[0]), abs(argument[-1])) < 2**15:
        return argument
    if not (isinstance(argument, list | tuple) and argument and all(isinstance(each, str) for each in argument)):
        refuse(f"the argument {key!r} of the move {name!r} must be CARD, SEAT, a range, or a list of words.")
    return range(len(argument))


def _shown(argument: Argument, value: int, rules: Any) -> int | str:
    if argument is CARD:
        return rules.cards[value].name
    return value if isinstance(argument, Wildcard | range) else argument[value]
