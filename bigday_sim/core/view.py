"""One position of one game, for people and for plain-Python bots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from bigday_sim.core.cpu import WIDTH
from bigday_sim.core.errors import InputError
from bigday_sim.core.game import Setup
from bigday_sim.core.layout import Memory, allocate, duplicate
from bigday_sim.core.turn import CHANCE, MOVES_PER_WORD, OVER, Event, Outcome

if TYPE_CHECKING:
    from bigday_sim.core.positions import Positions


@dataclass(frozen=True)
class Move:
    id: int
    """Its column in a legal-move mask."""
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}>"


class View:
    """A position. It is a copy, and holds nothing about the future. Each game adds its own attributes."""

    def __init__(self, setup: Setup, state: Memory, lane: int = 0) -> None:
        self._setup, self._state, self._lane = setup, state, lane

    @classmethod
    def _opening(cls, setup: Setup) -> Self:
        state = allocate(setup.game.mechanics.state)
        state["players"], state["live"][0, 0] = setup.players, 1
        setup.kernel("start")(state, setup.packed)
        return cls(setup, state)

    @classmethod
    def _each(cls, positions: "Positions") -> Iterator[Self]:
        """For a plain-Python bot. A game may read what all its views need in one go."""
        setup, states = positions._setup, positions._states
        blocks = [states[block : block + 1] for block in range(len(states))]
        for block, lane in zip(positions._blocks.tolist(), positions._lanes.tolist(), strict=True):
            yield cls(setup, blocks[block], lane)

    @property
    def rules(self) -> Any:
        """The rules file, by its keys: `view.rules.options.max_rounds`."""
        return self._setup.rules

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def over(self) -> bool:
        return self._turn("seat") == OVER or not self._state["live"][0, self._lane]

    @property
    def to_move(self) -> int | None:
        """The seat that chooses next. None when chance comes next, or the game is over."""
        return None if self.over or self._turn("seat") == CHANCE else self._turn("seat")

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves."""
        notation = self._setup.game.notation
        return tuple(
            Move(move, notation.move_text(self, move))
            for word, bits in enumerate(self._legal_words())
            for move in range(word * MOVES_PER_WORD, (word + 1) * MOVES_PER_WORD)
            if bits >> move % MOVES_PER_WORD & 1
        )

    @property
    def scores(self) -> tuple[float, ...]:
        """By seat, as they stand."""
        points = self._outcome["score"][0, : self.players, self._lane] * self._setup.game.score_unit
        return tuple(int(score) if score == int(score) else float(score) for score in points)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won or shared the win. Empty until the game is over."""
        ranks = self._outcome["rank"][0, : self.players, self._lane]
        return tuple(np.flatnonzero(ranks == 0).tolist()) if self.over else ()

    @property
    def rounds(self) -> int:
        return int(self._outcome["rounds"][0, self._lane])

    def after(self, move: Move | str) -> Self:
        """The position that a move leads to, up to the next choice or chance."""
        return self._after_event([self._legal(move).id])

    def to_dict(self) -> dict[str, Any]:
        """The position, as `replay --json` prints it."""
        players = [{"score": score, **self._details(seat)} for seat, score in enumerate(self.scores)]
        return {"over": self.over, "rounds": self.rounds, "winners": list(self.winners), "players": players}

    def __str__(self) -> str:
        return self._setup.game.notation.draw(self)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self._setup.game.notation.html(self)

    def _details(self, seat: int) -> dict[str, Any]:
        return {}

    def _turn(self, name: str) -> int:
        return int(self._state[name][0])

    def _legal(self, move: Move | str) -> Move:
        for legal in self.moves:
            if legal.text == str(move):
                return legal
        raise InputError(f"{move} is not legal here; the legal moves are: {', '.join(map(str, self.moves))}.")

    def _legal_words(self) -> list[int]:
        if self._turn("seat") < 0 or not self._state["moving"][0, self._lane]:
            return []
        return self._state["legal"][0, : self._turn("words"), self._lane].tolist()

    def _after_event(self, values: Sequence[int]) -> Self:
        """The caller has checked the event. Other games of the block are switched off in the copy."""
        state, event = duplicate(self._state), allocate(Event)
        state["live"] = state["moving"] = np.arange(WIDTH) == self._lane
        event["values"][0, : len(values), self._lane] = values
        self._setup.kernel("apply")(state, self._setup.packed, event)
        return type(self)(self._setup, state, self._lane)

    @cached_property
    def _outcome(self) -> Memory:
        outcome = allocate(Outcome)
        self._setup.kernel("judge")(self._state, self._setup.packed, outcome)
        return outcome
