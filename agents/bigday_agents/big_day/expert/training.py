"""Learns the network: rounds of self-play, each followed by one pass of Adam (Kingma and Ba, 2015)."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bigday_agents.big_day.expert.features import FEATURES
from bigday_agents.big_day.expert.network import HIDDEN
from bigday_agents.big_day.expert.self_play import Examples, self_play
from bigday_agents.big_day.expert.weights import Weights, encode
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.progress import Advance
from bigday_sim.store.checkpoint import Checkpoint

SHARDS, GAMES_PER_SHARD = 4, 128
BATCH = 1024
FIRST_RATE, LAST_RATE = 3e-3, 5e-5
FIRST_EXPLORATION = 0.06
CLEAR_LEAD = 2.5
"""In standard deviations of a player's score."""


def learn_weights(
    bot: Bot, setups: list[Setup], games: int, seed: int, jobs: int, advance: Advance, checkpoint: Checkpoint
) -> bytes:
    networks = [_learn(setup, games, seed, jobs, advance, checkpoint) for setup in setups]
    return encode(setups, networks, {"games": games, "seed": seed})


def _learn(setup: Setup, games: int, seed: int, jobs: int, advance: Advance, checkpoint: Checkpoint) -> Weights:
    watch, per_round = Watch(), SHARDS * GAMES_PER_SHARD
    rounds, workers = -(-games // per_round), ThreadPoolExecutor(jobs)

    def play(number: int, weights: Weights, exploration: float, spread: float) -> Examples:
        starts = range(number * per_round, (number + 1) * per_round, GAMES_PER_SHARD)
        shards = workers.map(
            lambda at: self_play(setup, weights, exploration, spread, seed, range(at, at + GAMES_PER_SHARD), watch),
            starts,
        )
        return Examples(*map(np.concatenate, zip(*shards, strict=True)))

    try:
        sample = play(rounds, _greedy_for_points(), exploration=6.0, spread=1.0)
        learner, spread = Learner(sample.features, seed), CLEAR_LEAD * max(float(sample.scores.std()), 1)
        prefix = f"{setup.players}."
        stored = checkpoint.section(prefix)
        if done := int(stored.get("rounds", 0)):
            learner.restore(stored)
            advance(min(done * per_round, games), False)
        for number in range(done, rounds):
            left = 1 - number / rounds
            examples = play(number, learner.weights(), FIRST_EXPLORATION * left**2, spread)
            learner.study(examples, LAST_RATE + (FIRST_RATE - LAST_RATE) * left**2)
            checkpoint.save({prefix + key: each for key, each in (learner.state() | {"rounds": number + 1}).items()})
            advance(min(per_round, games - number * per_round), True)
        return learner.weights()
    finally:
        watch.stop.set()
        workers.shutdown()


def _greedy_for_points() -> Weights:
    """Plays the first games, which show how large each feature gets on this sheet."""
    inputs = np.zeros((FEATURES, HIDDEN))
    inputs[0, 0] = 1
    return {"inputs": inputs, "biases": np.zeros(HIDDEN), "outputs": np.ones(HIDDEN), "offset": np.zeros(())}


class Learner:
    """It learns on standardised features, and folds that into the weights that it hands out."""

    def __init__(self, sample: Memory, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._centre = sample.mean(axis=0).astype(np.float32)
        self._scale = 1 / np.maximum(sample.std(axis=0), 0.5).astype(np.float32)
        self._flat = np.zeros((FEATURES + 2) * HIDDEN + 1, np.float32)
        self._momentum, self._size, self._steps = np.zeros_like(self._flat), np.zeros_like(self._flat), 0
        inputs, _, outputs, _ = _parts(self._flat)
        inputs[:] = self._rng.normal(0, 0.5 / FEATURES**0.5, inputs.shape) * (sample.std(axis=0) > 0)[:, np.newaxis]
        outputs[:] = self._rng.normal(0, 0.02, HIDDEN)

    def state(self) -> dict[str, Any]:
        """All that `study` changes."""
        rng = json.dumps(self._rng.bit_generator.state)
        return {"flat": self._flat, "momentum": self._momentum, "size": self._size, "steps": self._steps, "rng": rng}

    def restore(self, state: Mapping[str, Memory]) -> None:
        self._flat[:], self._momentum[:], self._size[:] = state["flat"], state["momentum"], state["size"]
        self._steps, self._rng.bit_generator.state = int(state["steps"]), json.loads(str(state["rng"]))

    def weights(self) -> Weights:
        inputs, biases, outputs, offset = _parts(self._flat.copy())
        inputs = inputs * self._scale[:, np.newaxis]
        return {"inputs": inputs, "biases": biases - self._centre @ inputs, "outputs": outputs, "offset": offset[0]}

    def study(self, examples: Examples, rate: float) -> None:
        order = self._rng.permutation(len(examples.targets))
        for batch in np.array_split(order, max(len(order) // BATCH, 1)):
            features = (examples.features[batch] - self._centre) * self._scale
            self._step(self._gradient(features, examples.targets[batch]), rate)

    def _gradient(self, features: Memory, targets: Memory) -> Memory:
        """Of half the mean squared error."""
        inputs, biases, outputs, offset = _parts(self._flat)
        hidden = np.maximum(features @ inputs + biases, 0)
        errors = (hidden @ outputs + offset - targets) / len(targets)
        blame = np.outer(errors, outputs) * (hidden > 0)
        return np.concatenate([(features.T @ blame).ravel(), blame.sum(axis=0), errors @ hidden, [errors.sum()]])

    def _step(self, gradient: Memory, rate: float) -> None:
        self._steps += 1
        self._momentum += 0.1 * (gradient - self._momentum)
        self._size += 0.001 * (gradient**2 - self._size)
        correction = (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._flat -= rate * correction * self._momentum / (np.sqrt(self._size) + 1e-8)


def _parts(flat: Memory) -> tuple[Memory, Memory, Memory, Memory]:
    inputs, biases, outputs, offset = np.split(flat, np.cumsum([FEATURES * HIDDEN, HIDDEN, HIDDEN]))
    return inputs.reshape(FEATURES, HIDDEN), biases, outputs, offset
