"""What a bot that learns offers the harness."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Setup
from bigday_sim.core.parameters import Value
from bigday_sim.core.view import View


@dataclass(frozen=True)
class Lesson:
    """What a bot is asked to learn before a study plays."""

    setups: Sequence[Setup]
    """One set of weights must play all of these. They have the same number of players."""
    jobs: int
    progress: bool
    attempt: int = 0
    """Each attempt learns from other games, so that a study can measure the luck of learning."""
    rivals: Sequence[Any] = ()
    """The other bots that the user named. A learner may say how it does against them, but must not learn from them."""


class Learner(Protocol):
    """It learns any rules by itself, before a study plays them."""

    @property
    def styles(self) -> tuple[str, ...]:
        """The values of its `style` parameter that stand for the game's main strategies."""

    @property
    def attempts(self) -> int:
        """A verdict shares its deals among this many learnings."""

    @property
    def uses_one_core(self) -> bool:
        """If so, a verdict has it make its attempts side by side."""

    @property
    def advice(self) -> Mapping[str, Value]:
        """Defaults for the parameters of a search that plays out its games with this bot."""

    @property
    def judges_positions(self) -> bool:
        """Whether it can give `chances`."""

    def adapt(self, bot: Any, lesson: Lesson) -> bytes:
        """Learn, and return the weights. They come back as the bot's `learned`."""

    def chances(self, bot: Any, view: View, seed: int) -> Memory:
        """Each seat's chance of winning, without playing the position out."""


@dataclass(frozen=True)
class Trainer:
    """How `bigday-sim train` teaches a bot."""

    train: Callable[..., bytes]
    """`(bot, setups, games, seed, jobs, advance, checkpoint)` gives the content of its file of weights."""
    usual_games: int
