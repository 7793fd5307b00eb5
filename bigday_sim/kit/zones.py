"""Zones, and what a game's functions can do with them. Compiled.

A zone holds how many it has of each card, and no order. Drawing is chance, so the future is never in the state.
"""

from typing import Any

from bigday_sim.compiler.layout import Int32, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, size_of
from bigday_sim.core.luck import LOW_32, nth_word, scramble
from bigday_sim.core.scalar.state import State
from bigday_sim.core.turn import MAX_PLAYERS

MOST_CARDS, MOST_ZONES, MOST_DRAWS, MOST_IN_A_ZONE = 512, 62, 32, 30_000
EVERYONE, NONE = -1, -1


class Zone(Struct):
    """A game names `counts` again, with its own size."""

    links: int
    """A bit for each zone that it has given cards to or had them from."""
    draws: Int32
    offset: Int32
    """In the game's state."""
    index: Short
    size: Short
    kinds: Short
    viewers: Short
    """A bit for each seat that sees it, or EVERYONE."""
    hidden: Short
    """If so, `counts` are the cards that it may hold."""
    counts: list[Short] = array(MOST_CARDS)


class Draw(Struct):
    source: Short
    target: Short
    refill: Short
    count: Short


class CardState(State):
    """What the harness keeps for a game with cards or secrets. Its zones follow, and then its other fields."""

    zone_count: Short
    zone_size: Short
    is_blanked: Short
    blanked_for: Short
    draws_asked: Short
    forced_card: Short
    """One more than the card that the next draw must give, or 0."""
    sealing_seats: Short
    """A bit for each seat that is choosing at the same time, as is the next for those that have yet to."""
    unsealed_seats: Short
    sealed_moves: list[Short] = array(MAX_PLAYERS)
    final_scores: list[Short] = array(MAX_PLAYERS)
    """Kept when a finished game is blanked."""
    draw_queue: list[Draw] = array(MOST_DRAWS)


def zone_at(game: CardState, index: int) -> Zone:
    return at(Zone, address_of(game) + size_of(CardState) + index * game.zone_size)


def count(zone: Zone, card: int) -> int:
    """How many of this card the zone has."""
    return 0 if zone.hidden else zone.counts[card]


def total(zone: Zone, column: list[int]) -> int:
    """A column of the cards, such as `rules.cards.points`, added up over the zone."""
    found = 0
    for card in range(0 if zone.hidden else zone.kinds):
        found += zone.counts[card] * column[card]
    return found


def card_at(zone: Zone, place: int) -> int:
    """The zone's card that has `place` others before it, in the order of the deck's list."""
    for card in range(0 if zone.hidden or place < 0 else zone.kinds):
        place -= zone.counts[card]
        if place < 0:
            return card
    raise ValueError("card_at: the zone has no card there, or is secret; a card that `draw` asks for comes later")


def add_card(zone: Zone, card: int, copies: int = 1) -> None:
    """From outside the game. Everyone sees which card it is."""
    if not 0 <= card < zone.kinds or not 0 <= copies <= MOST_IN_A_ZONE - zone.size:
        raise ValueError("add_card: the deck has no such card, or the zone cannot hold that many")
    zone.counts[card] += copies
    zone.size += copies


def fill(zone: Zone, rules: Any) -> None:
    """Put a whole deck in the zone."""
    for card in range(zone.kinds):
        add_card(zone, card, rules.cards.copies[card])


def move_card(card: int, source: Zone, target: Zone) -> None:
    if not 0 <= card < source.kinds or not source.counts[card]:
        raise ValueError("move_card: that card is not in the zone that it is to leave")
    source.counts[card] -= 1
    source.size -= 1
    add_card(target, card, 1)
    link(source, target)


def move_all(source: Zone, target: Zone) -> None:
    for card in range(source.kinds if source.index != target.index else 0):
        add_card(target, card, source.counts[card])
        source.size -= source.counts[card]
        source.counts[card] = 0
    link(source, target)


def exchange(first: Zone, second: Zone) -> None:
    """Each zone gets the cards of the other."""
    for card in range(first.kinds):
        first.counts[card], second.counts[card] = second.counts[card], first.counts[card]
    first.size, second.size = second.size, first.size
    link(first, second)


def link(first: Zone, second: Zone) -> None:
    first.links |= 1 << second.index
    second.links |= 1 << first.index


def draw(source: Zone, target: Zone, count: int = 1, refill: Zone | None = None) -> None:
    """Ask for cards at random. They are drawn after this function of the game returns, and then its `drawn` is called.
    An empty source first takes all the cards of `refill`, and if it is still empty, gives nothing."""
    game = at(CardState, address_of(source) - source.offset)
    if game.draws_asked == MOST_DRAWS or not 0 <= count <= MOST_IN_A_ZONE:
        raise ValueError(
            "`draw` needs a count of 0 or more, and can be called 32 times at once; do the rest in `drawn`"
        )
    asked = game.draw_queue[game.draws_asked]
    asked.source, asked.target, asked.count, asked.refill = source.index, target.index, count, NONE
    if refill is not None:
        asked.refill = refill.index
    game.draws_asked += 1
    game.draws_due += 1


def choose_together(game: CardState) -> None:
    """Every seat chooses next, in secret. Then `play` is called for each in turn, and then the game's `revealed`."""
    game.sealing_seats = game.unsealed_seats = (1 << game.players) - 1
    game.seat = 0


def next_draw(game: CardState) -> Draw:
    return game.draw_queue[game.draws_asked - game.draws_due]


def pick_card(game: CardState, rules: Any, first_key: int, second_key: int) -> int:
    """Each copy gets a random number from its name, and the lowest is drawn. So decks that differ in one card share
    the rest of their luck."""
    source = zone_at(game, next_draw(game).source)
    key = scramble(nth_word(first_key, source.index << 24 | source.draws) ^ second_key)
    picked, lowest = 0, LOW_32 + 1
    for card in range(source.kinds):
        for copy in range(source.counts[card]):
            word = nth_word(key + rules.kit_tables.name_hashes[card], copy)
            picked, lowest = card if word < lowest else picked, min(word, lowest)
    return game.forced_card - 1 if game.forced_card else picked


def take_card(game: CardState, rules: Any, card: int) -> None:
    due = next_draw(game)
    source = zone_at(game, due.source)
    move_card(card, source, zone_at(game, due.target))
    source.draws += 1
    due.count -= 1
    game.forced_card = 0


def skip_idle_draws(game: CardState) -> None:
    """Go on to the first draw that has a card to give."""
    while game.draws_due:
        due = next_draw(game)
        source = zone_at(game, due.source)
        if due.count and not source.size and due.refill != NONE:
            move_all(zone_at(game, due.refill), source)
        if due.count and source.size:
            return
        game.draws_due -= 1
