"""Blanking what a seat cannot see, and making it up again. Compiled.

A blanked state keeps the seat's own beliefs, and no other seat's. The first zone of each group holds the group's
unknown cards in its `counts`, and the other unseen zones hold none. So a new deal needs nothing but the blanked state.
"""

from typing import Any

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.layout import Struct
from bigday_sim.compiler.pointers import address_of, at
from bigday_sim.core.luck import nth_word, scale
from bigday_sim.kit import knowledge
from bigday_sim.kit.card_state import (
    IN_SIGHT,
    MUST_NOT_BE_READ,
    READS_AS_EMPTY,
    CardState,
    belief_of,
    has,
    sees,
    zone_at,
)
from bigday_sim.kit.dealing import deal_group


class Secret(Struct):
    """A number of the state that not everyone sees."""

    offset: int
    viewers: int
    lowest: int
    values: int


class Word(Struct):
    value: int


def hide(game: CardState, rules: Any, seat: int) -> None:
    """A seat below 0 is an onlooker, who remembers nothing and borrows the first seat's beliefs."""
    game.is_blanked, game.blanked_for = True, seat
    unseen, believer = unseen_zones(game, seat), max(seat, 0)
    if seat < 0:
        knowledge.forget(game, believer, unseen)
    for index in range(game.zone_count):
        if has(unseen, index):
            _pool_unknown_cards(game, believer, index)
    for index in range(game.zone_count):
        if has(unseen, index):
            _limit_to_the_pool(game, believer, index)
    for other in range(game.players):
        if other != believer:
            _erase_beliefs(game, other)
        if other != seat and game.sealing_seats:  # As far as this seat knows, the others have yet to choose.
            game.sealed_moves[other] = 0
            game.unsealed_seats |= 1 << other
    for index in range(rules.kit_tables.secret_count):
        secret = rules.kit_tables.secrets[index]
        if not sees(secret.viewers, seat):
            at(Word, address_of(game) + secret.offset).value = 0


def guard(game: CardState, rules: Any) -> None:
    """Make it an error to read the blanked zones."""
    for index in range(game.zone_count):
        zone = zone_at(game, index)
        if zone.hidden:
            zone.hidden = MUST_NOT_BE_READ


def guard_guesses(game: CardState, rules: Any, seat: int) -> None:
    """After a new deal, make it an error to read a zone whose cards the seat does not all know."""
    for index in range(game.zone_count):
        zone = zone_at(game, index)
        if not sees(zone.viewers, seat) and belief_of(game, seat, index).group:
            zone.hidden = MUST_NOT_BE_READ


def redeal(game: CardState, rules: Any, key: int) -> None:
    """What the other seats remember is a secret too, so they are imagined to remember nothing."""
    if not game.is_blanked:
        knowledge.mend(game)
        return
    seat = game.blanked_for
    unseen, believer = unseen_zones(game, seat), max(seat, 0)
    for index in range(game.zone_count):
        if has(unseen, index):
            group = belief_of(game, believer, index).group
            if group and lowest_bit(group) == index:
                key = deal_group(game, believer, group, key)
    for index in range(game.zone_count):
        if has(unseen, index):
            _add_known_cards(game, believer, index)
    for other in range(game.players):
        if other != seat:
            knowledge.forget(game, other, unseen_zones(game, other))
    for index in range(rules.kit_tables.secret_count):
        secret = rules.kit_tables.secrets[index]
        if not sees(secret.viewers, seat):
            value = secret.lowest + scale(nth_word(key, index + 1), secret.values)
            at(Word, address_of(game) + secret.offset).value = value
    game.is_blanked = game.blanked_for = 0


def unseen_zones(game: CardState, seat: int) -> int:
    unseen = 0
    for index in range(game.zone_count):
        if not sees(zone_at(game, index).viewers, seat):
            unseen |= 1 << index
    return unseen


def _pool_unknown_cards(game: CardState, seat: int, index: int) -> None:
    """The first zone of a group must come first."""
    zone, belief = zone_at(game, index), belief_of(game, seat, index)
    zone.hidden = READS_AS_EMPTY
    for card in range(zone.kinds):
        zone.counts[card] -= belief.cards[card].known
    if belief.group and lowest_bit(belief.group) != index:
        pool = zone_at(game, lowest_bit(belief.group))
        for card in range(zone.kinds):
            pool.counts[card] += zone.counts[card]
            zone.counts[card] = 0


def _limit_to_the_pool(game: CardState, seat: int, index: int) -> None:
    belief = belief_of(game, seat, index)
    if belief.group:
        pool = zone_at(game, lowest_bit(belief.group))
        for card in range(pool.kinds):
            belief.cards[card].maybe = min(belief.cards[card].maybe, pool.counts[card])


def _erase_beliefs(game: CardState, seat: int) -> None:
    row = game.kit_shelves.slots * game.kit_shelves.belief_size
    start = address_of(game) + game.kit_shelves.offset + seat * row
    for word in range(row // 8):
        at(Word, start, word).value = 0


def _add_known_cards(game: CardState, seat: int, index: int) -> None:
    zone, belief = zone_at(game, index), belief_of(game, seat, index)
    zone.hidden = IN_SIGHT
    for card in range(zone.kinds):
        zone.counts[card] += belief.cards[card].known
