"""Searching for the smallest change to the rules that meets a designer's aims."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import write_beside_others
from bigday_sim.report.document import Document, Plot, Table, listed, number, numbered, percent
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import inline
from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.plan import Plan
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.common.arguments import Count, game_count, path_of, values_text, varied
from bigday_sim.studies.common.optimise import Optimiser, Values, part_name, trial_count
from bigday_sim.studies.common.paired import Paired
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Bots, Options, Study
from bigday_sim.studies.rebalance.aims import Aim, read_aims

if TYPE_CHECKING:
    from pandas import DataFrame

RULES_FILE = "rebalanced.toml"


def rebalance(
    *bots: Bots,
    vary: Mapping[str, str | Iterable[Any]],
    aims: Mapping[str, Any] | Iterable[str] | str,
    trials: int = 200,
    games: Count = 30_000,
    players: int | None = None,
    out: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> "Rebalancing":
    """Find the smallest change to the values in `vary` that meets the `aims`, playing `games` for each trial.

    A key with an amount for each seat is varied seat by seat. A change's size is the sum of each value's
    move, as a share of its range. With `out`, the new rules are written there as `rebalanced.toml`, or
    under the next free name if that has been edited, and a search that was stopped goes on.
    """
    study = Study("rebalance", options)
    line_up, count, trials = study.line_up(bots), game_count(games), trial_count(trials)
    seats = study.table_size(players, len(line_up))
    given = varied(vary, study.rules)
    space, wanted = _by_seat(given, study.rules, seats), read_aims(aims, seats)
    before = {key: study.rules[key] for key in space}

    def changed(values: Values) -> Rules:
        return study.rules.changed({key: value for key, value in values.items() if value != before[key]})

    def plan(values: Values, seed: int) -> Plan | None:
        try:
            rules = changed(values)
            rules.for_players(seats)
        except InputError:  # each value is allowed, but not these together
            return None
        return Plan(rules, line_up, seats, seed)

    def cost(values: Values, paired: Paired) -> float:
        size = sum(_distance(values[key], before[key], space[key]) for key in space) / len(space)
        miss = sum(aim.miss(paired) for aim in wanted)
        return 1 + 100 * miss + size if miss else min(size, 1)

    first = Plan(study.rules, line_up, seats, study.seed)
    words = [*first.names, "--players", seats, "--games", count, "--trials", trials]
    words += [word for key, values in given.items() for word in ("--vary", f"{key}={values_text(values)}")]
    words += [word for aim in wanted for word in ("--aim", aim.flag)]
    manifest = study.manifest(first, count, words, settings={"search": list(map(str, words))})
    with study.running(manifest, {part_name(study.seed, before): first}, out):
        study.aim_for(manifest)
        search = Optimiser(study, space, plan, cost, count)
        best = search.best(before, trials)
        changes = {key: (before[key], value) for key, value in best.items() if value != before[key]}
        result = Rebalancing(manifest, changed(best), changes, wanted, search.confirm(before, best))
        if study.directory:
            result.rules_file = write_beside_others(study.directory.path / RULES_FILE, result.rules.text.encode())
        return study.finish(result)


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


class Rebalancing(Result):
    """`rules` are the new rules, and `met` says whether they met every aim on fresh games."""

    def __init__(
        self, manifest: Manifest, rules: Rules, changes: dict[str, tuple[Any, Any]], aims: list[Aim], confirmed: Paired
    ) -> None:
        super().__init__(manifest)
        self.rules, self._changes, self._aims, self._confirmed = rules, changes, aims, confirmed
        self.rules_file: Path | None = None
        self.met = not any(aim.miss(confirmed) for aim in aims)
        self._bots, self._seats = (numbered(manifest.names), [f"seat {seat}" for seat in range(manifest.players)])

    @property
    def changes(self) -> "DataFrame":
        return frame(self._change_entries(), "key")

    @property
    def table(self) -> "DataFrame":
        """Each win rate and the length, before and after."""
        return frame(self._main_entries(), "measure")

    def _measures(self, version: int) -> dict[str, Estimate]:
        rates = [*self._confirmed.rates("bots", version), *self._confirmed.rates("seats", version)]
        return dict(zip([*self._bots, *self._seats], rates, strict=True)) | {
            "rounds": self._confirmed.mean("rounds", version)
        }

    def _main_entries(self) -> list[dict[str, Any]]:
        before = self._measures(1)
        return [
            entry(measure=name, games=after.games, before=before[name], after=after)
            for name, after in self._measures(0).items()
        ]

    def _change_entries(self) -> list[dict[str, Any]]:
        return [entry(key=key, before=before, after=after) for key, (before, after) in self._changes.items()]

    def _facts(self) -> dict[str, Any]:
        aims = [{"aim": aim.text, "met": not aim.miss(self._confirmed)} for aim in self._aims]
        return {"met": self.met, "aims": aims, "changes": self._change_entries(), "measures": self._main_entries()}

    def document(self) -> Document:
        before, after = self._measures(1), self._measures(0)
        verdict = [f"{'NOT met' if aim.miss(self._confirmed) else 'Met'}: {aim.text}." for aim in self._aims]
        moves = [
            f"{key} from {inline(old) if old is not None else 'none'} to {inline(new)}"
            for key, (old, new) in self._changes.items()
        ]
        verdict.append(
            f"Change {listed(moves)}." if moves else "No change is needed." if self.met else "No change helped."
        )
        if not self.met:
            verdict.append("This is the nearest found; try wider ranges, other values, or more --trials or --games.")
        sample = f"Confirmed on {after['rounds'].games:,} fresh games at {self._manifest.players} players"
        document, footnote = (
            new_document(self._manifest, "rebalance", sample, verdict),
            footnote_for(self._manifest, sample),
        )
        document.rules_text, document.meanings = self.rules.text, self.rules.model.meanings()
        rows = [[name, *map(number if name == "rounds" else percent, (before[name], after[name]))] for name in after]
        document.tables = [Table("Before and after", ["measure", "before", "after"], rows)]
        document.plots = [self._rates_plot("After", after, footnote), self._rates_plot("Before", before, footnote)]
        return document

    def _rates_plot(self, title: str, measures: dict[str, Estimate], footnote: str) -> Plot:
        groups = [{name: measures[name] for name in names} for names in (self._bots, self._seats)]
        fair = 1 / self._manifest.players
        return Plot(
            title.lower(), f"Win rates {title.lower()} the change.", "rate_bars", (title, footnote, groups, fair)
        )
