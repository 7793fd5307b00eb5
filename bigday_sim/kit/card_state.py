"""What the harness keeps in the state of a game with cards or secrets. Compiled.

A zone holds how many it has of each card, and no order. Drawing is chance, so the future is never in the state.
A set of zones is an integer with a bit for each.
"""

from bigday_sim.compiler.layout import Int32, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, size_of
from bigday_sim.core.scalar.state import State
from bigday_sim.core.turn import MAX_PLAYERS

MOST_CARDS, MOST_ZONES, MOST_DRAWS, MOST_IN_A_ZONE = 512, 62, 32, 30_000
EVERYONE = -1
"""In place of a bit for each seat, or of one seat."""
NO_ZONE = -1
IN_SIGHT, READS_AS_EMPTY, MUST_NOT_BE_READ = range(3)
"""What a zone's `hidden` holds. A game's `score` may read a blanked zone, and a bot may not."""


class Zone(Struct):
    """A game names `counts` again, with its own size."""

    links: int
    """The zones that it has given cards to or had them from."""
    draws: Int32
    offset: Int32
    """Where it is in the game's state, in bytes."""
    index: Short
    size: Short
    kinds: Short
    viewers: Short
    """A bit for each seat that sees it, or EVERYONE."""
    slot: Short
    """Its place among the zones that not everyone sees."""
    hidden: Short
    counts: list[Short] = array(MOST_CARDS)


class CardBelief(Struct):
    known: Short
    """How many copies the seat knows to be in the zone."""
    maybe: Short
    """At most this many of the zone's other cards are copies of it."""


class Belief(Struct):
    """What one seat knows of one zone. A game names `cards` again, with its own size."""

    group: int
    """The zones whose unknown cards are mixed with this one's, itself included. It is 0 if every card is known."""
    unknown: int
    """How many of the zone's cards the seat cannot name."""
    cards: list[CardBelief] = array(MOST_CARDS)


class Draw(Struct):
    source: Short
    target: Short
    refill: Short
    count: Short


class Shelves(Struct):
    """Where the beliefs are in a game's state. Each seat has a row of them, with one for each slot."""

    offset: Int32
    belief_size: Int32
    slots: Int32


class CardState(State):
    """A game's zones follow this, then its other fields, and then the beliefs."""

    kit_shelves: Shelves
    zone_count: Short
    zone_size: Short
    is_blanked: Short
    blanked_for: Short
    draws_asked: Short
    forced_card: Short
    """One more than the card that the next draw must give, or 0."""
    sealing_seats: Short
    """A bit for each seat that is choosing at the same time."""
    unsealed_seats: Short
    """A bit for each of those that has yet to choose."""
    owners_must_look: Short
    """Whether a zone has been given cards in bulk, which its owner has not seen yet."""
    sealed_moves: list[Short] = array(MAX_PLAYERS)
    final_scores: list[Short] = array(MAX_PLAYERS)
    """They are kept when a finished game is blanked."""
    draw_queue: list[Draw] = array(MOST_DRAWS)


def zone_at(game: CardState, index: int) -> Zone:
    return at(Zone, address_of(game) + size_of(CardState) + index * game.zone_size)


def game_of(zone: Zone) -> CardState:
    return at(CardState, address_of(zone) - zone.offset)


def belief_of(game: CardState, seat: int, index: int) -> Belief:
    """For a zone that not everyone sees."""
    shelves = game.kit_shelves
    place = seat * shelves.slots + zone_at(game, index).slot
    return at(Belief, address_of(game) + shelves.offset + place * shelves.belief_size)


def sees(viewers: int, seat: int) -> bool:
    return viewers == EVERYONE or (seat >= 0 and viewers >> seat & 1 == 1)


def has(zones: int, index: int) -> bool:
    return zones >> index & 1 == 1
