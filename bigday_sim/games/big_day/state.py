"""The Big Day's pieces, as compiled code reads them."""

from bigday_sim.compiler.layout import Address, Ints, Mask, Short, Struct, array
from bigday_sim.core.turn import MOVES_PER_WORD, Turn

MAX_PLAYERS = 5
MAX_HEARTS = 60
MAX_ROWS = 30
MAX_CARDS = 120
MAX_OBJECTIVES = 20
CARD_TABLE = 160
"""Room for the deck and then the objectives, in a length that look-ups are quick for."""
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
"""A move is 16 * die + use. The moves that play and buy cards come after these."""

TURNING_CARD, ROLLING, PICKING, REROLLING, LAST_DIE, RESOLVING, DEALING, SCORING = range(8)
"""The phases of a round, then dealing the objectives at the start and scoring them at the end."""
DEALING_MARKET, DEALING_POWERS, DEALING_SECRETS, SETTING_UP = range(8, 12)
"""The rest of set-up, for rules with abilities. In the last phase, rules and powers first take effect."""
SET_UP_PHASES = (DEALING, DEALING_MARKET, DEALING_POWERS, DEALING_SECRETS, SETTING_UP)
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

MAX_HELD = 32
"""Cards with a `does`. Compiled code knows each by its place among them."""
MAX_EFFECTS, MAX_EFFECTS_IN_ONE, MAX_ACTIONS = 600, 16, 96
MAX_FORMULAS = 1 + CARD_TABLE * (1 + len(STAKES)) + 2 * MAX_EFFECTS
"""Enough for every measure, stake, condition and effect."""
ACTIONS_PER_WORD = 3
CARD_WORDS = 2 * MAX_HELD // MOVES_PER_WORD
EVENT, PRIZE, RULE, POWER, SECRET, MARKET = range(6)
"""How a card comes to be held. A PRIZE is won."""
WHEN_GAINED, EACH_ROUND, AFTER_A_DIE, AFTER_THE_ROUND, AT_THE_END, ACTION = range(6)
SERVICE_COST, EXTRA_GUESTS, EXTRA_MONEY, OCCASIONS = range(6, 10)
"""The occasions on which abilities go: a trigger, or the working out of a modifier."""
EFFECTS = {"points": (-1000, 1000), "cash": (0, 100), "pay": (0, 100), "hearts": (0, MAX_HEARTS)}
EFFECTS |= {"cross_out": (0, MAX_HEARTS), "rerolls": (0, 20), "nudges": (0, 20), "tokens": (-20, 20)}
EFFECTS |= dict.fromkeys(("pink_guests", "blue_guests", "bridesmaids", "best_men"), (0, 20))
MODIFIERS = dict.fromkeys(("service_cost", "extra_guests", "extra_money"), (-20, 20))
"""Each with its range."""
ADD_POINTS, ADD_CASH, PAY, ADD_HEARTS, CROSS_OUT, ADD_REROLLS, ADD_NUDGES, ADD_TOKENS, ADD_GUESTS = range(9)
ADD_TO_PARTY = ADD_GUESTS + 2
"""In the order of EFFECTS. The last two take a side added."""
MOST_TOKENS = 100
EVERY_SEAT, ON_SALE = (1 << MAX_PLAYERS) - 1, 1 << MAX_PLAYERS
UNKNOWN, BLANK = 0, -1
"""A seat's power or secret, if it is not one more than a card's place. UNKNOWN is not yet dealt, or is hidden."""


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
    formulas: Address
    """The machine code for all its measures that are formulas, or 0."""
    formulas_for_others: Address
    """The same, for those that read another player's sheet."""
    stakes_in_use: int
    """USUAL_STAKES, if no card has another stake, a formula for one, or `each_round`."""
    number: list[Short] = array(CARD_TABLE)
    """The card's place in the rules file, which its copies share."""
    measures: list[Short] = array(CARD_TABLE)
    rare_measures: list[Short] = array(CARD_TABLE)
    formula: list[Short] = array(CARD_TABLE)
    reads_others: list[Short] = array(CARD_TABLE)
    sign: list[Short] = array(CARD_TABLE)
    goal: list[Short] = array(CARD_TABLE)
    each_round: list[Short] = array(CARD_TABLE)
    stakes: list[list[Short]] = array(len(STAKES), CARD_TABLE)
    stake_formulas: list[list[Short]] = array(len(STAKES), CARD_TABLE)
    name_hash: list[int] = array(CARD_TABLE)
    held: list[Short] = array(CARD_TABLE)
    """One more than its place among the cards with a `does`, or 0."""
    is_event: list[Short] = array(CARD_TABLE)


class HeldCard(Struct):
    kind: int
    number: int
    """Its place in the rules file."""
    name_hash: int
    price: int
    buy_move: int
    first_at_once: int
    end_at_once: int
    """Its `at once` abilities are between these places in `Abilities.each`."""


class PackedEffect(Struct):
    kind: Short
    for_rivals: Short
    formula: Short
    amount: Short
    """It counts where there is no formula."""
    lowest: Short
    highest: Short


class PackedAbility(Struct):
    card: Short
    condition: Short
    first_effect: Short
    end_effect: Short
    play_move: Short
    """For an action."""


class Abilities(Struct):
    card_count: int
    move_count: int
    """Of the moves that play or buy a card."""
    market_dealt: int
    powers_dealt: int
    secrets_dealt: int
    """These two are the number of players, or 0."""
    measures_new: bool
    rivals_measure_new: bool
    cards: list[HeldCard] = array(MAX_HELD)
    starts: list[int] = array(OCCASIONS + 1)
    """By occasion, the place of its first ability. They are in the order in which they go."""
    once_a_game: list[Short] = array(MAX_ACTIONS // ACTIONS_PER_WORD)
    """The bits of `Holdings.used` that a new round does not clear."""
    each: list[PackedAbility] = array(MAX_EFFECTS)
    """Each modifier of an `always` is here as an ability of its own."""
    effects: list[PackedEffect] = array(MAX_EFFECTS)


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
    scores_at_the_end: bool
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
    abilities: Abilities
    formulas: list[Address] = array(MAX_FORMULAS)
    """Their machine code. Each is known by its place here, and 0 stands for none."""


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
    """For an objective, its place among the rules' formulas. For a card, its number in the deck's, or 0."""
    reads_others: Mask
    """Whether that reads another player's sheet."""
    sign: Ints
    """1 if it wants the most, and -1 for the least."""
    has_goal: Mask
    goal: Ints
    """Times `sign`, like a standing."""
    each_round: Mask
    stakes: list[Ints] = array(len(STAKES))


class Holding(Struct):
    holders: Ints
    """A bit for each seat, or ON_SALE. A secret has none until the game has ended."""
    tokens: list[Ints] = array(MAX_PLAYERS)


class Holdings(Struct):
    """All that abilities add to a game."""

    market_dealt: int
    powers_dealt: int
    secrets_dealt: int
    powers: list[Ints] = array(MAX_PLAYERS)
    secrets: list[Ints] = array(MAX_PLAYERS)
    chosen: Ints
    """The move with which each game takes its die, once the other games have finished playing and buying cards."""
    used: list[Ints] = array(MAX_ACTIONS // ACTIONS_PER_WORD)
    """For each action in turn, a bit for each seat that has used it up."""
    cards: list[Holding] = array(MAX_HELD)


class Scene(Struct):
    """Whose formula is worked out, and what an ability's formulas can read besides the sheets."""

    seat: int
    sheet: Address
    """The seat's own, or a copy on which a bot has tried a move."""
    card: int
    colour: Ints
    pips: Ints
    sheets_before: Address
    """By seat, as they were before the die was used."""


class BigDay(Turn):
    """All games of a block share the round, the turn and the player, so those are plain integers."""

    legal: list[Ints] = array(DICE + CARD_WORDS)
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
    room: list[Ints] = array(3)
    """By colour, the player's `open_uses`, which no reroll changes."""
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
    held: Holdings
