"""Improves a policy by advantage actor-critic, with generalised advantage estimation (Schulman and others, 2016)."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from bigday_agents.learning.features import Features, Layers
from bigday_agents.learning.perceptron import Perceptron, random_layers
from bigday_agents.learning.returns import find_returns
from bigday_agents.learning.self_play import Experience, Table
from bigday_agents.learning.weights import Weights, leaning
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Setup

TABLES = 2
CRITIC_UNITS = 48
CRITIC_EVERY = 5
"""The critic learns from one decision in this many, since those of one player in one game teach it much the same."""
SAMPLE = range(128)
"""The deals that are played first, to find the usual sizes of things."""
FIRST_DEAL = SAMPLE.stop
CLEAR_LEAD = 2.0
"""In standard deviations of a player's score."""
COMMITMENT = 0.08
"""A style gives its area this much more of all its decisions than the plain bot does."""
PAY_FOR_SHORTFALL, PAY_RISE, HIGHEST_PAY = 3.0, 0.3, 3.0
"""A style is paid for each move in its area: by how far it falls short now, and by how far it has so far."""


class Networks(NamedTuple):
    policy: Layers
    critic: Layers


class Rates(NamedTuple):
    policy: float
    critic: float
    only_last_layer: bool
    """Of the policy."""


class Feedback(NamedTuple):
    """What one table's games teach."""

    policy: Layers
    critic: Layers
    sizes: Memory
    """The standard deviations of the advantages and of the scores, and the share of dice spent on the style."""


def untrained(features: Features, setup: Setup, seed: int) -> Networks:
    rng, prices = np.random.default_rng(seed), len(features.sizes)
    blank = np.zeros((features.inputs + 1, features.hidden)), np.zeros((features.hidden + 1, prices))
    sample = Table(features, [setup], blank, seed).play(0, blank, np.zeros(features.all_inputs), SAMPLE).inputs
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
        rival: Weights | None = None,
        area: frozenset[int] = frozenset(),
        head_start: Layers | None = None,
    ) -> None:
        """It improves `head_start` if there is one, but "more of those moves" still means more than `start` makes."""
        self._features, self._setups, self._for_points = features, setups, setups[0].for_points
        self._leanings = rival.leanings if rival else {}
        self._tables = [Table(features, setups, start.policy, seed, rival) for _ in range(TABLES)]
        self._in_area = np.isin(np.arange(max(setup.move_count for setup in setups)), list(area)).astype(np.float32)
        sample = self._tables[0].play(0, start.policy, np.zeros(features.all_inputs), SAMPLE)
        centre = sample.inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
        sample.inputs[:] -= centre
        self._policy, self._critic = (
            Perceptron(head_start or start.policy, centre[: features.inputs], on_lanes=True),
            Perceptron(start.critic, centre),
        )
        self._sizes, self._pay = np.array([1, max(sample.scores.std(), 1), 0], np.float32), np.zeros(2, np.float32)
        self._usual_score = sample.scores.mean()
        self._sizes[:] = self._feedback(sample).sizes
        self._wanted_share = self._sizes[2] + COMMITMENT * bool(area)
        self.decisions_a_game = max(len(sample.chosen) / len(SAMPLE) * (setups[0].players if rival else 1), 1)

    @property
    def networks(self) -> Networks:
        return Networks(self._policy.plain_layers(), self._critic.plain_layers())

    def step(self, number: int, rates: Rates, workers: Executor) -> None:
        games, pay = self._features.games_at_a_table, self._pay[1] * self._in_area

        def learn_at(table: int) -> Feedback:
            batch = number * TABLES + table
            version, first = batch % len(self._setups), FIRST_DEAL + batch * games
            policy = leaning(self._policy.layers, self._leanings, self._setups[version].rules)
            deals = range(first, first + games)
            return self._feedback(self._tables[table].play(version, policy, self._critic.centre, deals, pay))

        by_table = list(workers.map(learn_at, range(TABLES)))
        self._policy.step(_total([feedback.policy for feedback in by_table]), rates.policy, rates.only_last_layer)
        self._critic.step(_total([feedback.critic for feedback in by_table]), rates.critic)
        sizes = np.mean([feedback.sizes for feedback in by_table], axis=0)
        self._sizes += 0.05 * (sizes - self._sizes)
        shortfall = self._wanted_share - sizes[2]
        self._pay[0] = np.clip(self._pay[0] + PAY_RISE * shortfall, 0, HIGHEST_PAY)
        self._pay[1] = np.clip(self._pay[0] + PAY_FOR_SHORTFALL * shortfall, 0, HIGHEST_PAY)

    def state(self) -> dict[str, Any]:
        """All that `step` changes."""
        return {"sizes": self._sizes, "pay": self._pay} | self._policy.state("policy.") | self._critic.state("critic.")

    def can_restore(self, state: Mapping[str, Memory]) -> bool:
        """A state is of no use if its networks had other inputs or other prices."""
        return all(np.shape(state[name]) == np.shape(value) for name, value in self.state().items())

    def restore(self, state: Mapping[str, Memory]) -> None:
        self._sizes[:], self._pay[:] = state["sizes"], state["pay"]
        self._policy.restore(state, "policy.")
        self._critic.restore(state, "critic.")

    def _feedback(self, played: Experience) -> Feedback:
        inputs = played.inputs
        judged = self._critic.forward(inputs)
        values = self._critic.outputs(judged)[:, 0]
        clear_lead = CLEAR_LEAD * self._sizes[1]
        worth = (
            (played.scores - self._usual_score) / clear_lead
            if self._for_points
            else _final_worth(played, clear_lead, self._features.win_weight)
        )
        advantages = find_returns(played.players, values, worth, self._features.trace_decay) - values
        by_price = played.choice_gradients * (advantages / self._sizes[0])[:, np.newaxis]
        if self._features.topics:
            # The critic's inputs do not show which cards a player holds, so only the result can judge a purchase.
            first, in_the_end = self._features.usual_prices, worth.ravel()[played.players] - values
            by_price[:, first:] = played.choice_gradients[:, first:] * (in_the_end / self._sizes[0])[:, np.newaxis]
        by_price += played.bonus_gradients
        policy = self._policy.gradient(self._policy.forward(inputs[:, : self._features.inputs]), by_price)
        sampled = CRITIC_EVERY * advantages[::CRITIC_EVERY, np.newaxis]
        critic = self._critic.gradient(judged.every(CRITIC_EVERY), sampled)
        spread = max(advantages.std(), 1e-3)
        sizes = np.array([spread, max(played.scores.std(), 1), self._in_area[played.chosen].mean()])
        return Feedback(policy, critic, sizes)


def _total(gradients: Sequence[Layers]) -> Layers:
    first, second = (np.sum(layers, axis=0) for layers in zip(*gradients, strict=True))
    return first, second


def _final_worth(played: Experience, clear_lead: float, win_weight: float) -> Memory:
    ranked = np.sort(played.scores, axis=0)
    lead = played.scores - np.where(played.scores == ranked[-1], ranked[-2], ranked[-1])
    return win_weight * played.shares + (1 - win_weight) * np.tanh(lead / clear_lead)
