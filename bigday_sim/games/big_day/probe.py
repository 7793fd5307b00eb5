"""The in-law cards, for the balance lab."""

from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import CardProbe, Resolution
from bigday_sim.games.big_day.cards import verdict
from bigday_sim.games.big_day.state import RESOLVING


class InLawProbe(CardProbe):
    phase = RESOLVING

    def preview(self, states: Memory, rules: Any, packed: Memory) -> Resolution:
        standings = states["sheets"]["standing"][:, : states["players"][0]]
        best, worst = standings.max(axis=1, keepdims=True), standings.min(axis=1, keepdims=True)
        card: Any = states["card"][:, np.newaxis].view(np.recarray)
        options: Any = packed.view(np.recarray)
        rewarded, punished = verdict(card, options, standings, best, worst)  # the kernel, run by NumPy
        kinds = np.repeat(np.arange(len(rules.cards)), [each.copies for each in rules.cards])
        winners, losers = rewarded & ~punished, punished & ~rewarded
        return Resolution(kinds[states["card"]["index"]], (best == worst)[:, 0], winners, losers)

    def void(self, states: Memory) -> None:
        for stake in "reward", "cash", "points", "penalty":
            states["card"][stake] = 0
