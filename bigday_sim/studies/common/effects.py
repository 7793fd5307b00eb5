"""A card's measures, from the summaries of its experiments."""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.runs.plan import SHARE_UNIT
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.common.paired import Paired


@dataclass(frozen=True)
class Swing:
    all_tied: Estimate
    reward: Estimate
    penalty: Estimate
    swing: Estimate
    rewarded: Estimate
    """The share of the players. The runs of the first release did not keep it."""
    chosen: Estimate | None = None
    """For a card that is swapped: how often players use it, as a share of how often they would by chance."""
    whole_win: float | None = None
    """Where points are the aim, effects are in points, and this many count as a whole win against the thresholds."""

    @property
    def scale(self) -> float:
        """For showing an effect."""
        return 1 if self.whole_win else 100

    @classmethod
    def of(cls, forks: Summary, card: int, alpha: float = ALPHA) -> "Swing":
        sums, tied = forks.sums["swing"][card], intervals.rate(forks.sums["all tied"][card], alpha=alpha)
        whole_win = _two_deviations(forks.sums["points"]) if "points" in forks.sums else None
        unit, size = 1 / whole_win if whole_win else SHARE_UNIT, whole_win or 1
        effects = (intervals.contrast(sums, weights, unit, alpha) for weights in ((1, 0), (0, 1), (1, -1)))
        reward, penalty, swing = (
            Estimate(size * value, size * min(low, value), size * max(high, value), tied.games)
            for value, low, high, _ in effects
        )
        rewarded = forks.sums["rewarded"][card] if "rewarded" in forks.sums else np.zeros(6)
        return cls(
            tied, reward, penalty, swing, intervals.rate(rewarded, alpha=alpha), _chosen(forks, card, alpha), whole_win
        )


def _two_deviations(scores: Memory) -> float:
    """Of a player's score. A win or a loss is as far apart, in a level game for two."""
    count = float(scores[intervals.COUNT])
    return max(2 * (intervals.mean_and_variance(scores)[1] * count) ** 0.5, 1) if count > 1 else 1


def _chosen(forks: Summary, card: int, alpha: float) -> Estimate | None:
    if "chosen" not in forks.sums:
        return None
    if not (deals := int(forks.sums["chosen"][card, intervals.DEALS])):
        return Estimate(np.nan, 0, np.inf, 0)
    value, low, high, _ = intervals.mean(forks.sums["chosen"][card], alpha=alpha)
    return Estimate(value, max(low, 0), high, deals)


@dataclass(frozen=True)
class Effects:
    """With the card, less without it."""

    bots: list[Estimate]
    seats: list[Estimate]
    rounds: Estimate
    win_rates: list[Estimate]
    """By bot, with the card."""

    @classmethod
    def of(cls, effects: Summary, version: int, alpha: float = ALPHA) -> "Effects":
        paired = Paired(effects, alpha=alpha)
        changes = paired.rate_changes("bots", version), paired.rate_changes("seats", version)
        return cls(*changes, paired.mean_change("rounds", version), paired.rates("bots"))


def half_time_leader(forks: Summary) -> Estimate:
    return intervals.rate(forks.sums["half-time"], SHARE_UNIT)
