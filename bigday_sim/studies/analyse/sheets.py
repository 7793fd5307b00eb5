"""Is there one way to win, and what is never used? Both come from the sheets at the end of a game."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import SheetPart
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, Table, in_words, listed, number, numbered, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.standings import Standings
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import SHARE_UNIT, Counts, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Headline, amount
from bigday_sim.studies.analyse.request import Kind
from bigday_sim.studies.common.result import entry

RARE, SMALLEST_GROUP, MOST_NAMED = 0.01, 0.05, 6


@dataclass(frozen=True)
class SheetPlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        games, probe = self.begin(grid, watch), self.rules.game.probes.sheet
        states, turns = games.states, np.zeros(games.moving.shape, np.int64)
        while not games.is_over:
            turns += games.moving & (states["seat"] >= 0)[:, np.newaxis]
            games.step()
        real = self.standings(games, grid)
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
    """(part, seat, ...): whether this is a winner who scored most from this part. One with no points is in no group."""
    if not len(real.parts):
        return real.parts
    is_largest = real.parts.argmax(axis=0) == np.arange(len(real.parts)).reshape(-1, 1, 1, 1, 1)
    return is_largest & (real.parts > 0) & (real.share > 0)


def ways_to_win(evidence: Evidence) -> Answer:
    title, styles, fair = "Is there one way to win?", numbered(evidence.request.styles), 1 / evidence.players
    rates = dict(zip(styles, Standings(evidence.summary(Kind.STYLES)).win_rates, strict=True))
    section = Section(title, [])
    if played := {in_words(name): rate for name, rate in rates.items() if rate.games and len(rates) > 1}:
        best, worst = max(played, key=lambda name: played[name].value), min(played, key=lambda name: played[name].value)
        if played[best].low > played[worst].high:
            section.sentences.append(
                f"Of {len(played)} ways to play, {best} wins most, with {percent(played[best])}, and {worst} least, "
                f"with {percent(played[worst])}, where {fair:.0%} is fair."
            )
        else:
            section.sentences.append(
                f"None of {len(played)} ways to play clearly wins more than another: they win from "
                f"{percent(played[worst])} to {percent(played[best])}, where {fair:.0%} is fair."
            )
        footnote = evidence.footnote(evidence.run.games, "these bots")
        draw = partial(plots.rate_bars, "The ways to play, against each other", footnote, [played], fair)
        section.plots.append(Plot("styles", "Each way of playing, against the others.", draw))
    else:
        section.sentences.append("That cannot be told from one bot. Name two or more that follow different plans.")
    groups = evidence.sums(Kind.SHEETS).get("groups", ())
    shares = {
        part: intervals.rate(each, SHARE_UNIT)
        for part, each in zip(evidence.run.game.score_parts, groups, strict=False)
    }
    _add_winners(section, evidence, shares)
    facts = {
        "styles": [entry(name=name, games=rate.games, win_rate=rate) for name, rate in rates.items() if played],
        "winners": [entry(most_from=part, games=share.games, share=share) for part, share in shares.items()],
    }
    figures = {f"{name} wins": Headline(rate, is_rate=True) for name, rate in rates.items() if played}
    return Answer(" ".join(section.sentences), section, facts, figures)


def _add_winners(section: Section, evidence: Evidence, shares: dict[str, Estimate]) -> None:
    """Winners are grouped by their largest source of points."""
    common = sorted(
        (part for part in shares if shares[part].value >= SMALLEST_GROUP), key=lambda part: -shares[part].value
    )
    if len(shares) < 2 or not common:
        return
    sources = listed([f"{part} in {percent(shares[part])}" for part in common])
    section.sentences.append(f"A winner's largest source of points is {sources} of games.")
    sums, game, rows = evidence.sums(Kind.SHEETS), evidence.run.game, []
    scored = np.flatnonzero(sums["points"][..., intervals.TOTAL_SQUARED].any(axis=0))
    for part in common:
        place = game.score_parts.index(part)
        means = (intervals.mean(each, game.score_unit) for each in sums["points"][place, scored])
        rows.append([part, percent(shares[part]), *map(number, means)])
        if evidence.request.sheet:
            winners = sums["points"][place, 0, intervals.COUNT]
            title = f"The sheet of a winner who scored most from {part}"
            footnote = f"{winners:,.0f} winners, in {evidence.footnote(int(sums['games']))}"
            draw = partial(
                plots.score_sheet, title, footnote, evidence.request.sheet, sums["filled by winners"][place] / winners
            )
            section.plots.append(
                Plot(f"winners_{part.replace(' ', '_')}", f"{title}: how often each part is filled.", draw)
            )
    columns = ["most from", "of winners", *(game.score_parts[part] for part in scored)]
    section.tables.append(Table("Winners' mean points, by their largest source", columns, rows))


def never_used(evidence: Evidence) -> Answer:
    sums, casual, parts = evidence.sums(Kind.SHEETS), evidence.casual_sums(Kind.SHEETS), evidence.request.sheet or []
    rates = [intervals.rate(each) for each in sums["filled"]]
    sentences, columns = [_rare(parts, rates, "players")], {evidence.bots: rates}
    if casual:
        columns["casual players"] = [intervals.rate(each) for each in casual["filled"]]
        sentences.append(_rare(parts, columns["casual players"], "casual players"))
    filled = zip(parts, rates, strict=True)
    facts: dict[str, Any] = {
        "sheet": [entry(part=part.path, sheets=rate.games, filled_rate=rate) for part, rate in filled]
    }
    figures = {}
    for key in (key for key in sums if key.startswith("unspent ")):
        name, (left, gained) = key.removeprefix("unspent "), map(intervals.mean, sums[key])
        sentences.append(f"A player ends with {amount(left)} {name} unspent, of {amount(gained)} gained.")
        if casual:
            sentences[-1] += f" A casual player ends with {amount(intervals.mean(casual[key][0]))}."
        facts |= entry(**{f"unspent_{name}": left})
        figures[key] = Headline(left)
    reach = max(rate.reach for rate in rates)
    footnote = f"Each to ±{100 * reach:.1f} or better. {evidence.footnote(int(sums['games']))}"
    draw = partial(plots.score_sheet, "What is filled by the end", footnote, parts, [rate.value for rate in rates])
    rows = [[part.name, *(percent(each[row]) for each in columns.values())] for row, part in enumerate(parts)]
    table = Table("How often each part is filled", ["part", *columns], rows, in_terminal=False)
    plot = Plot("sheet", "How often each part of the sheet is filled.", draw)
    return Answer(sentences[0], Section("What is never used?", sentences, [plot], [table]), facts, figures)


def _rare(parts: list[SheetPart], rates: list[Estimate], who: str) -> str:
    rare, sheets = [part.name for part, rate in zip(parts, rates, strict=True) if rate.high < RARE], rates[0].games
    if not rare and (unused := [part.name for part, rate in zip(parts, rates, strict=True) if not rate.value]):
        return f"In {sheets:,} sheets of {who}, nobody filled {listed(unused, most=MOST_NAMED)}."
    if not rare:
        return f"No part of the sheet is clearly filled by under {RARE:.0%} of {who}, over {sheets:,} sheets."
    return f"Under {RARE:.0%} of {who} fill {listed(rare, most=MOST_NAMED)}, over {sheets:,} sheets."
