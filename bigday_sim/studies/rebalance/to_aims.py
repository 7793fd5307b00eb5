"""Searching for the smallest change to the rules that meets a designer's aims."""

from collections.abc import Iterable, Mapping
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import fresh_seed
from bigday_sim.loading.registry import BotLike, find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import MAX_GAMES, Plan, Seating
from bigday_sim.sampling.optimise import Optimiser, Values, trial_count
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.sampling.versions import strategies_of
from bigday_sim.stats.paired import Paired
from bigday_sim.studies.common.arguments import game_count, main_count, path_of, player_counts, values_text, varied
from bigday_sim.studies.common.study import Out, Study
from bigday_sim.studies.rebalance.aims import Aim, read_aims
from bigday_sim.studies.rebalance.aims_result import Outcome, Rebalancing, StrongPlay
from bigday_sim.studies.verdict.arguments import Arguments
from bigday_sim.studies.verdict.request import MOST_SLOW_STRONG_GAMES

USUAL_TRIALS, USUAL_GAMES = 200, 30_000


def meet_aims(
    study: Study,
    arguments: Arguments,
    vary: Mapping[str, str | Iterable[Any]],
    aims: Mapping[str, Any] | Iterable[str] | str,
    trials: int | None,
    out: Out,
) -> Rebalancing:
    """A key with an amount for each seat is varied seat by seat. A change's size is the sum of each value's move, as a
    share of its range. With several numbers of players, one change must suit them all."""
    line_up, players, check = study.line_up(arguments.bots), arguments.players, arguments.check
    count = USUAL_GAMES if arguments.games is None else game_count(arguments.games)
    trials = trial_count(USUAL_TRIALS if trials is None else trials)
    counts = player_counts(study.table_size(None, len(line_up)) if players is None else players, study.game)
    seats, strong = main_count(counts, study.game), _strong_bot(study, check, line_up)
    given = varied(vary, study.rules)
    space, wanted = _by_seat(given, study.rules, counts[-1]), {each: read_aims(aims, each) for each in counts}
    study.rules.for_players(counts[-1])
    before = {key: study.rules[key] for key in space}

    def changed(values: Values) -> Rules:
        return study.rules.changed({key: value for key, value in values.items() if value != before[key]})

    def plan(values: Values, seed: int) -> list[Plan]:
        try:
            rules = changed(values)
            rules.for_players(counts[-1])
        except InputError:  # each value is allowed, but not these together
            return []
        return [Plan(rules, line_up, each, seed) for each in counts]

    def cost(values: Values, tables: list[Paired]) -> float:
        size = sum(_distance(values[key], before[key], space[key]) for key in space) / len(space)
        miss = sum(aim.miss(paired) for each, paired in zip(counts, tables, strict=True) for aim in wanted[each])
        return 1 + 100 * miss + size if miss else min(size, 1)

    words: list[object] = [*(bot.label for bot in line_up), "--players", ",".join(map(str, counts))]
    words += ["--games", count, "--trials", trials]
    words += [word for key, values in given.items() for word in ("--vary", f"{key}={values_text(values)}")]
    words += [word for aim in wanted[seats] for word in ("--aim", aim.flag)]
    checking = [] if check is True else ["--check", strong.label] if strong else ["--no-check"]
    manifest = study.manifest(line_up, seats, count, words + checking, {"search": list(map(str, words))})
    with study.running(manifest, out):
        search = Optimiser(study.lab, study.seed, space, plan, cost, count)
        best = search.best(before, trials)
        changes = {key: (before[key], value) for key, value in best.items() if value != before[key]}
        rules, outcomes = changed(best), []
        for each, confirmed in zip(counts, search.confirm(before, best), strict=True):
            checked = _strong_play(study, strong, rules, wanted[each], each, count) if strong else None
            outcomes.append(Outcome(each, wanted[each], confirmed, checked))
        result = Rebalancing(manifest, rules, changes, outcomes)
        if study.folder:
            result.save_files(study.folder.path)
        return study.finish(result)


def _strong_bot(study: Study, check: BotLike | bool, line_up: tuple[Bot, ...]) -> Bot | None:
    """Unasked, only a bot of the fast, learning kind plays, and not if it did the searching."""
    bot = find_bot(study.game.bots.strong if check is True else check, study.game) if check else None
    is_needless = check is True and bot and (not bot.learner or all(each.name == bot.name for each in line_up))
    return None if is_needless else bot


def _strong_play(study: Study, bot: Bot, rules: Rules, aims: list[Aim], players: int, games: int) -> StrongPlay:
    seed, count = fresh_seed(study.seed, 3), min(2 * games, MAX_GAMES if bot.learner else MOST_SLOW_STRONG_GAMES)

    def played(bots: tuple[Bot, ...]) -> Paired:
        seating = Seating.EVERY_ORDER if len(bots) > 1 else Seating.OWN_DICE
        return Paired(study.lab.play(PairedPlan.of(Plan(rules, bots, players, seed, seating=seating)), count).sums)

    styles = strategies_of(bot) if any(aim.name == "strategies" for aim in aims) else (bot,)
    return StrongPlay([each.label for each in styles], played((bot,)), played(styles) if styles[1:] else None)


def _by_seat(given: dict[str, list[Any]], rules: Rules, players: int) -> dict[str, list[Any]]:
    if not given:
        raise InputError("Give at least one --vary, as in --vary options.start_money=0..10.")
    space = {}
    for key, values in given.items():
        per_seat = ".".join(map(str, path_of(key, rules))) in rules.model.per_seat
        for each in [f"{key}.{seat}" for seat in range(players)] if per_seat else [key]:
            space[path_of(each, rules)] = each, values  # one seat's own --vary replaces that for all
            for end in values[0], values[-1]:
                rules.changed({each: end})
    return dict(space.values())


def _distance(value: Any, before: Any, options: list[Any]) -> float:
    if not all(type(each) is int for each in (before, *options)):
        return float(value != before)
    return abs(value - before) / max(max(before, *options) - min(before, *options), 1)
