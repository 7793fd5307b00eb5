"""The Big Day's pieces, as compiled code reads them."""

from bigday_sim.compiler.layout import Ints, Mask, Short, Struct, array
from bigday_sim.core.turn import MOVES_PER_WORD, Turn

MAX_PLAYERS = 5
MAX_HEARTS = 60
MAX_ROWS = 30
MAX_CARDS = 120
NEVER = 32767
"""More circles than any sheet has: the end of the row after the last."""

COLOURS = ("pink", "blue", "green")
PINK, BLUE, GREEN = range(3)
DICE = 6
"""Die 2 * colour is the higher of its colour, and the next is the lower. A die that is gone shows 0."""
PICKS = 5
BOXES = 3
PARTY_PIPS = 3

SERVICE_NAMES = ("cake", "dress", "photo", "food", "dj", "invite")
USES = (*SERVICE_NAMES, "chapel", "party", "money", "discard", "pass", "reroll")
SERVICES = len(SERVICE_NAMES)
CHAPEL, PARTY, MONEY, DISCARD, PASS, REROLL = range(SERVICES, len(USES))
MOVES = DICE * MOVES_PER_WORD
"""A move is 16 * die + use."""

TURNING_CARD, ROLLING, PICKING, REROLLING, LAST_DIE, RESOLVING = range(6)
"""The phases of a round."""
ALL_TIED = ("both", "reward", "nothing")
ROUNDINGS = ("down", "up", "exact")
BY_DIE, BY_CARD, BY_ROUND_LIMIT = range(3)
NO_GOAL = -1


class Rows(Struct):
    """Rows that fill in order. Each list is indexed by how many rows are complete."""

    next_end: list[Short] = array(MAX_ROWS + 2)
    """Circles up to the end of the next row."""
    points: list[Short] = array(MAX_ROWS + 2)
    """For all the complete rows together."""
    next_cash: list[Short] = array(MAX_ROWS + 2)
    circles: Short


class PartyRow(Struct):
    circles: Short
    points: Short
    cash: Short


class Deck(Struct):
    """Indexed by card, with each copy on its own. `Card` says what the lists mean."""

    size: int
    measures: list[Short] = array(MAX_CARDS + 8)
    rare_measures: list[Short] = array(MAX_CARDS + 8)
    sign: list[Short] = array(MAX_CARDS + 8)
    goal: list[Short] = array(MAX_CARDS + 8)
    reward: list[Short] = array(MAX_CARDS + 8)
    cash: list[Short] = array(MAX_CARDS + 8)
    points: list[Short] = array(MAX_CARDS + 8)
    penalty: list[Short] = array(MAX_CARDS + 8)
    name_hash: list[int] = array(MAX_CARDS)


class Rules(Struct):
    start_money: list[Short] = array(MAX_PLAYERS)
    reroll_every: Short
    in_law_pays: bool
    all_tied_rewards: bool
    all_tied_punishes: bool
    rounds_up: bool
    exact_halves: bool
    max_rounds: int
    hearts: Short
    heart_cash: list[Short] = array(MAX_HEARTS + 4)
    """For the first N hearts together."""
    service_colour: list[Short] = array(SERVICES)
    service_cash: list[Short] = array(SERVICES)
    services_of: list[Short] = array(2)
    """By colour, a bit for each of its services."""
    chapel: list[Rows] = array(2)
    """By side. Points and cash are the same in both."""
    party: list[PartyRow] = array(2)
    money: Rows
    deck: Deck


class Sheet(Struct):
    money: Ints
    """Unspent."""
    total_money: Ints
    money_rows: Ints
    rerolls_used: Ints
    hearts: Ints
    empty_hearts: Ints
    guests: list[Ints] = array(2)
    chapel_rows: Ints
    party: list[Ints] = array(2)
    boxes: list[Ints] = array(SERVICES)
    """How many are filled."""
    paid: list[Ints] = array(SERVICES)
    written: list[Ints] = array(SERVICES)
    """The pips in each box, as octal digits."""
    card_points: Ints
    standing: Ints
    """The face-up card's measure, negated if it wants the least: more is always better."""


class Card(Struct):
    """The face-up in-law card."""

    index: Ints
    measures: Ints
    rare_measures: Ints
    sign: Ints
    """1 if it wants the most, and -1 for the least."""
    has_goal: Mask
    goal: Ints
    """Times `sign`, like a standing."""
    reward: Ints
    cash: Ints
    points: Ints
    penalty: Ints


class BigDay(Turn):
    """All games of a block share the round, the turn and the player, so those are plain integers."""

    legal: list[Ints] = array(DICE)
    round: int
    """From 0."""
    turn: int
    """Five picks, then each player's choice on the last die."""
    attempt: int
    """Rerolls so far in this turn."""
    player: int
    offered: int
    """How many dice of a colour can be on offer: 2, or 1 for a held die and the last die."""
    table: list[Ints] = array(DICE)
    offer: list[Ints] = array(DICE)
    """The dice that the player chooses among."""
    colour: Ints
    """Of the die in hand, as are the next two."""
    pips: Ints
    use: Ints
    card: Card
    drawn: list[Ints] = array(MAX_CARDS // 15)
    """A bit for each card that has left the deck, 15 to a word."""
    rolls: Ints
    ending: Ints
    sheets: list[Sheet] = array(MAX_PLAYERS)
