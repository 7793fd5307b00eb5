"""The score sheet, for `analyse`: its parts, where each is drawn, and whether it is filled."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import SheetPart, SheetProbe
from bigday_sim.games.big_day.drawing import point_word
from bigday_sim.games.big_day.state import BOXES

HEARTS_IN_A_COLUMN, WIDE = 9, 3.4
Source = tuple[str, tuple[int, ...], int]
"""A field of the sheet, an index into it, and the value from which the part counts as filled."""


class ScoreSheet(SheetProbe):
    def parts(self, rules: Any) -> list[SheetPart]:
        return [part for part, _ in _parts(rules)]

    def filled(self, states: Memory, rules: Any) -> Memory:
        sheets: Any = states["sheets"][:, : states["players"][0]]
        return np.stack([sheets[field][:, :, *index] >= least for _, (field, index, least) in _parts(rules)], axis=1)

    def unspent(self, states: Memory, rules: Any) -> dict[str, Memory]:
        sheets = states["sheets"][:, : states["players"][0]]
        earned = sheets["total_money"] // rules.options.reroll_every + sheets["rerolls_given"]
        return {"rerolls": np.stack([earned - sheets["rerolls_used"], earned], axis=1)}


def _parts(rules: Any) -> Iterator[tuple[SheetPart, Source]]:
    for row, (name, _) in enumerate(rules.services):
        for box in range(BOXES):
            path = f"services.{name}.boxes.{box}" if box < BOXES - 1 else f"services.{name}"
            label = f"{name}, box {box + 1}"
            yield SheetPart(path, label, label, "Services", 1.25 * box, row, 1.25), ("boxes", (row,), box + 1)
    for row, each in enumerate(rules.chapel.rows):
        label = f"{each.pink} + {each.blue} guests, {_points(each)}"
        part = SheetPart(f"chapel.rows.{row}", f"chapel row {row + 1}", label, "Chapel and party", 4.1, row, WIDE)
        yield part, ("chapel_rows", (), row + 1)
    for side, (name, each) in enumerate(rules.party):
        words, row = name.replace("_", " "), len(rules.chapel.rows) + side
        label = f"{each.circles} {words}, {_points(each)}"
        part = SheetPart(f"party.{name}", f"the {words}", label, "Chapel and party", 4.1, row, WIDE)
        yield part, ("party", (side,), each.circles)
    for row, each in enumerate(rules.money.rows):
        label = f"{each.circles} dollars, {_points(each)}"
        part = SheetPart(f"money.rows.{row}", f"money row {row + 1}", label, "Money", 7.85, row, WIDE - 0.8)
        yield part, ("money_rows", (), row + 1)
    for heart in range(len(rules.happiness.cash)):
        column, row = divmod(heart, HEARTS_IN_A_COLUMN)
        part = SheetPart(
            f"happiness.cash.{heart}", f"heart {heart + 1}", f"♥ {heart + 1}", "Hearts", 10.8 + column, row, 1
        )
        yield part, ("hearts", (), heart + 1)


def _points(row: Any) -> str:
    return f"{row.points} {point_word(row.points)}"
