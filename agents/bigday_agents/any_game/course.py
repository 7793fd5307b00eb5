"""A course of self-play. It learns at a steady rate until it stops gaining, and then cools down for as long again.

Effort is counted in work done, and never by the clock, so the same course always gives the same weights.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace

import numpy as np

from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.matches import Mean, leads_over
from bigday_agents.any_game.paces import adjust_paces, draw_first_weights
from bigday_agents.any_game.player import Manner, SeatedPlayer, Tables
from bigday_agents.any_game.student import Exploring, LogMemory, Played, Student
from bigday_agents.any_game.survey import survey
from bigday_agents.any_game.tune import T
from bigday_agents.any_game.weights import Weights, table_of
from bigday_agents.learning.weights import digest_of
from bigday_sim.compiler.layout import Memory, layout_of
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import fresh_seed

MOST_SECONDS = 110
"""Of work, as one core of a desktop computer does it."""
FIRST_CHECK, LAST_STEADY = 1 / 32, 1 / 2
"""Shares of the whole course. It checks its gain each time that the work done has doubled."""
FOR_A_CHECK, SMALL_GAIN = 0.08, 0.004
"""A check's share of the games so far, and the gain in wins that is not worth doubling the work for."""
GAMES_AT_A_TABLE, MOST_GAMES_IN_A_ROUND, FEWEST_ROUNDS = 32, 4096, 100
WARM_UP, PACES_EVERY = 10, 16
"""In rounds."""
LEAST_SURPRISE, DECISION_COST, LEAST_PATIENCE = 0.01, 0.0002, 2000
WATCHED_ROUNDS, GUIDED = 12, 1 / 8
"""How long it imitates a teacher, and the share of the course for which it then leans towards the teacher's moves."""
ALBUM_FILLED, MOST_FOR_THE_ALBUM, ALBUM_PASSES, TERMS_FOR_MOVES = 0.8, 0.25, 6, 8
SELF_PLAY, COMPARING, SHUFFLING = range(1000, 1003)
"""For `fresh_seed`, so that no study plays the deals that were learned on."""


@dataclass
class Progress:
    rounds: int = 0
    games: int = 0
    decisions: int = 0
    seconds: float = 0
    surprise: float = 0.1
    decisions_a_game: float = 1
    cooling_from: float = LAST_STEADY
    """A share of the whole course."""


class Course:
    """With a number of `games` it plays just those, and otherwise it finds its own length."""

    def __init__(self, setups: Sequence[Setup], games: int | None, seed: int, start: Weights | None, teacher: Bot | None = None) -> None:
        self._setups, self._games, self._seed, self._start = setups, games, seed, start
        found = survey(setups)
        point_worth = 1 / (2 * max(found.score_spread, abs(found.mean_score) / 10, 0.5))
        self._manner = start.manner if start else Manner(point_worth, max(4 * found.longest_game, LEAST_PATIENCE))
        self._inputs = Inputs(start.encoding if start else found.encoding, setups)
        self._student = Student(self._inputs, self._manner, setups[0].for_points, fresh_seed(seed, SELF_PLAY))
        self.progress = Progress(decisions_a_game=max(found.decisions_a_game, 1))
        self._is_guided = teacher is not None
        self._begin()
        if teacher:
            self._imitate(teacher)
        self._average = self._student.value.weights.copy()
        self._checked: Tables | None = None
        self._next_check = FIRST_CHECK

    @property
    def share_done(self) -> float:
        """Of the longest that the course can be."""
        return self.progress.games / self._games if self._games else self.progress.seconds / (T.secs or MOST_SECONDS)

    def _imitate(self, teacher: Bot) -> None:
        student, rng = self._student, self._rng()
        for _ in range(WATCHED_ROUNDS if teacher.is_fast else 1):
            student.log.clear()
            for setup, deals in self._tables():
                student.watch(setup, deals, teacher)
            self.progress.rounds += 1
            for _ in range(2 if teacher.is_fast else 2 * WATCHED_ROUNDS):
                student.descend(student.log, 0, T.grate, 64, rng)
        self.progress.rounds = 0

    def run(self, after_a_round: Callable[[], None]) -> Weights:
        while self.share_done < 2 * self.progress.cooling_from:
            self._play_a_round()
            if not self._games and self._next_check <= self.share_done < self.progress.cooling_from:
                self._check_the_gain()
            after_a_round()
        student, before = self._student, self._start.games if self._start else 0
        manner = self._manner_now
        if len(student.album):
            manner = replace(manner, plays_by_glance=self._learn_a_mixture())
        return Weights(
            rules=[digest_of(setup.rules) for setup in self._setups],
            games=before + self.progress.games,
            encoding=self._inputs.encoding,
            manner=manner,
            cards=list(self._inputs.cards.values()),
            names=self._inputs.names,
            value=student.value.weights,
            glance=student.glance.weights if student.glance.steps else None,
        )

    def state(self) -> dict[str, Memory]:
        """For a checkpoint, of a course with a number of games."""
        return self._arrays() | {"progress": np.array(astuple(self.progress))}

    def restore(self, stored: Mapping[str, Memory]) -> None:
        """A state of another shape is ignored."""
        if any(name not in stored or stored[name].shape != each.shape for name, each in self.state().items()):
            return
        for name, each in self._arrays().items():
            each[:] = stored[name]
        values = zip(fields(Progress), stored["progress"].tolist(), strict=True)
        self.progress = Progress(*(int(value) if field.type is int else value for field, value in values))
        self._student.fill_tables()

    def _arrays(self) -> dict[str, Memory]:
        student = self._student
        states = {"value": student.value.state(), "glance": student.glance.state()}
        if self._setups[0].has_secrets:
            states["album"] = student.album.state()
        return {f"{name} {key}": each for name, state in states.items() for key, each in state.items()}

    def _begin(self) -> None:
        student, start, rng = self._student, self._start, self._rng()
        student.log.clear()
        for setup, deals in self._tables():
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

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([fresh_seed(self._seed, SHUFFLING), self.progress.rounds])

    def _tables(self) -> list[tuple[Setup, range]]:
        """The games of this round. The versions of the rules take turns."""
        progress = self.progress
        games = min(T.round / progress.decisions_a_game, MOST_GAMES_IN_A_ROUND)
        if self._games:
            games = min(games, self._games / FEWEST_ROUNDS)
        blocks = max(round(games / GAMES_AT_A_TABLE), 1)
        count = min(blocks, len(self._setups))
        size, tables = blocks // count * GAMES_AT_A_TABLE, []
        for table in range(count):
            first = progress.rounds * MOST_GAMES_IN_A_ROUND % 2**31 + table * size
            setup = self._setups[(progress.rounds * count + table) % len(self._setups)]
            tables.append((setup, range(first, first + size)))
        return tables

    def _play_a_round(self) -> None:
        student, progress, rng = self._student, self.progress, self._rng()
        cooled = max(self.share_done / progress.cooling_from - 1, 0)
        youth = 1 / (1 + progress.rounds / T.youth)
        warmth = T.t1 + (T.t0 - T.t1) * (1 - cooled) ** 2
        guidance = max(1 - self.share_done / GUIDED, 0) if self._is_guided else 0
        slip_share = min(T.slips * self._setups[0].players / progress.decisions_a_game, 0.5)
        album_share = self._album_share(cooled) if cooled and self._setups[0].has_secrets else 0
        exploring = Exploring(warmth * progress.surprise, T.habit * (1 - cooled), guidance, slip_share, album_share)

        work, steps = student.work, student.value.steps + student.glance.steps
        student.log.clear()
        played = [student.play(setup, deals, exploring) for setup, deals in self._tables()]
        if len(student.log):
            margin = T.margin1 + (T.margin - T.margin1) * youth
            worths = np.hstack([self._worths(each, margin) for each in played])
            student.set_targets(worths, T.lam1 + (T.lam - T.lam1) * youth, DECISION_COST)
            progress.surprise += (max(student.surprise(), LEAST_SURPRISE) - progress.surprise) / 8
            if progress.rounds % PACES_EVERY == PACES_EVERY - 1:
                adjust_paces(student, rng, memory=0.5)
            pace = min((progress.rounds + 1) / WARM_UP, 1) * (1 - cooled)
            student.descend(student.log, T.rate * pace, 0 if guidance else T.grate * pace, self._batch(student.log), rng)
            self._average += (student.value.weights - self._average) * min(20 / (progress.rounds + 1), 1)

        games, done = sum(len(each.steps) for each in played), np.subtract(student.work, work)
        steps = student.value.steps + student.glance.steps - steps
        self.debug = getattr(self, "debug", 0) + np.array([*done, sum(int(each.steps.sum()) for each in played), steps, 1])
        self.last = played
        progress.rounds += 1
        progress.games += games
        progress.decisions += int(done[0])
        progress.decisions_a_game += (max(int(done[0]) / games, 1) - progress.decisions_a_game) / 4
        progress.seconds += self._seconds(*done.tolist(), sum(int(each.steps.sum()) for each in played), steps)

    def _worths(self, played: Played, margin: float) -> Memory:
        """(seat, game). The margin of a win counts for a little, since it has far less luck in it."""
        if self._setups[0].for_points:
            return played.scores * self._manner.point_worth
        ranked = np.sort(played.scores, axis=0)
        leads = played.scores - np.where(played.scores == ranked[-1], ranked[-2], ranked[-1])
        softened = leads / (np.abs(leads) + max(np.abs(leads).mean(), 1))
        return (1 - margin) * played.shares + margin * (1 + softened) / 2

    def _seconds(self, decisions: int, trials: int, terms: int, game_steps: int, network_steps: int) -> float:
        """These costs were measured on the example games."""
        size = layout_of(self._setups[0].game.mechanics.state).dtype["games"].base.itemsize
        playing = (150 + size / 8) * (trials + 2 * decisions) + 12 * terms + 60 * game_steps
        learning = 900 * decisions + (60 * len(self._inputs.names) + 16 * self._inputs.matrix.nnz) * network_steps
        return (playing + learning + 500_000) / 1e9

    @property
    def _manner_now(self) -> Manner:
        return replace(self._manner, surprise=self.progress.surprise, plays_by_glance=False)

    def _check_the_gain(self) -> None:
        """It compares averages of recent weights, since the latest are noisy while the rate is high."""
        now = Tables(table_of(self._inputs, self._average), table_of(self._inputs, self._student.glance.weights))
        before, self._checked = self._checked, now
        self._next_check *= 2
        if before and not (self._is_guided and self.share_done < 2 * GUIDED):
            gain = self._lead(now, before, self._manner_now)
            print("gain", round(self.share_done, 3), gain, flush=True)
            if gain.value + gain.error < SMALL_GAIN:
                self.progress.cooling_from = self.share_done

    def _album_share(self, cooled: float) -> float:
        """It follows the rate of learning, and is low enough that the album will not fill up."""
        progress, log, album = self.progress, self._student.log, self._student.album
        terms = log.decisions["position_terms"].mean() + TERMS_FOR_MOVES if len(log) else 1
        room = ALBUM_FILLED * min(len(album.room), len(album.terms) / terms)
        return 2 * (1 - cooled) * min(room * (1 + cooled) / progress.decisions, MOST_FOR_THE_ALBUM)

    def _learn_a_mixture(self) -> bool:
        """Where a player can bluff, self-play circles round the right mixture of moves, and only its average over time
        is right (Heinrich and Silver, 2016). So the glance learns that average. Returns whether it plays as well."""
        student, rng = self._student, self._rng()
        for left in range(ALBUM_PASSES, 0, -1):
            student.descend(student.album, 0, T.arate * (left / ALBUM_PASSES) ** 3, self._batch(student.album), rng)
        tables = Tables(student.value.table, student.glance.table)
        lead = self._lead(tables, tables, replace(self._manner_now, plays_by_glance=True))
        print("mixture", lead, len(student.album))
        return lead.value < T.mix

    def _batch(self, log: LogMemory) -> int:
        """A step takes time in proportion to the number of weights."""
        return int(max(min(T.batch, len(log) // 8), len(self._inputs.names) // 16, 32))

    def _lead(self, tables: Tables, rivals: Tables, rivals_manner: Manner) -> Mean:
        """On the scale of the value network."""
        games = FOR_A_CHECK * self.progress.games / len(self._setups)
        deals, seed, leads = range(max(round(games / self._setups[0].players), 2)), fresh_seed(self._seed, COMPARING), []
        for setup in self._setups:
            bot = SeatedPlayer(setup, self._inputs, tables, self._manner_now).as_bot()
            rival = SeatedPlayer(setup, self._inputs, rivals, rivals_manner).as_bot()
            lead = leads_over(setup, bot, rival, deals, seed)
            leads.append(lead * self._manner.point_worth if setup.for_points else lead)
        return Mean.of(np.concatenate(leads))
