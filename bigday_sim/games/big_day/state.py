"""The Big Day's pieces, as compiled code reads them."""

from bigday_sim.compiler.layout import Ints, Mask, Short, Struct, array
from bigday_sim.core.turn import MOVES_PER_WORD, Turn
from bigday_sim.rules.formulas.bytecode import Instruction

MAX_PLAYERS = 5
MAX_HEARTS = 60
MAX_ROWS = 30
MAX_CARDS = 120
MAX_OBJECTIVES = 20
CARD_TABLE = 160
"""Room for the deck and then the objectives, in a length that look-ups are quick for."""
MAX_CODE = 8000
MAX_SCORE = 16_000
"""How far a score may be from 0, and from another. Twice this fits in a lane, for half points."""
MOST_GIVEN = 1000
"""Of rerolls, and of nudges, to one player in a game."""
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
USES = (*SERVICE_NAMES, "chapel", "party", "money", "discard", "pass", "reroll", "up", "down")
SERVICES = len(SERVICE_NAMES)
CHAPEL, PARTY, MONEY, DISCARD, PASS, REROLL, UP, DOWN = range(SERVICES, len(USES))
MOVES = DICE * MOVES_PER_WORD
"""A move is 16 * die + use."""

TURNING_CARD, ROLLING, PICKING, REROLLING, LAST_DIE, RESOLVING, DEALING, SCORING = range(8)
"""The phases of a round, then dealing the objectives at the start and scoring them at the end."""
ALL_TIED = ("both", "reward", "nothing")
ROUNDINGS = ("down", "up", "exact")
BY_DIE, BY_CARD, BY_ROUND_LIMIT = range(3)
NO_GOAL = -32768
DRAFTS, FIRST_PLAYERS = ("left", "snake"), ("left", "same", "last_place")
NEXT_LEFT, SAME, LAST_PLACE = range(3)
ENDINGS = ("at_once", "end_of_round", "equal_turns")
AT_ONCE, END_OF_ROUND, EQUAL_TURNS = range(3)
FIRST, END = range(2)
"""When an objective is resolved."""

STAKES = {"points": (-1000, 1000), "reward": (0, MAX_HEARTS), "cash": (0, 100), "penalty": (0, MAX_HEARTS)}
STAKES |= {"rerolls": (0, 20), "nudges": (0, 20), "lose_points": (0, 1000), "fine": (0, 100)}
"""Each with its range."""
POINTS, REWARD, CASH, PENALTY, REROLLS, NUDGES, LOSE_POINTS, FINE = range(len(STAKES))
USUAL_STAKES = 4
PLAIN_MEASURES = 13
ROUND_CARD = MAX_OBJECTIVES
RESOLVED, TIED, ALL_REWARDED, NONE_REWARDED = (flag << 2 * MAX_PLAYERS for flag in (1, 2, 4, 8))
"""The last two mark a card whose amounts alone differed. Its seats' bits then show who got the most and the least."""


class Field(Struct):
    value: Ints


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
    """Indexed by card, with each copy on its own and the objectives last. `Card` says what the lists mean."""

    size: int
    """Without the objectives."""
    has_formulas: bool
    stakes_in_use: int
    """USUAL_STAKES, if no card has another stake, a formula for one, or `each_round`."""
    number: list[Short] = array(CARD_TABLE)
    """The card's place in the rules file, which its copies share."""
    measures: list[Short] = array(CARD_TABLE)
    rare_measures: list[Short] = array(CARD_TABLE)
    formula: list[Short] = array(CARD_TABLE)
    neighbours_formula: list[Short] = array(CARD_TABLE)
    sign: list[Short] = array(CARD_TABLE)
    goal: list[Short] = array(CARD_TABLE)
    each_round: list[Short] = array(CARD_TABLE)
    stakes: list[list[Short]] = array(len(STAKES), CARD_TABLE)
    stake_formulas: list[list[Short]] = array(len(STAKES), CARD_TABLE)
    name_hash: list[int] = array(CARD_TABLE)


class PackedRules(Struct):
    start_money: list[Short] = array(MAX_PLAYERS)
    start_points: list[Short] = array(MAX_PLAYERS)
    start_rerolls: list[Short] = array(MAX_PLAYERS)
    snake: bool
    first_player: int
    ending: int
    has_own_dice: bool
    faces: list[Short] = array(32)
    """Side N of a colour is at 8 * colour + N."""
    has_nudges: bool
    has_income: bool
    measures_gains: bool
    objectives: int
    objectives_dealt: int
    when: list[Short] = array(MAX_OBJECTIVES)
    reroll_every: Short
    in_law_pays: bool
    all_tied_rewards: bool
    all_tied_punishes: bool
    rounds_up: bool
    exact_halves: bool
    max_rounds: int
    score_limit: int
    """How far from 0 a score may go, or 0 for rules whose scores need no checking."""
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
    code: list[Instruction] = array(MAX_CODE)
    """The formulas. Each is known by its place here, and 0 stands for none."""


class Sheet(Struct):
    """It starts with the PLAIN_MEASURES, in the order of their table."""

    paid: list[Ints] = array(SERVICES)
    guests: list[Ints] = array(2)
    party: list[Ints] = array(2)
    money: Ints
    """Unspent."""
    total_money: Ints
    all_guests: Ints
    money_rows: Ints
    chapel_rows: Ints
    hearts: Ints
    empty_hearts: Ints
    boxes: list[Ints] = array(SERVICES)
    """How many are filled."""
    written: list[Ints] = array(SERVICES)
    """The pips in each box, as octal digits."""
    numbers_written: Ints
    """A bit for each number that is in any box."""
    longest_run: Ints
    card_points: Ints
    standing: Ints
    """The face-up card's measure, negated if it wants the least: more is always better."""
    rerolls_used: Ints
    rerolls_given: Ints
    """By cards and at the start, and not for money."""
    nudges: Ints
    nudges_given: Ints
    income: list[Ints] = array(3)
    """Cash, rerolls and nudges."""
    dice_taken: list[Ints] = array(3)
    cards_won: Ints
    round: Ints
    """For formulas, as is the next."""
    fines: Ints


class Card(Struct):
    """The face-up in-law card, or an objective."""

    index: Ints
    measures: Ints
    """A bit for each plain measure, if the card is a sum of those and of rare ones."""
    rare_measures: Ints
    formula: Ints
    neighbours_formula: Ints
    """The formula again, if it reads a neighbour's sheet."""
    sign: Ints
    """1 if it wants the most, and -1 for the least."""
    has_goal: Mask
    goal: Ints
    """Times `sign`, like a standing."""
    each_round: Mask
    stakes: list[Ints] = array(len(STAKES))


class BigDay(Turn):
    """All games of a block share the round, the turn and the player, so those are plain integers."""

    legal: list[Ints] = array(DICE)
    round: int
    """From 0."""
    turn: int
    """Five picks, then each player's choice on the last die."""
    attempt: int
    """Rerolls and nudges so far in this turn."""
    player: int
    starter: int
    """The first player in the games that are drafting now."""
    objectives_dealt: int
    starters: Ints
    ended: Mask
    overflowed: Mask
    """The games whose scores stopped the run."""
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
    objectives: list[Mask] = array(MAX_OBJECTIVES)
    """Whether each is face up."""
    verdicts: list[Ints] = array(MAX_OBJECTIVES + 1)
    """For `balance`, by objective and then for the ROUND_CARD: a bit for each seat that was rewarded, one for each that
    was punished, RESOLVED and TIED."""
    voided: Ints
    """For `balance`: one more than the number of a card that does nothing in this game."""
    round_start: list[Sheet] = array(MAX_PLAYERS)
