"""From weights for some rules to weights for others: how long each network learns, and how fast."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from bigday_agents.learning import chances
from bigday_agents.learning.actor_critic import GAMES_IN_A_STEP, TABLES, ActorCritic, Networks, untrained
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

    def self_play(self, start: Weights | None) -> Weights:
        with self._workers() as workers:
            first = (
                Networks(start.policy, start.critic) if start else untrained(self.features, self.setups[0], self.seed)
            )
            learner = ActorCritic(self.features, self._some_setups, first, fresh_seed(self.seed, SELF_PLAY))
            judging = not self.features.encoding
            self._improve(learner, "self-play", 1 - FOR_CHANCES * judging, workers)
            policy, critic = learner.networks
            is_better = workers.submit(lambda: not start or self._is_better(policy, first.policy))
            judges = [chances.Judge(self.features, setup, policy) for setup in self._some_setups if judging]
            network = (
                self._learn_chances(judges, start.chances if start else None, learner.decisions_a_game)
                if judging
                else None
            )
            policy = policy if is_better.result() else first.policy
        digests = tuple(digest_of(setup.rules) for setup in self.setups)
        games = self.games + (start.games if start else 0)
        return Weights(digests, games, policy, critic, network, encoding=self.features.encoding)

    def against(self, rivals: Weights, style: str = "") -> Layers:
        """The best reply to a table of `rivals`, or with a `style`, the best that spends more dice on that area."""
        area = self.setups[0].game.probes.areas[style] if style else frozenset()
        with self._workers() as workers:
            start, seed = Networks(rivals.policy, rivals.critic), fresh_seed(self.seed, WITH_RIVALS)
            learner = ActorCritic(self.features, self._some_setups, start, seed, rivals.policy, area)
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

    def _improve(self, learner: ActorCritic, stage: str, share: float, workers: ThreadPoolExecutor) -> None:
        steps = -int(-self.games * min(USUAL_DECISIONS / learner.decisions_a_game, 1) // GAMES_IN_A_STEP)
        prefix, done = f"{self.setups[0].players}.{stage}.", 0
        stored = self.checkpoint.section(prefix) if self.checkpoint else {}
        if stored:
            learner.restore(stored)
            done = int(stored["done"])
            self.advance(round(share * self.games * done / steps), False)
        for step in range(done, steps):
            pace = min((step + 1) / WARM_UP, 1) * (1 - step / steps)
            learner.step(step, RATE * self.features.pace * pace, CRITIC_RATE * max(pace, 0.2), workers)
            if self.checkpoint and (step + 1) % SAVE_EVERY in (0, steps % SAVE_EVERY):
                self.checkpoint.save(
                    {prefix + key: each for key, each in (learner.state() | {"done": step + 1}).items()}
                )
            self._report(step, steps, share)

    def _is_better(self, policy: Layers, before: Layers) -> bool:
        """Learning is noisy, so it may undo more than it adds to weights that suited these rules already."""
        setups, seed = self._some_setups, fresh_seed(self.seed, COMPARING)
        games = min(round(FOR_COMPARING * self.games), 200_000) // len(setups)
        return bool(np.mean([lead(self.features, setup, policy, before, games, seed) for setup in setups]) >= 0)

    def _learn_chances(self, judges: list[chances.Judge], network: Layers | None, decisions_a_game: float) -> Layers:
        games = FOR_CHANCES * self.games * min(USUAL_DECISIONS / decisions_a_game, 1)
        steps, rate = -int(-games // chances.GAMES_IN_A_STEP), CHANCE_RATE * (1 if network else 2)
        for step, latest in enumerate(
            chances.learn_chances(judges, network, steps, rate, fresh_seed(self.seed, CHANCES))
        ):
            network = latest
            self._report(step, steps, FOR_CHANCES)
        assert network
        return network

    def _report(self, step: int, steps: int, share: float) -> None:
        self.advance(round(share * self.games * (step + 1) / steps) - round(share * self.games * step / steps), True)
