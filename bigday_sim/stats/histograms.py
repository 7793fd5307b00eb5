"""Spread and quantiles from a histogram.

A histogram has forgotten its deals, so these intervals count each deal as one game. That errs wide.
"""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats.intervals import Estimate, critical_value


def quantile(values: Memory, counts: Memory, fraction: float, deals: float) -> Estimate:
    """The interval is from order statistics, and assumes nothing about the shape."""
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan, 0)
    reach = critical_value(deals) * (fraction * (1 - fraction) / deals) ** 0.5
    places = np.searchsorted(np.cumsum(counts) / counts.sum(), [fraction, fraction - reach, fraction + reach])
    value, low, high = values[np.minimum(places, len(values) - 1)].tolist()
    return Estimate(value, low, high, int(counts.sum()))


def standard_deviation(values: Memory, counts: Memory, deals: float) -> Estimate:
    """The interval is for the variance, from the fourth moment."""
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan, 0)
    squares = (values - np.average(values, weights=counts)) ** 2
    variance = float(np.average(squares, weights=counts))
    reach = critical_value(deals) * float(np.average((squares - variance) ** 2, weights=counts) / deals) ** 0.5
    reach = reach if deals > 1 else np.inf
    return Estimate(variance**0.5, max(variance - reach, 0) ** 0.5, (variance + reach) ** 0.5, int(counts.sum()))
