"""Running a tournament."""

import math
from os import PathLike
from typing import Any, Unpack

from bigday_sim.compiler.layout import round_up
from bigday_sim.core.bot import Bot
from bigday_sim.runs.league import LeaguePlan
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.store.directory import WITH_ROWS, folder_for
from bigday_sim.studies.common.arguments import Count, PlayerCounts, fraction, game_count, main_count, player_counts
from bigday_sim.studies.common.standings import Standings
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.tournament.by_players import Tournaments
from bigday_sim.studies.tournament.result import Timing, TournamentResult

USUAL_GAMES = 10_000
FIRST_LOOK = 250
"""Deals played before `precision` first judges how many are needed."""
MOST_GROWTH = 16
PRECISIONS = 0.00002, 0.5


def tournament(
    *bots: Bots,
    games: Count | None = None,
    players: PlayerCounts | None = None,
    precision: float | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Any:
    """Play `games` games between bots, in every seating.

    With `precision`, play until every win rate is known that closely, and at most `games`. With `out`,
    store the games and a report in that folder, and go on from any that are there already. Several numbers of
    `players` give a tournament at each.
    """
    study = Study("tournament", options)
    line_up = study.line_up(bots)
    counts = player_counts(study.table_size(None, len(line_up)) if players is None else players, study.game)
    if not counts[1:]:
        return _at_one_table(study, line_up, counts[0], games, precision, out)

    words: list[object] = [*(bot.label for bot in line_up), "--players", ",".join(map(str, counts))]
    words += ["--games", game_count(games)] if games is not None else []
    words += ["--precision", fraction("--precision", precision, *PRECISIONS)] if precision is not None else []
    study.rules.for_players(counts[-1])
    first = Plan(study.rules, line_up, main_count(counts, study.game), study.seed)
    manifest = study.manifest(first, 1, words, settings={"players": counts})
    with study.running(manifest, {}, out):
        study.aim_for(manifest)
        own_options = options | {"rules": study.rules, "changes": None, "cards": None}
        results = {
            count: _at_one_table(
                Study(study.name, own_options),
                line_up,
                count,
                games,
                precision,
                folder_for(study.directory.path, count) if study.directory else None,
            )
            for count in counts
        }
        manifest.caveats = list(
            dict.fromkeys(each for result in results.values() for each in result.to_dict()["caveats"])
        )
        study.aim_for(manifest)
        return study.finish(Tournaments(manifest, results))


def _at_one_table(
    study: Study,
    line_up: tuple[Bot, ...],
    seats: int,
    games: Count | None,
    precision: float | None,
    out: str | PathLike[str] | None,
) -> TournamentResult:
    plan = (LeaguePlan if len(line_up) > seats > 1 else Plan)(study.rules, line_up, seats, study.seed)
    precision = None if precision is None else fraction("--precision", precision, *PRECISIONS)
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
        return study.finish(TournamentResult(manifest, summary, study.directory, timing, line_up))


def _games_needed(standings: Standings, precision: float, players: int) -> int:
    """It depends only on the games so far, so the same seed always stops at the same game."""
    reach = max(rate.reach for rate in (*standings.win_rates, *standings.seat_rates))
    if reach <= precision:
        return standings.games
    return round_up(math.ceil(standings.games * min(1.02 * (reach / precision) ** 2, MOST_GROWTH)), players)
