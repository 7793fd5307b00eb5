"""A course of self-play. It learns at a steady rate until it stops gaining, and then cools down for as long again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, fields, replace
from typing import NamedTuple

import numpy as np

from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.matches import Mean, leads_over
from bigday_agents.any_game.mixture import learn_a_mixture, needs_a_mixture
from bigday_agents.any_game.paces import adjust_paces, draw_first_weights
from bigday_agents.any_game.player import Manner, SeatedPlayer
from bigday_agents.any_game.self_play import Progress, Round, SelfPlay
from bigday_agents.any_game.student import Exploring, Student
from bigday_agents.any_game.survey import survey
from bigday_agents.any_game.weights import Weights
from bigday_agents.learning.weights import digest_of
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import fresh_seed


class Fading(NamedTuple):
    first: float
    last: float

    def at(self, share_left: float) -> float:
        return self.last + (self.first - self.last) * share_left


RATE, GLANCE_RATE, HABIT_STRENGTH, SLIPS_A_GAME = 0.01, 0.008, 0.5, 1.5
WARMTH, TRACE_DECAY, MARGIN_WEIGHT = Fading(0.22, 0.08), Fading(0.6, 0.05), Fading(0.5, 0.1)
MOST_SECONDS = 110
FIRST_CHECK, LAST_STEADY = 1 / 32, 1 / 2
"""Shares of the whole course. It checks its gain each time that the work done has doubled."""
FOR_A_CHECK = 0.08
"""A check's games, as a share of those so far."""
SMALL_GAIN, COST_OF_MIXING = 0.005, 0.015
"""In wins: a gain that is not worth doubling the work for, and the most that a mixture may lose to the best moves."""
DECISIONS_IN_A_ROUND, FEWEST_ROUNDS, MOST_SETUPS = 8192, 100, 32
WARM_UP, YOUTH = 10, 100
"""In rounds. In its youth it has little to go on but the ends of games, and their margins."""
AVERAGED = 20
"""The weights that are checked are an average over about one part in this many of the rounds so far."""
MOST_SLIPS, LEAST_PATIENCE = 0.5, 2000
WATCHED_ROUNDS, IMITATIONS, IMITATION_BATCH = 12, 24, 64
GUIDED = 1 / 8
"""The share of the course for which it leans towards a teacher's moves."""
SELF_PLAY, COMPARING, SHUFFLING = range(1000, 1003)
"""For `fresh_seed`, so that no study plays the deals that were learned on."""


class Course:
    """With a number of `games` it plays those, and otherwise it finds its own length."""

    def __init__(
        self, setups: Sequence[Setup], games: int | None, seed: int, start: Weights | None, teacher: Bot | None
    ) -> None:
        self._digests = [digest_of(setup.rules) for setup in setups]
        setups = setups[:: -(-len(setups) // MOST_SETUPS)]
        self._setups, self._games, self._seed, self._start, self._teacher = setups, games, seed, start, teacher
        found = survey(setups)
        point_worth = 1 / (2 * max(found.score_spread, abs(found.mean_score) / 10, 0.5))
        manner = start.manner if start else Manner(point_worth, max(4 * found.longest_game, LEAST_PATIENCE))
        self._inputs = Inputs(start.encoding if start else found.encoding, setups)
        manner = replace(manner, plays_by_glance=False)
        self._student = Student(self._inputs, manner, setups[0].for_points, fresh_seed(seed, SELF_PLAY))
        self.progress = Progress(decisions_a_game=max(found.decisions_a_game, 1))
        self._self_play = SelfPlay(setups, self._student, fresh_seed(seed, SHUFFLING), self.progress)
        self._cooling_from = LAST_STEADY
        self._set_the_first_weights()
        self._imitation = self._imitate(teacher) if teacher else None

    @property
    def share_done(self) -> float:
        """Of the longest that the course can be, before any mixture is learned."""
        return self.progress.games / self._games if self._games else self.progress.seconds / MOST_SECONDS

    def run(self, after_a_round: Callable[[], None], may_be_saved: Callable[[], None] = lambda: None) -> Weights:
        """`state` is worth saving only while `may_be_saved` is being called."""
        average, checked, next_check = self._student.value.weights.copy(), None, FIRST_CHECK
        while self.share_done < 2 * self._cooling_from:
            self._self_play.play(self._next_round())
            average += (self._student.value.weights - average) * min(AVERAGED / self.progress.rounds, 1)
            if not self._games and next_check <= self.share_done < self._cooling_from:
                latest, next_check = replace(self._weights(), value=average.copy()), 2 * next_check
                if checked and self._has_stopped_gaining(latest, checked):
                    self._cooling_from = self.share_done
                checked = latest
            may_be_saved()
            after_a_round()
        best_moves = self._weights()
        if self._imitation and self._lead(best_moves, self._imitation).value < 0:
            return replace(self._imitation, games=best_moves.games)  # Self-play has lost the teacher's plan.
        if not needs_a_mixture(self._self_play):
            return best_moves
        learn_a_mixture(self._self_play, after_a_round)
        mixture = self._playing_by_glance()
        return mixture if self._lead(best_moves, mixture).value < COST_OF_MIXING else best_moves

    def state(self) -> dict[str, Memory]:
        """For a checkpoint of a course that has a number of games."""
        return self._arrays() | {"progress": np.array(astuple(self.progress))}

    def restore(self, stored: Mapping[str, Memory]) -> None:
        """A state of another shape is ignored."""
        if any(name not in stored or stored[name].shape != each.shape for name, each in self.state().items()):
            return
        for name, each in self._arrays().items():
            each[:] = stored[name]
        for field, value in zip(fields(Progress), stored["progress"].tolist(), strict=True):
            setattr(self.progress, field.name, int(value) if field.type is int else value)
        self._student.fill_tables()

    def _arrays(self) -> dict[str, Memory]:
        networks = {"value": self._student.value, "glance": self._student.glance}
        return {f"{name} {key}": each for name, network in networks.items() for key, each in network.state().items()}

    def _set_the_first_weights(self) -> None:
        student, start, rng = self._student, self._start, self._self_play.rng()
        for setup, deals in self._self_play.tables(self._games_in_a_round):
            student.play(setup, deals, Exploring(temperature=1, habit_strength=1))
        if len(student.log):
            adjust_paces(student, rng, memory=0)
            draw_first_weights(student, rng)
        if start:
            student.value.weights[:] = start.arranged(start.value, self._inputs)
            self.progress.surprise = start.manner.surprise
            if start.glance is not None:
                student.glance.weights[:] = start.arranged(start.glance, self._inputs)
        student.fill_tables()

    def _imitate(self, teacher: Bot) -> Weights:
        student, rounds = self._student, WATCHED_ROUNDS if teacher.is_fast else 1
        for number in range(rounds):
            self.progress.rounds = number
            student.log.clear()
            for setup, deals in self._self_play.tables(self._games_in_a_round):
                student.watch(setup, deals, teacher)
            rng = self._self_play.rng()
            for _ in range(IMITATIONS // rounds):
                student.descend(student.log, 0, GLANCE_RATE, IMITATION_BATCH, rng)
        self.progress.rounds = 0
        return self._playing_by_glance()

    def _playing_by_glance(self) -> Weights:
        weights = self._weights()
        return replace(weights, manner=replace(weights.manner, plays_by_glance=True))

    @property
    def _games_in_a_round(self) -> float:
        usual = DECISIONS_IN_A_ROUND / self.progress.decisions_a_game
        return min(usual, self._games / FEWEST_ROUNDS) if self._games else usual

    def _next_round(self) -> Round:
        progress = self.progress
        heat = min(2 - self.share_done / self._cooling_from, 1)
        youth = 1 / (1 + progress.rounds / YOUTH)
        pace = min((progress.rounds + 1) / WARM_UP, 1) * heat
        guidance = max(1 - self.share_done / GUIDED, 0) if self._teacher else 0
        exploring = Exploring(
            temperature=progress.surprise * WARMTH.at(heat**2),
            habit_strength=HABIT_STRENGTH * heat,
            glance_weight=guidance,
            slip_share=min(SLIPS_A_GAME * self._setups[0].players / progress.decisions_a_game, MOST_SLIPS),
        )
        return Round(
            games=self._games_in_a_round,
            exploring=exploring,
            rate=RATE * pace,
            glance_rate=0
            if guidance
            else GLANCE_RATE * pace,  # The glance is to keep what it learned from the teacher.
            trace_decay=TRACE_DECAY.at(youth),
            margin_weight=MARGIN_WEIGHT.at(youth),
        )

    def _weights(self) -> Weights:
        student = self._student
        return Weights(
            rules=self._digests,
            games=self.progress.games + (self._start.games if self._start else 0),
            encoding=self._inputs.encoding,
            manner=replace(student.manner, surprise=self.progress.surprise),
            cards=list(self._inputs.cards.values()),
            names=self._inputs.names,
            value=student.value.weights.copy(),
            glance=student.glance.weights.copy() if student.glance.steps else None,
        )

    def _has_stopped_gaining(self, latest: Weights, earlier: Weights) -> bool:
        if self._teacher and self.share_done < 2 * GUIDED:
            return False
        gain = self._lead(latest, earlier)
        return gain.value + 2 * gain.error < SMALL_GAIN

    def _lead(self, weights: Weights, rivals: Weights) -> Mean:
        """On the scale of the value network."""
        games = FOR_A_CHECK * self.progress.games / len(self._setups)
        deals, seed = range(max(round(games / self._setups[0].players), 2)), fresh_seed(self._seed, COMPARING)
        tables, rivals_tables, leads = weights.tables(self._inputs), rivals.tables(self._inputs), []
        for setup in self._setups:
            bot = SeatedPlayer(setup, self._inputs, tables, weights.manner).as_bot()
            rival = SeatedPlayer(setup, self._inputs, rivals_tables, rivals.manner).as_bot()
            lead = leads_over(setup, bot, rival, deals, seed)
            leads.append(lead * weights.manner.point_worth if setup.for_points else lead)
        return Mean.of(np.concatenate(leads))
