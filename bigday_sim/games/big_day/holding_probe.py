"""The cards that players hold, for `balance`."""

from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Gained, HoldingProbe
from bigday_sim.games.big_day import state

GAINED = {"power": Gained.DEALT, "secret": Gained.DEALT, "market": Gained.BOUGHT}


class AbilityProbe(HoldingProbe):
    phase = state.SETTING_UP

    def how_gained(self, rules: Any, index: int) -> Gained | None:
        card = rules.cards[index]
        if not (card.does and card.copies):
            return None
        return Gained.WON if card.measure else GAINED.get(card.when, Gained.SHARED)

    def kind(self, rules: Any, index: int) -> str:
        return rules.cards[index].when

    def moves(self, rules: Any, index: int) -> frozenset[int]:
        uses = enumerate(rules.card_moves, state.MOVES)
        return frozenset(move for move, use in uses if use.card is rules.cards[index])

    def dealt_to(self, states: Memory, rules: Any, index: int) -> Memory:
        card = rules.cards[index]
        return states["held"][f"{card.when}s"][:, : states["players"][0]] == rules.held_cards.index(card) + 1

    def give(self, states: Memory, rules: Any, index: int, seat: int) -> None:
        card, held = rules.cards[index], states["held"]
        place = rules.held_cards.index(card)
        if self.how_gained(rules, index) is Gained.DEALT:  # whoever had it gets this seat's card in exchange
            hands = held[f"{card.when}s"]
            hands[:] = np.where(hands == place + 1, hands[:, seat, np.newaxis], hands)
            hands[:, seat] = place + 1
        else:
            held["cards"]["holders"][:, place] = 1 << seat
