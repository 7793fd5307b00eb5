"""A tournament's result in words, tables and plots."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bigday_sim.present import plots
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
from bigday_sim.sampling.standings import Standings
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import footnote_for, new_document
from bigday_sim.studies.tournament.league import League

UNEVEN_SEATS = 5
"""Percentage points from a fair share."""


class Timing(NamedTuple):
    seconds: float
    games: int
    """Those played in these seconds, without any that were found stored."""


class Findings(NamedTuple):
    run: Manifest
    names: list[str]
    standings: Standings
    league: League | None


def report(found: Findings, timing: Timing | None) -> Document:
    run, standings = found.run, found.standings
    sample = f"{standings.games:,} games at {player_count(run.players)}"
    document = new_document(run, "tournament", sample, _verdict(found))
    if standings.games < run.games:
        document.verdict.insert(0, f"This run is unfinished: it has {standings.games:,} of {run.games:,} games.")
    if run.players > 1:
        document.tables = [_wins(found), _scores(found), *_points(found), _seats(standings)]
    else:
        document.tables = [_scores(found)]
    document.plots = _plots(found, footnote_for(run, sample))
    if found.league:
        _add_league(document, found.league, found.names, footnote_for(run, sample))
    if timing and timing.games:
        speed = timing.games / timing.seconds
        document.timing = f"Played {timing.games:,} games in {timing.seconds:.2f} s, {speed:,.0f} a second."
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
    has_a_leader = len(names) > 1 or found.run.players == 1
    return [*([leader] if has_a_leader else []), *_uneven_seats(standings.seat_rates), length]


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


def _seats(standings: Standings) -> Table:
    columns, rows = ["seat", "win rate"], [[seat_name(s), percent(rate)] for s, rate in enumerate(standings.seat_rates)]
    if standings.seat_scores:
        columns.append("mean score")
        rows = [[*row, number(mean)] for row, mean in zip(rows, standings.seat_scores, strict=True)]
    return Table("Seats", columns, rows)


def _plots(found: Findings, footnote: str) -> list[Plot]:
    standings, names, run, shown = found.standings, found.names, found.run, []
    if run.players > 1:
        by_bot = dict(zip(names, standings.win_rates, strict=True))
        by_seat = {seat_name(seat): rate for seat, rate in enumerate(standings.seat_rates)}
        draw = partial(plots.rate_bars, "Who wins", footnote, [by_bot, by_seat], fair=1 / run.players)
        shown.append(Plot("win_rates", "Win rates by bot and by seat, with 95% intervals.", draw))
    scores = {name: standings.scores(bot) for bot, name in enumerate(names) if standings.win_rates[bot].games}
    draw = partial(plots.distributions, "Final scores", footnote, "score", scores)
    shown.append(Plot("scores", "How each bot's final scores are spread.", draw))
    points = np.array([[each.value for each in standings.points(bot)] for bot in range(len(names))])
    if parts := dict(zip(run.game.score_parts, points.T.tolist(), strict=True)):
        draw = partial(plots.stacked_bars, "Where the points came from", footnote, names, parts)
        shown.append(Plot("points", "Each bot's mean score, by where it came from.", draw))
    return shown


def _add_league(document: Document, league: League, names: list[str], footnote: str) -> None:
    if league.cycle:
        pairs = zip(league.cycle, [*league.cycle[1:], league.cycle[0]], strict=True)
        beats = [f"{names[bot]} beats {names[rival]}, {percent(league.ahead[bot][rival])}" for bot, rival in pairs]
        document.verdict.append(f"Rock, paper, scissors: {'; '.join(beats)}. One rating cannot show that.")
    ranked = sorted(range(len(names)), key=lambda bot: -league.ratings[bot].value)
    ordered, ratings = [names[bot] for bot in ranked], [league.ratings[bot] for bot in ranked]
    cells, reach = in_percent([[league.ahead[bot][rival] for rival in ranked] for bot in ranked])
    title, meaning = f"Head to head, each to ±{reach:.1f} or better", "% of games that the row finishes ahead"
    draw_ratings = partial(plots.interval_rows, "Ratings", footnote, ordered, {"rating, on Elo's scale": ratings})
    draw_pairs = partial(plots.heat_map, title, footnote, ordered, ordered, cells, centre=50, meaning=meaning)
    document.plots += [
        Plot("ratings", "Ratings, with 95% intervals.", draw_ratings),
        Plot("head_to_head", "How often the bot in each row finishes ahead of the one in each column.", draw_pairs),
    ]
