"""Do real people play like this? Their games are set among simulated samples of the same size, for each rung."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, Table, listed, seat_name
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary, histogram
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.analyse.request import CASUAL, Kind

FEWEST_GAMES, SAMPLES, WHOLE_WIN = 5, 20_000, 840
TITLE = "Do real people play like this?"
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
        tail = min(np.mean(means <= mean + 1e-9), np.mean(means >= mean - 1e-9))
        differs += [name] * bool(tail < ALPHA / len(seen) / 2)
        spread = max(means.std(), units[name] / len(observed))
        misfit += ((mean - centre) / spread) ** 2 + 2 * np.log(spread)
        low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
        expected[name] = Estimate(float(centre), min(low, centre), max(high, centre), len(observed))
    return Fit(expected, differs, misfit)


def answer(evidence: Evidence) -> Answer:
    run, players = evidence.run, evidence.players
    games = [game for game in evidence.playtests if len(game["scores"]) == players]
    facts: dict[str, Any] = {
        "games": len(games),
        "resembles": None,
        "differs": [],
        "consistent_with": [],
        "measures": [],
    }
    if len(games) < FEWEST_GAMES:
        sentence = (
            f"With {len(games)} playtests at {players} players, there are too few games to tell; it takes at least "
            f"{FEWEST_GAMES}."
        )
        return Answer(sentence, Section(TITLE, [sentence]), {"playtests": facts})
    seen = _observed(games, players)
    units = dict.fromkeys(seen, 1 / WHOLE_WIN) | {"mean_margin": run.game.score_unit, "mean_rounds": 1}
    units["mean_score"] = run.game.score_unit / players
    rungs = {name: place for place, name in enumerate(evidence.request.ladder) if name not in evidence.request.slow}
    fits = {name: _fit(seen, evidence.summary(Kind.RUNG, place), units, run.seed) for name, place in rungs.items()}
    if all(fit.differs for fit in fits.values()):  # a table of mixed strategies is on no one rung
        mixed = _fit(seen, evidence.summary(Kind.RUNG, CASUAL), units, run.seed)
        fits |= {} if mixed.differs else {listed(evidence.request.casual): mixed}
    best = min(fits, key=lambda name: (bool(fits[name].differs), fits[name].misfit))
    fit, others = fits[best], [name for name in fits if name != best and not fits[name].differs]

    summary = f"The {len(games):,} playtests look most like games of {best}"
    summary += (
        f", but they differ from those in {listed([_words(name) for name in fit.differs])}."
        if fit.differs
        else ", and agree with them on every measure."
    )
    sentences = [summary] + [f"There are too few games to tell that from {listed(others)}."] * bool(others)
    missing = ["seats"] * ("seat_0" not in seen) + ["rounds"] * ("mean_rounds" not in seen)
    sentences += [f"The file gives too few {listed(missing)} to compare those."] * bool(missing)
    rows = [
        [_words(name), _shown(name, values.mean()), *(_range(name, each.expected[name]) for each in fits.values())]
        for name, values in seen.items()
    ]
    note = "For each rung, the range that 95% of samples of this many games fall in."
    table = Table("The playtests beside each rung", ["measure", "playtests", *fits], rows, note)
    panels = {_words(name): [each.expected[name] for each in fits.values()] for name in seen if name in WORDS}
    marks = {_words(name): [float(values.mean())] for name, values in seen.items()}
    arguments = (
        "The playtests (dashed) beside each rung",
        evidence.footnote(len(games), "real people"),
        list(fits),
        panels,
        1,
        marks,
    )
    facts |= {"resembles": best, "differs": fit.differs, "consistent_with": [best] * (not fit.differs) + others}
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
    plot = Plot("playtests", note, partial(plots.interval_rows, *arguments))
    return Answer(
        " ".join(sentences[: 1 + bool(others)]), Section(TITLE, sentences, [plot], [table]), {"playtests": facts}
    )


def _observed(games: list[dict[str, Any]], players: int) -> dict[str, Memory]:
    measures, in_order = (
        _per_game(np.array([game["scores"] for game in games]).T),
        [game["in_seat_order"] for game in games],
    )
    seen = {
        "mean_score": measures.pop("mean_score") / players,
        "mean_margin": measures.pop("mean_margin"),
        "mean_rounds": np.array([game["rounds"] for game in games if game["rounds"]]),
        **{name: wins[in_order] / WHOLE_WIN for name, wins in measures.items()},
    }
    return {name: values for name, values in seen.items() if len(values) >= FEWEST_GAMES}


def _words(measure: str) -> str:
    return WORDS.get(measure) or f"the {seat_name(int(measure[-1]))}'s wins"


def _shown(measure: str, value: float) -> str:
    return f"{value:.1f}" if measure in WORDS else f"{value:z.0%}"


def _range(measure: str, expected: Estimate) -> str:
    return f"{_shown(measure, expected.low)} to {_shown(measure, expected.high)}"
