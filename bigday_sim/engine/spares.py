"""Sets up the spare blocks for `merging`, and lists the numbers that go with a game from one block to another."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from bigday_sim.compiler.layout import ALIGNMENT, Array, Layout, Memory, Number, address, allocate, layout_of, round_up
from bigday_sim.compiler.pointers import size_of
from bigday_sim.core.game import FieldPath, Setup
from bigday_sim.core.turn import MAX_PLAYERS, Turn
from bigday_sim.engine.blocks import block_struct
from bigday_sim.engine.lane_moves import Cell
from bigday_sim.engine.merging import SPARES, Spares


class SpareBlocks:
    def __init__(self, setup: Setup) -> None:
        state, chance = setup.game.mechanics.state, setup.game.chance
        state_start = _offset_of(block_struct(state), "state")
        in_use = state_start + int(setup.code["state_size"][0])
        stride = round_up(in_use, ALIGNMENT)
        room = (SPARES + 1) * stride  # a shuffle may read past the end of the last block
        self._blocks = allocate(Cell, room // size_of(Cell), zeroed=False)
        self.memory = allocate(Spares)
        self.memory["block_size"] = in_use
        self.memory["group_offset"] = state_start + _offset_of(state, chance.group) if chance.group else 0
        self.memory["empty"]["count"] = SPARES
        self.memory["empty"]["blocks"] = address(self._blocks) + stride * np.arange(SPARES)
        for kind, offsets in _offsets(state, setup.players, in_use, chance.stale(setup.packed, setup.players)).items():
            self.memory["fields"][kind] = address(offsets), len(offsets)


def _offset_of(struct: type, field: str) -> int:
    return layout_of(struct).dtype.fields[field][1]  # type: ignore[index]


@cache
def _offsets(state: type[Turn], players: int, in_use: int, stale: tuple[FieldPath, ...]) -> dict[str, Memory]:
    """By the names in `Fields`."""
    left_out: set[FieldPath] = {("event",), *(("minds", seat) for seat in range(players, MAX_PLAYERS))}
    left_out |= {("state", *path) for path in stale}
    offsets: dict[str, list[int]] = {"narrow": [], "wide": [], "shared": []}
    for path, number, offset in _numbers_in(layout_of(block_struct(state)), (), 0, left_out):
        if offset >= in_use:
            break
        if number.lanes:
            offsets["narrow" if number.dtype.base.itemsize == 2 else "wide"].append(offset)
        elif path[0] == "state":
            offsets["shared"].append(offset)
    return {kind: np.array(values, np.int64) for kind, values in offsets.items()}


def _numbers_in(
    layout: Layout, path: FieldPath, offset: int, left_out: set[FieldPath]
) -> Iterator[tuple[FieldPath, Number, int]]:
    if path in left_out:
        return
    if isinstance(layout, Number):
        yield path, layout, offset
    elif isinstance(layout, Array):
        for index in range(layout.length):
            yield from _numbers_in(layout.item, (*path, index), offset + index * layout.item.dtype.itemsize, left_out)
    else:
        for name, inner in layout.fields:
            yield from _numbers_in(inner, (*path, name), offset + layout.dtype.fields[name][1], left_out)  # type: ignore[index]
