"""Do real people play like this? Their games are set among simulated samples of the same size, for each rung."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, Table, in_words, listed, player_count, seat_name
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, histogram
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.analyse.request import CASUAL, Kind
from bigday_sim.studies.analyse.scores.reading import Playtest, Reading, counted

FEWEST_GAMES, SAMPLES, WHOLE_WIN = 5, 20_000, 840
TITLE = "Do real people play like this?"
RANGES = "For each rung, the range that 95% of samples of this many games fall in."
WORDS = {"mean_score": "the mean score", "mean_margin": "the winning margin", "mean_rounds": "the number of rounds"}


def _per_game(scores: Memory) -> dict[str, Memory]:
    """From scores by seat. A tie for the top score is shared, as a sheet of scores cannot show the tie-break."""
    ranked, is_top = np.sort(scores, axis=0), scores == scores.max(axis=0)
    wins = {f"seat_{seat}": WHOLE_WIN * each // is_top.sum(axis=0) for seat, each in enumerate(is_top)}
    return {"mean_score": scores.sum(axis=0), "mean_margin": ranked[-1] - ranked[-2], **wins}


@dataclass(frozen=True)
class SamplePlan(Plan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results = self.results(grid, watch)
        measures = _per_game(results.score[:, grid.played].astype(np.int64)) | {
            "mean_rounds": results.rounds[grid.played]
        }
        return results, Summary({}, {name: histogram(values) for name, values in measures.items()})


class Fit(NamedTuple):
    """Of the playtests to one rung."""

    expected: dict[str, Estimate]
    """Each measure's mean, and the range of 95% of samples as large as the playtests."""
    differs: list[str]
    misfit: float


def _fit(seen: dict[str, Memory], simulated: Summary, units: dict[str, float], seed: int) -> Fit:
    expected, differs, misfit, rng = {}, [], 0.0, np.random.default_rng(seed)
    for name, observed in seen.items():
        values, counts = simulated.counts[name]
        values, odds, mean = values * units[name], counts / counts.sum(), observed.mean()
        centre = values @ odds
        # The simulation is a sample too, which matters once the playtests are many.
        widening = (1 + len(observed) / counts.sum()) ** 0.5
        means = centre + widening * (rng.multinomial(len(observed), odds, SAMPLES) @ values / len(observed) - centre)
        means = np.clip(means, *_limits(name))
        tail = min(np.mean(means <= mean + 1e-9), np.mean(means >= mean - 1e-9))
        if tail < ALPHA / len(seen) / 2:
            differs.append(name)
        spread = max(means.std(), units[name] / len(observed))
        misfit += ((mean - centre) / spread) ** 2 + 2 * np.log(spread)
        low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
        expected[name] = Estimate(float(centre), min(low, centre), max(high, centre), len(observed))
    return Fit(expected, differs, misfit)


def _limits(measure: str) -> tuple[float, float]:
    """Widening must not carry a range past what the measure can be."""
    if measure == "mean_score":
        return -np.inf, np.inf
    return (0, np.inf) if measure in WORDS else (0, 1)


def answer(evidence: Evidence, reading: Reading) -> Answer:
    games = [game for game in reading.games if len(game.scores) == evidence.players]
    facts: dict[str, Any] = {"games": len(games), "read": _what_was_read(reading)}
    if len(games) < FEWEST_GAMES:
        sentence = (
            f"With {counted(len(games), 'playtest')} at {player_count(evidence.players)}, there are too few games to "
            f"tell; it takes at least {FEWEST_GAMES}."
        )
        facts |= {"resembles": None, "differs": [], "consistent_with": [], "measures": []}
        section = Section(TITLE, [sentence, reading.sentence, *reading.notices])
        return Answer(f"{sentence} {reading.sentence}", section, {"playtests": facts})

    seen = _observed(games, evidence.players)
    fits = _fits(evidence, seen)
    best = min(fits, key=lambda name: (bool(fits[name].differs), fits[name].misfit))
    fit, agreeing = fits[best], [name for name in fits if not fits[name].differs]
    others = [name for name in agreeing if name != best]
    verdict = [f"The {len(games):,} playtests look most like games of {in_words(best)}, {_agreement(fit)}."]
    if others:
        verdict.append(f"There are too few games to tell that from {listed([in_words(name) for name in others])}.")
    verdict.append(reading.sentence)
    sentences = [*verdict, *reading.notices]
    if missing := [word for word, measure in (("seats", "seat_0"), ("rounds", "mean_rounds")) if measure not in seen]:
        sentences.append(f"The file gives too few {listed(missing)} to compare those.")

    facts |= {"resembles": best, "differs": fit.differs, "consistent_with": [best, *others] if agreeing else []}
    facts["measures"] = [
        {
            "measure": name,
            "games": len(values),
            "playtests": values.mean(),
            "simulated": fit.expected[name].value,
            "simulated_range": fit.expected[name].interval,
        }
        for name, values in seen.items()
    ]
    section = Section(TITLE, sentences, [_plot(evidence, seen, fits)], [_table(seen, fits)])
    return Answer(" ".join(verdict), section, {"playtests": facts})


def _what_was_read(reading: Reading) -> dict[str, Any]:
    sizes = [{"players": players, "games": games} for players, games in reading.sizes.items()]
    with_seats = sum(game.in_seat_order for game in reading.games)
    counts = {"games": len(reading.games), "by_players": sizes, "games_with_seats": with_seats}
    return counts | reading.model_dump(exclude={"games"})


def _observed(games: list[Playtest], players: int) -> dict[str, Memory]:
    measures = _per_game(np.array([game.scores for game in games]).T)
    has_seats = [game.in_seat_order for game in games]
    seen = {
        "mean_score": measures.pop("mean_score") / players,
        "mean_margin": measures.pop("mean_margin"),
        "mean_rounds": np.array([game.rounds for game in games if game.rounds]),
        **{name: wins[has_seats] / WHOLE_WIN for name, wins in measures.items()},
    }
    return {name: values for name, values in seen.items() if len(values) >= FEWEST_GAMES}


def _fits(evidence: Evidence, seen: dict[str, Memory]) -> dict[str, Fit]:
    run, request = evidence.run, evidence.request
    units = dict.fromkeys(seen, 1 / WHOLE_WIN) | {"mean_margin": run.game.score_unit, "mean_rounds": 1}
    units["mean_score"] = run.game.score_unit / evidence.players
    rungs = {name: place for place, name in enumerate(request.ladder) if name not in request.slow}
    fits = {name: _fit(seen, evidence.summary(Kind.RUNG, place), units, run.seed) for name, place in rungs.items()}
    if all(fit.differs for fit in fits.values()):  # A table of mixed strategies is on no one rung.
        mixed = _fit(seen, evidence.summary(Kind.RUNG, CASUAL), units, run.seed)
        if not mixed.differs:
            fits[listed(request.casual)] = mixed
    return fits


def _agreement(fit: Fit) -> str:
    if fit.differs:
        return f"but they differ from those in {listed([_words(name) for name in fit.differs])}"
    return "and agree with them on every measure"


def _table(seen: dict[str, Memory], fits: dict[str, Fit]) -> Table:
    rows = [
        [_words(name), _shown(name, values.mean()), *(_range(name, each.expected[name]) for each in fits.values())]
        for name, values in seen.items()
    ]
    return Table("The playtests beside each rung", ["measure", "playtests", *map(in_words, fits)], rows, RANGES)


def _plot(evidence: Evidence, seen: dict[str, Memory], fits: dict[str, Fit]) -> Plot:
    panels = {_words(name): [each.expected[name] for each in fits.values()] for name in seen if name in WORDS}
    marks = {_words(name): [float(values.mean())] for name, values in seen.items()}
    title = "The playtests (dashed) beside each rung"
    footnote = evidence.footnote(len(seen["mean_score"]), "real people")
    names = [in_words(name) for name in fits]
    return Plot("playtests", RANGES, partial(plots.interval_rows, title, footnote, names, panels, 1, marks))


def _words(measure: str) -> str:
    return WORDS.get(measure) or f"the {seat_name(int(measure[-1]))}'s wins"


def _shown(measure: str, value: float) -> str:
    return f"{value:z.1f}" if measure in WORDS else f"{value:z.0%}"


def _range(measure: str, expected: Estimate) -> str:
    return f"{_shown(measure, expected.low)} to {_shown(measure, expected.high)}"
