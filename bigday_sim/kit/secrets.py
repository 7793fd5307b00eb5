"""Blanking what a seat cannot see, and making it up again. Compiled.

Hidden zones that have passed cards between them form a group. A seat can work out which cards a group holds, but not
where. So a blanked zone holds its group's cards, and a new deal needs nothing but the blanked state.
"""

from typing import Any

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.layout import Struct
from bigday_sim.compiler.pointers import address_of, at
from bigday_sim.core.luck import nth_word, scale
from bigday_sim.kit.zones import EVERYONE, CardState, Zone, zone_at


class Secret(Struct):
    """A number of the state that not everyone sees."""

    offset: int
    viewers: int
    lowest: int
    values: int


class Number(Struct):
    value: int


def sees(viewers: int, seat: int) -> bool:
    return viewers == EVERYONE or (seat >= 0 and viewers >> seat & 1 == 1)


def hide(game: CardState, rules: Any, seat: int) -> None:
    game.is_blanked, game.blanked_for = True, seat
    unseen = unseen_zones(game)
    while unseen:
        group = first_group(game, unseen)
        unseen &= ~group
        pool_cards(game, group)
    for index in range(rules.kit_tables.secret_count):
        secret = rules.kit_tables.secrets[index]
        if not sees(secret.viewers, seat):
            at(Number, address_of(game) + secret.offset).value = 0
    for other in range(game.players if game.sealing_seats else 0):
        if other != seat:  # as far as this seat knows, they have yet to choose
            game.sealed_moves[other] = 0
            game.unsealed_seats |= 1 << other


def redeal(game: CardState, rules: Any, key: int) -> None:
    if not game.is_blanked:
        return
    unseen = unseen_zones(game)
    while unseen:
        group = first_group(game, unseen)
        unseen &= ~group
        key = deal_group(game, group, key)
    for index in range(rules.kit_tables.secret_count):
        secret = rules.kit_tables.secrets[index]
        if not sees(secret.viewers, game.blanked_for):
            value = secret.lowest + scale(nth_word(key, index + 1), secret.values)
            at(Number, address_of(game) + secret.offset).value = value
    game.is_blanked = game.blanked_for = 0


def unseen_zones(game: CardState) -> int:
    unseen = 0
    for index in range(game.zone_count):
        unseen |= (not sees(zone_at(game, index).viewers, game.blanked_for)) << index
    return unseen


def first_group(game: CardState, unseen: int) -> int:
    group = reached = unseen & -unseen
    while reached:
        found = zone_at(game, lowest_bit(reached)).links & unseen & ~group
        group, reached = group | found, reached & (reached - 1) | found
    return group


def pool_cards(game: CardState, group: int) -> None:
    first, others = zone_at(game, lowest_bit(group)), group & (group - 1)
    while others:
        zone, others = zone_at(game, lowest_bit(others)), others & (others - 1)
        for card in range(first.kinds):
            first.counts[card] += zone.counts[card]
    while group:
        zone, group = zone_at(game, lowest_bit(group)), group & (group - 1)
        zone.hidden = True
        for card in range(first.kinds):
            zone.counts[card] = first.counts[card]


def deal_group(game: CardState, group: int, key: int) -> int:
    """The first zone keeps what the others do not take. It returns a fresh key."""
    pool, others, left = zone_at(game, lowest_bit(group)), group & (group - 1), 0
    pool.hidden = False
    for card in range(pool.kinds):
        left += pool.counts[card]
    while others:
        zone, others = zone_at(game, lowest_bit(others)), others & (others - 1)
        zone.hidden = False
        for card in range(zone.kinds):
            zone.counts[card] = 0
        for _ in range(zone.size):
            key = nth_word(key, left)
            zone.counts[take_from(pool, scale(key, left))] += 1
            left -= 1
    return nth_word(key, 0x10000)


def take_from(pool: Zone, place: int) -> int:
    card = 0
    while place >= pool.counts[card]:
        place -= pool.counts[card]
        card += 1
    pool.counts[card] -= 1
    return card
