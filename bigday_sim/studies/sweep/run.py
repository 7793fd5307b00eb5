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
from bigday_sim.studies.common.arguments import Count, game_count, path_of, values_text, varied
from bigday_sim.studies.common.experiments import Experiments, deck_of
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.sweep.measures import MEASURES
from bigday_sim.studies.sweep.result import SweepResult, games_for, part_name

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
    kinds = list(dict.fromkeys(MEASURES[name].experiment for name in names))
    if any(plain(key) == "cards" for key in values) and {"effects", "forks"} & set(kinds):
        raise InputError("--vary cards changes which cards there are, so no --measure of a card applies.")

    def plan(kind: str, rules: Rules) -> Plan:
        experiments = Experiments(rules, line_up, seats, study.seed)
        if kind == "areas":
            return experiments.areas(find_bot(study.game.bots.playout, study.game))
        chosen = list(cards.values())
        return experiments.forks(chosen) if kind == "forks" else experiments.effects(chosen * (kind == "effects"))

    plans = {part_name(kind, n): plan(kind, rules) for kind in kinds for n, rules in enumerate(points)}
    words: list[object] = [*(bot.label for bot in line_up), "--players", seats, "--games", count]
    words += [word for key, each in values.items() for word in ("--vary", f"{key}={values_text(each)}")]
    words += [word for name in names for word in ("--measure", name)]
    settings = {
        "vary": [list(pair) for pair in values.items()],
        "measures": names,
        "cards": cards,
        "areas": list(study.game.probes.areas),
    }
    manifest = study.manifest(Plan(study.rules, line_up, seats, study.seed), count, words, settings=settings)
    study.weights.learn_on = points
    with study.running(manifest, plans, out):
        study.aim_for(manifest)
        with study.bar("Sweeping", sum(games_for(part, manifest) for part in plans)):
            summaries = {part: study.play(each, games_for(part, manifest), part) for part, each in plans.items()}
        return study.finish(SweepResult(manifest, summaries.__getitem__))


def _varied_cards(rules: Rules, keys: Iterable[str]) -> dict[str, int]:
    paths = (path_of(key, rules) for key in keys)
    indices = [int(str(path[1])) for path in paths if rules.game.has_cards and path[0] == "cards" and path[1:]]
    return {deck_of(rules)[index]["name"]: index for index in indices}


def _chosen_measures(asked: list[str], varies_a_card: bool, study: Study, players: int) -> list[str]:
    has = {"games": True, "areas": bool(study.game.probes.areas)}
    for_points, swaps = study.rules.for_players(players).for_points, bool(study.game.probes.zones)
    lacking = {"scores": not for_points, "chosen": not swaps, "half_time": swaps, "all_tied": swaps}
    offered = [name for name, each in MEASURES.items() if has.get(each.experiment, bool(deck_of(study.rules)))]
    offered = [name for name in offered if not lacking.get(name)]
    usual = ["swing"] * varies_a_card + ["scores"] * for_points + ["win_rates", "seats"] * (players > 1) + ["rounds"]
    for name in asked:
        if plain(name) not in offered:
            raise InputError(f"--measure: these rules have no measure {name!r}; {suggest(name, offered)}")
    return list(dict.fromkeys(map(plain, asked))) or usual
