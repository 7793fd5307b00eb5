"""Is there one way to win, and what is never used? Both come from the sheets at the end of a game."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine import loop
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import Plot, Section, Table, listed, number, numbered, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import SHARE_UNIT
from bigday_sim.runs.stepped import SteppedPlan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Counts, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.common.result import entry
from bigday_sim.studies.common.standings import Standings

RARE, SMALLEST_GROUP, MOST_NAMED = 0.01, 0.05, 6


@dataclass(frozen=True)
class SheetPlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        runner, probe = self.loaded(grid, watch), self.rules.game.probes.sheet
        self.begin(runner)
        states, turns = runner.blocks["state"], np.zeros_like(runner.blocks["state"]["live"], np.int64)
        while not (runner.blocks["status"] == loop.FINISHED).all():
            turns += (states["moving"] != 0) & (states["seat"] >= 0)[:, np.newaxis]
            runner.play()
        real = self.standings(runner, grid)
        sums = {"rounds": grid.game_sums(real.rounds), "turns": grid.game_sums(grid.from_blocks(turns))}
        groups = _groups(real)
        if len(groups):
            winners = Counts(grid.by_deal(groups.sum(axis=1))[:, np.newaxis])
            sums["groups"] = grid.game_sums((groups * real.share).sum(axis=1))
            sums["points"] = winners.sums(grid.by_deal((groups[:, np.newaxis] * real.parts).sum(axis=2)))
        if probe:
            filled = grid.from_blocks(probe.filled(states, self.rules.model))
            sums["filled"] = grid.game_sums(filled.sum(axis=1), self.players * grid.played)
            sums["filled by winners"] = np.einsum("gsrol,psrol->gp", groups.astype(np.int64), filled)
            for name, amounts in probe.unspent(states, self.rules.model).items():
                sums[f"unspent {name}"] = grid.game_sums(
                    grid.from_blocks(amounts).sum(axis=1), self.players * grid.played
                )
        return real, Summary(sums)


def _groups(real: Results) -> Memory:
    """(part, seat, ...): whether this is a winner who scored most from this part."""
    if not len(real.parts):
        return real.parts
    return (real.parts.argmax(axis=0) == np.arange(len(real.parts)).reshape(-1, 1, 1, 1, 1)) & (real.share > 0)


def ways_to_win(evidence: Evidence) -> Answer:
    run, sums, fair = evidence.run, evidence.summary("sheets").sums, 1 / evidence.players
    rates = dict(zip(numbered(run.settings["styles"]), Standings(evidence.summary("styles")).win_rates, strict=True))
    if len(rates) < 2 and not run.game.score_parts:
        unknown = "That cannot be told from one bot. Name two or more that follow different plans."
        return Answer(unknown, Section("Is there one way to win?", [unknown]), {"styles": [], "winners": []})
    best, worst = (pick(rates, key=lambda name: np.nan_to_num(rates[name].value)) for pick in (max, min))
    summary = (
        f"Of {len(rates)} ways to play, {best} wins most, with {percent(rates[best])}, and {worst} least, with "
        f"{percent(rates[worst])}"
    )
    sentences = [f"{summary}, where {fair:.0%} is fair."]
    arguments = "The ways to play, against each other", evidence.footnote(run.games, "these bots"), [rates], fair
    plots, tables = [Plot("styles", "Each way of playing, against the others.", "rate_bars", arguments)], []
    shares = {
        part: intervals.rate(each, SHARE_UNIT)
        for part, each in zip(run.game.score_parts, sums.get("groups", ()), strict=False)
    }
    common = sorted(
        (part for part in shares if shares[part].value >= SMALLEST_GROUP), key=lambda part: -shares[part].value
    )
    if len(shares) > 1 and common:
        sentences.append(
            "A winner's largest source of points is "
            f"{listed([f'{part} in {percent(shares[part])}' for part in common])} of games."
        )
        places, footnote = [run.game.score_parts.index(part) for part in common], evidence.footnote(int(sums["games"]))
        scored = np.flatnonzero(sums["points"][..., intervals.TOTAL_SQUARED].any(axis=0))
        means = [
            [intervals.mean(each, run.game.score_unit) for each in sums["points"][place, scored]] for place in places
        ]
        rows = [[part, percent(shares[part]), *map(number, row)] for part, row in zip(common, means, strict=True)]
        tables.append(
            Table(
                "Winners' mean points, by their largest source",
                ["most from", "of winners", *(run.game.score_parts[part] for part in scored)],
                rows,
            )
        )
        for part, place in zip(common, places, strict=True) if "filled" in sums else ():
            filled = sums["filled by winners"][place] / (count := sums["points"][place, 0, intervals.COUNT])
            title = f"The sheet of a winner who scored most from {part}"
            arguments = title, f"{count:,.0f} winners, in {footnote}", run.settings["sheet"], filled
            plots.append(
                Plot(
                    f"winners_{part.replace(' ', '_')}",
                    f"{title}: how often each part is filled.",
                    "score_sheet",
                    arguments,
                )
            )
    facts = {
        "styles": [entry(name=name, games=rate.games, win_rate=rate) for name, rate in rates.items()],
        "winners": [entry(most_from=part, games=share.games, share=share) for part, share in shares.items()],
    }
    figures = {f"{name} wins": (rate, True) for name, rate in rates.items()}
    return Answer(" ".join(sentences), Section("Is there one way to win?", sentences, plots, tables), facts, figures)


def never_used(evidence: Evidence) -> Answer:
    found, parts = [evidence.summary("sheets", play).sums for play in evidence.plays], evidence.run.settings["sheet"]
    rates = [[intervals.rate(each) for each in sums["filled"]] for sums in found]
    summary = _rare(parts, rates[0], "")
    sentences = [summary, *([_rare(parts, rates[1], "casual ")] if rates[1:] else [])]
    facts: dict[str, Any] = {
        "sheet": [
            entry(part=part[0], sheets=rate.games, filled_rate=rate) for part, rate in zip(parts, rates[0], strict=True)
        ]
    }
    figures: dict[str, tuple[Estimate, bool]] = {}
    for name in (key.removeprefix("unspent ") for key in found[0] if key.startswith("unspent ")):
        (left, gained), *casual = ([intervals.mean(each) for each in sums[f"unspent {name}"]] for sums in found)
        sentences.append(f"A player ends with {number(left)} {name} unspent, of {number(gained)} gained.")
        sentences[-1] += "".join(f" A casual player ends with {number(each[0])}." for each in casual)
        facts, figures = facts | entry(**{f"unspent_{name}": left}), figures | {f"unspent {name}": (left, False)}
    reach, filled = max(rate.reach for rate in rates[0]), [rate.value for rate in rates[0]]
    footnote = f"Each to ±{100 * reach:.1f} or better. {evidence.footnote(int(found[0]['games']))}"
    plot = Plot(
        "sheet",
        "How often each part of the sheet is filled.",
        "score_sheet",
        ("What is filled by the end", footnote, parts, filled),
    )
    rows = [[part[1], *map(percent, each)] for part, *each in zip(parts, *rates, strict=True)]
    table = Table(
        "How often each part is filled",
        ["part", evidence.bots, *["casual players"] * len(rates[1:])],
        rows,
        in_terminal=False,
    )
    return Answer(summary, Section("What is never used?", sentences, [plot], [table]), facts, figures)


def _rare(parts: list[list[Any]], rates: list[Estimate], kind: str) -> str:
    rare = [part[1] for part, rate in zip(parts, rates, strict=True) if rate.high < RARE]
    rare[MOST_NAMED:] = [f"{len(rare) - MOST_NAMED} more"] * (len(rare) > MOST_NAMED)
    if not rare:
        return (
            f"No part of the sheet is clearly filled by under {RARE:.0%} of {kind}players, over "
            f"{rates[0].games:,} sheets."
        )
    return f"Under {RARE:.0%} of {kind}players fill {listed(rare)}, over {rates[0].games:,} sheets."
