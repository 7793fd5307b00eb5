"""One turn, solved exactly by dynamic programming, for any worth that its scores may have."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.games.ship_captain_crew.rules import DICE, ROLES, ROLLS

SCORES = 15
"""From 0 to two sixes and two unused rolls."""
NO_GAIN = 1e-12


class Variants(NamedTuple):
    shifting_cargo: bool
    bow_to_stern: bool
    admirals_choice: bool
    long_voyage: bool
    dropping_anchor: bool


@cache
def arrivals(bow_to_stern: bool) -> Memory:
    """(rolls left, higher die - 1, lower die - 1): the chance that the crew arrives with that cargo."""
    wanted, found = (1, 2, 3) if bow_to_stern else (6, 5, 4), np.zeros((ROLLS, 6, 6))
    still_seeking = [1.0, 0.0, 0.0]
    for rolls_left in reversed(range(ROLLS)):
        chances, still_seeking = still_seeking, [0.0] * ROLES
        for roles, chance in enumerate(chances):
            for throw in product(range(1, 7), repeat=DICE - roles):
                faces, have = sorted(throw), roles
                while have < ROLES and wanted[have] in faces:
                    faces.remove(wanted[have])
                    have += 1
                if have == ROLES:
                    found[rolls_left, faces[1] - 1, faces[0] - 1] += chance / 6 ** len(throw)
                else:
                    still_seeking[have] += chance / 6 ** len(throw)
    return found


def best_turn(worth: Memory, variants: Variants) -> tuple[Memory, Memory]:
    """`worth` is (case, score). Gives each case's best moves, as (case, rolls left, die - 1, die - 1),
    and the chance of each score when they are played. Of equal moves, stopping is preferred."""
    cases, (first, second) = len(worth), np.indices((6, 6))
    high, low = np.maximum(first, second), np.minimum(first, second)
    moves, scores = np.zeros((cases, ROLLS, 6, 6), np.int16), np.zeros((cases, SCORES))
    chances = np.zeros((cases, 6, 6, SCORES))
    for rolls_left in range(ROLLS):
        options = [np.eye(SCORES)[first + second + 2 + rolls_left * variants.dropping_anchor]]
        if rolls_left:
            keeping = chances.mean(axis=2)
            options += [keeping.mean(axis=1)[:, np.newaxis, np.newaxis]]
            options += [keeping[:, high], keeping[:, low]] if variants.shifting_cargo else []
        stacked = np.stack([np.broadcast_to(option, chances.shape) for option in options])
        values = np.einsum("mcabs,cs->mcab", stacked, worth)
        moves[:, rolls_left] = np.argmax(values >= values.max(axis=0) - NO_GAIN, axis=0)
        chances = np.take_along_axis(stacked, moves[np.newaxis, :, rolls_left, :, :, np.newaxis], axis=0)[0]
        scores += np.einsum("ab,cabs->cs", arrivals(variants.bow_to_stern)[rolls_left], chances)
    scores[:, 0] = 1 - arrivals(variants.bow_to_stern).sum()
    return moves, scores
