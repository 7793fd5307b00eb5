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
from bigday_agents.learning.leanings import WildCard, wild_cards
from bigday_agents.learning.self_play import lead
from bigday_agents.learning.weights import Leanings, Weights, card_digests, digest_of
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import fresh_seed
from bigday_sim.present.progress import Advance
from bigday_sim.store.checkpoint import Checkpoint

USUAL_RATES = Rates(policy=0.003, critic=0.001, only_last_layer=False)
LEANING_RATES = Rates(policy=0.014, critic=0.003, only_last_layer=True)
GREAT_UPHEAVAL = 2.5
"""A card that moves the scores by less needs a smaller change of plan, which it learns that much more gently."""
CHANCE_RATE = 0.002
WARM_UP, SAVE_EVERY = 10, 200
"""In steps."""
MOST_SETUPS = 32
USUAL_DECISIONS = 100
"""Rules whose games have more get fewer games, so that they take no longer to learn."""
FOR_CHANCES, FOR_COMPARING, FOR_A_LEANING = 0.12, 0.2, 0.5
"""Further games, as shares of those of self-play."""
CLEAR_GAIN = 2.0
"""In standard errors. A leaning that wins by less is dropped, so that luck makes no two versions differ."""
SELF_PLAY, COMPARING, CHANCES, WITH_RIVALS, LEANING = range(1000, 1005)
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
        wild = []
        if start:
            wild = wild_cards(self.features, self.setups, start.policy, fresh_seed(self.seed, LEANING))
        # What a wild card teaches would spoil the play of the other versions.
        digests = {card.digest for card in wild}
        tame = [setup for setup in self.setups if not digests & card_digests(setup.rules)]
        with self._workers() as workers:
            learner = self._self_player(start, tame or self.setups)
            self._improve(learner, "self-play", 1, workers)
        return replace(self._weights_of(learner, start), leanings=self._leanings(wild, learner.networks))

    def self_play(self, start: Weights | None) -> Weights:
        """For long training, whose games are enough to tell whether it has helped."""
        with self._workers() as workers:
            learner = self._self_player(start, self.setups)
            self._improve(learner, "self-play", 1 - FOR_CHANCES, workers)
        weights = self._weights_of(learner, start)
        if start and not self._is_better(weights, start):
            weights = replace(weights, policy=start.policy, leanings=start.leanings)
        return self._learn_chances(weights, FOR_CHANCES, learner.decisions_a_game)

    def with_chances(self, weights: Weights) -> Weights:
        """It spends all its games on learning each seat's chance of winning."""
        return self._learn_chances(weights, 1, self._self_player(weights, self.setups).decisions_a_game)

    def with_new_last_layer(self, start: Networks, pace: float) -> Layers:
        """A policy that shares its hidden layer with the one that it starts from."""
        with self._workers() as workers:
            learner = ActorCritic(self.features, self.setups, start, fresh_seed(self.seed, LEANING))
            self._improve(learner, "leaning", 1, workers, LEANING_RATES._replace(policy=LEANING_RATES.policy * pace))
        return learner.networks.policy

    def against(self, rivals: Weights, style: str = "", head_start: Layers | None = None) -> Layers:
        """The best reply to a table of `rivals`, or with a `style`, the best that spends more dice on that area."""
        area = self.setups[0].game.probes.areas[style] if style else frozenset()
        with self._workers() as workers:
            start, seed = Networks(rivals.policy, rivals.critic), fresh_seed(self.seed, WITH_RIVALS)
            learner = ActorCritic(self.features, _some_of(self.setups), start, seed, rivals, area, head_start)
            self._improve(learner, style, 1, workers)
        return learner.networks.policy

    def with_style(self, weights: Weights, style: str, earlier: Weights | None = None) -> Weights:
        """A few games teach a style poorly. So if `earlier` weights have it, it starts as different from the plain
        policy as it was there."""
        head_start = None
        if earlier and style in earlier.styles:
            layers = zip(weights.policy, earlier.styles[style], earlier.policy, strict=True)
            first, last = (now + styled - plain for now, styled, plain in layers)
            head_start = first, last
        return replace(weights, styles={**weights.styles, style: self.against(weights, style, head_start)})

    @contextmanager
    def _workers(self) -> Iterator[ThreadPoolExecutor]:
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(self.jobs, TABLES)) as workers:
            yield workers

    def _self_player(self, start: Weights | None, setups: Sequence[Setup]) -> ActorCritic:
        first = Networks(start.policy, start.critic) if start else untrained(self.features, self.setups[0], self.seed)
        return ActorCritic(self.features, _some_of(setups), first, fresh_seed(self.seed, SELF_PLAY))

    def _weights_of(self, learner: ActorCritic, start: Weights | None) -> Weights:
        networks = learner.networks
        return Weights(
            rules=tuple(digest_of(setup.rules) for setup in self.setups),
            games=self.games + (start.games if start else 0),
            policy=networks.policy,
            critic=networks.critic,
            chances=start.chances if start else None,
            has_stale_chances=True,
            topics=self.features.topics,
        )

    def _leanings(self, wild: Sequence[WildCard], shared: Networks) -> Leanings:
        games, leanings, gains = math.ceil(FOR_A_LEANING * self.games), {}, {}
        for card in wild:
            # Nobody knew of these games when the progress bar was drawn, so they do not move it.
            aside = replace(self, setups=[card.setup], games=games, advance=lambda *_: self.advance(0, True))
            policy = aside.with_new_last_layer(shared, min(card.upheaval / GREAT_UPHEAVAL, 1))
            gain = lead(self.features, card.setup, policy, shared.policy, games, fresh_seed(self.seed, COMPARING))
            fair = 1 / card.setup.players
            if gain > CLEAR_GAIN * math.sqrt(fair * (1 - fair) / games):
                leanings[card.digest], gains[card.digest] = policy[1] - shared.policy[1], gain
        return {card: leanings[card] for card in sorted(gains, key=lambda card: -gains[card])}

    def _improve(
        self, learner: ActorCritic, stage: str, share: float, workers: ThreadPoolExecutor, rates: Rates = USUAL_RATES
    ) -> None:
        games = self.games * min(USUAL_DECISIONS / learner.decisions_a_game, 1)
        steps = math.ceil(games / (TABLES * self.features.games_at_a_table))
        prefix, done = f"{self.setups[0].players}.{stage}.", 0
        stored = self.checkpoint.section(prefix) if self.checkpoint else {}
        if stored and learner.can_restore(stored):
            learner.restore(stored)
            done = int(stored["done"])
            self.advance(round(share * self.games * done / steps), False)
        for step in range(done, steps):
            pace = min((step + 1) / WARM_UP, 1) * (1 - step / steps)
            now = rates._replace(policy=rates.policy * self.features.pace * pace, critic=rates.critic * max(pace, 0.2))
            learner.step(step, now, workers)
            if self.checkpoint and (step + 1) % SAVE_EVERY in (0, steps % SAVE_EVERY):
                self.checkpoint.save(
                    {prefix + key: each for key, each in (learner.state() | {"done": step + 1}).items()}
                )
            self._report(step, steps, share)

    def _is_better(self, weights: Weights, before: Weights) -> bool:
        """Learning is noisy, so it may undo more than it adds to weights that suited these rules already."""
        setups, seed = _some_of(self.setups), fresh_seed(self.seed, COMPARING)
        games = min(round(FOR_COMPARING * self.games), 200_000) // len(setups)
        leads = [
            lead(self.features, setup, weights.policy_for(setup.rules), before.policy_for(setup.rules), games, seed)
            for setup in setups
        ]
        return bool(np.mean(leads) >= 0)

    def _learn_chances(self, weights: Weights, share: float, decisions_a_game: float) -> Weights:
        judges = [
            chances.Judge(self.features, setup, weights.policy_for(setup.rules)) for setup in _some_of(self.setups)
        ]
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


def _some_of(setups: Sequence[Setup]) -> list[Setup]:
    picks = np.random.default_rng(0).permutation(len(setups))[:MOST_SETUPS]
    return [setups[pick] for pick in sorted(picks)]
