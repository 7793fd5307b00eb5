"""Intervals whose unit is the deal, since the games of one deal share their dice.

A mean over games is a ratio of two sums over deals, a total and a count. Its variance is the usual one
for a ratio in a cluster sample, and needs only sums that can be added up chunk by chunk.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine.loop import WHOLE_WIN

ALPHA = 0.05
SHARE_UNIT = 1 / WHOLE_WIN
DEALS, COUNT, TOTAL, COUNT_SQUARED, TOTAL_BY_COUNT, TOTAL_SQUARED = range(6)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    games: int

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]

    @property
    def reach(self) -> float:
        """How far the interval goes from the value, on its longer side."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def less(self, amount: float) -> "Estimate":
        return Estimate(self.value - amount, self.low - amount, self.high - amount, self.games)

    def negated(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low, self.games)

    def widened_to(self, reach: float) -> "Estimate":
        """At least this far on each side."""
        return self._replace(low=min(self.low, self.value - reach), high=max(self.high, self.value + reach))


class Rate(Estimate):
    """An estimate that lies from 0 to 1."""

    def widened_to(self, reach: float) -> Estimate:
        wider = super().widened_to(reach)
        return wider._replace(low=max(wider.low, 0), high=min(wider.high, 1))


UNKNOWN = Estimate(np.nan, -np.inf, np.inf, 0)


class Counts:
    """(..., deals): how many games each deal counts. Many means share them, so they are summed once."""

    def __init__(self, counts: Memory) -> None:
        self._counts = counts = np.asarray(counts, np.float64)
        self._own = np.count_nonzero(counts, axis=-1), counts.sum(-1), _dot(counts, counts)

    def sums(self, totals: Memory) -> Memory:
        """(..., deals) to (..., 6). `totals` may have more axes in front."""
        totals = np.asarray(totals, np.float64)
        sums = np.empty((*totals.shape[:-1], 6))
        sums[..., DEALS], sums[..., COUNT], sums[..., COUNT_SQUARED] = self._own
        sums[..., TOTAL], sums[..., TOTAL_SQUARED] = np.einsum("...i->...", totals), _dot(totals, totals)
        sums[..., TOTAL_BY_COUNT] = _dot(totals, self._counts)
        return sums


def ratio_sums(totals: Memory, counts: Memory) -> Memory:
    return Counts(counts).sums(totals)


def _dot(left: Memory, right: Memory) -> Memory:
    return np.einsum("...i,...i->...", left, right)  # not BLAS, whose threads would fight the workers


def critical_value(units: float, alpha: float = ALPHA) -> float:
    return float(stdtrit(max(units - 1, 1), 1 - alpha / 2))


def mean_and_variance(sums: Memory, unit: float = 1) -> tuple[float, float]:
    deals, count, total, count_squared, total_by_count, total_squared = sums.tolist()
    if count == 0:
        return np.nan, np.nan
    mean = total / count
    residue = total_squared - 2 * mean * total_by_count + mean**2 * count_squared
    residue = residue if residue > 1e-12 * total_squared else 0.0
    return mean * unit, residue / count**2 * deals / (deals - 1) * unit**2 if deals > 1 else np.inf


def mean(sums: Memory, unit: float = 1, alpha: float = ALPHA) -> Estimate:
    """Student's interval. If no deal differed, the rule of three bounds how many could have, by one unit."""
    value, variance = mean_and_variance(sums, unit)
    reach = critical_value(sums[DEALS], alpha) * variance**0.5 or -np.log(alpha) / sums[DEALS] * unit
    return Estimate(value, float(value - reach), float(value + reach), int(sums[COUNT]))


def rate(sums: Memory, unit: float = 1, alpha: float = ALPHA) -> Estimate:
    """Wilson's interval (1927) at the effective sample size: it stays within 0 to 1, and has width."""
    value, variance = mean_and_variance(sums, unit)
    if sums[COUNT] == 0:
        return Estimate(np.nan, 0.0, 1.0, 0)
    value = min(max(value, 0.0), 1.0)
    size = value * (1 - value) / variance if 0 < variance < np.inf and 0 < value < 1 else sums[DEALS]
    spread = critical_value(sums[DEALS], alpha) ** 2 / size
    centre = (value + spread / 2) / (1 + spread)
    reach = (spread * value * (1 - value) + spread**2 / 4) ** 0.5 / (1 + spread)
    low, high = max(min(centre - reach, value), 0.0), min(max(centre + reach, value), 1.0)
    return Rate(value, float(low), float(high), int(sums[COUNT]))


def difference(sums: Memory, unit: float = 1, alpha: float = ALPHA) -> Estimate:
    """The mean of paired differences of rates, which lies within -1 to 1."""
    value, low, high, games = mean(sums, unit, alpha)
    floor = -np.log(alpha) / max(sums[DEALS], 1)
    return Estimate(value, float(max(min(low, value - floor), -1)), float(min(max(high, value + floor), 1)), games)


def contrast_sums(first: Memory, first_counts: Memory, second: Memory, second_counts: Memory) -> Memory:
    """(..., deals) to (..., 5, 5): the sums for the difference between two groups' means."""
    columns = np.stack([first_counts + second_counts > 0, first, first_counts, second, second_counts], axis=-2)
    return np.einsum("...in,...jn->...ij", columns, columns, dtype=np.float64)


def contrast(sums: Memory, weights: tuple[int, int], unit: float = 1, alpha: float = ALPHA) -> Estimate:
    """The two groups' means of paired differences, weighted and added. An empty group counts 0."""
    deals, first, first_count, second, second_count = sums[0].tolist()
    means = first / max(first_count, 1), second / max(second_count, 1)
    scales = weights[0] / max(first_count, 1), weights[1] / max(second_count, 1)
    gradient = np.array([0, scales[0], -scales[0] * means[0], scales[1], -scales[1] * means[1]])
    value, most = (weights[0] * means[0] + weights[1] * means[1]) * unit, abs(weights[0]) + abs(weights[1])
    variance = max(gradient @ sums @ gradient, 0) * deals / max(deals - 1, 1) * unit**2
    reach = float(max(critical_value(deals, alpha) * variance**0.5, -np.log(alpha) / max(deals, 1)))
    count = abs(weights[0]) * first_count + abs(weights[1]) * second_count
    return Estimate(value, max(value - reach, -most), min(value + reach, most), int(count))
