"""What a card does to those who win it and those who lose it, from games that were finished with it and without."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, UNKNOWN, Estimate


@dataclass(frozen=True)
class Swing:
    """Effects are in shares of a win, or in points where those are the aim. What was not kept has no games."""

    swing: Estimate
    """The winner's effect less the loser's."""
    for_winner: Estimate
    for_loser: Estimate
    separates: Estimate
    """How often the card, when it counts, treats some players better than others."""
    all_tied: Estimate
    rewarded: Estimate
    """The share of the players."""
    chosen: Estimate
    """In a user's game: how often players use the card, as a share of how often they would by chance."""
    bought: Estimate
    """In a user's game: how often its first holder chose to take it, and was not dealt it."""

    @classmethod
    def of(cls, sums: Mapping[str, Memory], card: int, alpha: float = ALPHA) -> "Swing":
        def rate(name: str) -> Estimate:
            return intervals.rate(sums[name][card] if name in sums else np.zeros(6), alpha=alpha)

        # The interval of a contrast is held to the size of a whole win, so points are first put on that scale.
        whole_win = whole_win_in(sums)
        unit, counted = 1 / whole_win if "points" in sums else SHARE_UNIT, rate("all tied").games

        def effect(winner: int, loser: int) -> Estimate:
            found = intervals.contrast(sums["swing"][card], (winner, loser), unit, alpha)
            low, high = min(found.low, found.value), max(found.high, found.value)
            return Estimate(whole_win * found.value, whole_win * low, whole_win * high, counted)

        return cls(
            swing=effect(1, -1),
            for_winner=effect(1, 0),
            for_loser=effect(0, 1),
            separates=rate("separates"),
            all_tied=rate("all tied"),
            rewarded=rate("rewarded"),
            chosen=_chosen(sums["chosen"][card], alpha) if "chosen" in sums else UNKNOWN,
            bought=rate("bought"),
        )


def whole_win_in(sums: Mapping[str, Memory]) -> float:
    """1, or where points are the aim, two standard deviations of a player's score. In a level game for two, a win and a
    loss are that far apart."""
    if (scores := sums.get("points")) is None:
        return 1
    count = float(scores[intervals.COUNT])
    return max(2 * (intervals.mean_and_variance(scores)[1] * count) ** 0.5, 1) if count > 1 else 1


def _chosen(sums: Memory, alpha: float) -> Estimate:
    if not (deals := int(sums[intervals.DEALS])):
        return UNKNOWN
    found = intervals.mean(sums, alpha=alpha)
    return Estimate(found.value, max(found.low, 0), found.high, deals)


def half_time_leader(sums: Mapping[str, Memory]) -> Estimate:
    """How often whoever leads at half-time wins."""
    return intervals.rate(sums["half-time"], SHARE_UNIT)
