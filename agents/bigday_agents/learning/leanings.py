"""Learns how the prices should lean when a certain card is in the rules.

One network plays every version of the rules in a lesson, and its inputs do not say which cards there are. So a card
that only some versions have gets biases of its own for the prices. They move by the natural gradient (Kakade, 2001),
shrunk as by James and Stein, so that they stay at 0 for a card that calls for no change of plan.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bigday_agents.learning.network import LARGEST_LEANING
from bigday_agents.learning.weights import Leanings, card_digests
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Setup

RATE, DAMPING = 4.0, 0.002
LONGEST_STEP = 0.5
"""How far one step may move the logits of a typical decision."""
DOUBT = 2.0
"""A gradient counts only as far as its square is this many times what luck alone would give."""
SAMPLED_EVERY = 4
"""The curvature is taken from one decision in this many."""
MOST_ATTENTION, MEMORY = 12, 0.7
"""A version that still has much to teach gets up to this many more games than another. The second is how much of that
it keeps after a visit that taught nothing."""


class Advice(NamedTuple):
    """What some games of one version say about its prices."""

    change: Memory
    confidence: float
    """From 0, where luck explains the gradient, towards 1."""


def advice_from(choice_gradients: Memory, gradient: Memory) -> Advice:
    """`gradient` is by the biases of the prices, for advantages whose standard deviation is 1."""
    sample, count = choice_gradients[::SAMPLED_EVERY], len(choice_gradients)
    curvature = SAMPLED_EVERY * (sample.T @ sample).astype(np.float64)
    inverse = np.linalg.inv(curvature + (DAMPING * count + 1) * np.eye(len(gradient)))
    natural = inverse @ gradient
    found, by_luck = gradient @ natural, np.sum(inverse * curvature)
    if found <= DOUBT * by_luck:
        return Advice(np.zeros_like(gradient), 0)
    confidence = 1 - DOUBT * by_luck / found
    return Advice(natural * min(RATE * confidence, LONGEST_STEP * (count / found) ** 0.5), confidence)


class CardLearner:
    """The biases so far, and which version of the rules to play next."""

    def __init__(self, setups: Sequence[Setup], start: Leanings, are_fixed: bool) -> None:
        self.leanings = dict(start)
        decks = [card_digests(setup.rules) for setup in setups]
        common = set(decks[0]).intersection(*decks)
        self._own_cards = [[] if are_fixed else [card for card in deck if card not in common] for deck in decks]
        self._confidence, self._credit = np.zeros((2, len(setups)))

    def next_version(self) -> int:
        attention = 1 + MOST_ATTENTION * self._confidence
        self._credit += attention / attention.sum()
        version = int(self._credit.argmax())
        self._credit[version] -= 1
        return version

    def can_learn(self, version: int) -> bool:
        return bool(self._own_cards[version])

    def follow(self, version: int, advice: Advice, pace: float) -> None:
        self._confidence[version] = max(MEMORY * self._confidence[version], advice.confidence)
        if advice.confidence:
            for card in self._own_cards[version]:
                biases = self.leanings.get(card, 0) + pace * advice.change / len(self._own_cards[version])
                self.leanings[card] = np.clip(biases, -LARGEST_LEANING, LARGEST_LEANING).astype(np.float32)
