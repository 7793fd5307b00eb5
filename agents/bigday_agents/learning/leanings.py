"""Finds the cards that may call for a plan of their own.

One network plays every version of the rules in a lesson, and its inputs do not say which cards there are. That serves
for ordinary cards. A card that turns the game upside down gets a leaning: a change to the network's last layer, which
is learned on the version that adds that card, and is used only in rules that have it.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bigday_agents.learning.features import Features, Layers
from bigday_agents.learning.self_play import scores_of
from bigday_agents.learning.weights import card_digests
from bigday_sim.core.game import Setup

SAMPLED_GAMES = 512
LEAST_UPHEAVAL = 0.4
MOST_CARDS = 8
"""So that a deck full of wild cards does not take much longer to learn than another."""


class WildCard(NamedTuple):
    digest: str
    setup: Setup
    """The version with the fewest other cards."""
    upheaval: float
    """How far the card moves the mean and the spread of the scores, in standard deviations of a score without it."""


def wild_cards(features: Features, setups: Sequence[Setup], policy: Layers, seed: int) -> list[WildCard]:
    """Only a card that is the one difference between two decks can be judged."""
    by_deck = {card_digests(setup.rules): setup for setup in setups}
    scores = cache(lambda deck: scores_of(features, by_deck[deck], policy, SAMPLED_GAMES, seed))
    cards: dict[str, WildCard] = {}
    for deck in sorted(by_deck, key=len):
        for card in sorted(deck):
            if card not in cards and deck - {card} in by_deck:
                before, after = scores(deck - {card}), scores(deck)
                change = abs(after.mean() - before.mean()) + abs(after.std() - before.std())
                cards[card] = WildCard(card, by_deck[deck], change / max(before.std(), 1))
    wild = [card for card in cards.values() if card.upheaval > LEAST_UPHEAVAL]
    return sorted(wild, key=lambda card: -card.upheaval)[:MOST_CARDS]
