"""One position of one game, for people and for plain-Python bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.native import KernelError
from bigday_sim.core.copies import require_layout
from bigday_sim.core.game import Setup
from bigday_sim.core.turn import CHANCE, MOVES_PER_WORD, OVER, Event, Outcome


@dataclass(frozen=True)
class Move:
    id: int
    """Its column in a legal-move mask."""
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}>"


def rules_fault(setup: Setup, cause: str | None, game: int | None = None) -> KernelError:
    advice = (
        "Look for an index outside an array, a seat outside the table, a score that is not a whole number within "
        "±16,000, a position with no legal move, or a `raise`."
    )
    place = "" if game is None else f" in game {game},"
    return KernelError(f"The rules of {setup.game.name} failed{place} at {setup.players} players. {cause or advice}")


class View:
    """A position. It is a copy, and holds nothing about the future. Each game adds its own attributes.

    The members that a game builds on have names of two words, so as not to hide a field of a user's game.
    """

    def __init__(self, setup: Setup, state: Memory, lane: int = 0) -> None:
        self.game_setup, self.block_state, self.block_lane = setup, state, lane

    def __setstate__(self, state: dict[str, Any]) -> None:
        require_layout(state["block_state"], state["game_setup"].game.mechanics.state)
        vars(self).update(state)

    @classmethod
    def at_start(cls, setup: Setup) -> Self:
        state = allocate(setup.game.mechanics.state)
        state["players"], state["live"][0, 0] = setup.players, 1
        try:
            setup.kernel("start")(state, setup.packed)
        except KernelError:
            raise rules_fault(setup, setup.explain_failure()) from None
        return cls(setup, state)

    @classmethod
    def for_lanes(cls, setup: Setup, states: Memory, blocks: Memory, lanes: Memory) -> Iterator[Self]:
        """For a plain-Python bot. A game may read what all its views need in one go."""
        each = [states[block : block + 1] for block in range(len(states))]
        for block, lane in zip(blocks.tolist(), lanes.tolist(), strict=True):
            yield cls(setup, each[block], lane)

    @property
    def rules(self) -> Any:
        """The rules file, by its keys: `view.rules.options.max_rounds`."""
        return self.game_setup.rules

    @property
    def players(self) -> int:
        return self.game_setup.players

    @property
    def over(self) -> bool:
        return self.block_field("seat") == OVER or not self.block_state["live"][0, self.block_lane]

    @property
    def to_move(self) -> int | None:
        """The seat that chooses next. None when chance comes next, or the game is over."""
        return None if self.over or self.block_field("seat") == CHANCE else self.block_field("seat")

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves."""
        notation = self.game_setup.game.notation
        return tuple(
            Move(move, notation.move_text(self, move))
            for word, bits in enumerate(self.legal_words())
            for move in range(word * MOVES_PER_WORD, (word + 1) * MOVES_PER_WORD)
            if bits >> move % MOVES_PER_WORD & 1
        )

    @property
    def scores(self) -> tuple[float, ...]:
        """By seat, as they stand."""
        points = self.block_outcome["score"][0, : self.players, self.block_lane] * self.game_setup.game.scoring.unit
        return tuple(int(score) if score == int(score) else float(score) for score in points)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won or shared the win. Empty until the game is over."""
        ranks = self.block_outcome["rank"][0, : self.players, self.block_lane]
        return tuple(np.flatnonzero(ranks == 0).tolist()) if self.over else ()

    @property
    def rounds(self) -> int:
        return int(self.block_outcome["rounds"][0, self.block_lane])

    def after(self, move: Move | str) -> Self:
        """The position that a move leads to, up to the next choice or chance."""
        return self.after_event([self.legal_move(move).id])

    def seen_by(self, seat: int) -> Self:
        """The position without what is secret from this seat."""
        if not self.game_setup.game.mechanics.hide:
            return self
        return type(self)(self.game_setup, self.game_setup.hide(duplicate(self.block_state), [seat]), self.block_lane)

    def to_dict(self) -> dict[str, Any]:
        """The position, as `replay --json` prints it."""
        players = [{"score": score, **self.seat_details(seat)} for seat, score in enumerate(self.scores)]
        return {"over": self.over, "rounds": self.rounds, "winners": list(self.winners), "players": players}

    def __str__(self) -> str:
        return self.game_setup.game.notation.draw(self)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.game_setup.game.notation.html(self)

    def seat_details(self, seat: int) -> dict[str, Any]:
        return {}

    def block_field(self, name: str) -> int:
        return int(self.block_state[name][0])

    def legal_move(self, move: Move | str) -> Move:
        for legal in self.moves:
            if legal.text == str(move):
                return legal
        raise InputError(f"{move} is not legal here; the legal moves are: {', '.join(map(str, self.moves))}.")

    def legal_words(self) -> list[int]:
        if self.block_field("seat") < 0 or not self.block_state["moving"][0, self.block_lane]:
            return []
        return self.block_state["legal"][0, : self.block_field("words"), self.block_lane].tolist()

    def after_event(self, values: Sequence[int]) -> Self:
        """The caller has checked the event. Other games of the block are switched off in the copy."""
        state, event = duplicate(self.block_state), allocate(Event)
        state["live"] = state["moving"] = np.arange(WIDTH) == self.block_lane
        event["values"][0, : len(values), self.block_lane] = values
        setup = self.game_setup
        try:
            setup.kernel("apply")(state, setup.packed, event)
        except KernelError:
            before = duplicate(self.block_state)
            before["moving"] = np.arange(WIDTH) == self.block_lane
            raise rules_fault(setup, setup.explain_failure(before, event)) from None
        return type(self)(setup, state, self.block_lane)

    @cached_property
    def block_outcome(self) -> Memory:
        outcome = allocate(Outcome)
        self.game_setup.kernel("judge")(self.block_state, self.game_setup.packed, outcome)
        return outcome
