"""How a game's events and positions are written down, and read back."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from html import escape
from typing import Any, ClassVar

from bigday_sim.base.errors import suggest


class Written(Enum):
    """Where a chance event goes in a record."""

    ON_ITS_OWN_LINE = auto()
    AFTER_THE_MOVE = auto()
    NOT_AT_ALL = auto()
    """A step with no choice and no luck in it, such as resolving a card."""


class Notation:
    """`view` is always the position just before the event. `words` are a line's, in lower case."""

    colours: ClassVar[Mapping[str, str]] = {}
    """For the terminal: a Rich style for each regular expression."""

    def move_text(self, view: Any, move: int) -> str:
        raise NotImplementedError

    def chance_text(self, view: Any, values: Sequence[int]) -> str:
        raise NotImplementedError

    def read_chance(self, view: Any, words: list[str]) -> list[int]:
        """The event's values. Raises InputError, with the reason, for an event that cannot happen."""
        raise NotImplementedError

    def draw(self, view: Any) -> str:
        """The position as plain text, in 80 columns."""
        lines = [self.heading(view), *([] if view.over else self.draw_table(view))]
        return "\n".join(lines + [self.draw_seat(view, seat) for seat in range(view.players)])

    def heading(self, view: Any) -> str:
        if not view.over:
            return f"Round {view.rounds}" + ("" if view.to_move is None else f", seat {view.to_move} to move")
        if view.players == 1:
            return f"Game over in round {view.rounds}."
        winners = " and ".join(map(str, view.winners))
        result = f"seat {winners} wins" if len(view.winners) == 1 else f"seats {winners} share the win"
        return f"Game over in round {view.rounds}: {result}."

    def html(self, view: Any) -> str:
        return f"<pre>{escape(self.draw(view))}</pre>"

    def draw_table(self, view: Any) -> list[str]:
        """Lines for what belongs to no player, such as the dice."""
        return []

    def draw_seat(self, view: Any, seat: int) -> str:
        return f"  Seat {seat}  score {view.scores[seat]}"

    def text_for(self, seat: int, view: Any, text: str) -> str:
        """A line of a record, without what is secret from this seat."""
        return text

    def written(self, view: Any) -> Written:
        return Written.ON_ITS_OWN_LINE

    def standard_words(self, words: list[str]) -> list[str]:
        """A move's words as `move_text` has them, where people may write them in other ways."""
        return words

    def why_illegal(self, view: Any, words: list[str]) -> str:
        typed = " ".join(words)
        return f"{typed!r} is not a legal move; {suggest(typed, map(str, view.moves))}"
