"""The ratings, head-to-head rates and cycle of a tournament with more bots than seats."""

import numpy as np

from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.stats.ratings import ratings, shortest_cycle


class League:
    def __init__(self, summary: Summary, games: list[int]) -> None:
        values, reaches = (each.tolist() for each in ratings(summary.sums["chosen"], summary.counts["fields"]))
        self.ratings = [
            Estimate(value, value - reach, value + reach, count)
            for value, reach, count in zip(values, reaches, games, strict=True)
        ]
        pairs = summary.sums["head_to_head"]
        self.ahead = [[intervals.rate(sums, 0.5) for sums in row] for row in pairs]
        """[bot][rival]: how often the bot finishes ahead, when they meet. A tie counts half."""
        alpha = ALPHA / (len(pairs) * (len(pairs) - 1) / 2)
        beats = [[intervals.rate(sums, 0.5, alpha).low > 0.5 for sums in row] for row in pairs]
        self.cycle = shortest_cycle(np.array(beats))
