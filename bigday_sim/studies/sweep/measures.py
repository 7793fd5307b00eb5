"""What a sweep can plot, and the experiment that each measure comes from."""

from collections.abc import Callable
from enum import StrEnum, auto
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic import BaseModel

from bigday_sim.present.document import numbered
from bigday_sim.sampling.samples import Sums
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Measure, Paired
from bigday_sim.stats.swings import Swing, half_time_leader
from bigday_sim.store.manifest import Manifest

Series = dict[str, Estimate]


class Request(BaseModel):
    vary: list[tuple[str, list[Any]]]
    measures: list[str]
    cards: dict[str, int]
    """Those that are measured, each with its place in the deck."""
    areas: list[str]


class Source(StrEnum):
    """The experiments. Only some games have the last three."""

    GAMES = auto()
    EFFECTS = auto()
    FORKS = auto()
    AREAS = auto()


class Point(NamedTuple):
    """The sums of one experiment at one point of a sweep."""

    sums: Sums
    run: Manifest
    request: Request

    @property
    def paired(self) -> Paired:
        return Paired(self.sums, self.run.game.score_unit)

    def names(self, measure: Measure) -> list[str]:
        if measure is Measure.SEAT_WINS:
            return [f"seat {seat}" for seat in range(self.run.players)]
        return numbered(self.run.names) if measure in (Measure.BOT_WINS, Measure.BOT_SCORES) else [str(measure)]


class Plotted(NamedTuple):
    title: str
    unit: str
    scale: float
    source: Source
    read: Callable[[Point], Series]


def _values(measure: Measure) -> Callable[[Point], Series]:
    return lambda point: dict(zip(point.names(measure), point.paired.estimates(measure), strict=True))


def _spreads(point: Point) -> Series:
    return {"strategies": point.paired.spread(Measure.BOT_WINS), "seats": point.paired.spread(Measure.SEAT_WINS)}


def _endings(point: Point) -> Series:
    return dict(zip(point.run.game.endings, point.paired.endings, strict=True))


def _half_time(point: Point) -> Series:
    return {"leader": half_time_leader(point.sums)}


def _swings(part: Callable[[Swing], Estimate]) -> Callable[[Point], Series]:
    return lambda point: {name: part(Swing.of(point.sums, card)) for name, card in point.request.cards.items()}


def _effects(measure: Measure) -> Callable[[Point], Series]:
    def read(point: Point) -> Series:
        series = {}
        for version, card in enumerate(point.request.cards, 1):
            for name, effect in zip(point.names(measure), point.paired.changes(measure, version), strict=True):
                if measure is Measure.ROUNDS:
                    series[card] = effect
                else:
                    series[name if len(point.request.cards) == 1 else f"{card}: {name}"] = effect
        return series

    return read


def _areas(point: Point) -> Series:
    areas = enumerate(point.request.areas, 1)
    return {area: point.paired.change(Measure.BOT_WINS, version=version) for version, area in areas}


POINTS = "percentage points of win rate"
GAMES, EFFECTS, FORKS, AREAS = Source
MEASURES = {
    "win_rates": Plotted("Win rate by bot", "%", 100, GAMES, _values(Measure.BOT_WINS)),
    "scores": Plotted("Mean score by bot", "points", 1, GAMES, _values(Measure.BOT_SCORES)),
    "seats": Plotted("Win rate by seat", "%", 100, GAMES, _values(Measure.SEAT_WINS)),
    "spread": Plotted("Best win rate less worst", POINTS, 100, GAMES, _spreads),
    "rounds": Plotted("Length", "rounds", 1, GAMES, _values(Measure.ROUNDS)),
    "margin": Plotted("Winning margin", "points", 1, GAMES, _values(Measure.MARGIN)),
    "endings": Plotted("How games end", "%", 100, GAMES, _endings),
    "half_time": Plotted("The half-time leader wins", "%", 100, FORKS, _half_time),
    "swing": Plotted("Swing", POINTS, 100, FORKS, _swings(attrgetter("swing"))),
    "reward": Plotted("The reward's effect", POINTS, 100, FORKS, _swings(attrgetter("for_winner"))),
    "penalty": Plotted("The penalty's effect", POINTS, 100, FORKS, _swings(attrgetter("for_loser"))),
    "all_tied": Plotted("All players tie", "%", 100, FORKS, _swings(attrgetter("all_tied"))),
    "chosen": Plotted("How often the card is chosen", "% of chance", 100, FORKS, _swings(attrgetter("chosen"))),
    "bot_effects": Plotted("The card's effect on each bot", POINTS, 100, EFFECTS, _effects(Measure.BOT_WINS)),
    "seat_effects": Plotted("The card's effect on each seat", POINTS, 100, EFFECTS, _effects(Measure.SEAT_WINS)),
    "length_effect": Plotted("The card's effect on the length", "rounds", 1, EFFECTS, _effects(Measure.ROUNDS)),
    "areas": Plotted("The cost of being forbidden an area", POINTS, 100, AREAS, _areas),
}


def measure_of(name: str, run: Manifest) -> Plotted:
    in_points = run.is_for_points() and name in ("swing", "reward", "penalty")
    return MEASURES[name]._replace(unit="points", scale=1) if in_points else MEASURES[name]
