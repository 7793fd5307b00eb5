"""Running a tournament."""

import math
from os import PathLike
from typing import Unpack

from bigday_sim.compiler.layout import round_up
from bigday_sim.runs.directory import WITH_ROWS
from bigday_sim.runs.league import LeaguePlan
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.studies.common.arguments import Count, fraction, game_count
from bigday_sim.studies.common.standings import Standings
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.tournament.result import Timing, TournamentResult

USUAL_GAMES = 10_000
FIRST_LOOK = 250
"""Deals played before `precision` first judges how many are needed."""
MOST_GROWTH = 16


def tournament(
    *bots: Bots,
    games: Count | None = None,
    players: int | None = None,
    precision: float | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> TournamentResult:
    """Play `games` games between bots, in every seating.

    With `precision`, play until every win rate is known that closely, and at most `games`. With `out`,
    store the games and a report in that folder, and go on from any that are there already.
    """
    study = Study("tournament", options)
    line_up = study.line_up(bots)
    seats = study.table_size(players, len(line_up))
    plan = (LeaguePlan if len(line_up) > seats else Plan)(study.rules, line_up, seats, study.seed)
    precision = None if precision is None else fraction("--precision", precision, 0.00002, 0.5)
    limit = game_count(games) if games is not None else MAX_GAMES if precision else USUAL_GAMES

    def words(count: int) -> list[object]:
        return [*plan.names, "--players", seats, "--games", count]

    manifest = study.manifest(plan, limit, words(limit))
    with study.running(manifest, {WITH_ROWS: plan}, out):
        summary, played = Summary(), 0
        target = min(limit, max(FIRST_LOOK * seats, study.stored.games if study.stored else 0)) if precision else limit
        while played < target:
            manifest.games, manifest.command = target, study.command(study.name, *words(target))
            study.aim_for(manifest)
            summary.add(study.play(plan, range(played, target), WITH_ROWS))
            played = target
            if precision:
                target = min(limit, _games_needed(Standings(summary), precision, seats))
        timing = Timing(study.runner.seconds, study.runner.games_played)
        return study.finish(TournamentResult(manifest, summary, study.directory, timing))


def _games_needed(standings: Standings, precision: float, players: int) -> int:
    """It depends only on the games so far, so the same seed always stops at the same game."""
    reach = max(rate.reach for rate in (*standings.win_rates, *standings.seat_rates))
    if reach <= precision:
        return standings.games
    return round_up(math.ceil(standings.games * min(1.02 * (reach / precision) ** 2, MOST_GROWTH)), players)
