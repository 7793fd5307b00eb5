"""What a game gives the learner."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigday_agents.learning.log import NOISE_LEVELS, Log
from bigday_agents.learning.network import GROUP, LOGIT, UNIT, WEIGHT_UNIT, load_network
from bigday_sim.compiler.layout import Memory, allocate, layout_of
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Kernel, Setup
from bigday_sim.engine.bot_instance import BotInstance

FEW_GAMES = 100_000
TOPIC_SIZE = 16
Layers = tuple[Memory, Memory]
"""A network with one hidden layer. Each layer has a column for a unit, and its biases in the last row."""
Encoding = tuple[tuple[str, int, int, bool], ...]
"""Inputs that were not written by hand. Each has the name of a number, two values between which it rises, and
whether it goes on rising."""


@dataclass(frozen=True, eq=False)
class Features:
    game: str
    workspace: type
    """The bot's memory: a subclass of what `player_struct` gave."""
    new_workspace: Callable[[BotInstance, bool], Memory]
    """`(instance, explores)`: with everything filled in but the network and the log."""
    describe: Kernel
    """`(workspace, state, rules, seat)`: fills in the inputs, for any seat, wherever some player is to move."""
    choose: Kernel
    """A compiled bot. If the workspace has a log, it must put every legal move through `consider` with it."""
    sizes: Sequence[int]
    """For each price, roughly the amount that it is multiplied by: a power of two."""
    first_guesses: Mapping[int, float]
    """Prices to start from, in logits."""
    encoding: Encoding = ()
    """Only weights of format 1 for a user's game have one. They are played, and learn no more."""
    temperature: float = 0
    """The noise with which it plays at its best."""
    win_weight: float = 0.6
    """The rest of a game's worth is its margin, which has far less luck in it."""
    entropy: float = 0.1
    """How much exploring is worth, in standard deviations of the advantage."""
    trace_decay: float = 0.85
    pace: float = 1
    """The policy's learning rate, as a share of the usual one."""
    games_at_a_table: int = 64
    """In one step of learning."""
    for_few_games: Mapping[str, Any] = field(default_factory=dict)
    """Other values for the settings above, with which a short self-play gets further. Styles do worse with them."""
    topics_in: Callable[[Setup], Sequence[str]] = lambda setup: ()
    """Names for the things that only some rules need a price for, such as a card on sale. Their prices start at 0."""
    topics: tuple[str, ...] = ()
    """Those that these features have. They are the last of the prices."""

    @property
    def usual_prices(self) -> int:
        return len(self.sizes) - len(self.topics)

    @property
    def most_topics(self) -> int:
        return self._length("prices") - self.usual_prices

    def with_topics(self, topics: tuple[str, ...]) -> "Features":
        return self if topics == self.topics else _with_topics(self, topics)

    def topics_for(self, setups: Sequence[Setup]) -> tuple[str, ...]:
        """As many as there is room for, and then empty names to fill a group."""
        names = dict.fromkeys(name for setup in setups for name in self.topics_in(setup))
        kept = tuple(names)[: self.most_topics]
        return kept + ("",) * (-len(kept) % GROUP)

    @property
    def inputs(self) -> int:
        return 2 * self._length("input_pairs")

    @property
    def all_inputs(self) -> int:
        return self._length("inputs")

    @property
    def hidden(self) -> int:
        return self._length("first_biases")

    @cached_property
    def shifts(self) -> NDArray[np.int16]:
        return 3 + np.log2(self.sizes).astype(np.int16)

    @cached_property
    def logits_per_output(self) -> NDArray[np.float32]:
        """For each unit of amount."""
        return (UNIT * WEIGHT_UNIT / LOGIT / 2.0**self.shifts).astype(np.float32)

    def suited_to(self, games: int) -> "Features":
        return replace(self, **self.for_few_games) if games <= FEW_GAMES else self

    def player(self, instance: BotInstance, policy: Layers, log: Memory | None) -> Memory:
        log = new_log(self.temperature) if log is None and self.temperature else log
        work = self.new_workspace(instance, log is not None)
        work["shifts"][0, : len(self.sizes)], work["price_count"] = self.shifts, len(self.sizes)
        work["log"] = 0 if log is None else instance.keep(log)
        for number, name in enumerate(self.topics_in(instance.setup)):
            work["topics"][0, number] = self.usual_prices + self.topics.index(name) if name in self.topics else 0
        load_network(work, *policy)
        return work

    def playing_with(self, policy: Layers) -> Bot:
        """A bot that plays at its best."""
        return self.as_bot(lambda instance: self.player(instance, policy, None))

    def as_bot(self, prepare: Callable[[BotInstance], Memory]) -> Bot:
        return Bot(self.choose, Style.COMPILED, "adept", None if self.encoding else self.game, prepare)

    def _length(self, name: str) -> int:
        return layout_of(self.workspace).dtype[name].shape[0]


@lru_cache(maxsize=64)
def _with_topics(features: Features, topics: tuple[str, ...]) -> Features:
    sizes = [*features.sizes[: features.usual_prices], *[TOPIC_SIZE] * len(topics)]
    return replace(features, sizes=sizes, topics=topics)


def new_log(temperature: float) -> Memory:
    log = allocate(Log)
    log["noise"] = np.rint(-LOGIT * temperature * np.log(-np.log((np.arange(NOISE_LEVELS) + 0.5) / NOISE_LEVELS)))
    return log
