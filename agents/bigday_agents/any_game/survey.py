"""Plays some games at random, to find how far each number of a game ranges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bigday_agents.any_game.glimpses import MOST_SEAT_FIELDS
from bigday_agents.any_game.inputs import Encoding, Inputs, Span
from bigday_agents.any_game.numbers import LONG, own_fields
from bigday_agents.any_game.player import Manner
from bigday_agents.any_game.student import Exploring, Student
from bigday_sim.compiler.layout import Number
from bigday_sim.core.game import Setup

GAMES, MOST_SETUPS, SAMPLED_DECISIONS = 128, 4, 8192
LONGEST_WATCHED = 2000
"""In steps. After this many, a game is hurried along."""
MOST_VALUES, FEWEST_VALUES, ROWS_FOR_VALUES = 64, 2, 1024
"""The rows that one number may have, and those that all of them should share."""
FURTHER = 1.6
"""Good players reach higher numbers than random ones do."""


class Survey(NamedTuple):
    encoding: Encoding
    mean_score: float
    score_spread: float
    longest_game: int
    """In steps."""
    decisions_a_game: float


def survey(setups: Sequence[Setup]) -> Survey:
    some = setups[:: -(-len(setups) // MOST_SETUPS)]
    inputs = Inputs(Encoding(), some)
    student = Student(inputs, Manner(0, LONGEST_WATCHED), some[0].for_points, 0)
    lows, highs, played = [], [], []
    for setup in some:
        student.log.clear()
        played.append(student.play(setup, range(GAMES), Exploring(temperature=1, habit_strength=1)))
        if len(student.log):
            for rows in student.sample(SAMPLED_DECISIONS, np.random.default_rng(0)):
                lows.append(rows.min(axis=0).toarray())
                highs.append(rows.max(axis=0).toarray())
    nothing = np.zeros(inputs.matrix.shape[0])
    low, high = np.floor(np.min([nothing, *lows], axis=0)), np.ceil(np.max([nothing, *highs], axis=0))
    ranges = {label: range(int(low[row]), int(high[row]) + 1) for label, row in inputs.slope_rows.items()}
    seat_fields = _seat_fields(setups[0], ranges)
    ranges |= {f"{label} as a seat": range(setups[0].players + 1) for label in seat_fields}
    scores = np.hstack([each.scores for each in played])
    longest = max(int(each.steps.max()) for each in played)
    encoding = Encoding(_spans(ranges), seat_fields)
    return Survey(
        encoding, float(scores.mean()), float(scores.std()), longest, student.work.decisions / scores.shape[1]
    )


def _seat_fields(setup: Setup, ranges: dict[str, range]) -> list[str]:
    """Those that reach the last seat and no further. A number that only happens to do so does no harm here."""
    found = [
        label
        for label, field in own_fields(setup).items()
        if isinstance(field.layout, Number) and field.kind == LONG
        if setup.players > 1 and ranges[label].start >= -1 and ranges[label].stop == setup.players
    ]
    return found[:MOST_SEAT_FIELDS]


def _spans(ranges: dict[str, range]) -> dict[str, Span]:
    """A number that is only ever 0 or 1 needs no more than its straight line."""
    wide = {label: values for label, values in ranges.items() if len(values) > 2}
    most = MOST_VALUES
    while True:
        spans = {label: _span(values, most) for label, values in wide.items()}
        rows = sum(span.high - span.low >> span.shift for span in spans.values())
        if rows <= ROWS_FOR_VALUES or most == FEWEST_VALUES:
            return spans
        most //= 2


def _span(values: range, most: int) -> Span:
    low, high, shift = int(FURTHER * values.start), int(FURTHER * values[-1]), 0
    while high - low > most << shift:
        shift += 1
    return Span(low >> shift << shift, -(-high >> shift) << shift, shift)
