"""The estimates in a paired plan's summary."""

from bigday_sim.runs.plan import SHARE_UNIT
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate


class Paired:
    """Version 0 is the plan itself. A change is its value less that of another version."""

    def __init__(self, summary: Summary, score_unit: float = 1, alpha: float = ALPHA) -> None:
        self._sums, self._alpha = summary.sums, alpha
        self._units = {"rounds": 1, "margin": score_unit}

    def rates(self, of: str, version: int = 0) -> list[Estimate]:
        """Win rates `of` "bots" or "seats"."""
        return [intervals.rate(sums, SHARE_UNIT, self._alpha) for sums in self._sums[of][version]]

    def rate_changes(self, of: str, version: int) -> list[Estimate]:
        return [intervals.difference(sums, SHARE_UNIT, self._alpha) for sums in self._sums[f"{of} change"][version]]

    @property
    def has_points(self) -> bool:
        """Whether points are the aim."""
        return "bots points" in self._sums

    def points(self, of: str, version: int = 0, change: bool = False) -> list[Estimate]:
        sums = self._sums[f"{of} points" + " change" * change][version]
        return [intervals.mean(each, self._units["margin"], self._alpha) for each in sums]

    def aimed_at(self, of: str, version: int = 0) -> list[Estimate]:
        return self.points(of, version) if self.has_points else self.rates(of, version)

    def mean(self, of: str, version: int = 0) -> Estimate:
        """The mean `of` "rounds" or "margin"."""
        return intervals.mean(self._sums[of][version], self._units[of], self._alpha)

    def mean_change(self, of: str, version: int) -> Estimate:
        return intervals.mean(self._sums[f"{of} change"][version], self._units[of], self._alpha)

    @property
    def endings(self) -> list[Estimate]:
        return [intervals.rate(sums, alpha=self._alpha) for sums in self._sums["endings"]]

    def spread(self, of: str) -> Estimate:
        """The best win rate less the worst. It is built from intervals that hold all at once, so errs wide."""
        alpha = self._alpha / len(self._sums[of][0])
        rates = [rate for sums in self._sums[of][0] if (rate := intervals.rate(sums, SHARE_UNIT, alpha)).games]
        values, lows, highs, games = zip(*rates, strict=True)
        return Estimate(max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows), min(games))
