"""The estimates in the sums of several versions of a game that were played on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate


class Measure(StrEnum):
    """What is kept of each version. The value is the name of its sums."""

    BOT_WINS = "bots"
    SEAT_WINS = "seats"
    BOT_SCORES = "bots points"
    SEAT_SCORES = "seats points"
    """This and the one before are kept only where points are the aim."""
    ROUNDS = "rounds"
    MARGIN = "margin"
    SCORE = "score"
    AREAS = "areas"
    """A player's points from each area of the sheet."""

    @property
    def is_rate(self) -> bool:
        return self in (Measure.BOT_WINS, Measure.SEAT_WINS)


@dataclass(frozen=True)
class Change:
    """One figure, in two versions of the rules."""

    name: str
    is_rate: bool
    before: Estimate
    after: Estimate
    change: Estimate
    is_clear: bool
    """Whether it is more than luck, even among all the figures that were compared."""


@dataclass(frozen=True)
class Changes:
    """All that differs between two versions. A list is empty where its measure was not kept."""

    bots: list[Change]
    seats: list[Change]
    seat_scores: list[Change]
    rounds: Change
    margin: Change
    score: list[Change]
    areas: list[Change]

    def __iter__(self) -> Iterator[Change]:
        yield from (*self.bots, *self.seats, *self.seat_scores, self.rounds, self.margin, *self.score, *self.areas)


class Paired:
    """Version 0 is the plan itself. A change is its value less that of another version."""

    def __init__(self, sums: Mapping[str, Memory], score_unit: float = 1, alpha: float = ALPHA) -> None:
        self._sums, self._score_unit, self._alpha = sums, score_unit, alpha

    def estimate(self, measure: Measure, index: int = 0, version: int = 0) -> Estimate:
        """`index` is the bot, the seat or the area, for a measure that has one."""
        interval = intervals.rate if measure.is_rate else intervals.mean
        return interval(self._rows(measure, version)[index], self._unit(measure), self._alpha)

    def change(self, measure: Measure, index: int = 0, version: int = 1) -> Estimate:
        interval = intervals.difference if measure.is_rate else intervals.mean
        return interval(self._rows(f"{measure} change", version)[index], self._unit(measure), self._alpha)

    def estimates(self, measure: Measure, version: int = 0) -> list[Estimate]:
        return [self.estimate(measure, index, version) for index in range(self._count(measure))]

    def changes(self, measure: Measure, version: int = 1) -> list[Estimate]:
        return [self.change(measure, index, version) for index in range(self._count(measure))]

    @property
    def aim(self) -> Measure:
        """What the bots play for."""
        return Measure.BOT_SCORES if Measure.BOT_SCORES in self._sums else Measure.BOT_WINS

    @property
    def endings(self) -> list[Estimate]:
        return [intervals.rate(sums, alpha=self._alpha) for sums in self._sums["endings"]]

    @property
    def score_deviation(self) -> float:
        """The standard deviation of the first player's score, where points are the aim."""
        sums = self._rows(Measure.SEAT_SCORES, 0)[0]
        if sums[intervals.DEALS] < 2:
            return 0.0
        return float((intervals.mean_and_variance(sums, self._score_unit)[1] * sums[intervals.COUNT]) ** 0.5)

    def spread(self, measure: Measure) -> Estimate:
        """The best win rate less the worst. It is built from intervals that hold all at once, so it errs wide."""
        at_once = Paired(self._sums, alpha=self._alpha / self._count(measure))
        rates = [rate for rate in at_once.estimates(measure) if rate.games]
        return Estimate(
            max(rate.value for rate in rates) - min(rate.value for rate in rates),
            max(max(rate.low for rate in rates) - min(rate.high for rate in rates), 0),
            max(rate.high for rate in rates) - min(rate.low for rate in rates),
            min(rate.games for rate in rates),
        )

    def compared(self, bots: Sequence[str], areas: Sequence[str], strict_alpha: float, version: int = 1) -> Changes:
        """From another version to version 0. A change is clear if its interval at `strict_alpha` leaves out 0."""
        strict = Paired(self._sums, self._score_unit, strict_alpha)

        def each(measure: Measure, names: Sequence[str]) -> list[Change]:
            return [
                Change(
                    name=name,
                    is_rate=measure.is_rate,
                    before=self.estimate(measure, index, version),
                    after=self.estimate(measure, index),
                    change=self.change(measure, index, version),
                    is_clear=strict.change(measure, index, version).excludes_zero,
                )
                for index, name in enumerate(names[: self._count(measure)])
            ]

        seats = [f"seat {seat}" for seat in range(self._count(Measure.SEAT_WINS))]
        return Changes(
            bots=each(Measure.BOT_WINS, bots),
            seats=each(Measure.SEAT_WINS, seats),
            seat_scores=each(Measure.SEAT_SCORES, [f"{seat}'s score" for seat in seats]),
            rounds=each(Measure.ROUNDS, ["rounds"])[0],
            margin=each(Measure.MARGIN, ["margin"])[0],
            score=each(Measure.SCORE, ["mean score"]),
            areas=each(Measure.AREAS, [f"points from {area}" for area in areas]),
        )

    def restricted(self, names: Sequence[str], strict_alpha: float) -> list[Change]:
        """Where each other version puts a named restriction on the first bot: from each of those to the free bot."""
        strict = Paired(self._sums, self._score_unit, strict_alpha)
        return [
            Change(
                name=name,
                is_rate=self.aim.is_rate,
                before=self.estimate(self.aim, version=version),
                after=self.estimate(self.aim),
                change=self.change(self.aim, version=version),
                is_clear=strict.change(self.aim, version=version).excludes_zero,
            )
            for version, name in enumerate(names, 1)
        ]

    def _rows(self, name: str, version: int) -> Memory:
        return self._sums[name][version].reshape(-1, 6)

    def _count(self, measure: Measure) -> int:
        return len(self._rows(measure, 0)) if measure in self._sums else 0

    def _unit(self, measure: Measure) -> float:
        if measure.is_rate:
            return SHARE_UNIT
        if measure in (Measure.SCORE, Measure.AREAS):  # these are totals over the seats
            return self._score_unit / self._count(Measure.SEAT_WINS)
        return 1 if measure is Measure.ROUNDS else self._score_unit
