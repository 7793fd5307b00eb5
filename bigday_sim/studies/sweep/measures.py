"""What a sweep can plot, and the experiment that each measure comes from."""

from collections.abc import Callable
from typing import NamedTuple

from bigday_sim.present.document import numbered
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.effects import Effects, Swing, half_time_leader
from bigday_sim.studies.common.paired import Paired

Series = dict[str, Estimate]


class Measure(NamedTuple):
    title: str
    unit: str
    scale: float
    experiment: str
    """`games`, or one that only some games have: `effects`, `forks` or `areas`."""
    read: Callable[[Summary, Manifest], Series]


def _labels(run: Manifest, of: str) -> list[str]:
    return numbered(run.names) if of == "bots" else [f"seat {seat}" for seat in range(run.players)]


def _rates(of: str) -> Callable[[Summary, Manifest], Series]:
    return lambda summary, run: dict(zip(_labels(run, of), Paired(summary).rates(of), strict=True))


def _scores(summary: Summary, run: Manifest) -> Series:
    return dict(zip(_labels(run, "bots"), Paired(summary, run.game.score_unit).points("bots"), strict=True))


def _mean(of: str) -> Callable[[Summary, Manifest], Series]:
    return lambda summary, run: {of: Paired(summary, run.game.score_unit).mean(of)}


def _spreads(summary: Summary, run: Manifest) -> Series:
    return {"strategies": Paired(summary).spread("bots"), "seats": Paired(summary).spread("seats")}


def _endings(summary: Summary, run: Manifest) -> Series:
    return dict(zip(run.game.endings, Paired(summary).endings, strict=True))


def _swings(part: str) -> Callable[[Summary, Manifest], Series]:
    return lambda summary, run: {
        name: getattr(Swing.of(summary, card), part) for name, card in run.settings["cards"].items()
    }


def _effects(of: str) -> Callable[[Summary, Manifest], Series]:
    def read(summary: Summary, run: Manifest) -> Series:
        cards = {name: Effects.of(summary, version) for version, name in enumerate(run.settings["cards"], 1)}
        if of == "rounds":
            return {name: effects.rounds for name, effects in cards.items()}
        return {
            label if len(cards) == 1 else f"{name}: {label}": effect
            for name, effects in cards.items()
            for label, effect in zip(_labels(run, of), getattr(effects, of), strict=True)
        }

    return read


def _areas(summary: Summary, run: Manifest) -> Series:
    return {
        area: Paired(summary).rate_changes("bots", version)[0] for version, area in enumerate(run.settings["areas"], 1)
    }


POINTS = "percentage points of win rate"
MEASURES = {
    "win_rates": Measure("Win rate by bot", "%", 100, "games", _rates("bots")),
    "scores": Measure("Mean score by bot", "points", 1, "games", _scores),
    "seats": Measure("Win rate by seat", "%", 100, "games", _rates("seats")),
    "spread": Measure("Best win rate less worst", POINTS, 100, "games", _spreads),
    "rounds": Measure("Length", "rounds", 1, "games", _mean("rounds")),
    "margin": Measure("Winning margin", "points", 1, "games", _mean("margin")),
    "endings": Measure("How games end", "%", 100, "games", _endings),
    "half_time": Measure(
        "The half-time leader wins", "%", 100, "forks", lambda summary, run: {"leader": half_time_leader(summary)}
    ),
    "swing": Measure("Swing", POINTS, 100, "forks", _swings("swing")),
    "reward": Measure("The reward's effect", POINTS, 100, "forks", _swings("reward")),
    "penalty": Measure("The penalty's effect", POINTS, 100, "forks", _swings("penalty")),
    "all_tied": Measure("All players tie", "%", 100, "forks", _swings("all_tied")),
    "chosen": Measure("How often the card is chosen", "% of what chance would give", 100, "forks", _swings("chosen")),
    "bot_effects": Measure("The card's effect on each bot", POINTS, 100, "effects", _effects("bots")),
    "seat_effects": Measure("The card's effect on each seat", POINTS, 100, "effects", _effects("seats")),
    "length_effect": Measure("The card's effect on the length", "rounds", 1, "effects", _effects("rounds")),
    "areas": Measure("The cost of being forbidden an area", POINTS, 100, "areas", _areas),
}


def measure_of(name: str, run: Manifest) -> Measure:
    in_points = run.is_for_points() and name in ("swing", "reward", "penalty")
    return MEASURES[name]._replace(unit="points", scale=1) if in_points else MEASURES[name]
