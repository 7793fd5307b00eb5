"""The functions that make up a game that is written one game at a time."""

from dataclasses import dataclass
from typing import Any

from bigday_sim.core.game import Kernel
from bigday_sim.core.scalar.state import State

MAX_SCORE = 16_000


def always(game: Any, rules: Any, move: Any) -> bool:
    return True


def nothing(game: Any, rules: Any, first: Any = 0, second: Any = 0) -> int:
    return 0


@dataclass(frozen=True)
class Secrecy:
    """For a game in which a seat may not see everything. Each function takes `(game, rules)` first."""

    hide: Kernel
    """Given a seat, it blanks what that seat cannot see."""
    redeal: Kernel
    """Given a random word, it makes up what was blanked."""
    guard: Kernel
    """It makes it an error to read what was blanked, before a user's bot gets the game."""
    guard_guesses: Kernel
    """Given a seat, it makes it an error to read the cards that were made up for it."""
    play_unsealed: Kernel
    """Given a move, it makes it at once, even if the seats are choosing at the same time."""


@dataclass(frozen=True)
class ScalarRules:
    """Each function takes `(game, rules)` first."""

    state: type[State]
    rules: type
    moves: int
    start: Kernel
    play: Kernel
    """It is given a move, and makes it."""
    rolled: Kernel
    """It is given the faces of the dice that were asked for with `roll`."""
    score: Kernel
    """It is given a seat. The highest score wins, and level players share the win."""
    legal: Kernel = always
    """It is given a move."""
    endings: int = 1
    choices: Kernel | None = None
    """Only moves below what it returns can be legal. By default, any can."""
    pick_card: Kernel = nothing
    """Given two random words, it returns the card that is drawn next, while `game.draws_due`."""
    take_card: Kernel = nothing
    """It is given that card, and draws it."""
    settle: Kernel = nothing
    """It is called after each of the others that may change the game, to carry out what needs no chance or choice."""
    secrecy: Secrecy | None = None

    @property
    def moves_in_use(self) -> Kernel:
        moves = self.moves
        return self.choices or (lambda game, rules: moves)
