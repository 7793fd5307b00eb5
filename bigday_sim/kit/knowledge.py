"""Keeps what each seat knows of the zones that not everyone sees, as cards move. Compiled.

A seat can name some of a zone's cards. The others are mixed with the unknown cards of other zones, and those zones form
a group. Every card that entered or left the group did so in the seat's sight, so it can work out which unknown cards
the group holds between them, but not where each one is. `maybe` narrows that down: a hand that was dealt from one of
two piles cannot hold the cards of the other.

These functions take zones by their index.
"""

from bigday_sim.compiler.pointers import out_of_line
from bigday_sim.kit.card_state import EVERYONE, MOST_IN_A_ZONE, CardState, belief_of, has, sees, zone_at


@out_of_line
def note_new_cards(game: CardState, target: int, card: int, copies: int) -> None:
    """Everyone has seen these arrive."""
    for seat in range(game.players):
        belief_of(game, seat, target).cards[card].known += copies


@out_of_line
def note_card_moving(game: CardState, card: int, source: int, target: int) -> None:
    """Call it before the card moves, and `note_card_moved` after."""
    source_viewers, target_viewers = zone_at(game, source).viewers, zone_at(game, target).viewers
    for seat in range(game.players):
        if sees(source_viewers, seat) or sees(target_viewers, seat):
            if source_viewers != EVERYONE:
                _see_leave(game, seat, source, card)
            if target_viewers != EVERYONE:
                belief_of(game, seat, target).cards[card].known += 1
        elif zone_at(game, source).size == 1:
            _follow_all(game, seat, source, target)
        else:
            _follow_one(game, seat, source, target)


@out_of_line
def note_card_moved(game: CardState, source: int) -> None:
    for seat in range(game.players):
        belief = belief_of(game, seat, source)
        if belief.group and not belief.unknown:
            learn(game, seat, source)


@out_of_line
def note_all_moving(game: CardState, source: int, target: int) -> None:
    """Call it before the cards move, and `show` the emptied source after."""
    leaving = zone_at(game, source)
    if zone_at(game, target).viewers == EVERYONE:
        return
    for seat in range(game.players):
        if leaving.viewers == EVERYONE:
            belief = belief_of(game, seat, target)
            for card in range(leaving.kinds):
                belief.cards[card].known += leaving.counts[card]
        else:
            _follow_all(game, seat, source, target)
    game.owners_must_look = True


@out_of_line
def note_exchanged(game: CardState, first: int, second: int) -> None:
    if zone_at(game, first).viewers == EVERYONE or zone_at(game, second).viewers == EVERYONE:
        show(game, first, EVERYONE)
        show(game, second, EVERYONE)
        return
    both = 1 << first | 1 << second
    for seat in range(game.players):
        one, other = belief_of(game, seat, first), belief_of(game, seat, second)
        for card in range(zone_at(game, first).kinds):
            mine, theirs = one.cards[card], other.cards[card]
            mine.known, theirs.known = theirs.known, mine.known
            mine.maybe, theirs.maybe = theirs.maybe, mine.maybe
        one.unknown, other.unknown = other.unknown, one.unknown
        if one.group != other.group:
            first_group, second_group = one.group, other.group
            one.group = other.group = 0
            if first_group:
                _regroup(game, seat, first_group ^ both)
            if second_group:
                _regroup(game, seat, second_group ^ both)
    game.owners_must_look = True


@out_of_line
def let_owners_look(game: CardState) -> None:
    """It waits until the game's function has returned, since hands that are passed round go through other hands."""
    game.owners_must_look = False
    for index in range(game.zone_count):
        viewers = zone_at(game, index).viewers
        for seat in range(game.players):
            if viewers != EVERYONE and sees(viewers, seat) and belief_of(game, seat, index).group:
                learn(game, seat, index)


@out_of_line
def show(game: CardState, index: int, to: int) -> None:
    """`to` is a seat, or EVERYONE."""
    if zone_at(game, index).viewers != EVERYONE:
        for seat in range(game.players):
            if to in (seat, EVERYONE):
                learn(game, seat, index)


@out_of_line
def show_copies(game: CardState, index: int, card: int, to: int) -> None:
    """`to` is a seat, or EVERYONE."""
    zone = zone_at(game, index)
    if zone.viewers == EVERYONE:
        return
    for seat in range(game.players):
        belief = belief_of(game, seat, index)
        if to in (seat, EVERYONE) and belief.group:
            copies = belief.cards[card]
            belief.unknown -= zone.counts[card] - copies.known
            copies.known, copies.maybe = zone.counts[card], 0
            if not belief.unknown:
                learn(game, seat, index)


@out_of_line
def show_as_a_group(game: CardState, zones: int) -> None:
    """Everyone learns which cards these zones hold between them."""
    for seat in range(game.players):
        for index in range(game.zone_count):
            if has(zones, index) and zone_at(game, index).viewers != EVERYONE:
                _split_off(game, seat, belief_of(game, seat, index).group, zones)


def _split_off(game: CardState, seat: int, group: int, zones: int) -> None:
    """Where the zones span several groups, the seat learns only their sum, so those parts become one group."""
    if group & ~zones == 0:
        return
    mixed = 0
    for index in range(game.zone_count):
        if has(zones, index) and zone_at(game, index).viewers != EVERYONE:
            other = belief_of(game, seat, index).group
            if other & ~zones and not has(mixed, index):
                _tighten(game, seat, other)
                mixed |= other
    _regroup_or_learn(game, seat, mixed & zones)
    _regroup_or_learn(game, seat, mixed & ~zones)


@out_of_line
def learn(game: CardState, seat: int, index: int) -> None:
    """The seat now knows every card in the zone."""
    others = belief_of(game, seat, index).group & ~(1 << index)
    _name_every_card(game, seat, index)
    if others:
        _regroup_or_learn(game, seat, others)


@out_of_line
def forget(game: CardState, seat: int, unseen: int) -> None:
    """Leave the seat with only what anyone could tell from the table as it is now: which cards are shared among
    `unseen` zones that have ever passed cards between them."""
    for index in range(game.zone_count):
        zone = zone_at(game, index)
        if zone.viewers == EVERYONE:
            continue
        group = linked_group(game, index, unseen) if has(unseen, index) and zone.size else 0
        if not _has_several(group):
            _name_every_card(game, seat, index)
            continue
        belief = belief_of(game, seat, index)
        belief.group, belief.unknown = group, zone.size
        for card in range(zone.kinds):
            belief.cards[card].known, belief.cards[card].maybe = 0, MOST_IN_A_ZONE


def linked_group(game: CardState, first: int, among: int) -> int:
    """Those of the zones `among` that have cards, and that a chain of links through `among` joins to the first."""
    reached = linked_zones(game, first, among)
    for index in range(game.zone_count):
        if not zone_at(game, index).size:
            reached &= ~(1 << index)
    return reached


def linked_zones(game: CardState, first: int, among: int) -> int:
    reached, before = 1 << first, 0
    while reached != before:
        before = reached
        for index in range(game.zone_count):
            if has(before, index):
                reached |= zone_at(game, index).links & among
    return reached


@out_of_line
def mend(game: CardState) -> None:
    """Loosen whatever is no longer true, after a study has swapped a card behind the players' backs."""
    for index in range(game.zone_count):
        zone = zone_at(game, index)
        if zone.viewers == EVERYONE:
            continue
        for seat in range(game.players):
            belief = belief_of(game, seat, index)
            if not belief.group:
                _name_every_card(game, seat, index)
                continue
            belief.unknown = zone.size
            for card in range(zone.kinds):
                copies = belief.cards[card]
                copies.known = min(copies.known, zone.counts[card])
                copies.maybe = max(copies.maybe, zone.counts[card] - copies.known)
                belief.unknown -= copies.known


def _see_leave(game: CardState, seat: int, index: int, card: int) -> None:
    """If a known copy and an unknown one could both be the one that left, it makes no difference which it was."""
    belief = belief_of(game, seat, index)
    if belief.cards[card].known:
        belief.cards[card].known -= 1
    else:
        belief.cards[card].maybe -= 1
        belief.unknown -= 1


def _follow_one(game: CardState, seat: int, source: int, target: int) -> None:
    """One of several cards moves, and the seat does not see which."""
    leaving, arriving = belief_of(game, seat, source), belief_of(game, seat, target)
    zone = zone_at(game, source)
    if leaving.unknown < zone.size or (arriving.group and arriving.group != leaving.group):
        _tighten(game, seat, leaving.group)
        _tighten(game, seat, arriving.group)
    for card in range(zone.kinds):
        copies, there = leaving.cards[card], arriving.cards[card]
        copies.known, copies.maybe = 0, min(copies.maybe + copies.known, MOST_IN_A_ZONE)
        there.maybe = min(there.maybe + copies.maybe, MOST_IN_A_ZONE)
    leaving.unknown = zone.size - 1
    arriving.unknown += 1
    if not has(leaving.group, target):
        _regroup(game, seat, leaving.group | arriving.group | 1 << source | 1 << target)


@out_of_line
def _follow_all(game: CardState, seat: int, source: int, target: int) -> None:
    """Whatever the seat knew of the source's cards goes with them. The source is left to be learned as empty."""
    leaving, arriving = belief_of(game, seat, source), belief_of(game, seat, target)
    if leaving.group and arriving.group and leaving.group != arriving.group:
        _tighten(game, seat, leaving.group)
        _tighten(game, seat, arriving.group)
    for card in range(zone_at(game, source).kinds):
        copies, there = leaving.cards[card], arriving.cards[card]
        there.known += copies.known
        there.maybe = min(there.maybe + copies.maybe, MOST_IN_A_ZONE)
        copies.known = copies.maybe = 0
    arriving.unknown += leaving.unknown
    leaving.unknown = 0
    if leaving.group:
        _regroup(game, seat, leaving.group | arriving.group | 1 << target)


@out_of_line
def _tighten(game: CardState, seat: int, group: int) -> None:
    """Before other cards join a group, note that none of its zones can hold more than the group does now."""
    if not group:
        return
    for card in range(zone_at(game, 0).kinds):
        pooled = 0
        for index in range(game.zone_count):
            if has(group, index):
                pooled += zone_at(game, index).counts[card] - belief_of(game, seat, index).cards[card].known
        for index in range(game.zone_count):
            if has(group, index):
                copies = belief_of(game, seat, index).cards[card]
                copies.maybe = min(copies.maybe, pooled)


def _name_every_card(game: CardState, seat: int, index: int) -> None:
    zone, belief = zone_at(game, index), belief_of(game, seat, index)
    belief.group = belief.unknown = 0
    for card in range(zone.kinds):
        belief.cards[card].known, belief.cards[card].maybe = zone.counts[card], 0


def _regroup(game: CardState, seat: int, group: int) -> None:
    for index in range(game.zone_count):
        if has(group, index):
            belief_of(game, seat, index).group = group


def _regroup_or_learn(game: CardState, seat: int, group: int) -> None:
    """A zone that is alone in its group holds all of the group's cards."""
    if _has_several(group):
        _regroup(game, seat, group)
        return
    for index in range(game.zone_count):
        if has(group, index):
            _name_every_card(game, seat, index)


def _has_several(zones: int) -> bool:
    return zones & (zones - 1) != 0
