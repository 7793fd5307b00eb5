"""Running a tournament."""

import math
from typing import Any, Unpack

from bigday_sim.compiler.layout import round_up
from bigday_sim.core.bot import Bot
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.standings import Standings
from bigday_sim.store.directory import folder_for
from bigday_sim.store.sums import ROWS
from bigday_sim.studies.common.arguments import Count, PlayerCounts, fraction, game_count, main_count, player_counts
from bigday_sim.studies.common.study import Bots, Options, Out, Study
from bigday_sim.studies.tournament.by_players import Tournaments
from bigday_sim.studies.tournament.league_plan import LeaguePlan
from bigday_sim.studies.tournament.report import Timing
from bigday_sim.studies.tournament.result import TournamentResult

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
    out: Out = None,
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
    if games is not None:
        words += ["--games", game_count(games)]
    if precision is not None:
        words += ["--precision", fraction("--precision", precision, *PRECISIONS)]
    study.rules.for_players(counts[-1])
    manifest = study.manifest(line_up, main_count(counts, study.game), 1, words, {"players": counts})
    with study.running(manifest, out):
        results = {}
        for count in counts:
            folder = folder_for(study.folder.path, count) if study.folder else None
            at_this_size = Study(study.name, options, study.rules)
            results[count] = _at_one_table(at_this_size, line_up, count, games, precision, folder)
        manifest.caveats = list(dict.fromkeys(each for result in results.values() for each in result.caveats))
        return study.finish(Tournaments(manifest, results))


def _at_one_table(
    study: Study,
    line_up: tuple[Bot, ...],
    seats: int,
    games: Count | None,
    precision: float | None,
    out: Out,
) -> TournamentResult:
    plan = (LeaguePlan if len(line_up) > seats > 1 else Plan)(study.rules, line_up, seats, study.seed)
    precision = None if precision is None else fraction("--precision", precision, *PRECISIONS)
    limit = game_count(games) if games is not None else MAX_GAMES if precision else USUAL_GAMES

    def words(count: int) -> list[object]:
        return [*plan.names, "--players", seats, "--games", count]

    manifest = study.manifest(line_up, seats, limit, words(limit))
    with study.running(manifest, out, plan):
        summary, played = Summary(), 0
        target = min(limit, max(FIRST_LOOK * seats, study.stored.games if study.stored else 0)) if precision else limit
        while played < target:
            manifest.games, manifest.command = target, study.command(study.name, *words(target))
            if study.folder:
                study.folder.write_manifest()
            summary.add(study.lab.play(plan, range(played, target), ROWS))
            played = target
            if precision:
                target = min(limit, _games_needed(Standings(summary), precision, seats))
        timing = Timing(study.lab.runner.seconds, study.lab.runner.games_played)
        return study.finish(TournamentResult(manifest, summary, study.folder, timing, plan))


def _games_needed(standings: Standings, precision: float, players: int) -> int:
    """It depends only on the games so far, so the same seed always stops at the same game."""
    reach = max(rate.reach for rate in (*standings.win_rates, *standings.seat_rates))
    if reach <= precision:
        return standings.games
    return round_up(math.ceil(standings.games * min(1.02 * (reach / precision) ** 2, MOST_GROWTH)), players)
