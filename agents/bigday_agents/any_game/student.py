"""Plays some games against itself, and then learns from each decision."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bigday_agents.any_game import descent
from bigday_agents.any_game.choice import Decision, Log, note_example
from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.network import new_rows
from bigday_agents.any_game.player import Manner, SeatedPlayer, Tables
from bigday_agents.any_game.reading import Term
from bigday_sim.compiler.layout import Memory, address, allocate, duplicate, raw_bytes
from bigday_sim.compiler.native import native
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.scalar.lift import STEPS
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.stepping import Stepper

MOST_DECISIONS, MOST_TERMS, MOST_TERMS_IN_THE_ALBUM = 1 << 17, 1 << 23, 1 << 21
FEWEST_LANES = 16


class Played(NamedTuple):
    """Some games of one setup."""

    scores: Memory
    """(seat, game), as is the next."""
    shares: Memory
    steps: Memory
    """By game: its moves, rolls and draws."""


class Sample(NamedTuple):
    """Of logged decisions. Each is (decision, row of the table)."""

    positions: csr_array
    afterstates: csr_array


class Work(NamedTuple):
    decisions: int
    trials: int
    terms: int
    network_steps: int


@dataclass(frozen=True)
class Exploring:
    """`choice.Player` explains these."""

    temperature: float
    habit_strength: float = 0
    glance_weight: float = 0
    slip_share: float = 0
    album_share: float = 0
    probe_odds: int = 3


class NetworkMemory:
    """The arrays that a `descent.Network` points to."""

    def __init__(self, record: Memory, inputs: Inputs) -> None:
        rows, weights = inputs.matrix.shape
        self.record = record
        self.table, self.gradients = new_rows(rows), new_rows(rows)
        self.weights, self.momenta, self.peaks = new_rows(weights), new_rows(weights), new_rows(weights)
        self.paces = allocate(descent.Pace, weights)
        for name in "table", "gradients", "weights", "momenta", "peaks", "paces":
            record[name] = address(getattr(self, name))

    @property
    def steps(self) -> int:
        return int(self.record["steps"][0])

    def state(self) -> dict[str, Memory]:
        """All that changes as it learns, as arrays that may be written to."""
        arrays = {"weights": self.weights, "momenta": self.momenta, "peaks": self.peaks, "steps": self.record["steps"]}
        return arrays | {"means": self.paces["mean"], "step sizes": self.paces["step"]}


class LogMemory:
    """A `Log`, and the arrays that it points to."""

    def __init__(self, most_terms: int) -> None:
        self.record = allocate(Log)
        self.room, self.terms = allocate(Decision, MOST_DECISIONS), allocate(Term, most_terms)
        self.record["decisions"], self.record["terms"] = address(self.room), address(self.terms)
        self.clear()

    def __len__(self) -> int:
        return int(self.record["decision_count"][0])

    @property
    def decisions(self) -> Memory:
        return self.room[: len(self)]

    @property
    def is_full(self) -> bool:
        return self.record["most_decisions"][0] == len(self)

    def clear(self) -> None:
        self.record["decision_count"] = self.record["term_count"] = self.record["first_game"] = 0
        self.record["most_decisions"], self.record["most_terms"] = len(self.room), len(self.terms)

    def by_game(self) -> Memory:
        """The indices of the decisions. The log's own order depends on the number of lanes."""
        return np.argsort(self.decisions["trajectory"], kind="stable")


class Student:
    def __init__(self, inputs: Inputs, manner: Manner, for_points: bool, seed: int) -> None:
        self.inputs, self.manner, self._seed = inputs, manner, seed
        self._descent = allocate(descent.Descent)
        self._descent["for_points"] = for_points
        self.log, self.album = LogMemory(MOST_TERMS), LogMemory(MOST_TERMS_IN_THE_ALBUM)
        self._kept = _pack(self._descent["by_row"], inputs.matrix) + _pack(self._descent["by_weight"], inputs.matrix.T)
        self.value = NetworkMemory(self._descent["value"], inputs)
        self.glance = NetworkMemory(self._descent["glance"], inputs)
        self._runners: dict[Setup, BlockRunner] = {}
        self._players: dict[Setup, SeatedPlayer] = {}

    @property
    def work(self) -> Work:
        """Of all its games so far."""
        done = [player.memory["work"] for player in self._players.values()]
        in_play = (sum(int(each[name][0]) for each in done) for name in ("decisions", "trials", "terms"))
        decisions, trials, terms = in_play
        return Work(decisions, trials, terms, self.value.steps + self.glance.steps)

    def fill_tables(self) -> None:
        """Call it after setting the weights."""
        native(descent.fill_tables)(self._descent)

    def play(self, setup: Setup, deals: range, exploring: Exploring) -> Played:
        player = self._player_for(setup)
        for name, value in vars(exploring).items():
            player.memory[name] = value
        if setup not in self._runners:
            self._runners[setup] = BlockRunner(setup, [player.as_bot()], self._seed)
        runner, (results, by_player) = self._runners[setup], plain_results(setup, len(deals))
        runner.load(plain_jobs(len(deals), deals.start), 1)
        with self._logging(runner.blocks["state"], len(deals)):
            runner.play()
        runner.record_standings(results)
        steps = runner.blocks["state"]["counters"][:, STEPS].ravel()[: len(deals)]
        return Played(by_player[loop.SCORE].astype(float), by_player[loop.SHARE] / loop.WHOLE_WIN, steps.astype(int))

    def watch(self, setup: Setup, deals: range, teacher: Bot) -> None:
        """Log the moves that the teacher makes against itself. It plays one block at a time, since blocks that wait for
        a Python bot do not keep in step."""
        player, runner = self._player_for(setup), BlockRunner(setup, [teacher], self._seed)
        for first in deals[::FEWEST_LANES]:
            runner.load(plain_jobs(FEWEST_LANES, first), 1)
            games = Stepper(runner)
            before = duplicate(games.states)
            with self._logging(before, FEWEST_LANES):
                while not games.is_over:
                    raw_bytes(before)[:] = raw_bytes(games.states)
                    games.step()
                    if before["seat"][0] >= 0:
                        native(note_example)(player.memory, before, runner.blocks["event"])

    def set_targets(self, worths: Memory, trace_decay: float, decision_cost: float) -> None:
        """`worths` is (seat, game), for the games of the log. If the log filled up, some games lack their last
        decisions, and the last that was logged stands in for the end."""
        returns, decisions = np.ascontiguousarray(worths.T, np.float32).ravel(), self.log.decisions
        if self.log.is_full:
            returns[decisions["trajectory"]] = decisions["usual_worth"]
        self._descent["returns"], self._descent["trace_decay"] = address(returns), trace_decay
        self._descent["decision_cost"], self._descent["log"] = decision_cost, self.log.record
        native(descent.set_targets)(self._descent)

    def surprise(self) -> float:
        """The root mean square of how far the targets are from the worths that were expected."""
        decisions = self.log.decisions[self.log.by_game()]
        return float(np.sqrt(np.mean(np.square(decisions["target"] - decisions["worth"], dtype=float))))

    def descend(self, log: LogMemory, rate: float, glance_rate: float, batch: int, rng: np.random.Generator) -> None:
        order = rng.permutation(log.by_game()).astype(np.int32)
        self._descent["log"], self._descent["order"], self._descent["batch"] = log.record, address(order), batch
        self.value.record["rate"], self.glance.record["rate"] = rate, glance_rate
        native(descent.descend)(self._descent)

    def sample(self, count: int, rng: np.random.Generator) -> Sample:
        decisions = self.log.decisions[rng.permutation(self.log.by_game())[:count]]
        first, lengths = decisions["first_term"], decisions["position_terms"]
        return Sample(self._rows(first, lengths), self._rows(first, lengths + decisions["move_terms"]))

    def _player_for(self, setup: Setup) -> SeatedPlayer:
        if setup not in self._players:
            tables = Tables(self.value.table, self.glance.table)
            self._players[setup] = SeatedPlayer(setup, self.inputs, tables, self.manner)
            memory = self._players[setup].memory
            memory["log"], memory["album"] = address(self.log.record), address(self.album.record)
        return self._players[setup]

    @contextmanager
    def _logging(self, states: Memory, games: int) -> Iterator[None]:
        """The decisions that are logged inside this are those of these blocks' games."""
        self.log.record["first_block"], self.log.record["block_size"] = address(states), states.strides[0]
        yield
        self.log.record["first_game"] += games

    def _rows(self, firsts: Memory, lengths: Memory) -> csr_array:
        starts = np.concatenate([[0], np.cumsum(lengths)])
        terms = self.log.terms[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
        shape = len(firsts), self.inputs.matrix.shape[0]
        return csr_array((terms["amount"].astype(float), terms["row"].copy(), starts), shape=shape)


def _pack(sparse: Memory, matrix: Any) -> list[Memory]:
    """Point a `descent.Sparse` at a copy of the matrix, and return the memory that must be kept."""
    by_row = csr_array(matrix)
    starts, terms = by_row.indptr.astype(np.int32), allocate(Term, by_row.nnz)
    terms["row"], terms["amount"] = by_row.indices, by_row.data
    sparse["rows"], sparse["starts"], sparse["terms"] = by_row.shape[0], address(starts), address(terms)
    return [starts, terms]
