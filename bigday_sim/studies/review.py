"""One game under the glass: each player's chance of winning over time, and the moves that cost most."""

from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.core.view import Move
from bigday_sim.loading.registry import BotLike
from bigday_sim.present import plots
from bigday_sim.present.document import ORDINALS, Document, Plot, Table, number, percent, seat_name
from bigday_sim.records.record import Record, Step
from bigday_sim.runs.plan import Plan
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.move_values import SECOND_LOOK, SUSPECTS, MoveValues, judging_bot
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Options, Study
from bigday_sim.studies.replay import replay

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN, PLAYOUTS = 6, 1000


class Mistake(NamedTuple):
    turn: int
    step: Step
    better: Move
    cost: Estimate


def review(
    record: Record | str | PathLike[str],
    *,
    bot: BotLike | None = None,
    playouts: int | None = None,
    **options: Unpack[Options],
) -> "Review":
    """Review a record, or the file that holds one. A `bot` that can judge a position at a glance, as the default
    does for The Big Day, plays out only the moves that look best. Otherwise, or if `playouts` is given, every legal
    move is played out that many times (by default 1,000)."""
    game = record if isinstance(record, Record) else replay(record, **options)
    study = Study("replay", options, game.rules)
    line_up = study.line_up([bot or (judging_bot(study.game) if playouts is None else study.game.bots.playout)])
    judges = playouts is None and bool(line_up[0].learner and line_up[0].learner.judges_positions)
    plan = Plan(game.rules, line_up, game.position.players, study.seed)
    count = whole_number("--playouts", PLAYOUTS if playouts is None else playouts, 1, 1_000_000)
    moves = [step for step in game.steps if step.move]
    if not moves:
        raise InputError("This record has no move to review yet.")
    source = "RECORD" if isinstance(record, Record) else record
    words = [source, "--review", "--review-bot", *plan.names, *(() if judges else ("--playouts", count))]
    manifest = study.manifest(line_up, plan.players, count, words)
    study.lab.on_caveat = partial(study.add_caveat, manifest)
    study.lab.prepare(plan)

    valuer = MoveValues(study, line_up[0], plan.players, count, judges)
    chances = valuer.each("Reviewing", valuer.chances, [*(step.before for step in moves), game.position])
    choices = [turn for turn, step in enumerate(moves) if len(step.before.moves) > 1]
    first_look = valuer.each("Trying other moves", lambda turn, watch: valuer.suspect(moves[turn], watch), choices)
    losses = sorted(zip(first_look, choices, strict=True), key=lambda each: -each[0][0])[:SUSPECTS]
    suspects = [(turn, better) for (loss, better), turn in losses if loss > 0]
    costs = valuer.each("Checking", lambda pair, watch: valuer.cost(moves[pair[0]], pair[1], watch), suspects)
    mistakes = [
        Mistake(turn + 1, moves[turn], better, cost)
        for (turn, better), (cost, clear) in zip(suspects, costs, strict=True)
        if clear
    ]
    return Review(manifest, game, chances, sorted(mistakes, key=lambda each: -each.cost.value)[:SHOWN])


class Review(Result):
    def __init__(
        self, manifest: Manifest, record: Record, chances: list[list[Estimate]], mistakes: list[Mistake]
    ) -> None:
        super().__init__(manifest)
        self._record, self._chances, self._mistakes = record, chances, mistakes

    @property
    def chances(self) -> "DataFrame":
        """Each seat's chance of winning after each number of moves."""
        return frame(self._chance_entries(), ["moves", "seat"])

    @property
    def mistakes(self) -> "DataFrame":
        """The moves that clearly cost most, each with the better move."""
        return frame(self._main_entries(), "move", "round seat played better cost cost_low cost_high playouts")

    def _chance_entries(self) -> list[dict[str, Any]]:
        return [
            entry(moves=n, seat=seat, chance=each)
            for n, row in enumerate(self._chances)
            for seat, each in enumerate(row)
        ]

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            entry(
                move=turn,
                round=step.before.rounds,
                seat=step.before.to_move,
                played=str(step.move),
                better=str(better),
                cost=cost,
                playouts=cost.games,
            )
            for turn, step, better, cost in self._mistakes
        ]

    def _facts(self) -> dict[str, Any]:
        return {"bot": self._manifest.names[0], "chances": self._chance_entries(), "mistakes": self._main_entries()}

    def document(self) -> Document:
        run = self._manifest
        sample = f"{run.games:,} playouts by {run.names[0]} from each position"
        seats, for_points = range(run.players), run.is_for_points()
        what, scale, shown = ("an expected score", 1, number) if for_points else ("a chance", 100, percent)
        verdict = [
            f"The {seat_name(seat)} began with {what} of {shown(self._chances[0][seat])}."
            for seat in self._record.position.winners
        ]
        if not self._mistakes:
            verdict.append("No move was clearly a mistake.")
        document = new_document(run, "review", sample, verdict)
        series = {seat_name(seat): [row[seat] for row in self._chances] for seat in seats}
        if for_points:
            title, caption, unit = "Expected scores", "Each player's expected score, move by move.", "points"
        else:
            title, caption = "Who was winning", "Each player's chance of winning, move by move."
            unit = "chance of winning, %"
            document.tables.append(_sparklines(series))
        moves, footnote = range(len(self._chances)), footnote_for(run, sample)
        draw = partial(plots.bands, title, footnote, ("moves played", unit), moves, {"": series}, scale)
        document.plots = [Plot("chances", caption, draw)]
        if self._mistakes:
            document.tables.append(self._mistakes_table(scale))
        return document

    def _mistakes_table(self, scale: float) -> Table:
        rows = [
            [
                str(each.turn),
                str(each.step.before.rounds),
                ORDINALS[each.step.before.to_move or 0],
                str(each.step.move),
                str(each.better),
                number(each.cost, scale),
            ]
            for each in self._mistakes
        ]
        unit = "points" if self._manifest.is_for_points() else "percentage points of the player's chance"
        note = f"Cost is in {unit}, from {SECOND_LOOK * self._manifest.games:,} new playouts."
        columns = ["move", "round", "player", "played", "better", "cost"]
        return Table("The moves that cost most", columns, rows, note, text_columns=(2, 3, 4))


def _sparklines(series: dict[str, list[Estimate]]) -> Table:
    rows = [[name, _sparkline([each.value for each in chances])] for name, chances in series.items()]
    reach = 100 * max(each.reach for chances in series.values() for each in chances)
    note = f"A full bar is 100%; each is ±{reach:.1f} or better."
    return Table("Chance of winning", ["", "from the first move to the last"], rows, note, text_columns=(0, 1))


def _sparkline(chances: list[float], width: int = 64) -> str:
    picked = np.linspace(0, len(chances) - 1, min(width, len(chances))).round().astype(int)
    return "".join("▁▂▃▄▅▆▇█"[min(int(8 * chances[index]), 7)] for index in picked)
