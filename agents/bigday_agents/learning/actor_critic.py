"""Improves a policy by advantage actor-critic, with generalised advantage estimation (Schulman and others, 2016)."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bigday_agents.learning.features import Features, Layers
from bigday_agents.learning.perceptron import Perceptron, as_inputs, random_layers
from bigday_agents.learning.self_play import Experience, Table
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Setup

TABLES, GAMES_AT_A_TABLE = 2, 64
GAMES_IN_A_STEP = TABLES * GAMES_AT_A_TABLE
CRITIC_UNITS, MOST_AT_ONCE = 48, 128
CLEAR_LEAD = 2.0
"""In standard deviations of a player's score."""
COMMITMENT = 0.08
"""A style gives its area this much more of all its decisions than the plain bot does."""
PAY_FOR_SHORTFALL, PAY_RISE, HIGHEST_PAY = 3.0, 0.3, 3.0
"""A style is paid for each move in its area: by how far it falls short now, and by how far it has so far."""


class Networks(NamedTuple):
    policy: Layers
    critic: Layers


class Lesson(NamedTuple):
    policy: Layers
    critic: Layers
    sizes: Memory
    """The standard deviations of the advantages and of the scores, and the share of dice spent on the style."""


def untrained(features: Features, setup: Setup, seed: int) -> Networks:
    rng, prices = np.random.default_rng(seed), len(features.sizes)
    blank = np.zeros((features.inputs + 1, features.hidden)), np.zeros((features.hidden + 1, prices))
    sample = as_inputs(Table(features, [setup], blank, seed).play(blank, 0, range(256)).inputs)
    policy = random_layers(sample[:, : features.inputs], features.hidden, prices, rng)
    for price, logits in features.first_guesses.items():
        policy[1][-1, price] = logits / features.logits_per_output[price]
    return Networks(policy, random_layers(sample, CRITIC_UNITS, 1, rng))


class ActorCritic:
    """With a `rival`, it learns one seat. With an `area` too, it is paid to make more of those moves."""

    def __init__(
        self,
        features: Features,
        setups: Sequence[Setup],
        start: Networks,
        seed: int,
        rival: Layers | None = None,
        area: frozenset[int] = frozenset(),
    ) -> None:
        self._features, self._for_points = features, setups[0].for_points
        self._tables = [Table(features, setups, start.policy, seed, rival) for _ in range(TABLES)]
        self._in_area = np.isin(np.arange(setups[0].game.mechanics.moves), list(area)).astype(np.float32)
        sample = self._tables[0].play(start.policy, 0, range(256))
        centre = as_inputs(sample.inputs).mean(axis=0, dtype=np.float64).astype(np.float32)
        self._policy, self._critic = (
            Perceptron(start.policy, centre[: features.inputs], on_lanes=True),
            Perceptron(start.critic, centre),
        )
        self._sizes, self._pay = np.array([1, max(sample.scores.std(), 1), 0], np.float32), np.zeros(2, np.float32)
        self._usual_score = sample.scores.mean()
        self._sizes[:] = self._lesson(sample).sizes
        self._wanted_share = self._sizes[2] + COMMITMENT * bool(area)
        self.decisions_a_game = max(len(sample.games) / 256 * (setups[0].players if rival else 1), 1)

    @property
    def networks(self) -> Networks:
        return Networks(self._policy.plain_layers(), self._critic.plain_layers())

    def step(self, number: int, rate: float, critic_rate: float, workers: Executor) -> None:
        def learn_at(table: int) -> Lesson:
            first = 256 + (number * TABLES + table) * GAMES_AT_A_TABLE
            deals = range(first, first + GAMES_AT_A_TABLE)
            return self._lesson(self._tables[table].play(self._policy.layers, self._policy.centre, deals))

        policies, critics, sizes = zip(*workers.map(learn_at, range(TABLES)), strict=True)
        self._policy.step(_total(policies), rate)
        self._critic.step(_total(critics), critic_rate)
        self._sizes += 0.05 * (np.mean(sizes, axis=0) - self._sizes)
        shortfall = self._wanted_share - np.mean(sizes, axis=0)[2]
        self._pay[0] = np.clip(self._pay[0] + PAY_RISE * shortfall, 0, HIGHEST_PAY)
        self._pay[1] = np.clip(self._pay[0] + PAY_FOR_SHORTFALL * shortfall, 0, HIGHEST_PAY)

    def state(self) -> dict[str, Any]:
        """All that `step` changes."""
        return {"sizes": self._sizes, "pay": self._pay} | self._policy.state("policy.") | self._critic.state("critic.")

    def restore(self, state: Mapping[str, Memory]) -> None:
        self._sizes[:], self._pay[:] = state["sizes"], state["pay"]
        self._policy.restore(state, "policy.")
        self._critic.restore(state, "critic.")

    def _lesson(self, played: Experience) -> Lesson:
        inputs = as_inputs(played.inputs, self._critic.centre)
        judged = self._critic.forward(inputs)
        values = self._critic.outputs(judged)[:, 0]
        clear_lead = CLEAR_LEAD * self._sizes[1]
        worth = (
            (played.scores - self._usual_score) / clear_lead
            if self._for_points
            else _final_worth(played, clear_lead, self._features.win_weight)
        )
        advantages = _returns(played, values, worth, self._features.trace_decay) - values
        by_move = _towards_better_moves(
            played, advantages / self._sizes[0], self._pay[1] * self._in_area, self._features.entropy
        )
        by_price = (played.amounts.T @ by_move).reshape(len(values), -1)
        by_price *= self._features.logits_per_output
        return Lesson(
            self._policy.gradient(self._policy.forward(inputs[:, : self._features.inputs]), by_price),
            self._critic.gradient(judged, advantages[:, np.newaxis]),
            np.array([max(advantages.std(), 1e-3), max(played.scores.std(), 1), self._in_area[played.chosen].mean()]),
        )


def _total(gradients: Sequence[Layers]) -> Layers:
    first, second = (np.sum(layers, axis=0) for layers in zip(*gradients, strict=True))
    return first, second


def _final_worth(played: Experience, clear_lead: float, win_weight: float) -> Memory:
    ranked = np.sort(played.scores, axis=0)
    lead = played.scores - np.where(played.scores == ranked[-1], ranked[-2], ranked[-1])
    return win_weight * played.shares + (1 - win_weight) * np.tanh(lead / clear_lead)


def _returns(played: Experience, values: Memory, worth: Memory, decay: float) -> Memory:
    """Each decision should be worth what its player's later ones, and the end, turned out to be."""
    players = (played.seats * worth.shape[1] + played.games).astype(np.int16)
    order, counts = np.argsort(players, kind="stable"), np.bincount(players, minlength=worth.size)
    turns = np.empty(len(players), np.intp)
    turns[order] = np.arange(len(players)) - np.repeat(np.cumsum(counts) - counts, counts)
    later = np.repeat(worth.reshape(-1, 1), counts.max() + 1, axis=1)
    later[players, turns] = values
    returns, end = np.empty_like(later), later.shape[1]
    for start in reversed(range(0, max(end - 1, 1), MOST_AT_ONCE)):  # in pieces, since the work grows as the square
        returns[:, start : end - 1] = (later[:, start:end] @ _decay(end - start, decay))[:, :-1]
        later[:, start], end = (1 - decay) * later[:, start] + decay * returns[:, start], start + 1
    return returns[players, turns]


@cache
def _decay(length: int, decay: float) -> Memory:
    """How much of each later value goes into each return. The last, which is the end, takes what is left."""
    gaps = np.arange(length)[:, np.newaxis] - np.arange(length) - 1
    weights = np.where(gaps >= 0, decay ** np.maximum(gaps, 0), 0).astype(np.float32)
    weights[:-1] *= 1 - decay
    return weights


def _towards_better_moves(played: Experience, advantages: Memory, pay: Memory, entropy: float) -> Memory:
    """For each legal move, the gradient by its logit of the advantage, the entropy, and the `pay` for each move."""
    of_move, odds = played.decisions, np.exp(played.logits)
    chances = odds / np.bincount(of_move, odds).astype(np.float32)[of_move]
    bonus = (pay[played.moves] if pay.any() else 0) - entropy * played.logits
    bonus -= np.bincount(of_move, chances * bonus).astype(np.float32)[of_move]
    return advantages[of_move] * (played.is_chosen - chances) + chances * bonus
