"""Every number that a seat can see, by the names that these weights have for them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Array, Layout, Number, Record, layout_of, raw_bytes
from bigday_sim.core.game import Setup
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.kit.card_state import CardState
from bigday_sim.kit.declarations import BELIEFS
from bigday_sim.kit.model import KitModel

CONSTANT, SHORT, LONG, FRACTION = range(4)
KINDS = {"int16": SHORT, "int64": LONG, "float64": FRACTION}
STEPS_IN_ONE, LARGEST = 16, 16_000
"""A fraction is counted in sixteenths."""
NOT_SEEN = {name for name, _ in layout_of(CardState).fields if name != "rounds"} | {BELIEFS, "kit_tables", "moves"}


class Read(NamedTuple):
    kind: int
    by_seat: list[int]
    """For each seat that may be looking: an offset in the game's state, or for a CONSTANT its value."""


def numbers_of(setup: Setup) -> dict[str, list[Read]]:
    """By name, the reads that add up to each. Seats are counted from the one that looks, and cards that are alike are
    counted together."""
    seats, numbers = range(setup.players), defaultdict(list)
    numbers["seat"].append(Read(CONSTANT, list(seats)))
    alike = setup.rules.first_alike() if isinstance(setup.rules, KitModel) else []
    state = layout_of(setup.game.mechanics.scalar.state)  # type: ignore[attr-defined]
    for name, layout, offset in _fields(state):
        # Turning an array that is not by seat loses nothing, since the seat is an input too.
        if isinstance(layout, Array) and layout.length in (setup.players, setup.game.players[-1], MAX_PLAYERS):
            size = layout.item.dtype.itemsize
            parts = [
                (
                    f"{name}.{item}",
                    layout.item,
                    [offset + size * ((item + seat) % setup.players if item in seats else item) for seat in seats],
                )
                for item in range(layout.length)
            ]
        else:
            parts = [(name, layout, [offset] * setup.players)]
        for label, part, starts in parts:
            for leaf, number, inside in _leaves(label, part, alike):
                numbers[leaf].append(Read(KINDS[number.element], [start + inside for start in starts]))
    for name, layout, offset in _fields(layout_of(setup.game.mechanics.rules)):
        for leaf, number, inside in _leaves(f"rules.{name}", layout, alike):
            value = raw_bytes(setup.packed)[0, offset + inside :][: number.dtype.itemsize].view(number.dtype)[0]
            numbers[leaf].append(Read(CONSTANT, [int(np.clip(value, -LARGEST, LARGEST))] * setup.players))
    return numbers


def _fields(record: Record) -> Iterator[tuple[str, Layout, int]]:
    return ((name, each, record.dtype.fields[name][1]) for name, each in record.fields if name not in NOT_SEEN)  # type: ignore[index]


def _leaves(label: str, layout: Layout, alike: list[int]) -> Iterator[tuple[str, Number, int]]:
    if isinstance(layout, Number):
        yield from [(label, layout, 0)] if layout.element in KINDS else []
    elif isinstance(layout, Array):
        for item in range(layout.length):
            for leaf, number, offset in _leaves(f"{label}.{item}", layout.item, alike):
                yield leaf, number, item * layout.item.dtype.itemsize + offset
    elif layout.name == "Zone" and alike:
        places: Any = layout.dtype.fields
        yield f"{label}.size", Number("int16"), places["size"][1]
        yield from (
            (f"{label}.{first}", Number("int16"), places["counts"][1] + 2 * card) for card, first in enumerate(alike)
        )
    else:
        for name, inner, start in _fields(layout):
            yield from (
                (leaf, number, start + offset) for leaf, number, offset in _leaves(f"{label}.{name}", inner, alike)
            )
