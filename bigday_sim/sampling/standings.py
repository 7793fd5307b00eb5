"""The estimates in a tournament's summary."""

from functools import cached_property

from bigday_sim.compiler.layout import Memory
from bigday_sim.runs.plan import score_histogram
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import histograms, intervals
from bigday_sim.stats.intervals import ALPHA, DEALS, SHARE_UNIT, Estimate


class Standings:
    """Lists are by bot, in the order named, or by seat."""

    def __init__(self, summary: Summary, score_unit: float = 1, alpha: float = ALPHA) -> None:
        self._summary, self._unit, self._alpha = summary, score_unit, alpha
        self._scores = summary.sums["scores"]
        """By bot: the whole score, then its parts."""
        self.games = int(summary.sums["rounds"][intervals.COUNT])

    @cached_property
    def win_rates(self) -> list[Estimate]:
        return [intervals.rate(sums, SHARE_UNIT, self._alpha) for sums in self._summary.sums["wins"]]

    @cached_property
    def seat_rates(self) -> list[Estimate]:
        return [intervals.rate(sums, SHARE_UNIT, self._alpha) for sums in self._summary.sums["seats"]]

    @property
    def seat_scores(self) -> list[Estimate]:
        """Only where points are the aim."""
        return [intervals.mean(sums, self._unit) for sums in self._summary.sums.get("seat scores", ())]

    @property
    def rounds(self) -> Estimate:
        return intervals.mean(self._summary.sums["rounds"], alpha=self._alpha)

    def mean_score(self, bot: int) -> Estimate:
        return intervals.mean(self._scores[bot, 0], self._unit)

    def points(self, bot: int) -> list[Estimate]:
        return [intervals.mean(sums, self._unit) for sums in self._scores[bot, 1:]]

    def scores(self, bot: int) -> tuple[Memory, Memory]:
        """Each score, and how often it was made."""
        values, counts = score_histogram(self._summary, bot)
        return values * self._unit, counts

    def score_spread(self, bot: int) -> Estimate:
        return histograms.standard_deviation(*self.scores(bot), self._scores[bot, 0, DEALS])

    def score_quantile(self, bot: int, fraction: float) -> Estimate:
        return histograms.quantile(*self.scores(bot), fraction, self._scores[bot, 0, DEALS])

    def rounds_quantile(self, fraction: float) -> Estimate:
        values, counts = self._summary.counts["rounds"]
        return histograms.quantile(values, counts, fraction, self._summary.sums["rounds"][DEALS])
