"""Searching for a bot's best parameters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from bigday_sim.base.errors import InputError, mapping
from bigday_sim.core.bot import Bot
from bigday_sim.core.parameters import Parameter, Range
from bigday_sim.loading.registry import BotLike, find_bot
from bigday_sim.present.document import Document, Table, listed, number, percent, player_count, points
from bigday_sim.runs.plan import Plan
from bigday_sim.sampling.optimise import Interval, Optimiser, Space, Values, trial_count
from bigday_sim.stats.paired import Paired
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.arguments import Count, bounds, game_count, refuse_dotted_thousands
from bigday_sim.studies.common.result import Result, entry, frame, new_document
from bigday_sim.studies.common.study import Bots, Options, Study

if TYPE_CHECKING:
    from pandas import DataFrame


def tune(
    bot: BotLike,
    *field: Bots,
    vary: Mapping[str, str | Iterable[float]] | None = None,
    trials: int = 100,
    games: Count = 20_000,
    players: int | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> "Tuning":
    """Find the values with which `bot` wins most against the `field`, playing `games` for each of `trials`.

    It varies the parameters in `vary`, each within its (low, high), or else all that are not set already.
    With `out`, a search that was stopped goes on.
    """
    study = Study("tune", options)
    start, count, trials = find_bot(bot, study.game), game_count(games), trial_count(trials)
    others = [name for name in study.game.bots.usual if name != start.name]
    rivals = study.rivals(field, others, players)
    seats = study.table_size(players, 1 + len(rivals))
    space = _space(start, mapping("vary", vary, '{"money": (50, 300)}'))

    def plan(values: Values, seed: int) -> list[Plan]:
        return [Plan(study.rules, (_with(start, values), *rivals), seats, seed)]

    before = {name: start.values[name] for name in space}
    (first,) = plan(before, study.seed)
    words = [*first.names, "--players", seats, "--games", count, "--trials", trials]
    for key, span in (vary or {}).items():
        words += ["--vary", "{}={:g}..{:g}".format(key, *bounds(key, span))]
    manifest = study.manifest(first.bots, seats, count, words)
    with study.running(manifest, out, first):
        search = Optimiser(study.lab, study.seed, space, plan, _cost, count)
        best = search.best(before, trials)
        return study.finish(Tuning(manifest, _with(start, best), before, search.confirm(before, best)[0]))


def _cost(values: Values, tables: list[Paired]) -> float:
    return -tables[0].estimate(tables[0].aim).value


def _with(bot: Bot, values: Values) -> Bot:
    return bot.using(**{name: value for name, value in values.items() if value != bot.values[name]})


def _space(bot: Bot, vary: Mapping[str, str | Iterable[float]]) -> Space:
    space = {}
    for written, span in vary.items():
        parameter, limits = bot.parameter(written), Range(*bounds(f"--vary {written}", span))
        if parameter.name in space:
            raise InputError(f"--vary names {parameter.name} twice; leave one out.")
        if isinstance(span, str) and isinstance(parameter.default, int):
            refuse_dotted_thousands(f"--vary {written}", span)
        space[parameter.name] = values = _values(parameter, limits)
        if not values or isinstance(parameter.default, str):
            raise InputError(f"--vary {written} has no numbers to try; give a wider range, or another parameter.")
        for end in values[0], values[-1]:
            parameter.read(str(end), bot.name)
    for name, parameter in {} if vary else bot.parameters.items():
        if name not in bot.settings and not isinstance(parameter.default, str):
            reach = max(abs(parameter.default), 1)
            limits = parameter.range or Range(parameter.default - reach, parameter.default + reach)
            space |= {name: _values(parameter, limits)} if limits.tuned else {}
    if not space:
        raise InputError(
            f"{bot.label} has no parameter to tune; give its function a keyword with a number as its default."
        )
    return space


def _values(parameter: Parameter, limits: Range) -> Interval | Sequence[Any]:
    if isinstance(parameter.default, bool):
        return [False, True]
    if isinstance(parameter.default, int):
        return range(math.ceil(limits.low), math.floor(limits.high) + 1)
    return Interval(limits.low, limits.high)


class Tuning(Result):
    """`bot` is the bot with the best values, and `name` gives it on the command line."""

    def __init__(self, manifest: Manifest, bot: Bot, before: Values, confirmed: Paired) -> None:
        super().__init__(manifest)
        self.bot, self.name, self._before = bot, bot.label, before
        self._after_rate, self._before_rate = (confirmed.estimate(confirmed.aim, version=each) for each in (0, 1))
        self._for_points, self._gain = manifest.is_for_points(), confirmed.change(confirmed.aim)
        self.improved = self._gain.low > 0

    @property
    def values(self) -> "DataFrame":
        return frame(self._main_entries(), "parameter")

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            entry(parameter=name, before=value, after=self.bot.values[name]) for name, value in self._before.items()
        ]

    def _facts(self) -> dict[str, Any]:
        aim = "mean_score" if self._for_points else "win_rate"
        rates = {aim: self._after_rate, f"{aim}_before": self._before_rate, "gain": self._gain}
        values = {name: self.bot.values[name] for name in self._before}
        return entry(bot=self.name, values=values, improved=self.improved, confirming_games=self._gain.games, **rates)

    def document(self) -> Document:
        run = self._manifest
        verb, shown = ("scores", number) if self._for_points else ("wins", percent)
        gain = (
            f"{number(self._gain, sign='+')} points" if self._for_points else f"{points(self._gain)} percentage points"
        )
        change = f"it {verb} {shown(self._after_rate)}, against {shown(self._before_rate)} before"
        verdict = [self.name, f"On {self._gain.games:,} fresh games {change}: {gain}."]
        if not self.improved:
            verdict.append("That is no clear gain; try more --trials or --games.")
        sample = f"{run.games:,} games a trial at {player_count(run.players)}"
        if rivals := run.names[1:]:
            sample += f", against {listed(rivals)}"
        document = new_document(self._manifest, f"tuning {run.names[0]}", sample, verdict)
        rows = [list(map(str, row.values())) for row in self._main_entries()]
        document.tables = [Table("Parameters", ["parameter", "before", "after"], rows)]
        return document
