"""Rounds of self-play: each plays some games, and learns from them.

Effort is counted in work done, and never by the clock, so the same course always gives the same weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigday_agents.any_game.paces import adjust_paces
from bigday_agents.any_game.student import Exploring, LogMemory, Played, Student, Work
from bigday_sim.compiler.layout import Memory, layout_of
from bigday_sim.core.game import Setup

GAMES_AT_A_TABLE, MOST_GAMES_IN_A_ROUND = 32, 4096
USUAL_BATCH, SMALLEST_BATCH, FEWEST_BATCHES, WEIGHTS_FOR_A_DECISION = 256, 32, 8, 16
"""A step takes time in proportion to the number of weights, so a larger network has larger batches."""
PACES_EVERY = 16
"""In rounds."""
LEAST_SURPRISE = 0.01
DECISION_COST = 0.0002
"""It makes the shorter of two equal ways the better, so that the bot does not stall."""


@dataclass
class Progress:
    rounds: int = 0
    games: int = 0
    seconds: float = 0
    """Of work, as one core of a desktop computer does it."""
    surprise: float = 0.1
    decisions_a_game: float = 1


@dataclass(frozen=True, kw_only=True)
class Round:
    games: float
    exploring: Exploring
    rate: float
    glance_rate: float
    trace_decay: float
    margin_weight: float
    """How much of a game's worth is its margin, which has far less luck in it than the win."""


class SelfPlay:
    def __init__(self, setups: Sequence[Setup], student: Student, seed: int, progress: Progress) -> None:
        self.setups, self.student, self._seed, self.progress = setups, student, seed, progress

    def rng(self) -> np.random.Generator:
        """The same for a course that goes on from a checkpoint."""
        return np.random.default_rng([self._seed, self.progress.rounds])

    def tables(self, games: float) -> list[tuple[Setup, range]]:
        """About this many deals, for this round. The versions of the rules take turns."""
        blocks = max(round(min(games, MOST_GAMES_IN_A_ROUND) / GAMES_AT_A_TABLE), 1)
        count, rounds = min(blocks, len(self.setups)), self.progress.rounds
        size, tables = blocks // count * GAMES_AT_A_TABLE, []
        for table in range(count):
            first = rounds * MOST_GAMES_IN_A_ROUND % 2**31 + table * size
            tables.append((self.setups[(rounds * count + table) % len(self.setups)], range(first, first + size)))
        return tables

    def batch_for(self, log: LogMemory) -> int:
        for_the_weights = len(self.student.inputs.names) // WEIGHTS_FOR_A_DECISION
        return max(min(USUAL_BATCH, len(log) // FEWEST_BATCHES), for_the_weights, SMALLEST_BATCH)

    def play(self, plan: Round) -> None:
        student, progress, before = self.student, self.progress, self.student.work
        student.log.clear()
        played = [student.play(setup, deals, plan.exploring) for setup, deals in self.tables(plan.games)]
        if len(student.log):
            self._learn(played, plan)
        work = Work(*(now - then for now, then in zip(student.work, before, strict=True)))
        steps = np.concatenate([each.steps for each in played])
        progress.rounds += 1
        progress.games += len(steps)
        progress.decisions_a_game += (max(work.decisions / len(steps), 1) - progress.decisions_a_game) / 4
        progress.seconds += self._seconds(work, int(steps.sum()))

    def _learn(self, played: list[Played], plan: Round) -> None:
        student, progress, rng = self.student, self.progress, self.rng()
        worths = np.hstack([self._worths(each, plan.margin_weight) for each in played])
        student.set_targets(worths, plan.trace_decay, DECISION_COST)
        progress.surprise += (max(student.surprise(), LEAST_SURPRISE) - progress.surprise) / 8
        if (progress.rounds + 1) % PACES_EVERY == 0:
            adjust_paces(student, rng, memory=0.5)
        student.descend(student.log, plan.rate, plan.glance_rate, self.batch_for(student.log), rng)

    def _worths(self, played: Played, margin_weight: float) -> Memory:
        """(seat, game)."""
        if self.setups[0].for_points:
            return played.scores * self.student.manner.point_worth
        ranked = np.sort(played.scores, axis=0)
        leads = played.scores - np.where(played.scores == ranked[-1], ranked[-2], ranked[-1])
        softened = leads / (np.abs(leads) + max(np.abs(leads).mean(), 1))
        return (1 - margin_weight) * played.shares + margin_weight * (1 + softened) / 2

    def _seconds(self, work: Work, game_steps: int) -> float:
        """The costs are in nanoseconds, and were measured on several games."""
        size, inputs = layout_of(self.setups[0].game.mechanics.state).dtype["games"].base.itemsize, self.student.inputs
        playing = (150 + size / 8) * (work.trials + 2 * work.decisions) + 12 * work.terms + 60 * game_steps
        learning = 900 * work.decisions + (60 * len(inputs.names) + 16 * inputs.matrix.nnz) * work.network_steps
        return (playing + learning + 500_000) / 1e9
