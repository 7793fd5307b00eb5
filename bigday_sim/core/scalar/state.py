"""What such a game's state starts with, and what its rules and bots can call. Compiled."""

from bigday_sim.compiler.lanes import as_ints, in_lane, lane_numbers
from bigday_sim.compiler.layout import Short, Struct, array
from bigday_sim.core.bot_context import BotContext, random_below
from bigday_sim.core.turn import EVENT_SIZE

MAX_SIDES = 32767
MAX_STEPS = 100_000
"""A game that is not over after this many moves and rolls is cut off, and scored as it stands."""


class State(Struct):
    """Subclass it with the game's own fields. All start at 0."""

    players: int
    seat: int
    """Who moves next, unless dice are waiting to be rolled."""
    over: bool
    rounds: int
    ending: int
    choices: int
    """Only moves below this can be legal. It starts as the number of the game's moves."""
    occasion: int
    """Change it at fixed points of the game, and the dice from there on do not depend on earlier rolls."""
    dice: int
    sides: list[Short] = array(EVENT_SIZE)


class Faces(Struct):
    values: list[Short] = array(EVENT_SIZE)


def roll(game: State, sides: int) -> None:
    """Ask for a die. The game's `rolled` gets the faces of all that were asked for, in order."""
    if not 1 <= sides <= MAX_SIDES:
        raise ValueError("a die needs at least one side")
    game.sides[game.dice] = sides
    game.dice += 1


def pick(mind: BotContext, count: int) -> int:
    """For a bot: a number from 0 to `count` - 1, from its own seeded stream."""
    mind.choosing = lane_numbers() == mind.lane
    return in_lane(random_below(mind, as_ints(count)), mind.lane)
