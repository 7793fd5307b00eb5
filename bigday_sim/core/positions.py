"""Many positions at once, as arrays: for NumPy bots and the batch API."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Array, Layout, Memory, Number, Record, layout_of
from bigday_sim.core.copies import require_layout
from bigday_sim.core.game import Setup
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.core.view import View


def unpack_moves(words: Memory, moves: int) -> Memory:
    """(..., word) of legal-move bits to (position, move)."""
    bits = np.unpackbits(np.ascontiguousarray(words, "<i2").view(np.uint8).ravel(), bitorder="little")
    return bits.reshape(-1, words.shape[-1] * MOVES_PER_WORD)[:, :moves].view(bool)


class Positions:
    """Row N of every array is position N. The game's own arrays, such as `positions.money`, are
    attributes too; those with an axis for players start with the player to move."""

    def __init__(self, setup: Setup, states: Memory, blocks: Memory, lanes: Memory, viewer: int | None = None) -> None:
        """With a `viewer`, arrays start with that seat and not with the player to move."""
        self._viewer = viewer
        self.game_setup, self.block_states, self.block_indices, self.block_lanes = setup, states, blocks, lanes
        self.rules, self.players = setup.rules, setup.players

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.game_setup, self.block_states, self.block_indices, self.block_lanes, self._viewer)

    def __len__(self) -> int:
        return len(self.block_indices)

    def __getitem__(self, index: int) -> View:
        block = self.block_indices[index]
        return self.game_setup.game.view(
            self.game_setup, self.block_states[block : block + 1], int(self.block_lanes[index])
        )

    def __iter__(self) -> Iterator[View]:
        setup = self.game_setup
        return setup.game.view.for_lanes(setup, self.block_states, self.block_indices, self.block_lanes)

    def __getattr__(self, name: str) -> Memory:
        if name.startswith("_") or name not in self.arrays:
            raise AttributeError(f"positions have no {name!r}; see `positions.arrays` for what they have")
        return self.arrays[name]

    @cached_property
    def seat(self) -> Memory:
        """(positions,): the seat to move."""
        return self.read_field("seat")

    @cached_property
    def legal(self) -> Memory:
        """(positions, moves): True for each legal move."""
        moves = self.game_setup.move_count
        words = self.block_states["legal"][self.block_indices, : -(-moves // MOVES_PER_WORD), self.block_lanes]
        in_use = np.arange(words.shape[1]) < self.read_field("words")[:, np.newaxis]
        words *= in_use & ((self.read_field("moving") != 0) & (self.seat >= 0))[:, np.newaxis]
        return unpack_moves(words, moves)

    @cached_property
    def arrays(self) -> dict[str, Memory]:
        return self.game_setup.game.observe(self)

    @cached_property
    def features(self) -> Memory:
        """(positions, features): all the game's arrays side by side, as float32."""
        columns = [each.reshape(len(self), int(np.prod(each.shape[1:]))) for each in self.arrays.values()]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def read_field(self, *path: str) -> Memory:
        """A field of the state, such as `("sheets", "money")`, with a row for each position."""
        values = self.block_states
        layout: Layout = layout_of(self.game_setup.game.mechanics.state)
        per_lane = False
        for name in path:
            assert isinstance(layout, Record)
            values, layout = values[name], dict(layout.fields)[name]
            while isinstance(layout, Array):
                per_lane, layout = per_lane or layout.per_lane, layout.item
        if per_lane:
            return values[self.block_indices, self.block_lanes]
        on_lanes = isinstance(layout, Number) and layout.lanes
        return values[self.block_indices, ..., self.block_lanes] if on_lanes else values[self.block_indices]

    def seen_from(self, mover: Memory) -> Memory:
        return mover if self._viewer is None else np.full_like(mover, self._viewer)

    def from_seat(self, by_seat: Memory, seat: Memory) -> Memory:
        """Turn (positions, seats, ...) so that each row starts at its own `seat` and goes left."""
        order = (seat[:, np.newaxis] + np.arange(self.players)) % self.players
        return by_seat[np.arange(len(self))[:, np.newaxis], order]


def _unpickled(setup: Setup, states: Memory, blocks: Memory, lanes: Memory, viewer: int | None) -> Positions:
    require_layout(states, setup.game.mechanics.state)
    return Positions(setup, states, blocks, lanes, viewer)
