"""An interval that may be looked at as often as one likes: a betting confidence sequence.

After Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting" (2024). To test a
mean m, gamblers stake fixed fractions of their wealth on each value being above m, or below it. If m is
true the game is fair, and by Ville's inequality the chance that either side's average wealth ever
reaches 2 / alpha is at most alpha. Fixed stakes make wealth depend only on the histogram of values.
"""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats.intervals import ALPHA

STAKES = 0.95 / 2.0 ** np.arange(9)


def betting_interval(values: Memory, counts: Memory, alpha: float = ALPHA) -> tuple[float, float]:
    """For the mean of values from 0 to 1, given as a histogram."""
    return _lower_bound(values, counts, alpha / 2), 1 - _lower_bound(1 - values, counts, alpha / 2)


def _lower_bound(values: Memory, counts: Memory, alpha: float) -> float:
    """Wealth falls as the mean under test rises, so bisection finds where it stops being too much."""
    refuted, plausible = 0.0, float(values @ counts / counts.sum())
    for _ in range(24):
        mean = (refuted + plausible) / 2
        log_wealth = np.log1p(np.outer(STAKES, values - mean)) @ counts
        if np.logaddexp.reduce(log_wealth) >= np.log(len(STAKES) / alpha):
            refuted = mean
        else:
            plausible = mean
    return refuted
