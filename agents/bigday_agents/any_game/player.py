"""Prepares the memory with which the bot plays one setup."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from bigday_agents.any_game.choice import NOISE_BITS, Player, decide
from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.numbers import kernels_of, own_fields
from bigday_agents.any_game.reading import MOST_TERMS_OF_A_NUMBER, Term
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Address, Ints, Memory, Struct, address, allocate, layout_of
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import at, call, local
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Setup
from bigday_sim.core.parameters import Range
from bigday_sim.core.scalar.lift import STEPS
from bigday_sim.core.turn import Event, Turn
from bigday_sim.engine.bot_instance import BotInstance

MOST_GAMES = UNTIL_IT_STOPS_GAINING = 100_000_000
WARMTH_FOR_TIES, WARMTH_WITH_SECRETS, WARMTH_OF_NOISE = 0.001, 0.02, 0.05
BOILING, NOISE_IN_A_LOGIT = 1e6, 10
"""At the first, a temperature, the worths of moves count for nothing."""
GUMBEL = -np.log(-np.log((np.arange(1 << NOISE_BITS) + 0.5) / (1 << NOISE_BITS)))


class Decider(Struct):
    """Weights of each format have a kernel of their own."""

    decide: Address
    memory: Address


def choose(
    game: Turn,
    rules: Struct,
    mind: BotContext,
    noise: Annotated[int, Range(0, 100, tuned=False)] = 0,
    learn: Annotated[int, Range(0, MOST_GAMES, tuned=False)] = UNTIL_IT_STOPS_GAINING,
    weights: str = "",
    teacher: str = "",
) -> Ints:
    """Learns the game by self-play until it stops gaining, and then tries each move and takes the best.

    `noise` makes seeded mistakes. With a lower `learn`, it learns from just that many games. `weights` is a file from
    `bigday-sim train`. `teacher` is a bot that it imitates at first.
    """
    decider, event = at(Decider, mind.memory), local(Event)
    call(decider.decide, decider.memory, game, mind, event)
    return event.values[0]


@dataclass(frozen=True)
class Tables:
    value: Memory
    glance: Memory | None


@dataclass(frozen=True)
class Manner:
    """What the bot needs in order to play, besides its networks."""

    point_worth: float
    """A point, on the scale of the value network. On that scale a win is 1."""
    patience: int
    surprise: float = 0
    """How far a position's worth usually moves from one decision to the next. Temperatures are multiples of it."""
    plays_by_glance: bool = False
    """Whether the glance holds a mixture of moves that does as well as the best move, and gives less away."""


class SeatedPlayer:
    """It owns a `Player` and all that this points to, and serves one thread."""

    def __init__(self, setup: Setup, inputs: Inputs, tables: Tables, manner: Manner, noise: int = 0) -> None:
        self.memory, self._setup = allocate(Player), setup
        self._kept: list[Any] = [inputs, tables]
        self._point_at_the_game(inputs)
        self._point_at_the_inputs(inputs)
        player = self.memory
        player["value_table"] = address(tables.value)
        player["glance_table"] = 0 if tables.glance is None else address(tables.glance)
        player["for_points"], player["noise"] = setup.for_points, GUMBEL.round(3)
        player["point_worth"] = manner.point_worth if setup.for_points and not setup.has_secrets else 0
        player["patience"] = manner.patience
        if manner.plays_by_glance and tables.glance is not None:
            player["temperature"], player["glance_weight"] = BOILING, 1 / (1 + noise / NOISE_IN_A_LOGIT)
        else:
            warmth = max(WARMTH_WITH_SECRETS if setup.has_secrets else WARMTH_FOR_TIES, noise * WARMTH_OF_NOISE)
            player["temperature"] = warmth * manner.surprise

    def decider(self, instance: BotInstance) -> Memory:
        instance.hold(self)
        return decider(native(decide).address, address(self.memory))

    def as_bot(self) -> Bot:
        return Bot(choose, Style.COMPILED, "adept", None, self.decider)

    def _keep(self, memory: Memory) -> Address:
        self._kept.append(memory)
        return address(memory)

    def _point_at_the_game(self, inputs: Inputs) -> None:
        setup, player, trials = self._setup, self.memory, self.memory["trials"]
        kernels = kernels_of(setup)
        player["look"], player["try_move"] = native(kernels.look).address, native(kernels.try_move).address
        block: Any = layout_of(setup.game.mechanics.state).dtype.fields
        (games, player["games_offset"]), (_, counters_offset) = block["games"], block["counters"]
        player["game_size"], player["steps_offset"] = games.base.itemsize, counters_offset + STEPS * WIDTH * 4
        trials["rules"], trials["has_secrets"] = address(setup.packed), setup.has_secrets
        for name in "imagined", "before", "after":
            trials[name] = self._keep(allocate(kernels.glimpse, 2))  # The last stretch may read past the first.
        player["blank"] = self._keep(allocate(kernels.glimpse, 2))
        glimpse: Any = layout_of(kernels.glimpse).dtype.fields
        fields, (_, game_offset) = own_fields(setup), glimpse["game"]
        for index, label in enumerate(inputs.encoding.seat_fields):
            trials["seat_fields"][0, index] = fields[label].offset - game_offset if label in fields else 0
        trials["seat_field_count"] = len(inputs.encoding.seat_fields)

    def _point_at_the_inputs(self, inputs: Inputs) -> None:
        player, seating = self.memory, inputs.seating_for(self._setup)
        for reader, reading_of in zip(player["readers"][0], seating.reading_of, strict=False):
            reader["stretches"], reader["readings"] = len(reading_of) // WIDTH, address(inputs.readings)
            reader["watched"] = self._keep(np.where(reading_of >= 0, -1, 0).astype(np.int16))
            reader["reading_of"] = address(reading_of)
        player["move_rows"], player["move_count"] = address(seating.move_rows), seating.move_rows.shape[1]
        player["rules_row"] = seating.rules_row
        for_a_glimpse = MOST_TERMS_OF_A_NUMBER * int((seating.reading_of[0] >= 0).sum()) + 1
        player["terms"] = self._keep(allocate(Term, 3 * for_a_glimpse))
        player["spare_terms"] = self._keep(allocate(Term, 2 * for_a_glimpse))


def decider(kernel: Address, memory: Address) -> Memory:
    made = allocate(Decider)
    made["decide"], made["memory"] = kernel, memory
    return made
