"""A card's measures, from the summaries of its experiments."""

from dataclasses import dataclass

import numpy as np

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

    @classmethod
    def of(cls, forks: Summary, card: int, alpha: float = ALPHA) -> "Swing":
        sums, tied = forks.sums["swing"][card], intervals.rate(forks.sums["all tied"][card], alpha=alpha)
        effects = (intervals.contrast(sums, weights, SHARE_UNIT, alpha) for weights in ((1, 0), (0, 1), (1, -1)))
        reward, penalty, swing = (effect._replace(games=tied.games) for effect in effects)
        rewarded = forks.sums["rewarded"][card] if "rewarded" in forks.sums else np.zeros(6)
        return cls(tied, reward, penalty, swing, intervals.rate(rewarded, alpha=alpha))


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
