"""Running a sweep."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from os import PathLike
from typing import Any, Unpack

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.loading.registry import find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.sampling import versions
from bigday_sim.sampling.lab import Experiment
from bigday_sim.sampling.versions import deck_of
from bigday_sim.studies.common.arguments import Count, game_count, path_of, values_text, varied
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.sweep.measures import MEASURES, Request, Source
from bigday_sim.studies.sweep.result import SweepResult, games_for, label_of

MAX_POINTS = 500


def sweep(
    *bots: Bots,
    vary: Mapping[str, str | Iterable[Any]],
    measures: str | Iterable[str] = (),
    games: Count = 50_000,
    players: int | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> SweepResult:
    """Play `games` on the same dice for each value of one or two keys: `vary={"cards.Cake.points": range(11)}`.

    By default it measures win rates, seats and length, and the swing of any card that is varied.
    """
    study = Study("sweep", options)
    line_up, count = study.line_up(bots), game_count(games)
    seats = study.table_size(players, len(line_up))
    values = varied(vary, study.rules)
    if not 1 <= len(values) <= 2 or math.prod(map(len, values.values())) > MAX_POINTS:
        raise InputError(
            f"Give --vary once or twice, as in --vary options.max_rounds=5..10, for up to {MAX_POINTS} points in all."
        )
    points = [study.rules.changed(dict(zip(values, point, strict=True))) for point in product(*values.values())]
    changed_cards = _varied_cards(study.rules, values)
    names = _chosen_measures(
        [measures] if isinstance(measures, str) else list(measures), bool(changed_cards), study, seats
    )
    cards = changed_cards or {card["name"]: index for index, card in enumerate(deck_of(study.rules))}
    sources = list(dict.fromkeys(MEASURES[name].source for name in names))
    if any(plain(key) == "cards" for key in values) and {Source.EFFECTS, Source.FORKS} & set(sources):
        raise InputError("--vary cards changes which cards there are, so no --measure of a card applies.")

    def plan(source: Source, rules: Rules) -> Plan:
        games = Plan(rules, line_up, seats, study.seed)
        if source is Source.AREAS:
            return versions.each_area_avoided(games, find_bot(study.game.bots.playout, study.game))
        if source is Source.FORKS:
            return versions.swings(games, list(cards.values()))
        return versions.each_left_out(games, list(cards.values()) if source is Source.EFFECTS else [])

    words: list[object] = [*(bot.label for bot in line_up), "--players", seats, "--games", count]
    words += [word for key, each in values.items() for word in ("--vary", f"{key}={values_text(each)}")]
    words += [word for name in names for word in ("--measure", name)]
    request = Request(vary=list(values.items()), measures=names, cards=cards, areas=list(study.game.probes.areas))
    manifest = study.manifest(line_up, seats, count, words, request.model_dump(mode="json"))
    plans = {(source, n): plan(source, rules) for source in sources for n, rules in enumerate(points)}
    for each in plans.values():
        each.rules.for_players(seats)
    with study.running(manifest, out):
        experiments = [
            Experiment(study.lab.teacher.ready(each, points), range(games_for(source, manifest)), label_of(source, n))
            for (source, n), each in plans.items()
        ]
        summaries = dict(zip(plans, study.lab.play_all(experiments, "Sweeping"), strict=True))
        return study.finish(SweepResult(manifest, lambda source, n: summaries[source, n]))


def _varied_cards(rules: Rules, keys: Iterable[str]) -> dict[str, int]:
    paths = (path_of(key, rules) for key in keys)
    indices = [int(str(path[1])) for path in paths if rules.game.has_cards and path[0] == "cards" and path[1:]]
    return {deck_of(rules)[index]["name"]: index for index in indices}


def _chosen_measures(asked: list[str], varies_a_card: bool, study: Study, players: int) -> list[str]:
    for_points, has_zones = study.rules.for_players(players).for_points, bool(study.game.probes.zones)
    has_source = dict.fromkeys(Source, bool(deck_of(study.rules)))
    has_source |= {Source.GAMES: True, Source.AREAS: bool(study.game.probes.areas)}
    applies = {"scores": for_points, "chosen": has_zones, "half_time": not has_zones, "all_tied": not has_zones}
    offered = [name for name, each in MEASURES.items() if has_source[each.source] and applies.get(name, True)]
    is_usual = {"swing": varies_a_card, "scores": for_points, "win_rates": players > 1, "seats": players > 1}
    usual = [*(name for name in is_usual if is_usual[name]), "rounds"]
    for name in asked:
        if plain(name) not in offered:
            raise InputError(f"--measure: these rules have no measure {name!r}; {suggest(name, offered)}")
    return list(dict.fromkeys(map(plain, asked))) or usual
