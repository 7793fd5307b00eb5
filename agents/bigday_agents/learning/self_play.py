"""Games played for the learner, with every decision written down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bigday_agents.learning.features import Features, Layers, new_log
from bigday_agents.learning.log import Decision, Option
from bigday_agents.learning.network import LOGIT, load_network
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address, allocate
from bigday_sim.core.game import Setup
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.bot_instance import BotInstance

ROOM = 1 << 21
"""For terms. Decisions past it, in games far longer than usual, are not learned from."""


class Experience(NamedTuple):
    """The first four are by decision, the next five by legal move, and the last two by seat and game."""

    inputs: Memory
    games: Memory
    seats: Memory
    chosen: Memory
    decisions: Memory
    moves: Memory
    logits: Memory
    """Less those of the decision's best move."""
    is_chosen: Memory
    amounts: csr_array
    """It has a column for each price of each decision."""
    scores: Memory
    shares: Memory


class Table:
    """The learner plays every seat, or one seat against a `rival`. It serves one thread."""

    def __init__(
        self, features: Features, setups: Sequence[Setup], start: Layers, seed: int, rival: Layers | None = None
    ) -> None:
        self._features, self._log = features, new_log(1)
        self._workspaces: list[Memory] = []
        self._decisions, self._options = allocate(Decision, ROOM // 16), allocate(Option, ROOM)
        self._columns, self._values = np.zeros(ROOM, np.int32), np.zeros(ROOM, np.float32)
        for name in "decisions", "options", "columns", "values":
            self._log[name] = address(getattr(self, f"_{name}"))
        self._log["room"] = ROOM

        def prepare(instance: BotInstance) -> Memory:
            self._workspaces.append(features.player(instance, start, self._log))
            self._workspaces[-1]["judging"] = True
            return self._workspaces[-1]

        bots = [features.as_bot(prepare)]
        bots += [features.playing_with(rival)] if rival else []
        self._runners = [BlockRunner(setup, bots, seed) for setup in setups]

    def play(self, policy: Layers, centre: Memory | float, deals: range) -> Experience:
        """Each call plays one of the setups, in turn."""
        number, log = deals.start // len(deals), self._log
        runner = self._runners[number % len(self._runners)]
        load_network(self._workspaces[number % len(self._runners)], *policy, centre)
        log["decision_count"] = log["option_count"] = log["term_count"] = 0
        jobs, players = plain_jobs(len(deals), deals.start), runner.setup.players
        if len(runner.bots) > 1:
            places = (number // len(self._runners) + (jobs["first_deal"] - deals.start) // 32) % players
            jobs["seating"][:, :players] = np.arange(players) != places[:, np.newaxis]
        runner.load(jobs, 1)
        runner.play()
        results, by_player = plain_results(runner.setup, len(deals))
        runner.record_standings(results)

        decisions, options = self._decisions[: log["decision_count"][0]], self._options[: log["option_count"][0]]
        terms, of_option = log["term_count"][0], options["decision"].astype(np.intp)
        rows = np.append(options["first_term"], np.int32(terms))
        shape = len(options), len(decisions) * len(self._features.sizes)
        return Experience(
            decisions["inputs"][:, : self._features.all_inputs],
            (decisions["block"] - address(runner.blocks)) // runner.blocks.itemsize * WIDTH + decisions["lane"],
            decisions["seat"],
            decisions["move"],
            of_option,
            options["move"],
            (options["worth"].astype(np.float32) - np.ascontiguousarray(decisions["worth"])[of_option]) / LOGIT,
            options["move"] == np.ascontiguousarray(decisions["move"])[of_option],
            csr_array((self._values[:terms], self._columns[:terms], rows), shape),
            by_player[loop.SCORE].astype(np.float32),
            by_player[loop.SHARE] / np.float32(loop.WHOLE_WIN),
        )


def lead(features: Features, setup: Setup, policy: Layers, rival: Layers, games: int, seed: int) -> float:
    """Of one player among rivals, on the same deals from every seat: its wins above a fair share, or if points are the
    aim, its points above those that a rival would make."""
    if setup.for_points:
        mine, theirs = (_mean(features, setup, each, rival, games, seed, loop.SCORE) for each in (policy, rival))
        return mine - theirs
    return _mean(features, setup, policy, rival, games, seed, loop.SHARE) / loop.WHOLE_WIN - 1 / setup.players


def _mean(features: Features, setup: Setup, policy: Layers, rival: Layers, games: int, seed: int, of: int) -> float:
    runner = BlockRunner(setup, [features.playing_with(each) for each in (policy, rival)], seed)
    deals, rates = max(games // setup.players, 1), []
    for seat in range(setup.players):
        jobs, (results, by_player) = plain_jobs(deals), plain_results(setup, deals)
        jobs["seating"][:, : setup.players] = np.arange(setup.players) != seat
        runner.load(jobs, 1, results)
        runner.play()
        rates.append(by_player[of, seat].mean())
    return float(np.mean(rates))
