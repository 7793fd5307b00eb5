"""A whole contest for the pot, solved exactly, with every player playing to take it.

A player's situation is their place in the order, the score to beat, and how many have made it. Places
are solved from the last to the first. A tie leads to another contest, which may be this one again, so
its worth is found by repeating until nothing moves.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.games.ship_captain_crew.rules import ROLLS
from bigday_sim.games.ship_captain_crew.turn_odds import SCORES, Variants, best_turn

MOST_PASSES, SETTLED = 200, 1e-14


class Contest(NamedTuple):
    moves: Memory
    """(place, score to beat, leaders, rolls left, die - 1, die - 1)."""
    wins: Memory
    """By place: the chance of taking the pot in the end."""


@cache
def solve_contest(players: int, variants: Variants) -> Contest:
    wins = np.full(players, 1 / players)
    for _ in range(MOST_PASSES):
        roll_offs = np.zeros((players + 1, players))  # by how many are level, and place among them
        roll_offs[1, 0], carried = 1, np.zeros(players)
        if variants.long_voyage:
            carried = wins if variants.admirals_choice else np.roll(wins, 1)
        else:
            for level in range(2, players + 1):
                roll_offs[level, :level] = wins if level == players else solve_contest(level, variants).wins
        moves, scores = _best_play(roll_offs, carried, variants)
        before, wins = wins, _chances_of_the_pot(scores, roll_offs, carried)
        if np.abs(wins - before).max() < SETTLED:
            return Contest(moves, wins)
    raise ArithmeticError(f"the contest of {players} does not settle with {variants}")


def _best_play(roll_offs: Memory, carried: Memory, variants: Variants) -> tuple[Memory, Memory]:
    """`carried` is each place's chance of a pot that is left for the next round."""
    players = len(carried)
    moves = np.zeros((players, SCORES, players, ROLLS, 6, 6), np.int16)
    scores = np.zeros((players, SCORES, players, SCORES))
    # After a place has played, by (score to beat, leaders): the chance that the score stands with each
    # number of leaders at the end, and the chance that the contest ends in some tie.
    stands = np.tile(np.eye(players + 1), (SCORES, 1, 1))
    tied = np.tile(np.arange(players + 1) > 1, (SCORES, 1)).astype(float)
    to_beat, leaders, made = np.indices((SCORES, players, SCORES))
    after = np.maximum(to_beat, made), np.where(made > to_beat, 1, leaders + (made == to_beat))
    for place in reversed(range(players)):
        as_leader = np.einsum("blsn,nbls->bls", stands[after], roll_offs[:, np.maximum(after[1] - 1, 0)])
        worth = (made >= to_beat) * as_leader + carried[place] * tied[after]
        best, chances = best_turn(worth.reshape(-1, SCORES), variants)
        moves[place], scores[place] = best.reshape(moves.shape[1:]), chances.reshape(worth.shape)
        stands[:, :players] = np.einsum("bls,blsn->bln", scores[place] * (made <= to_beat), stands[after])
        tied[:, :players] = (scores[place] * tied[after]).sum(axis=2)
    return moves, scores


def _chances_of_the_pot(scores: Memory, roll_offs: Memory, carried: Memory) -> Memory:
    """Follows who leads, with the chance of each score to beat, from the first place to the last."""
    leading: dict[tuple[int, ...], Memory] = {(): np.eye(SCORES)[0]}
    for place, by_situation in enumerate(scores):
        earlier, leading = leading, defaultdict(lambda: np.zeros(SCORES))
        for leaders, chances in earlier.items():
            joint = chances[:, np.newaxis] * by_situation[:, len(leaders)]  # (score to beat, score made)
            leading[(place,)] += np.triu(joint, 1).sum(axis=0)
            leading[(*leaders, place)] += joint.diagonal()
            leading[leaders] += np.tril(joint, -1).sum(axis=1)
    wins = np.zeros(len(carried))
    for leaders, chances in leading.items():
        wins[list(leaders)] += chances.sum() * roll_offs[len(leaders), : len(leaders)]
        if len(leaders) > 1:
            wins += chances.sum() * carried
    return wins
