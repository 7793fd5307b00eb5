"""The fields that a game declares, and the memory that they become."""

import inspect
import re
import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, get_type_hints

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Short, Struct, array, layout_of, struct_named
from bigday_sim.core.scalar.failures import HARNESS
from bigday_sim.core.scalar.state import State
from bigday_sim.kit.card_state import EVERYONE, MOST_ZONES, Belief, CardBelief, Zone, sees

MOST_VALUES = 32_767
BELIEFS = "kit_beliefs"
"""The last field of the state of a game with zones that not everyone sees."""


class Seen(Enum):
    ALL = "all"
    OWNER = "its owner"
    NOBODY = "nobody"


ALL, OWNER, NOBODY = Seen


def refuse(cause: str, place: str = "") -> NoReturn:
    """By default the place is the user's line that is being run."""
    raise InputError(f"{place or _users_line()}: {cause}")


def _users_line() -> str:
    frame = [each for each in traceback.extract_stack() if not Path(each.filename).is_relative_to(HARNESS)][-1]
    return f"{frame.filename}, line {frame.lineno}"


@dataclass(frozen=True)
class Declared:
    kind: Any
    seen_by: Seen = ALL
    values: range | None = None
    lengths: tuple[int, ...] = ()
    by_seat: bool = False

    def viewers(self, seat: int) -> int:
        return {ALL: EVERYONE, OWNER: 1 << seat, NOBODY: 0}[self.seen_by]


def zone(seen_by: Seen = ALL) -> Any:
    """A pile, a hand or any other place for cards. Everyone sees how many it has."""
    return Declared(Zone, _checked(seen_by))


def field(values: range | type[bool], seen_by: Seen = ALL, length: int | None = None) -> Any:
    """A number that may be secret, or a list of `length` of them. A search guesses it among `values`."""
    values = range(2) if values is bool else values
    if not (isinstance(values, range) and values.step == 1 and 0 < len(values) <= MOST_VALUES):
        refuse("a field needs the values that it can hold, as in field(range(1, 7), seen_by=OWNER) or field(bool).")
    if length is not None and not (isinstance(length, int) and 0 < length <= 1000):
        refuse(f"a field's length must be a whole number from 1 to 1,000, not {length!r}.")
    return Declared(int, _checked(seen_by), values, () if length is None else (length,))


def per_seat(kind: Any) -> Any:
    """One for each seat, in seat order: of a zone, a field, `int`, `bool` or `float`."""
    if isinstance(kind, Declared) and not kind.by_seat:
        return replace(kind, by_seat=True)
    if kind not in (int, bool, float):
        refuse("per_seat takes zone(...), field(...), int, bool or float.")
    return Declared(kind, by_seat=True)


def _checked(seen_by: Seen) -> Seen:
    return seen_by if isinstance(seen_by, Seen) else refuse(f"seen_by must be ALL, OWNER or NOBODY, not {seen_by!r}.")


class ZonePlace(NamedTuple):
    name: str
    seat: int | None
    viewers: int

    def __str__(self) -> str:
        return self.name if self.seat is None else f"{self.name} {self.seat}"

    def of(self, games: Any) -> Any:
        """From records of the state."""
        return games[self.name] if self.seat is None else games[self.name][..., self.seat]


class SecretPlace(NamedTuple):
    """A number of the state that not everyone sees. Compiled code reads it as a `Secret`."""

    offset: int
    viewers: int
    lowest: int
    values: int


@dataclass(frozen=True)
class ZoneLayout:
    """Where a game's zones and beliefs are in its state, in bytes."""

    zones: int = 0
    zone_size: int = 0
    beliefs_offset: int = 0
    belief_size: int = 0


class Fields:
    """A user's subclass of State, read and checked."""

    def __init__(self, state: type[State], seats: int) -> None:
        self._state, self._seats = state, seats
        self.declared = {name: each for name in _in_order(state) if isinstance(each := getattr(state, name), Declared)}
        hints, ours = get_type_hints(state, include_extras=True), get_type_hints(State, include_extras=True)
        self._plain = {
            name: hint
            for name, hint in hints.items()
            if name not in self.declared and (name not in ours or hint != ours[name])
        }
        self.names = [*self._plain, *self.declared]
        for name, each in self.declared.items():
            if each.seen_by is OWNER and not each.by_seat:
                self._refuse(name, f"{name} is seen by its owner, but has none; wrap it in per_seat(...).")
        self.zones = [
            ZonePlace(name, seat, each.viewers(seat or 0))
            for name, each in self.declared.items()
            if each.kind is Zone
            for seat in (range(seats) if each.by_seat else [None])
        ]
        if len(self.zones) > MOST_ZONES:
            refuse(f"the game has {len(self.zones)} zones, counting each seat's; the limit is {MOST_ZONES}.")

    def keeps_secrets(self, players: int) -> bool:
        """Whether some seat cannot see a number, or cannot tell which of two zones a card is in."""
        for each in self.declared.values():
            if each.values and (each.seen_by is NOBODY or (each.seen_by is OWNER and players > 1)):
                return True
        in_use = [zone for zone in self.zones if (zone.seat or 0) < players]
        return any(sum(not sees(zone.viewers, seat) for zone in in_use) > 1 for seat in range(players))

    def struct(self, base: type[State], capacity: int) -> Any:
        """The state as compiled code has it. The zones come first, so that they can be found by their index."""
        zone = struct_named("Zone", {"counts": list[Short]}, Zone, counts=array(capacity))
        hints: dict[str, Any] = dict.fromkeys(place.name for place in self.zones) | self._plain
        shapes = {name: getattr(self._state, name) for name in self._plain if hasattr(self._state, name)}
        for name, each in self.declared.items():
            hints[name] = zone if each.kind is Zone else each.kind
            lengths = (self._seats, *each.lengths) if each.by_seat else each.lengths
            for _ in lengths:
                hints[name] = list[hints[name]]  # type: ignore[valid-type]
            if lengths:
                shapes[name] = array(*lengths)
        for name, hint in hints.items():
            self._check(base, name, hint, shapes)
        if slots := sum(zone.viewers != EVERYONE for zone in self.zones):
            belief = struct_named("Belief", {"cards": list[CardBelief]}, Belief, cards=array(capacity))
            hints[BELIEFS], shapes[BELIEFS] = list[list[belief]], array(self._seats, slots)  # type: ignore[valid-type]
        return struct_named(self._state.__name__, hints, base, **shapes)

    def zone_layout(self, struct: type) -> ZoneLayout:
        fields: Any = layout_of(struct).dtype.fields
        if not self.zones:
            return ZoneLayout()
        zones, _ = fields[self.zones[0].name]
        if BELIEFS not in fields:
            return ZoneLayout(len(self.zones), zones.base.itemsize)
        beliefs, offset = fields[BELIEFS]
        return ZoneLayout(len(self.zones), zones.base.itemsize, offset, beliefs.base.itemsize)

    def secrets(self, struct: type) -> list[SecretPlace]:
        fields: Any = layout_of(struct).dtype.fields
        places = []
        for name, each in self.declared.items():
            if not each.values or each.seen_by is ALL:
                continue
            dtype, offset = fields[name]
            for number, index in enumerate(np.ndindex(dtype.shape)):
                viewers = each.viewers(index[0] if each.by_seat else 0)
                start = offset + number * dtype.base.itemsize
                places.append(SecretPlace(start, viewers, each.values.start, len(each.values)))
        return places

    def _check(self, base: type[State], name: str, hint: Any, shapes: dict[str, Any]) -> None:
        if name in get_type_hints(base) or name == BELIEFS:
            self._refuse(name, f"the harness has a field named {name!r} already; give yours another name.")
        shape = {name: shapes[name]} if name in shapes else {}
        try:
            layout_of(struct_named(self._state.__name__, {name: hint}, Struct, **shape))
        except TypeError as error:
            self._refuse(name, str(error).replace("lanes, a Struct, or a list of them", "a bool, or a list"))

    def _refuse(self, name: str, cause: str) -> NoReturn:
        with suppress(OSError, TypeError, StopIteration):
            lines, first = inspect.getsourcelines(self._state)
            number = next(number for number, line in enumerate(lines, first) if re.match(rf"\s+{name}\s*[:=]", line))
            refuse(cause, f"{inspect.getsourcefile(self._state)}, line {number}")
        refuse(cause)


def _in_order(state: type) -> list[str]:
    return list(dict.fromkeys(name for each in reversed(state.__mro__[:-1]) for name in vars(each)))
