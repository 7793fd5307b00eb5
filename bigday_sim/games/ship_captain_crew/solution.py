"""The solver's answer, as `solve` shows it."""

from itertools import product
from typing import Any

import numpy as np

from bigday_sim.core.game import Setup
from bigday_sim.core.probes import Solution
from bigday_sim.games.ship_captain_crew.rules import STOP
from bigday_sim.games.ship_captain_crew.solver import solve_contest
from bigday_sim.games.ship_captain_crew.turn_odds import SCORES, Variants, best_turn

MOVE_NAMES = ("stop", "reroll", "keep the higher", "keep the lower")
CARGOES = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]


def variants_of(rules: Any) -> Variants:
    return Variants(*(getattr(rules.options, name) for name in Variants._fields))


def solve(setup: Setup) -> Solution:
    variants, seats = variants_of(setup.rules), range(setup.players)
    contest, points = solve_contest(setup.players, variants), np.arange(SCORES)
    chances = best_turn(points[np.newaxis].astype(float), variants)[1][0]
    targets = [0, *range(2, SCORES if variants.dropping_anchor else 13)]
    situations = [
        (seat, target, leaders)
        for seat, target in product(seats, targets)
        for leaders in (range(1, seat + 1) if target else [seat])
    ]
    policy = [
        {"seat": seat, "to_beat": target, "leaders": leaders, "rolls_left": left, "high": high, "low": low}
        | {"move": MOVE_NAMES[contest.moves[seat, target, leaders, left, high - 1, low - 1]]}
        for (seat, target, leaders), left, (high, low) in product(situations, (2, 1), CARGOES)
    ]

    def stops_at(seat: int, target: int) -> str:
        moves = contest.moves[seat, target, 1 if target else seat]
        rolled_on = ([a + b for a, b in CARGOES if moves[left, a - 1, b - 1] != STOP] for left in (2, 1))
        return " / ".join(str(max(totals, default=1) + 1) for totals in rolled_on) if seat or not target else ""

    return Solution(
        figures={"qualify": float(1 - chances[0]), "best_mean_score": float(chances @ points)},
        meanings={
            "qualify": "The chance of ship, captain and crew",
            "best_mean_score": "The best mean score of a turn",
        },
        seats=contest.wins.tolist(),
        policy=policy,
        title="Stop or roll",
        columns=["score to beat", *(f"seat {seat}" for seat in seats)],
        rows=[[str(target or "none"), *(stops_at(seat, target) for seat in seats)] for target in targets],
        note="Stop when the two cargo dice make at least this, with two rolls left / one. The figures are for "
        "one round, with one player holding the score to beat. --export gives the move for every cargo and tie.",
    )
