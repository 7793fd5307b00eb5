"""A tournament's result in words, tables and plots."""

import numpy as np

from bigday_sim.report.document import Document, Plot, Table, listed, number, percent
from bigday_sim.studies.tournament.league import League
from bigday_sim.studies.tournament.result import TournamentResult


def write_up(result: TournamentResult) -> Document:
    run, standings = result._manifest, result._standings
    sample = f"{result.games:,} games at {run.players} players"
    document = result._new_document("tournament", sample, _verdict(result))
    if result.games < run.games:
        document.verdict.insert(0, f"This run is unfinished: it has {result.games:,} of {run.games:,} games.")
    document.tables = [_wins(result), _scores(result), *_points(result)]
    seats = [[f"seat {seat}", percent(rate)] for seat, rate in enumerate(standings.seat_rates)]
    document.tables.append(Table("Seats", ["seat", "win rate"], seats))
    document.plots = _plots(result, result._footnote(sample))
    if result._league:
        _add_league(document, result._league, result._names, result._footnote(sample))
    if result._timing and result._timing.games:
        seconds, games = result._timing
        document.timing = f"Played {games:,} games in {seconds:.2f} s, {games / seconds:,.0f} a second."
    return document


def _verdict(result: TournamentResult) -> list[str]:
    standings, names = result._standings, result._names
    rates = standings.win_rates
    best = int(np.nanargmax([rate.value for rate in rates]))
    level = [names[bot] for bot, rate in enumerate(rates) if bot != best and rate.high >= rates[best].low]
    leader = f"{names[best]} wins most: {percent(rates[best])}, where {1 / result._manifest.players:.0%} is fair."
    if level:
        leader += f" Its interval overlaps that of {listed(level)}; more games may tell them apart."
    short, long = standings.rounds_quantile(0.05), standings.rounds_quantile(0.95)
    length = f"A game lasts {number(standings.rounds)} rounds; nine in ten last {short.value:g} to {long.value:g}."
    return [leader, length] if names[1:] else [length]


def _wins(result: TournamentResult) -> Table:
    standings, league = result._standings, result._league
    rows = [
        [name, f"{rate.games:,}", percent(rate), *([number(league.ratings[bot], sign="+")] if league else [])]
        for bot, (name, rate) in enumerate(zip(result._names, standings.win_rates, strict=True))
    ]
    note = "Ratings are on Elo's scale, from whole finishing orders." if league else ""
    return Table("Wins", ["bot", "games", "win rate", *(["rating"] if league else [])], rows, note)


def _scores(result: TournamentResult) -> Table:
    standings, rows = result._standings, []
    for bot, name in enumerate(result._names):
        quantiles = (standings.score_quantile(bot, fraction) for fraction in (0.05, 0.5, 0.95))
        shown = [f"{each.value:g} ±{max(each.reach, 0.5):g}" if each.games else "" for each in quantiles]
        rows.append([name, number(standings.mean_score(bot)), number(standings.score_spread(bot)), *shown])
    return Table("Scores", ["bot", "mean", "spread (sd)", "5%", "median", "95%"], rows)


def _points(result: TournamentResult) -> list[Table]:
    parts = result._manifest.game.score_parts
    points = [result._standings.points(bot) for bot in range(len(result._names))]
    rows = [[name, *(f"{each.value:z.1f}" for each in row)] for name, row in zip(result._names, points, strict=True)]
    reach = max((each.reach for row in points for each in row if each.games), default=0)
    note = f"Mean points a game, each to ±{np.ceil(10 * reach) / 10:g} or better.".replace("inf", "∞")
    return [Table("Where the points came from", ["bot", *parts], rows, note)] if parts else []


def _plots(result: TournamentResult, footnote: str) -> list[Plot]:
    standings, names, run = result._standings, result._names, result._manifest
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
            lambda plots: plots.rate_bars("Who wins", footnote, rates, 1 / run.players),
        ),
        Plot(
            "scores",
            "How each bot's final scores are spread.",
            lambda plots: plots.distributions("Final scores", footnote, "score", scores),
        ),
    ]
    if parts:
        caption = "Each bot's mean score, by where it came from."
        title = "Where the points came from"
        plots.append(Plot("points", caption, lambda plots: plots.stacked_bars(title, footnote, names, parts)))
    return plots


def _add_league(document: Document, league: League, names: list[str], footnote: str) -> None:
    if league.cycle:
        pairs = zip(league.cycle, [*league.cycle[1:], league.cycle[0]], strict=True)
        beats = [f"{names[bot]} beats {names[rival]}, {percent(league.ahead[bot][rival])}" for bot, rival in pairs]
        document.verdict.append(f"Rock, paper, scissors: {'; '.join(beats)}. One rating cannot show that.")
    ranked = sorted(range(len(names)), key=lambda bot: -league.ratings[bot].value)
    ordered, ratings = [names[bot] for bot in ranked], [league.ratings[bot] for bot in ranked]
    cells = 100 * np.array([[league.ahead[bot][rival].value for rival in ranked] for bot in ranked])
    reach = 100 * max((each.reach for row in league.ahead for each in row if each.games), default=0)
    title, meaning = f"Head to head, each to ±{reach:.1f} or better", "% of games that the row finishes ahead"
    document.plots += [
        Plot(
            "ratings",
            "Ratings, with 95% intervals.",
            lambda plots: plots.interval_rows("Ratings", footnote, ordered, {"rating, on Elo's scale": ratings}),
        ),
        Plot(
            "head_to_head",
            "How often the bot in each row finishes ahead of the one in each column.",
            lambda plots: plots.heat_map(title, footnote, ordered, ordered, cells, 50, meaning),
        ),
    ]
