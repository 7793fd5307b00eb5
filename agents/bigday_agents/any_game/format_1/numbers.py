"""Every number that a seat can see, and how those that vary become a network's inputs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bigday_agents.learning.features import Encoding
from bigday_agents.learning.log import MOST_INPUTS
from bigday_agents.random import random
from bigday_sim.compiler.layout import Array, Layout, Memory, Number, Record, layout_of, raw_bytes
from bigday_sim.core.game import Setup
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.kit.model import KitModel
from bigday_sim.kit.card_state import CardState

CONSTANT, SHORT, LONG, FRACTION = range(4)
KINDS = {"int16": SHORT, "int64": LONG, "float64": FRACTION}
STEPS_IN_ONE, LARGEST = 16, 16_000
"""A fraction is counted in sixteenths."""
SAMPLED_GAMES, SAMPLED_STEPS, SAMPLED_SETUPS = 256, 3000, 8
USUAL_INPUTS, MOST_RAMPS = 128, 8
NOT_SEEN = {*layout_of(CardState).dtype.fields, "choices", "kit_beliefs", "kit_tables", "moves", "copies", "kinds"} - {"rounds"}  # type: ignore[misc]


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
        yield from [(label, layout, 0)] * (layout.element in KINDS)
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


def find_encoding(setups: Sequence[Setup]) -> Encoding:
    """Each number that varies in random games gets a few inputs, which rise one after another over its range."""
    spans: dict[str, tuple[int, int]] = {}
    for setup in setups[:: -(-len(setups) // SAMPLED_SETUPS)] + [setups[-1]] * (len(setups) > SAMPLED_SETUPS):  # type: ignore[operator]
        for label, (low, high) in _spans(setup).items():
            spans[label] = min(low, spans.get(label, (low, high))[0]), max(high, spans.get(label, (low, high))[1])
    widths = {label: high - low for label, (low, high) in spans.items() if high > low}
    fitting = (n for n in range(MOST_RAMPS, 1, -1) if sum(min(width, n) for width in widths.values()) <= USUAL_INPUTS)
    most, ramps = next(fitting, 1), []
    for label, width in widths.items():
        knots = np.rint(np.linspace(*spans[label], min(width, most) + 1)).astype(int).tolist()
        ramps += [(label, low, high, high == knots[-1]) for low, high in pairwise(knots)]
    return tuple(ramps[:MOST_INPUTS]) or (("seat", 0, 1, True),)


def _spans(setup: Setup) -> dict[str, tuple[int, int]]:
    runner, seen = BlockRunner(setup, [random], 0), defaultdict(list)
    runner.load(plain_jobs(SAMPLED_GAMES), 1)
    runner.context["single_step"] = runner.context["pause_at_start"] = True
    for step in range(SAMPLED_STEPS):
        runner.play()
        if (runner.blocks["status"] == loop.FINISHED).all():
            break
        states = runner.states(slice(None))
        games = setup.hide(states, states["seat"])["games"][:, :, np.newaxis].view(np.uint8)
        for seat in range(setup.players):
            seen[seat].append(
                games[(states["moving"] != 0) & (states["seat"] == seat)[:, np.newaxis]][:: 1 + step // 50]
            )
    games_by_seat = {seat: np.concatenate(each) for seat, each in seen.items()}
    spans = {}
    for label, reads in numbers_of(setup).items():
        by_seat = [sum(_values(read, seat, games) for read in reads) for seat, games in games_by_seat.items()]
        values = np.concatenate([np.zeros(0), *by_seat]).clip(-LARGEST, LARGEST)
        spans[label] = (int(values.min()), int(values.max())) if len(values) else (0, 0)
    return spans


def _values(read: Read, seat: int, games: Memory) -> Memory:
    if read.kind == CONSTANT:
        return np.full(len(games), read.by_seat[seat])
    dtype = np.dtype(next(name for name, kind in KINDS.items() if kind == read.kind))
    values = games[:, read.by_seat[seat] :][:, : dtype.itemsize].copy().view(dtype)[:, 0]
    return np.nan_to_num(values * STEPS_IN_ONE) if read.kind == FRACTION else values
