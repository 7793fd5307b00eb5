"""From weights for some rules to weights for others: how long each network learns, and how fast."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from bigday_agents.learning import chances
from bigday_agents.learning.actor_critic import TABLES, ActorCritic, Networks, Rates, untrained
from bigday_agents.learning.features import Features, Layers
from bigday_agents.learning.self_play import lead
from bigday_agents.learning.weights import Weights, digest_of
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import fresh_seed
from bigday_sim.present.progress import Advance
from bigday_sim.store.checkpoint import Checkpoint

RATE, CRITIC_RATE, CHANCE_RATE = 0.003, 0.001, 0.002
WARM_UP, SAVE_EVERY = 10, 200
"""In steps."""
MOST_SETUPS = 32
USUAL_DECISIONS = 100
"""Rules whose games have more get fewer games, so that they take no longer to learn."""
FOR_CHANCES, FOR_COMPARING = 0.12, 0.2
"""Further games, as shares of those of self-play."""
SELF_PLAY, COMPARING, CHANCES, WITH_RIVALS = range(1000, 1004)
"""For `fresh_seed`, so that no study plays the deals that were learned on."""


@dataclass(frozen=True)
class Training:
    features: Features
    setups: Sequence[Setup]
    """For one number of players. One set of weights learns them all."""
    games: int
    seed: int
    jobs: int
    advance: Advance
    """It is told of `games` in all."""
    checkpoint: Checkpoint | None = None

    def adapted(self, start: Weights | None) -> Weights:
        """Only what it takes to play. The network for chances stays as it was, and is marked as stale."""
        with self._workers() as workers:
            learner = self._self_player(start)
            self._improve(learner, "self-play", 1, workers)
        return self._weights_of(learner, start)

    def self_play(self, start: Weights | None) -> Weights:
        """For long training, whose games are enough to tell whether it has helped."""
        has_chances = not self.features.encoding
        with self._workers() as workers:
            learner = self._self_player(start)
            self._improve(learner, "self-play", 1 - FOR_CHANCES if has_chances else 1, workers)
        weights = self._weights_of(learner, start)
        if start and not self._is_better(weights, start):
            weights = replace(weights, policy=start.policy, leanings=start.leanings)
        if not has_chances:
            return weights
        return self._learn_chances(weights, FOR_CHANCES, learner.decisions_a_game)

    def with_chances(self, weights: Weights) -> Weights:
        """It spends all its games on learning each seat's chance of winning."""
        return self._learn_chances(weights, 1, self._self_player(weights).decisions_a_game)

    def against(self, rivals: Weights, style: str = "") -> Layers:
        """The best reply to a table of `rivals`, or with a `style`, the best that spends more dice on that area."""
        area = self.setups[0].game.probes.areas[style] if style else frozenset()
        with self._workers() as workers:
            start, seed = Networks(rivals.policy, rivals.critic, rivals.leanings), fresh_seed(self.seed, WITH_RIVALS)
            learner = ActorCritic(self.features, self._some_setups, start, seed, rivals, area)
            self._improve(learner, style, 1, workers)
        return learner.networks.policy

    def with_style(self, weights: Weights, style: str) -> Weights:
        return replace(weights, styles={**weights.styles, style: self.against(weights, style)})

    @property
    def _some_setups(self) -> Sequence[Setup]:
        picks = np.random.default_rng(0).permutation(len(self.setups))[:MOST_SETUPS]
        return [self.setups[pick] for pick in sorted(picks)]

    @contextmanager
    def _workers(self) -> Iterator[ThreadPoolExecutor]:
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(self.jobs, TABLES)) as workers:
            yield workers

    def _self_player(self, start: Weights | None) -> ActorCritic:
        if start:
            first = Networks(start.policy, start.critic, start.leanings)
        else:
            first = untrained(self.features, self.setups[0], self.seed)
        return ActorCritic(self.features, self._some_setups, first, fresh_seed(self.seed, SELF_PLAY))

    def _weights_of(self, learner: ActorCritic, start: Weights | None) -> Weights:
        networks = learner.networks
        return Weights(
            rules=tuple(digest_of(setup.rules) for setup in self.setups),
            games=self.games + (start.games if start else 0),
            policy=networks.policy,
            critic=networks.critic,
            chances=start.chances if start else None,
            encoding=self.features.encoding,
            has_stale_chances=not self.features.encoding,
            leanings=networks.leanings,
        )

    def _improve(self, learner: ActorCritic, stage: str, share: float, workers: ThreadPoolExecutor) -> None:
        games = self.games * min(USUAL_DECISIONS / learner.decisions_a_game, 1)
        steps = math.ceil(games / (TABLES * self.features.games_at_a_table))
        prefix, done = f"{self.setups[0].players}.{stage}.", 0
        stored = self.checkpoint.section(prefix) if self.checkpoint else {}
        if stored and learner.can_restore(stored):
            learner.restore(stored)
            done = int(stored["done"])
            self.advance(round(share * self.games * done / steps), False)
        for step in range(done, steps):
            left = 1 - step / steps
            pace = min((step + 1) / WARM_UP, 1) * left
            learner.step(step, Rates(RATE * self.features.pace * pace, CRITIC_RATE * max(pace, 0.2), left), workers)
            if self.checkpoint and (step + 1) % SAVE_EVERY in (0, steps % SAVE_EVERY):
                self.checkpoint.save(
                    {prefix + key: each for key, each in (learner.state() | {"done": step + 1}).items()}
                )
            self._report(step, steps, share)

    def _is_better(self, weights: Weights, before: Weights) -> bool:
        """Learning is noisy, so it may undo more than it adds to weights that suited these rules already."""
        setups, seed = self._some_setups, fresh_seed(self.seed, COMPARING)
        games = min(round(FOR_COMPARING * self.games), 200_000) // len(setups)
        leads = [
            lead(self.features, setup, weights.policy_for(setup.rules), before.policy_for(setup.rules), games, seed)
            for setup in setups
        ]
        return bool(np.mean(leads) >= 0)

    def _learn_chances(self, weights: Weights, share: float, decisions_a_game: float) -> Weights:
        judges = [chances.Judge(self.features, setup, weights.policy_for(setup.rules)) for setup in self._some_setups]
        games = share * self.games * min(USUAL_DECISIONS / decisions_a_game, 1)
        steps, rate = math.ceil(games / chances.GAMES_IN_A_STEP), CHANCE_RATE * (1 if weights.chances else 2)
        networks = chances.learn_chances(judges, weights.chances, steps, rate, fresh_seed(self.seed, CHANCES))
        with threadpool_limits(1, "blas"):
            for step, network in enumerate(networks):
                weights = replace(weights, chances=network, has_stale_chances=False)
                self._report(step, steps, share)
        return weights

    def _report(self, step: int, steps: int, share: float) -> None:
        self.advance(round(share * self.games * (step + 1) / steps) - round(share * self.games * step / steps), True)
