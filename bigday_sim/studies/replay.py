"""One game, from a record, from a stored run, or from a line-up and a seed."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.base.files import user_path
from bigday_sim.core.bot import Bot
from bigday_sim.engine.faults import BotFault
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading import registry
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.loading.registry import BotLike
from bigday_sim.records.match import Match
from bigday_sim.records.record import Record, read_record
from bigday_sim.rules.document import Rules
from bigday_sim.runs.identity import code_of_game
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.runs.watchdog import with_watchdog
from bigday_sim.store.directory import folder_for, open_run
from bigday_sim.store.manifest import BotEntry, Manifest, has_changed
from bigday_sim.store.sums import ROWS
from bigday_sim.studies.common.study import Options, Study


def replay(
    source: str | PathLike[str] | None = None,
    id: int | None = None,
    *,
    bots: Sequence[BotLike] = (),
    players: int | None = None,
    **options: Unpack[Options],
) -> Record:
    """Check the record in the file `source`, or play game `id` of the run in the folder `source` again.

    A run's own files are never run as code, so name again in `bots` any that are not installed. With no
    `source`, play game `id` of the tournament that `bots`, `players` and `seed` describe.
    """
    if source is not None and not user_path(source).is_dir():
        if id is not None:
            raise InputError(f"--id picks a game of a run, but {source} is not a run's folder.")
        edits = {"changes": options.get("changes"), "cards": options.get("cards")}
        return read_record(user_path(source), options.get("rules"), options.get("game"), **edits)
    if id is None:
        raise InputError("Name a record, or a run's folder with --id N; --notable lists games worth a look.")
    number = whole_number("--id", id, 0, MAX_GAMES - 1)
    if source is not None:
        return _stored_game(user_path(source), number, bots, options)
    study = Study("replay", options)
    line_up = study.line_up(bots)
    return _play(study, Plan(study.rules, line_up, study.table_size(players, len(line_up)), study.seed), number).record


def _play(study: Study, plan: Plan, number: int) -> Match:
    watch = Watch()
    match = study.lab.teacher.ready(plan).match(number, watch)
    try:
        with_watchdog(match.play_on, watch, study.move_timeout)
    except BotFault as fault:
        raise study.with_command(fault, plan) from None
    return match


def _stored_game(folder: Path, number: int, named: Sequence[BotLike], options: Options) -> Record:
    from bigday_sim.store.stored_rows import StoredRows

    stored = open_run(folder)
    run, store = stored.manifest, stored.sums.of(ROWS)
    if run.study != "tournament":
        raise InputError(f"{folder} holds a {run.study} run, and only a tournament keeps its games.")
    if run.request.get("players"):
        inner = folder_for(folder, run.players)
        raise InputError(f"{folder} has a tournament for each number of players; name one, such as {inner}.")
    if options.get("rules") or options.get("changes") or options.get("cards") is not None:
        raise InputError(f"{folder} has its own rules; leave out --rules, --cards and --set.")
    span = next((span for span in store.spans() if number in span), None)
    if span is None:
        raise InputError(f"--id {number}: {folder} has no such game; its games are 0 to {run.games - 1:,}.")
    chunk = store.get(span, check_rows=True)
    if chunk is None:
        raise store.damaged(span)

    rules = rules_from(run.rules, f"{folder}'s rules", options.get("game"))
    if has_changed(run.game.code, code_of_game(rules.game)):
        raise _changed(f"the code of {run.game.name} has changed")
    study = Study("replay", options | {"seed": run.seed}, rules)
    study.lab.teacher.run_folder = folder
    match = _play(
        study, Plan(rules, _same_bots(run, study.line_up(named) if named else (), rules), run.players, run.seed), number
    )
    scores = StoredRows(store, run.players).matching({"game": number})["score"].to_pylist()
    if match.trace != chunk.traces[number - span.start] or list(match.position.scores) != scores:
        raise _changed(f"game {number} no longer replays as it was stored, so a bot's behaviour has changed")
    return match.record


def _same_bots(run: Manifest, named: Sequence[Bot], rules: Rules) -> tuple[Bot, ...]:
    bots = []
    for stored in run.bots:
        function = registry.SETTINGS.sub("", stored.name).rpartition(":")[2]
        namesakes = [bot for bot in named if bot.name.rpartition(":")[2] == function]
        if namesakes:
            bot = next((each for each in namesakes if each.label == stored.name), namesakes[0])
        else:
            bot = _installed(stored.name, stored, rules)
        bot = bot.using(**{name: value for name, value in stored.values.items() if bot.values.get(name) != value})
        bot = _installed(bot, stored, rules)
        if has_changed(stored.code, BotEntry.of(bot).code):
            raise _changed(f"the code of {stored.name} has changed")
        bots.append(bot)
    return tuple(bots)


def _installed(bot: BotLike, stored: BotEntry, rules: Rules) -> Bot:
    try:
        return registry.find_bot(bot, rules.game, trusted=False)
    except registry.UntrustedBot:
        raise InputError(
            f"This run has a user's bot, and opening a run never runs its code. "
            f"If you trust it, name it again: --bot {stored.name}"
        ) from None


def _changed(reason: str) -> InputError:
    return InputError(f"Cannot show this game: {reason} since the run. Its rows are still readable.")
