"""The in-law cards and the objectives, for `balance`."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import CardProbe, Resolution
from bigday_sim.games.big_day import state


class InLawProbe(CardProbe):
    phases = (state.RESOLVING, state.SCORING)

    def resolutions(self, before: Memory, after: Memory, rules: Any) -> Iterator[Resolution]:
        places = {card.name: place for place, card in enumerate(rules.cards)}
        numbers = np.array([places[card.name] for card in (*rules.deck, *rules.objectives)])
        cards = {
            slot: np.full_like(before["live"], numbers[len(rules.deck) + slot]) for slot in range(len(rules.objectives))
        }
        cards |= {state.ROUND_CARD: numbers[before["card"]["index"]]} if rules.deck else {}
        seats = np.arange(before["players"][0])[:, np.newaxis]
        for slot, card in cards.items():
            verdicts = after["verdicts"][:, slot]
            rewarded, punished = (verdicts[:, np.newaxis] >> first + seats & 1 == 1 for first in (0, state.MAX_PLAYERS))
            if slot != state.ROUND_CARD and rules.objectives[slot].when == "first":
                punished = ~rewarded  # it punishes nobody, but those who miss it lose by a rival's gain
            due, all_tied = (verdicts & flag != 0 for flag in (state.RESOLVED, state.TIED))
            count = np.where(verdicts & state.ALL_REWARDED, len(seats), rewarded.sum(axis=1))
            count[verdicts & state.NONE_REWARDED != 0] = 0
            due &= before["live"] != 0
            yield Resolution(due, card, all_tied, rewarded & ~punished, punished & ~rewarded, count)

    def forget(self, states: Memory) -> None:
        states["verdicts"] = 0

    def void(self, states: Memory, cards: Memory) -> None:
        states["voided"] = cards + 1

    def blank(self, card: Mapping[str, Any]) -> dict[str, Any]:
        return {**card, **dict.fromkeys(state.STAKES, 0), "each_round": False}
