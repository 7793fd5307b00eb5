"""Dice Duel's pieces, as compiled code reads them."""

from bigday_sim.compiler.layout import Short, Struct, array
from bigday_sim.core.scalar.state import State
from bigday_sim.core.turn import MAX_PLAYERS

MAX_DICE, MAX_ROSTER, MAX_SIZE = 8, 100, 30
SMALLEST_SWING, LARGEST_SWING = 4, 20
MAX_CHOICES = 640
"""Each of 8 targets has at most 8 power attacks and 70 skill attacks (Sperner's bound)."""

ABILITIES = ("none", "extra_turn", "double_reserve", "reroll_ones")
NO_ABILITY, EXTRA_TURN, DOUBLE_RESERVE, REROLL_ONES = range(4)
ABSENT, STARTING, SWING, RESERVE, RECRUIT = range(5)
"""The kinds of die."""
DEALING, OPENING, ATTACKING, REROLLING, REROLLING_ONES, GOING_AGAIN, TAGGING, POWERING_UP, SWINGING = range(9)
BY_WINS, BY_ROUND_LIMIT = range(2)
PASS = 0
"""An attack is 256 * target + a bit for each attacker, so never 0."""


class Fighter(Struct):
    sizes: list[Short] = array(MAX_DICE)
    kinds: list[Short] = array(MAX_DICE)
    ability: Short
    uses: Short
    """Of `extra_turn`, still unspent."""
    power_ups: Short
    number: Short
    """In the roster."""


class DuelRules(Struct):
    rounds_to_win: int
    max_rounds: int
    abilities: bool
    dealt: bool
    chosen: list[Short] = array(MAX_PLAYERS)
    roster_size: int
    roster: list[Fighter] = array(MAX_ROSTER)


class Corner(Struct):
    """One team's side of a round. Team 0 has the even seats."""

    seat: int
    wins: int
    in_play: int
    """A bit for each die, as is the next."""
    waiting: int
    captured: int
    """The sizes of the dice taken, summed."""
    faces: list[Short] = array(MAX_DICE)


class Duel(State):
    """Move N is the choice at `menu[N]`: an attack, 1 to go again, a seat, a bit for each reserve die
    taken, or a swing size, as the phase has it."""

    phase: int
    choices: int
    rolling: int
    """A bit for each of the attacker's dice that is in the air."""
    fighters: list[Fighter] = array(MAX_PLAYERS)
    corners: list[Corner] = array(2)
    menu: list[Short] = array(MAX_CHOICES)


def menu_length(game: Duel, rules: DuelRules) -> int:
    return game.choices


def offer(game: Duel, choice: int) -> None:
    game.menu[game.choices] = choice
    game.choices += 1


def ask(game: Duel, phase: int, seat: int) -> None:
    """Begin a menu of choices."""
    game.phase, game.seat, game.choices = phase, seat, 0
