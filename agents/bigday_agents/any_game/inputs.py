"""Lays out a network's table for some versions of the rules: which rows there are, and the weights that make up each.

Weights have names, so those that were learned on one deck serve another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from bigday_agents.any_game.cards import OF_A_CARD, Identity, identities
from bigday_agents.any_game.network import HEAD_ROWS
from bigday_agents.any_game.numbers import SHORT, Place, cards_seen, kernels_of, numbers_seen
from bigday_agents.any_game.reading import CELL_SIZE, Reading
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, allocate, layout_of, round_up
from bigday_sim.core.game import Setup
from bigday_sim.kit.model import KitModel
from bigday_sim.kit.moves import CARD, SEAT

RAMPS = 6
"""Besides a weight for each value, a number has this many that rise one after another over its range."""
MANY_VALUES = 16
Amounts: TypeAlias = dict[str, float]
"""By the name of a weight."""


class Span(NamedTuple):
    """As a `Reading` has them."""

    low: int = 0
    high: int = 0
    shift: int = 0


@dataclass(frozen=True)
class Encoding:
    spans: Mapping[str, Span] = field(default_factory=dict)
    """By the label of a number. One that is not here counts in a straight line."""
    seat_fields: Sequence[str] = ()
    """The labels of the fields that may hold a seat."""


class Seating(NamedTuple):
    """How one setup reads the table."""

    reading_of: Memory
    """(seat, cell), and -1 for a cell that is not read."""
    move_rows: Memory
    """(seat, move)."""
    rules_row: int


class Inputs:
    """The setups have one number of players."""

    def __init__(self, encoding: Encoding, setups: Sequence[Setup]) -> None:
        self.encoding = encoding
        self.cards: dict[str, Identity] = {}
        self._rows: list[Amounts] = [{f"head {row}": 1} for row in range(HEAD_ROWS)]
        self._row_numbers: dict[tuple[tuple[str, float], ...], int] = {}
        self._readings: list[tuple[int, ...]] = []
        self._reading_numbers: dict[str, int] = {}
        self._fine_names: set[str] = set()
        self.slope_rows: dict[str, int] = {}
        """By the label of a number."""
        self._row({"bias": 1})
        self._seatings = {setup.rules: self._seating(setup) for setup in setups}
        self.readings = allocate(Reading, len(self._readings))
        self.readings[:] = self._readings
        self.names = list(dict.fromkeys(name for row in self._rows for name in row))
        self.fine_weights = np.array([name in self._fine_names for name in self.names])
        """By weight: whether it is for one value of a number that has many."""
        self.matrix = self._matrix()
        """(row, weight)."""

    def seating_for(self, setup: Setup) -> Seating:
        return self._seatings[setup.rules]

    def _matrix(self) -> csr_array:
        columns = {name: column for column, name in enumerate(self.names)}
        amounts = np.array([amount for row in self._rows for amount in row.values()], np.float32)
        indices = [columns[name] for row in self._rows for name in row]
        starts = np.cumsum([0, *map(len, self._rows)])
        return csr_array((amounts, indices, starts), shape=(len(self._rows), len(columns)))

    def _seating(self, setup: Setup) -> Seating:
        cards = identities(setup)
        self.cards |= {card.name: card for card in cards}
        cells = round_up(layout_of(kernels_of(setup).glimpse).dtype.itemsize // CELL_SIZE, WIDTH)
        reading_of = np.full((setup.players, cells), -1, np.int32)
        for seat in range(setup.players):
            for number in numbers_seen(setup, seat, self.encoding.seat_fields):
                first = number.offset // CELL_SIZE
                reading_of[seat, first : first + number.layout.dtype.itemsize // CELL_SIZE] = self._number(number)
            for counts in cards_seen(setup, seat):
                for card, offset in zip(cards, counts.offsets, strict=True):
                    reading_of[seat, offset // CELL_SIZE] = self._count(counts.places, card)
        moves, seats = range(setup.game.mechanics.moves), range(setup.players)
        move_rows = [[self._row(_move_amounts(setup, cards, seat, move)) for move in moves] for seat in seats]
        return Seating(reading_of, np.array(move_rows, np.int32), self._row(_rules_amounts(setup)))

    def _row(self, amounts: Amounts) -> int:
        key = tuple(amounts.items())
        if key not in self._row_numbers:
            self._row_numbers[key] = len(self._rows)
            self._rows.append(amounts)
        return self._row_numbers[key]

    def _number(self, number: Place) -> int:
        label = number.label
        if label not in self._reading_numbers:
            span = self.encoding.spans.get(label, Span())
            zero_row = len(self._rows) - (span.low >> span.shift)
            if span.low < span.high:
                self._rows += _value_amounts(label, span)
            if span.high - span.low > MANY_VALUES:
                self._fine_names.update(
                    f"{label} = {value}" for value in range(span.low, span.high + 1, 1 << span.shift)
                )
            self.slope_rows[label] = self._row({label: 1})
            self._add_reading(label, number.kind, span, zero_row, self.slope_rows[label])
        return self._reading_numbers[label]

    def _count(self, places: Sequence[str], card: Identity) -> int:
        label = f"{places[0]}{OF_A_CARD}{card.name}"
        if label not in self._reading_numbers:
            amounts = {name: amount for place in places for name, amount in card.amounts_in(place).items()}
            self._add_reading(label, SHORT, Span(), 0, self._row(amounts))
        return self._reading_numbers[label]

    def _add_reading(self, label: str, kind: int, span: Span, zero_row: int, slope_row: int) -> None:
        self._reading_numbers[label] = len(self._readings)
        self._readings.append((kind, *span, zero_row, slope_row))


def _value_amounts(label: str, span: Span) -> list[Amounts]:
    """A row for each value that has one, from the lowest. Each holds its difference from 0."""
    values = range(span.low, span.high + 1, 1 << span.shift)
    knots = [round(knot) for knot in np.linspace(span.low, span.high, RAMPS + 1)] if len(values) > RAMPS else []
    rows = []
    for value in values:
        amounts: Amounts = {label: value, f"{label} = {value}": 1} if value else {}
        for low, high in pairwise(knots):
            if rise := min(max(value, low), high) - min(max(0, low), high):
                amounts[f"{label} from {low} to {high}"] = rise / (high - low)
        rows.append(amounts)
    return rows


def _move_amounts(setup: Setup, cards: Sequence[Identity], seat: int, move: int) -> Amounts:
    if not isinstance(setup.rules, KitModel):
        return {f"move {move}": 1}
    moves = setup.rules.move_list
    if not moves.is_possible(move, len(cards), setup.players):
        return {}
    entry = moves.entries[move]
    amounts: Amounts = {f"move {entry.name}": 1}
    for key, value in entry.values.items():
        argument, label = moves.kinds[entry.name][key], f"move {entry.name}, {key}"
        if argument is CARD:
            amounts |= cards[value].amounts_in(label)
        elif argument is SEAT:
            amounts[f"{label} = {(value - seat) % setup.players}"] = 1
        else:
            amounts |= {label: value, f"{label} = {value}": 1}
    return amounts


def _rules_amounts(setup: Setup) -> Amounts:
    amounts: Amounts = {"bias": 1}
    for name in setup.packed.dtype.names or ():
        if setup.packed.dtype[name].kind == "i":
            value = int(setup.packed[name][0])
            amounts |= {f"rules.{name}": value, f"rules.{name} = {value}": 1}
    return amounts
