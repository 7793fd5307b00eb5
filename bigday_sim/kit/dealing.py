"""Deals a group's unknown cards among its zones at random, keeping to what a seat knows. Compiled.

Each zone is dealt its cards from those that it may hold. An early choice can leave a later zone short, and a card that
nobody may take. Then cards are passed along a chain of zones to make room, as in an augmenting path of a flow. The real
cards fit, so there is always such a chain.
"""

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.layout import Short, Struct, array
from bigday_sim.compiler.pointers import local, out_of_line
from bigday_sim.core.luck import nth_word, scale
from bigday_sim.kit.card_state import MOST_CARDS, MOST_ZONES, CardState, belief_of, has, zone_at

POOL = MOST_ZONES
"""In place of a zone's index: the cards that are still to be dealt."""


class Deal(Struct):
    seat: int
    group: int
    kinds: int
    key: int
    pool: list[Short] = array(MOST_CARDS)
    offered: list[Short] = array(MOST_CARDS)
    """By card, the copies that the zone in question could be given."""
    short_by: list[Short] = array(MOST_ZONES)
    givers: list[Short] = array(MOST_ZONES)
    """By zone, the one before it in a chain."""


@out_of_line
def deal_group(game: CardState, seat: int, group: int, key: int) -> int:
    """Share out the cards that the group's first zone holds. It returns a fresh key."""
    deal, first = local(Deal), zone_at(game, lowest_bit(group))
    deal.seat, deal.group, deal.kinds, deal.key = seat, group, first.kinds, key
    for card in range(deal.kinds):
        deal.pool[card], first.counts[card] = first.counts[card], 0
    waiting = group
    while waiting:
        index = _smallest(game, seat, waiting)
        waiting &= ~(1 << index)
        _deal_to(game, deal, index)
    for index in range(game.zone_count):
        while has(group, index) and deal.short_by[index]:
            _make_room(game, deal, index)
    return nth_word(deal.key, 0x10000)


def _smallest(game: CardState, seat: int, zones: int) -> int:
    """The largest zone is dealt last, since it can simply take what is left."""
    smallest = lowest_bit(zones)
    for index in range(game.zone_count):
        if has(zones, index) and belief_of(game, seat, index).unknown < belief_of(game, seat, smallest).unknown:
            smallest = index
    return smallest


def _deal_to(game: CardState, deal: Deal, index: int) -> None:
    zone, wanted = zone_at(game, index), belief_of(game, deal.seat, index).unknown
    offered = _offer(game, deal, POOL, index)
    deal.short_by[index] = max(wanted - offered, 0)
    if wanted < offered - wanted:
        for taken in range(wanted):
            card = _take_offered(deal, offered - taken)
            deal.pool[card] -= 1
            zone.counts[card] += 1
        return
    for left in range(offered, wanted, -1):  # It is quicker to pick the cards that the zone does not get.
        _take_offered(deal, left)
    for card in range(deal.kinds):
        deal.pool[card] -= deal.offered[card]
        zone.counts[card] += deal.offered[card]


@out_of_line
def _make_room(game: CardState, deal: Deal, short: int) -> None:
    """Give one more card to a zone that is short, by the shortest chain from the pool."""
    reached = newest = _takers(game, deal, POOL, deal.group)
    while not has(reached, short):
        if not newest:
            raise ValueError("the unseen cards do not fit what a seat knows of them")
        givers, newest = newest, 0
        for giver in range(game.zone_count):
            if has(givers, giver):
                newest |= _takers(game, deal, giver, deal.group & ~reached & ~newest)
        reached |= newest
    deal.short_by[short] -= 1
    taker = short
    while taker != POOL:
        giver = deal.givers[taker]
        card = _take_offered(deal, _offer(game, deal, giver, taker))
        zone_at(game, taker).counts[card] += 1
        if giver == POOL:
            deal.pool[card] -= 1
        else:
            zone_at(game, giver).counts[card] -= 1
        taker = giver


def _takers(game: CardState, deal: Deal, giver: int, zones: int) -> int:
    takers = 0
    for index in range(game.zone_count):
        if has(zones, index) and _offer(game, deal, giver, index):
            takers |= 1 << index
            deal.givers[index] = giver
    return takers


@out_of_line
def _offer(game: CardState, deal: Deal, giver: int, taker: int) -> int:
    """List the giver's cards that the taker may hold, and count them."""
    zone, belief, offered = zone_at(game, taker), belief_of(game, deal.seat, taker), 0
    for card in range(deal.kinds):
        held = deal.pool[card] if giver == POOL else zone_at(game, giver).counts[card]
        deal.offered[card] = min(held, belief.cards[card].maybe - zone.counts[card])
        offered += deal.offered[card]
    return offered


def _take_offered(deal: Deal, offered: int) -> int:
    deal.key = nth_word(deal.key, offered)
    card, place = 0, scale(deal.key, offered)
    while place >= deal.offered[card]:
        place -= deal.offered[card]
        card += 1
    deal.offered[card] -= 1
    return card
