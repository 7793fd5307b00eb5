"""Each player's chance of winning. One network rates a position from every seat, and a softmax shares out the win."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bigday_agents.learning.features import Features, Layers
from bigday_agents.learning.perceptron import Perceptron, as_inputs, outputs, random_layers
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address
from bigday_sim.compiler.native import native
from bigday_sim.core.game import Setup
from bigday_sim.core.view import View
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.blocks import FINISHED
from bigday_sim.engine.bot_instance import BotInstance, StopFlag

UNITS, GAMES_IN_A_STEP = 64, 256
STEPS_APART = 9
"""On average, between the positions of a game that are learned from."""
TRACE_DECAY = 0.75
IMAGINED = 256
"""Rolls over which a position that waits for chance is averaged."""


class Positions(NamedTuple):
    """Of some games, at several moments."""

    inputs: Memory
    """(position, seat, input)."""
    moments: Memory
    games: Memory
    shares: Memory
    """(game, seat): how the games ended."""


class Judge:
    """It serves one thread."""

    def __init__(self, features: Features, setup: Setup, policy: Layers) -> None:
        self._features, self._setup, self._bot = features, setup, features.playing_with(policy)
        self._instance = BotInstance(self._bot, setup, StopFlag())
        self._work = features.new_workspace(self._instance, False)
        self._work["judging"] = True

    def inputs(self, states: Memory, wanted: Memory) -> Memory:
        """(position, seat, input), for the `wanted` lanes of blocks in which someone is to move."""
        describe, inputs = native(self._features.describe), self._work["inputs"][0]
        found = np.zeros((len(states), self._setup.players, *inputs.shape), np.int8)
        for block in np.flatnonzero(wanted.any(axis=1)).tolist():
            for seat in range(self._setup.players):
                describe(self._work, address(states[block:]), self._setup.packed, seat)
                found[block, seat] = inputs
        return found.transpose(0, 3, 1, 2)[wanted]

    def chances(self, network: Layers, view: View, seed: int) -> Memory:
        """By seat."""
        runner = BlockRunner(self._setup, [None], seed)
        runner.context["origin"], runner.context["origin_lane"] = address(view.block_state), view.block_lane
        runner.load(plain_jobs(IMAGINED if view.to_move is None else WIDTH), 1)
        runner.play()
        states = runner.blocks["state"]
        waiting = (states["moving"] != 0) & (states["seat"] >= 0)[:, np.newaxis]
        ended = _final_shares(runner)[(states["live"] == 0).ravel()]
        return np.vstack([shared_out(network, self.inputs(states, waiting)), ended]).mean(axis=0, dtype=np.float64)

    def positions(self, seed: int, deals: range) -> Positions:
        runner, rng = BlockRunner(self._setup, [self._bot], seed), np.random.default_rng([seed, deals.start])
        runner.load(plain_jobs(len(deals), deals.start), 1)
        runner.context["single_step"] = True
        states, inputs = runner.blocks["state"], []
        games: list[Memory] = []
        while not (runner.blocks["status"] == FINISHED).all():
            for _ in range(rng.integers(1, 2 * STEPS_APART) if any(map(len, games)) else 1):  # a game may be very short
                runner.play()
            wanted = (states["moving"] != 0) & (states["seat"] >= 0)[:, np.newaxis]
            inputs.append(self.inputs(states, wanted))
            games.append(np.flatnonzero(wanted))
        moments = np.repeat(np.arange(len(games)), list(map(len, games)))
        return Positions(np.concatenate(inputs), moments, np.concatenate(games), _final_shares(runner))


def shared_out(network: Layers, inputs: Memory) -> Memory:
    return _softmax(outputs(network, as_inputs(inputs))[..., 0])


def _softmax(ratings: Memory) -> Memory:
    odds = np.exp(ratings - ratings.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _final_shares(runner: BlockRunner) -> Memory:
    results, by_player = plain_results(runner.setup, len(runner.blocks) * WIDTH)
    runner.record_standings(results)
    return by_player[loop.SHARE].T / np.float32(loop.WHOLE_WIN)


def learn_chances(
    judges: Sequence[Judge], start: Layers | None, steps: int, rate: float, seed: int
) -> Iterator[Layers]:
    """By TD(λ), from games in which everyone makes their best move. It yields the network after each step."""
    network = None
    for step in range(steps):
        played = judges[step % len(judges)].positions(seed, range(step * GAMES_IN_A_STEP, (step + 1) * GAMES_IN_A_STEP))
        rows = played.inputs.reshape(-1, played.inputs.shape[-1])
        if not network:
            sample = as_inputs(rows)
            first = start or random_layers(sample, UNITS, 1, np.random.default_rng(seed))
            network = Perceptron(first, sample.mean(axis=0, dtype=np.float64).astype(np.float32))
        done = network.forward(as_inputs(rows, network.centre))
        chances = _softmax(network.outputs(done).reshape(played.inputs.shape[:2]))
        gradient = network.gradient(done, (_targets(played, chances) - chances).reshape(-1, 1))
        network.step(gradient, rate * min((step + 1) / 5, 1) * (1 - step / steps))
        yield network.plain_layers()


def _targets(played: Positions, chances: Memory) -> Memory:
    targets, later = np.empty_like(chances), played.shares.copy()
    for moment in range(played.moments[-1], -1, -1):
        rows = slice(*np.searchsorted(played.moments, [moment, moment + 1]))
        targets[rows] = later[played.games[rows]]
        later[played.games[rows]] += (1 - TRACE_DECAY) * (chances[rows] - targets[rows])
    return targets
