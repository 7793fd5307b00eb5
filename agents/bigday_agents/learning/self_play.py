"""Games played for the learner, with every decision written down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bigday_agents.learning.features import Features, Layers, new_log
from bigday_agents.learning.log import Decision, Notes
from bigday_agents.learning.network import load_network
from bigday_agents.learning.weights import Weights
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address, allocate
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import scramble
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.bot_instance import BotInstance

GAMES_IN_A_SEAT = 32
"""Among rivals, the learner draws its seat for this many games at a time, which fill a block of any width."""
ROOM = 1 << 17
"""Decisions past it, in games far longer than usual, are not learned from. Memory is taken only as it is used."""


class Experience(NamedTuple):
    """The first five have a row for each decision, and last until the table plays again. `Notes` explains them."""

    inputs: Memory
    players: Memory
    """Who decided, as a place in the scores once they are flattened."""
    chosen: Memory
    choice_gradients: Memory
    bonus_gradients: Memory
    scores: Memory
    """(seat, game), as are the shares of the win."""
    shares: Memory


class Table:
    """The learner plays every seat, or one seat against a `rival`. It serves one thread."""

    def __init__(
        self, features: Features, setups: Sequence[Setup], start: Layers, seed: int, rival: Weights | None = None
    ) -> None:
        self._features, self._notes, log = features, allocate(Notes), new_log(1)
        self._workspaces: list[Memory] = []
        self._decisions = allocate(Decision, ROOM)
        self._inputs = np.empty((ROOM, features.all_inputs), np.float32)
        self._choice_gradients, self._bonus_gradients = np.empty((2, ROOM, len(features.sizes)), np.float32)
        for name in "decisions", "inputs", "choice_gradients", "bonus_gradients":
            self._notes[name] = address(getattr(self, f"_{name}"))
        self._notes["room"], self._notes["entropy"] = ROOM, features.entropy
        self._notes["logits_per_output"][0, : len(features.sizes)] = features.logits_per_output
        log["notes"] = address(self._notes)

        def prepare(instance: BotInstance) -> Memory:
            self._workspaces.append(features.player(instance, start, log))
            self._workspaces[-1]["judging"] = True
            return self._workspaces[-1]

        learner = features.as_bot(prepare)
        self._runners = []
        for setup in setups:
            rivals = [features.playing_with(rival.policy_for(setup.rules))] if rival else []
            self._runners.append(BlockRunner(setup, [learner, *rivals], seed))

    def play(self, version: int, policy: Layers, centre: Memory, deals: range, pay: Memory | None = None) -> Experience:
        """Plays one of the setups. The policy reads its inputs less their `centre`. `pay` is a bonus for each move."""
        runner, notes = self._runners[version], self._notes
        load_network(self._workspaces[version], *policy, centre[: self._features.inputs])
        notes["count"], notes["centre"][0, : len(centre)] = 0, centre
        if pay is not None:
            notes["pay"][0, : len(pay)] = pay
        jobs, players = plain_jobs(len(deals), deals.start), runner.setup.players
        if len(runner.bots) > 1:
            places = scramble(jobs["first_deal"] // GAMES_IN_A_SEAT) % players
            jobs["seating"][:, :players] = np.arange(players) != places[:, np.newaxis]
        runner.load(jobs, 1)
        runner.play()
        results, by_player = plain_results(runner.setup, len(deals))
        runner.record_standings(results)

        count = notes["count"][0]
        decisions = self._decisions[:count]
        games = (decisions["block"] - address(runner.blocks)) // runner.blocks.itemsize * WIDTH + decisions["lane"]
        return Experience(
            self._inputs[:count],
            games + len(deals) * decisions["seat"].astype(np.int64),
            decisions["move"],
            self._choice_gradients[:count],
            self._bonus_gradients[:count],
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


def scores_of(features: Features, setup: Setup, policy: Layers, games: int, seed: int) -> Memory:
    """(seat, game), when the policy plays every seat."""
    runner = BlockRunner(setup, [features.playing_with(policy)], seed)
    results, by_player = plain_results(setup, games)
    runner.load(plain_jobs(games), 1, results)
    runner.play()
    return by_player[loop.SCORE]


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
