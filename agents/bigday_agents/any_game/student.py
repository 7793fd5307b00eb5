"""One thread's share of learning: it plays some games against itself, and then learns from each decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bigday_agents.any_game import descent
from bigday_agents.any_game.choice import Decision
from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.network import UNITS, Row
from bigday_agents.any_game.player import Manner, SeatedPlayer, Tables
from bigday_agents.any_game.reading import Term
from bigday_agents.any_game.tune import T
from bigday_sim.compiler.layout import Memory, address, allocate
from bigday_sim.compiler.native import native
from bigday_sim.core.game import Setup
from bigday_sim.core.scalar.lift import STEPS
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.python_bots import Watch

MOST_DECISIONS, MOST_TERMS = 1 << 17, 1 << 22
STATE = ("weights", "momenta", "peaks")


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


@dataclass(frozen=True)
class Exploring:
    temperature: float
    habit_strength: float = 0
    glance_weight: float = 0


class Student:
    def __init__(self, inputs: Inputs, networks: Sequence[str], manner: Manner, seed: int, watch: Watch) -> None:
        self.inputs, self._manner, self._seed, self._watch = inputs, manner, seed, watch
        self.descent = allocate(descent.Descent)
        self.log = self.descent["log"]
        self._decisions, self._terms = allocate(Decision, MOST_DECISIONS), allocate(Term, MOST_TERMS)
        self.log["decisions"], self.log["terms"] = address(self._decisions), address(self._terms)
        self._matrices = [_pack(self.descent["by_row"], inputs.matrix), _pack(self.descent["by_weight"], inputs.matrix.T)]
        self.arrays = {name: self._new_network(self.descent[name]) for name in networks}
        """By network, and then by the field of `descent.Network` that points to it."""
        self.descent["for_points"] = next(iter(inputs.seatings)).for_points
        self._runners: dict[Setup, BlockRunner] = {}
        self.players: dict[Setup, SeatedPlayer] = {}
        self._games = 0

    @property
    def decisions(self) -> Memory:
        return self._decisions[: self.log["decision_count"][0]]

    def take_weights(self, weights: Mapping[str, Memory]) -> None:
        for name, arrays in self.arrays.items():
            arrays["weights"][:] = weights[name]
        native(descent.fill_tables)(self.descent)

    def clear_log(self) -> None:
        self.log["decision_count"] = self.log["term_count"] = self._games = 0
        self.log["most_decisions"], self.log["most_terms"] = MOST_DECISIONS, MOST_TERMS

    def player_for(self, setup: Setup) -> SeatedPlayer:
        if setup not in self.players:
            tables = {name: arrays["table"] for name, arrays in self.arrays.items()}
            seated = Tables(tables["value"], tables.get("position"), tables["glance"])
            self.players[setup] = SeatedPlayer(setup, self.inputs, seated, self._manner)
            self.players[setup].memory["log"] = address(self.log)
        return self.players[setup]

    def log_from(self, runner: BlockRunner, games: int) -> None:
        """The next decisions to be logged are those of the runner's games."""
        self.log["first_block"], self.log["block_size"] = address(runner.blocks["state"]), runner.blocks.itemsize
        self.log["first_game"] = self._games
        self._games += games

    def play(self, setup: Setup, deals: range, exploring: Exploring) -> Played:
        player = self.player_for(setup)
        for name, value in vars(exploring).items():
            player.memory[name] = value
        if setup not in self._runners:
            self._runners[setup] = BlockRunner(setup, [player.as_bot()], self._seed, self._watch)
        runner, (results, by_player) = self._runners[setup], plain_results(setup, len(deals))
        runner.load(plain_jobs(len(deals), deals.start), 1)
        self.log_from(runner, len(deals))
        runner.play()
        runner.record_standings(results)
        steps = runner.blocks["state"]["counters"][:, STEPS].ravel()[: len(deals)]
        return Played(by_player[loop.SCORE].astype(float), by_player[loop.SHARE] / loop.WHOLE_WIN, steps.astype(int))

    def set_targets(self, worths: Memory, trace_decay: float, decision_cost: float) -> None:
        """`worths` is (seat, game), for the games of the log. If the log filled up, some games lack their last
        decisions, and the last that was logged stands in for the end."""
        returns, decisions = np.ascontiguousarray(worths.T, np.float32).ravel(), self.decisions
        if self.log["most_decisions"][0] == len(decisions) and T.bootstrap:
            returns[decisions["trajectory"]] = decisions["best_worth"]
        self.descent["returns"], self.descent["trace_decay"] = address(returns), trace_decay
        self.descent["decision_cost"] = decision_cost
        native(descent.set_targets)(self.descent)

    def descend(self, rate: float, glance_rate: float, batch: int, rng: np.random.Generator) -> None:
        order = rng.permutation(self._by_game()).astype(np.int32)
        self.descent["order"], self.descent["batch"] = address(order), batch
        self.descent["value"]["rate"] = self.descent["position"]["rate"] = rate
        self.descent["glance"]["rate"] = glance_rate
        native(descent.descend)(self.descent)

    def sample(self, count: int, rng: np.random.Generator) -> Sample:
        decisions = self.decisions[rng.permutation(self._by_game())[:count]]
        first, lengths = decisions["first_term"], decisions["position_terms"]
        return Sample(self._rows(first, lengths), self._rows(first, lengths + decisions["move_terms"]))

    def _by_game(self) -> Memory:
        """The log's own order depends on the number of lanes."""
        return np.argsort(self.decisions["trajectory"], kind="stable")

    def _rows(self, firsts: Memory, lengths: Memory) -> csr_array:
        starts = np.concatenate([[0], np.cumsum(lengths)])
        terms = self._terms[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
        shape = len(firsts), self.inputs.matrix.shape[0]
        return csr_array((terms["amount"].astype(float), terms["row"].copy(), starts), shape=shape)

    def _new_network(self, network: Memory) -> dict[str, Memory]:
        rows, weights = self.inputs.matrix.shape
        arrays = {name: new_rows(rows) for name in ("table", "gradients")} | {name: new_rows(weights) for name in STATE}
        arrays["paces"] = allocate(descent.Pace, weights)
        for name, memory in arrays.items():
            network[name] = address(memory)
        return arrays


def new_rows(count: int) -> Memory:
    """(row, unit), aligned for vector loads."""
    return allocate(Row, count).view(np.float32).reshape(count, UNITS)


def _pack(sparse: Memory, matrix: Any) -> list[Memory]:
    """Point a `descent.Sparse` at a copy of the matrix, and return the memory that must be kept."""
    by_row = csr_array(matrix)
    starts, terms = by_row.indptr.astype(np.int32), allocate(Term, by_row.nnz)
    terms["row"], terms["amount"] = by_row.indices, by_row.data
    sparse["rows"], sparse["starts"], sparse["terms"] = by_row.shape[0], address(starts), address(terms)
    return [starts, terms]
