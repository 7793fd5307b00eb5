"""The functions that make up such a game."""

from dataclasses import dataclass
from typing import Any

from bigday_sim.core.game import Kernel
from bigday_sim.core.scalar.state import State

MAX_SCORE = 16_000


def always(game: Any, rules: Any, move: Any) -> bool:
    return True


def nothing(game: Any, rules: Any, first: Any = 0, second: Any = 0) -> int:
    return 0


def all_of(moves: int) -> Kernel:
    return lambda game, rules: moves


@dataclass(frozen=True)
class ScalarRules:
    """Each function takes `(game, rules)` and then what its comment says."""

    state: type[State]
    rules: type
    moves: int
    start: Kernel
    play: Kernel
    """`move`."""
    rolled: Kernel
    """`faces`, for the dice that were asked for with `roll`."""
    score: Kernel
    """`seat`. The highest wins, and level players share the win."""
    legal: Kernel = always
    """`move`."""
    endings: int = 1
    choices: Kernel | None = None
    """Only moves below what it returns can be legal. By default, any can."""
    pick_card: Kernel = nothing
    """Two random words. It returns the card that is drawn next, while `game.draws_due`."""
    take_card: Kernel = nothing
    """That card."""
    settle: Kernel = nothing
    """It is called after each of the others that may change the game, to carry out what needs no chance or choice."""
    hide: Kernel | None = None
    """`seat`."""
    redeal: Kernel | None = None
    """A random word."""
    has_secrets: bool = False
    """Whether a seat may be unsure of the state. One face-down pile is no secret, if it can tell what is in it."""
