"""Deciding when to stop. A sample doubles its games until every question that rests on it is settled."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from bigday_sim.compiler.layout import Memory, round_up
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.lab import Experiment, Lab
from bigday_sim.sampling.paired import play_sharing
from bigday_sim.stats.intervals import ALPHA, UNKNOWN, Estimate, critical_value

Sums: TypeAlias = Mapping[str, Memory]
Found = TypeVar("Found")
STRICT_ALPHA = 0.002
"""For the interval that settles a question. Each look errs one time in a thousand on either side, and a sample has at
most eight looks, so a figure that is not near its limit is called wrongly less than one time in a hundred."""


class Sample:
    """The games of one experiment, shared evenly among the learnings of its bots."""

    def __init__(self, plans: Callable[[tuple[int, ...]], Sequence[Plan]], first_look: int, most_games: int) -> None:
        """`plans(cards)` gives a plan for each learning. A sample that measures many cards is given those whose
        questions are still open."""
        self._plans, self._first_look, self._most_games = plans, first_look, most_games
        self._made: dict[tuple[int, ...], Sequence[Plan]] = {}
        self._by_learning: defaultdict[int, Summary] = defaultdict(Summary)
        self._played_by_each = 0
        self.total, self.games = Summary(), 0
        """`games` is how many have been asked for, which whole deals may round up."""

    @property
    def can_grow(self) -> bool:
        return self.games < self._most_games

    def next_look(self, cards: tuple[int, ...]) -> list[Experiment]:
        """The caller must play these, and give their summaries to `add`."""
        plans = self._made[cards] = self._made.get(cards) or self._plans(cards)
        self.games = min(max(2 * self.games, self._first_look), self._most_games)
        start, players = self._played_by_each, plans[0].players
        self._played_by_each = max(round_up(-(-self.games // len(plans)), players), start + players)
        return [Experiment(plan, range(start, self._played_by_each)) for plan in plans]

    def add(self, summaries: Sequence[Summary]) -> None:
        for learning, summary in enumerate(summaries):
            self._by_learning[learning].add(summary)
            self.total.add(summary)

    def read(self, reader: Callable[[Sums], Found]) -> Found:
        """What the reader finds in all the games, with each interval widened to cover the luck of learning."""
        found = reader(self.total.sums)
        if len(self._by_learning) < 2:
            return found
        return _widened(found, [reader(summary.sums) for summary in self._by_learning.values()])


def _widened(pooled: Any, by_learning: list[Any]) -> Any:
    """Whatever the learnings differ by, beyond what the dice explain, is the luck of learning. So few of them measure
    it only roughly, so it counts by Student's t. It is then added to the luck of the dice, as two variances are."""
    if isinstance(pooled, Estimate):
        values = [each.value for each in by_learning if each.games]
        if len(values) < 2 or not np.isfinite(pooled.reach):
            return pooled
        by_dice = (pooled.reach / critical_value(pooled.games)) ** 2
        by_learning_alone = max(float(np.var(values, ddof=1)) / len(values) - by_dice, 0)
        if not by_learning_alone:
            return pooled
        return pooled.widened_to((pooled.reach**2 + critical_value(len(values)) ** 2 * by_learning_alone) ** 0.5)
    if isinstance(pooled, list):
        return [_widened(part, [each[index] for each in by_learning]) for index, part in enumerate(pooled)]
    if is_dataclass(pooled) and not isinstance(pooled, type):
        parts = {
            f.name: _widened(getattr(pooled, f.name), [getattr(e, f.name) for e in by_learning]) for f in fields(pooled)
        }
        return replace(pooled, **parts)
    return pooled


class Need(NamedTuple):
    """More games of a sample, for one card if the sample measures many."""

    sample: Sample
    card: int | None = None


@dataclass(frozen=True)
class Answer:
    """Yes, no, or not known yet. Answers combine with `&`, `|` and `~`, as conditions do."""

    value: bool | None
    is_near_limit: bool = False
    needs: frozenset[Need] = frozenset()
    leans_to_yes: bool = False
    """For one that is not known yet: which way the games so far point."""

    @property
    def best_guess(self) -> bool:
        return self.leans_to_yes if self.value is None else self.value

    def __and__(self, other: "Answer") -> "Answer":
        if noes := [each for each in (self, other) if each.value is False]:
            return Answer(False, all(each.is_near_limit for each in noes))
        if self.value and other.value:
            return Answer(True, self.is_near_limit or other.is_near_limit)
        # A first look at this side often makes the other one needless.
        is_unplayed = any(not need.sample.games for need in self.needs)
        needs = self.needs if is_unplayed else self.needs | other.needs
        return Answer(None, needs=needs, leans_to_yes=self.best_guess and other.best_guess)

    def __or__(self, other: "Answer") -> "Answer":
        return ~(~self & ~other)

    def __invert__(self) -> "Answer":
        if self.value is None:
            return replace(self, leans_to_yes=not self.leans_to_yes)
        return Answer(not self.value, self.is_near_limit)


YES, NO = Answer(True), Answer(False)


def all_of(answers: Iterable[Answer]) -> Answer:
    return reduce(and_, answers, YES)


def any_of(answers: Iterable[Answer]) -> Answer:
    return reduce(or_, answers, NO)


@dataclass(frozen=True)
class Figure:
    """One estimate that a sample gives."""

    sample: Sample
    reader: Callable[[Sums, float], Estimate]
    """`(sums, alpha)`."""
    card: int | None = None

    @property
    def estimate(self) -> Estimate:
        return self.sample.read(lambda sums: self.reader(sums, ALPHA)) if self.sample.games else UNKNOWN

    def above(self, limit: float, leeway: float) -> Answer:
        """Within `leeway` of the limit, the figure may be called either way, so enough games always settle it."""
        strict = self.reader(self.sample.total.sums, STRICT_ALPHA) if self.sample.games else UNKNOWN
        is_above = strict.value > limit
        if not (strict.low > limit - leeway if is_above else strict.high < limit + leeway):
            return Answer(None, needs=frozenset([Need(self.sample, self.card)]), leans_to_yes=bool(is_above))
        shown = self.estimate
        return Answer(bool(is_above), bool(abs(shown.value - limit) <= leeway or shown.low <= limit <= shown.high))

    def below(self, limit: float, leeway: float) -> Answer:
        return ~self.above(limit, leeway)


def look(lab: Lab, needs: Iterable[Need], doing: str) -> bool:
    """Play the next look of each sample. False if none of them can grow."""
    cards: dict[Sample, set[int]] = {}
    for need in needs:
        if need.sample.can_grow:
            cards.setdefault(need.sample, set()).update(() if need.card is None else [need.card])
    looks = {sample: sample.next_look(tuple(sorted(open_cards))) for sample, open_cards in cards.items()}
    if looks:
        summaries = iter(play_sharing(lab, [each for experiments in looks.values() for each in experiments], doing))
        for sample, experiments in looks.items():
            sample.add([next(summaries) for _ in experiments])
    return bool(looks)


def settle(lab: Lab, ask: Callable[[], Iterable[Answer]], doing: str, most_games: int = MAX_GAMES) -> None:
    """Play until every answer is known, or its samples have reached their own limit or this one."""
    while look(lab, [need for each in ask() for need in each.needs if need.sample.games < most_games], doing):
        pass
