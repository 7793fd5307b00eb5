"""What `adept` knows of the rules, and what it has worked out about the turn."""

from bigday_agents.big_day.adept.prices import MOST_TOPICS, PRICES, SHARED_TOPICS
from bigday_agents.learning.network import player_struct
from bigday_sim.compiler.layout import Address, Ints, Short, Struct, array
from bigday_sim.games.big_day.state import MAX_ACTIONS, MAX_CARDS, MAX_HELD, MAX_PLAYERS, SERVICES

INPUTS, EXTRA_INPUTS, HIDDEN = 48, 24, 16
GUESTS, MEMBERS, UNSPENT, TOTAL_MONEY, RACES = range(SERVICES, SERVICES + 5)
"""After the services: the other things in which players race each other for the cards to come."""
USUAL_STAKE = 4
FACES, ANY_FACE = 6, -1
SEATING, JOINING, BANKING, ACTIONS = 6, 8, 10, 11
"""After buying each service, as in `measures`. The first two take a side added."""


class Wish(Struct):
    """A card's interest in a race."""

    word: int
    bit: Short
    """The card's, in `drawn`."""
    race: int
    stake: Short
    """In quarters of the unit of `to_come`, and negative if it wants the least."""


class GoalGains(Struct):
    """For the face-up card, or for the objectives."""

    by_action: list[list[Ints]] = array(ACTIONS, FACES)
    """The first place serves for the last die, and for the party."""
    taking: list[Ints] = array(3)
    rerolling: Ints
    nudging: Ints


_Player = player_struct(INPUTS, EXTRA_INPUTS, HIDDEN, PRICES + MOST_TOPICS, SHARED_TOPICS + MAX_ACTIONS + MAX_HELD)


class Workspace(_Player):  # type: ignore[misc,valid-type]
    appraise: Address
    explore: Address
    """Kernels, as is the next, which is 0 for rules with no goal."""
    weigh_goals: Address
    goals: Address
    choose_card: Address
    find_modified: Address
    """These two kernels are 0 for rules with no card moves, and with no modifiers."""
    offers: Address
    heeded: int
    """A bit for each card with a modifier."""
    lasting: list[Short] = array(MAX_HELD)
    """What each card with a `does` typically gives its holder in a round, in sixteenths of a point."""
    keeps_prices: bool
    """False if an objective counts dice, rerolls or nudges, which change during a turn."""
    changes_in_a_turn: list[Short] = array(MAX_CARDS + 8)
    """By card: whether the same holds while it is face up."""
    is_lopsided: bool
    """Whether the rules may favour pink or blue in a way that no input shows."""
    ticket: int
    prizes: list[Short] = array(MAX_CARDS + 8)
    """By card, as are the losses. They are 0 for a goal."""
    losses: list[Short] = array(MAX_CARDS + 8)
    wish_count: int
    wishes: list[Wish] = array(MAX_CARDS * RACES)

    viewer: int
    """The seat that is being described."""
    score_lead: Ints
    """In half points, as are the promises."""
    promises: list[Ints] = array(MAX_PLAYERS)
    """What each seat may expect of the objectives, and of the cards that it holds."""
    lead: Ints
    """On the face-up card: over the best rival or the goal, and then over the worst rival."""
    over_last: Ints
    prize: Ints
    loss: Ints
    helps: list[Ints] = array(ACTIONS)
    """What a pip, or a circle of the party, adds to the player's standing."""
    over: list[Ints] = array(RACES)
    to_come: list[Ints] = array(RACES)
    needed: list[Ints] = array(2)
    """Guests, to fill each side of the next row."""
    begun: list[Ints] = array(2)
    to_money_row: Ints
    to_reroll: Ints
    rerolls: Ints
    """With the nudges, as they were when the turn began."""

    is_ending: bool
    base: list[Ints] = array(ACTIONS)
    """The part of an action's worth that does not depend on the die, and for a service the worth of each pip."""
    slope: list[Ints] = array(SERVICES)
    idle: Ints
    """The worth of a move that changes nothing."""
    face_worth: list[list[Ints]] = array(3, FACES)
    """Of the best use of each colour and number, or in the first place that of the last die."""
    face_use: list[list[Ints]] = array(3, FACES)
    mean_face: list[Ints] = array(3)
    best_face: list[Ints] = array(3)
    reroll_worth: list[list[Ints]] = array(3, 2)
    """By colour: for the player's last reroll, and for one of several."""
    gains: list[GoalGains] = array(2)
    yields: list[list[Ints]] = array(3, FACES)
    """With the player's modifiers: the guests or the dollars for each colour and number, and next a service's cost."""
    costs: list[list[Ints]] = array(2, FACES)
