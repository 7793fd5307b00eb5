"""What a game's functions and its compiled bots can do with zones. Compiled."""

from typing import Any

from bigday_sim.kit import knowledge
from bigday_sim.kit.card_state import (
    EVERYONE,
    MOST_DRAWS,
    MOST_IN_A_ZONE,
    MUST_NOT_BE_READ,
    NO_ZONE,
    CardState,
    Zone,
    belief_of,
    game_of,
)


def kinds_in_sight(zone: Zone) -> int:
    """How many of the zone's counts can be read: all of them, or none if it is blanked."""
    if zone.hidden == MUST_NOT_BE_READ:
        raise ValueError("the bot read a zone that its seat cannot see; use `known` and `maybe` for such a zone")
    return 0 if zone.hidden else zone.kinds


def count(zone: Zone, card: int) -> int:
    """How many of this card the zone has."""
    return zone.counts[card] if kinds_in_sight(zone) else 0


def total(zone: Zone, column: list[int]) -> int:
    """A column of the cards, such as `rules.cards.points`, added up over the zone."""
    found = 0
    for card in range(kinds_in_sight(zone)):
        found += zone.counts[card] * column[card]
    return found


def card_at(zone: Zone, place: int) -> int:
    """The zone's card that has `place` others before it, in the order of the deck's list."""
    if place >= 0:
        for card in range(kinds_in_sight(zone)):
            place -= zone.counts[card]
            if place < 0:
                return card
    raise ValueError("card_at: the zone has no card there, or is secret; a card that `draw` asks for comes later")


def known(zone: Zone, card: int) -> int:
    """For a bot: how many of this card its seat knows to be in the zone."""
    if not zone.hidden:
        return zone.counts[card]
    game = game_of(zone)
    return belief_of(game, max(game.blanked_for, 0), zone.index).cards[card].known if 0 <= card < zone.kinds else 0


def maybe(zone: Zone, card: int) -> int:
    """For a bot: how many copies of this card may be in the zone, of those whose place its seat does not know."""
    if not zone.hidden or not 0 <= card < zone.kinds:
        return 0
    game = game_of(zone)
    return belief_of(game, max(game.blanked_for, 0), zone.index).cards[card].maybe


def add_card(zone: Zone, card: int, copies: int = 1) -> None:
    """From outside the game. Everyone sees which card it is."""
    if not 0 <= card < zone.kinds or not 0 <= copies <= MOST_IN_A_ZONE - zone.size:
        raise ValueError("add_card: the deck has no such card, or the zone cannot hold that many")
    zone.counts[card] += copies
    zone.size += copies
    if zone.viewers != EVERYONE:
        knowledge.note_new_cards(game_of(zone), zone.index, card, copies)


def fill(zone: Zone, rules: Any) -> None:
    """Put a whole deck in the zone."""
    for card in range(zone.kinds):
        add_card(zone, card, rules.cards.copies[card])


def move_card(card: int, source: Zone, target: Zone) -> None:
    if not 0 <= card < source.kinds or not source.counts[card]:
        raise ValueError("move_card: that card is not in the zone that it is to leave")
    if source.index == target.index:
        return
    _require_room(target, 1)
    if source.viewers != EVERYONE or target.viewers != EVERYONE:
        knowledge.note_card_moving(game_of(source), card, source.index, target.index)
    source.counts[card] -= 1
    source.size -= 1
    target.counts[card] += 1
    target.size += 1
    _link(source, target)
    if source.viewers != EVERYONE:
        knowledge.note_card_moved(game_of(source), source.index)


def move_all(source: Zone, target: Zone) -> None:
    _link(source, target)
    if source.index == target.index or not source.size:
        return
    _require_room(target, source.size)
    knowledge.note_all_moving(game_of(source), source.index, target.index)
    for card in range(source.kinds):
        target.counts[card] += source.counts[card]
        source.counts[card] = 0
    target.size += source.size
    source.size = 0
    knowledge.show(game_of(source), source.index, EVERYONE)


def exchange(first: Zone, second: Zone) -> None:
    """Each zone gets the cards of the other."""
    if first.index == second.index:
        return
    for card in range(first.kinds):
        first.counts[card], second.counts[card] = second.counts[card], first.counts[card]
    first.size, second.size = second.size, first.size
    _link(first, second)
    knowledge.note_exchanged(game_of(first), first.index, second.index)


def show_zone(zone: Zone, seat: int = EVERYONE) -> None:
    """The seat looks at the zone's cards, and remembers them. With no seat, everyone does."""
    game = game_of(zone)
    if not EVERYONE <= seat < game.players:
        raise ValueError("show_zone: there is no such seat")
    knowledge.show(game, zone.index, seat)


def show_count(zone: Zone, card: int, seat: int = EVERYONE) -> None:
    """The seat learns how many of this card the zone has, even if that is none. With no seat, everyone does."""
    game = game_of(zone)
    if not EVERYONE <= seat < game.players or not 0 <= card < zone.kinds:
        raise ValueError("show_count: there is no such seat, or no such card")
    knowledge.show_copies(game, zone.index, card, seat)


def show_together(first: Zone, second: Zone, third: Zone | None = None) -> None:
    """Everyone learns which cards the zones hold between them, but not which of them holds each."""
    zones = 1 << first.index | 1 << second.index
    if third is not None:
        zones |= 1 << third.index
    knowledge.show_as_a_group(game_of(first), zones)


def draw(source: Zone, target: Zone, count: int = 1, refill: Zone | None = None) -> None:
    """Ask for cards at random. They are drawn after this function of the game returns, and then its `drawn` is called.
    An empty source first takes all the cards of `refill`, and if it is still empty, gives nothing."""
    game = game_of(source)
    if game.draws_asked == MOST_DRAWS or not 0 <= count <= MOST_IN_A_ZONE:
        raise ValueError(
            "`draw` needs a count of 0 or more, and can be called 32 times at once; do the rest in `drawn`"
        )
    asked = game.draw_queue[game.draws_asked]
    asked.source, asked.target, asked.count, asked.refill = source.index, target.index, count, NO_ZONE
    if refill is not None:
        asked.refill = refill.index
    game.draws_asked += 1
    game.draws_due += 1


def choose_together(game: CardState) -> None:
    """Every seat chooses next, in secret. Then `play` is called for each in turn, and then the game's `revealed`."""
    game.sealing_seats = game.unsealed_seats = (1 << game.players) - 1
    game.seat = 0


def _require_room(zone: Zone, cards: int) -> None:
    if zone.size + cards > MOST_IN_A_ZONE:
        raise ValueError("a zone cannot hold more than 30,000 cards")


def _link(first: Zone, second: Zone) -> None:
    first.links |= 1 << second.index
    second.links |= 1 << first.index
