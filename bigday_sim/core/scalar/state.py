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
    """Who moves next, unless cards are waiting to be drawn, or dice to be rolled."""
    over: bool
    rounds: int
    ending: int
    occasion: int
    """Change it at fixed points of the game, and the dice from there on do not depend on earlier rolls."""
    draws_due: int
    dice_due: int
    sides_due: list[Short] = array(EVENT_SIZE)


class Faces(Struct):
    values: list[Short] = array(EVENT_SIZE)


def roll(game: State, sides: int) -> None:
    """Ask for a die. The game's `rolled` gets the faces of all that were asked for, in order."""
    if not 1 <= sides <= MAX_SIDES:
        raise ValueError("a die must have from 1 to 32,767 sides")
    if game.dice_due == EVENT_SIZE:
        raise ValueError("at most 16 dice can be rolled at once; ask for the others in `rolled`")
    game.sides_due[game.dice_due] = sides
    game.dice_due += 1


def pick(mind: BotContext, count: int) -> int:
    """For a bot: a number from 0 to `count` - 1, from its own seeded stream."""
    if mind is None:  # The bot is being run as plain Python, to find where it fails.
        return 0
    mind.choosing = lane_numbers() == mind.lane
    return in_lane(random_below(mind, as_ints(count)), mind.lane)
