"""A tournament's result in words, tables and plots."""

from typing import NamedTuple

import numpy as np

from bigday_sim.present.document import (
    Document,
    Plot,
    Table,
    in_percent,
    listed,
    number,
    percent,
    player_count,
    seat_name,
)
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import footnote_for, new_document
from bigday_sim.studies.common.standings import Standings
from bigday_sim.studies.tournament.league import League

UNEVEN_SEATS = 5
"""Percentage points from a fair share."""


class Findings(NamedTuple):
    run: Manifest
    names: list[str]
    standings: Standings
    league: League | None


def report(found: Findings, seconds: float | None, played_now: int) -> Document:
    run, standings = found.run, found.standings
    sample = f"{standings.games:,} games at {player_count(run.players)}"
    document = new_document(run, "tournament", sample, _verdict(found))
    if standings.games < run.games:
        document.verdict.insert(0, f"This run is unfinished: it has {standings.games:,} of {run.games:,} games.")
    means = [[number(mean)] for mean in standings.seat_scores] or [[]] * run.players
    seats = [[f"seat {seat}", percent(rate), *means[seat]] for seat, rate in enumerate(standings.seat_rates)]
    by_seat = Table("Seats", ["seat", "win rate", "mean score"][: len(seats[0])], seats)
    document.tables = [_wins(found), _scores(found), *_points(found), by_seat] if run.players > 1 else [_scores(found)]
    document.plots = _plots(found, footnote_for(run, sample))[run.players == 1 :]
    if found.league:
        _add_league(document, found.league, found.names, footnote_for(run, sample))
    if seconds and played_now:
        document.timing = f"Played {played_now:,} games in {seconds:.2f} s, {played_now / seconds:,.0f} a second."
    return document


def _verdict(found: Findings) -> list[str]:
    standings, names = found.standings, found.names
    for_points = found.run.is_for_points()
    rates = list(map(standings.mean_score, range(len(names)))) if for_points else standings.win_rates
    best = int(np.nanargmax([rate.value for rate in rates]))
    level = [names[bot] for bot, rate in enumerate(rates) if bot != best and rate.high >= rates[best].low]
    leader = f"{names[best]} wins most: {percent(rates[best])}, where {1 / found.run.players:.0%} is fair."
    leader = f"Points are the aim, and {names[best]} scores most: {number(rates[best])}." if for_points else leader
    if level:
        leader += f" Its interval overlaps that of {listed(level)}; more games may tell them apart."
    short, long = standings.rounds_quantile(0.05), standings.rounds_quantile(0.95)
    length = f"A game lasts {number(standings.rounds)} rounds; nine in ten last {short.value:g} to {long.value:g}."
    return [leader] * bool(names[1:] or found.run.players == 1) + _uneven_seats(standings.seat_rates) + [length]


def _uneven_seats(rates: list[Estimate]) -> list[str]:
    fair, reach = 1 / len(rates), UNEVEN_SEATS / 100
    if not any(rate.low > fair + reach or rate.high < fair - reach for rate in rates):
        return []
    best, worst = (pick(range(len(rates)), key=lambda seat: rates[seat].value) for pick in (max, min))
    return [
        f"The seats are far from level: the {seat_name(best)} wins {percent(rates[best])}, "
        f"and the {seat_name(worst)} {percent(rates[worst])}."
    ]


def _wins(found: Findings) -> Table:
    standings, league = found.standings, found.league
    rows = [
        [name, f"{rate.games:,}", percent(rate), *([number(league.ratings[bot], sign="+")] if league else [])]
        for bot, (name, rate) in enumerate(zip(found.names, standings.win_rates, strict=True))
    ]
    note = "Ratings are on Elo's scale, from whole finishing orders." if league else ""
    return Table("Wins", ["bot", "games", "win rate", *(["rating"] if league else [])], rows, note)


def _scores(found: Findings) -> Table:
    standings, rows = found.standings, []
    for bot, name in enumerate(found.names):
        quantiles = (standings.score_quantile(bot, fraction) for fraction in (0.05, 0.5, 0.95))
        shown = [f"{each.value:g} ±{max(each.reach, 0.5):g}" if each.games else "" for each in quantiles]
        rows.append([name, number(standings.mean_score(bot)), number(standings.score_spread(bot)), *shown])
    return Table("Scores", ["bot", "mean", "spread (sd)", "5%", "median", "95%"], rows)


def _points(found: Findings) -> list[Table]:
    parts = found.run.game.score_parts
    points = [found.standings.points(bot) for bot in range(len(found.names))]
    rows = [[name, *(f"{each.value:z.1f}" for each in row)] for name, row in zip(found.names, points, strict=True)]
    reach = max((each.reach for row in points for each in row if each.games), default=0)
    note = f"Mean points a game, each to ±{np.ceil(10 * reach) / 10:g} or better.".replace("inf", "∞")
    return [Table("Where the points came from", ["bot", *parts], rows, note)] if parts else []


def _plots(found: Findings, footnote: str) -> list[Plot]:
    standings, names, run = found.standings, found.names, found.run
    rates = [
        dict(zip(names, standings.win_rates, strict=True)),
        {f"seat {seat}": rate for seat, rate in enumerate(standings.seat_rates)},
    ]
    scores = {name: standings.scores(bot) for bot, name in enumerate(names) if standings.win_rates[bot].games}
    points = np.array([[each.value for each in standings.points(bot)] for bot in range(len(names))])
    parts = dict(zip(run.game.score_parts, points.T.tolist(), strict=True))
    plots = [
        Plot(
            "win_rates",
            "Win rates by bot and by seat, with 95% intervals.",
            "rate_bars",
            ("Who wins", footnote, rates, 1 / run.players),
        ),
        Plot(
            "scores",
            "How each bot's final scores are spread.",
            "distributions",
            ("Final scores", footnote, "score", scores),
        ),
    ]
    if parts:
        caption = "Each bot's mean score, by where it came from."
        title = "Where the points came from"
        plots.append(Plot("points", caption, "stacked_bars", (title, footnote, names, parts)))
    return plots


def _add_league(document: Document, league: League, names: list[str], footnote: str) -> None:
    if league.cycle:
        pairs = zip(league.cycle, [*league.cycle[1:], league.cycle[0]], strict=True)
        beats = [f"{names[bot]} beats {names[rival]}, {percent(league.ahead[bot][rival])}" for bot, rival in pairs]
        document.verdict.append(f"Rock, paper, scissors: {'; '.join(beats)}. One rating cannot show that.")
    ranked = sorted(range(len(names)), key=lambda bot: -league.ratings[bot].value)
    ordered, ratings = [names[bot] for bot in ranked], [league.ratings[bot] for bot in ranked]
    cells, reach = in_percent([[league.ahead[bot][rival] for rival in ranked] for bot in ranked])
    title, meaning = f"Head to head, each to ±{reach:.1f} or better", "% of games that the row finishes ahead"
    document.plots += [
        Plot(
            "ratings",
            "Ratings, with 95% intervals.",
            "interval_rows",
            ("Ratings", footnote, ordered, {"rating, on Elo's scale": ratings}),
        ),
        Plot(
            "head_to_head",
            "How often the bot in each row finishes ahead of the one in each column.",
            "heat_map",
            (title, footnote, ordered, ordered, cells, 50, meaning),
        ),
    ]
