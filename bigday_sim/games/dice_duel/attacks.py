"""Which attacks a player has. Compiled.

A set of dice is an integer with a bit for each. Here the lanes hold one game's dice, or its sets of dice, so that all
are tested at once.
"""

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import as_ints, in_lane, lane_numbers, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Ints, Mask, Struct
from bigday_sim.compiler.pointers import address_of, at
from bigday_sim.games.dice_duel.state import ATTACKING, MAX_DICE, PASS, Corner, Duel, Fighter, ask, offer

ALL_DICE = (1 << MAX_DICE) - 1
OUT_OF_REACH = 1000
"""The number of a die that is no target."""
DICE_ON_LANES = WIDTH.bit_length() - 1
"""There is a lane for each set of this many."""


class Row(Struct):
    lanes: Ints


def each(by_die: list[int]) -> Ints:
    """Lane N is die N. The other lanes hold whatever follows in the game's state."""
    return at(Row, address_of(by_die)).lanes


def dice_where(holds: Mask) -> int:
    return to_bits(holds) & ALL_DICE


def among(dice: int) -> Mask:
    return as_ints(1) << lane_numbers() & dice != 0


def looks(fighter: Fighter, corner: Corner) -> Ints:
    """A number that is the same for twins: dice that are interchangeable. A waiting recruit shows its size."""
    look = 32 * each(fighter.sizes) + each(corner.faces)
    return where(among(corner.in_play), look, where(among(corner.waiting), -look, lane_numbers()))


def later_twins(look: Ints) -> Mask:
    is_later = look != look
    for die in range(MAX_DICE - 1):
        is_later |= (look == in_lane(look, die)) & (lane_numbers() > die)
    return is_later


def uses_twins_in_order(look: Ints, attackers: int, twins: int) -> bool:
    """Of attacks that differ only in which twin is used, this keeps one."""
    used = attackers & twins
    while used:
        die, used = lowest_bit(used), used & (used - 1)
        if dice_where(look == in_lane(look, die)) & (1 << die) - 1 & ~attackers:
            return False
    return True


def offer_attacks(game: Duel, team: int) -> None:
    mine, theirs = game.corners[team], game.corners[1 - team]
    ask(game, ATTACKING, mine.seat)
    is_target = among(theirs.in_play) & ~later_twins(looks(game.fighters[theirs.seat], theirs))
    targets, look = where(is_target, each(theirs.faces), OUT_OF_REACH), looks(game.fighters[mine.seat], mine)
    offer_power_attacks(game, where(among(mine.in_play) & ~later_twins(look), each(mine.faces), 0), targets)
    must_attack = game.choices > 0
    must_attack |= offer_skill_attacks(game, mine, look, targets)
    if not must_attack:
        offer(game, PASS)


def offer_power_attacks(game: Duel, faces: Ints, targets: Ints) -> None:
    pairs = 0
    for target in range(MAX_DICE):
        pairs |= to_bits(faces >= in_lane(targets, target)) << MAX_DICE * target
    while pairs:
        pair, pairs = lowest_bit(pairs), pairs & (pairs - 1)
        offer(game, 256 * (pair // MAX_DICE) + (1 << pair % MAX_DICE))


def offer_skill_attacks(game: Duel, mine: Corner, look: Ints, targets: Ints) -> bool:
    """From the highest set down. Returns whether any of them needs no recruit."""
    low_sets, low_pips, rest = sets_on_lanes(mine)
    high_set, twins, is_forced = rest, dice_where(later_twins(look)), False
    while True:
        sets, pips = low_sets | high_set, low_pips + pips_of(mine, high_set)
        recruits, hits = sets & mine.waiting, pips == in_lane(targets, 0)
        for target in range(1, MAX_DICE):
            hits |= pips == in_lane(targets, target)
        found = to_bits(hits & (sets & (sets - 1) != 0) & (recruits & (recruits - 1) == 0))
        while found:
            lane, found = lowest_bit(found), found & (found - 1)
            attackers = in_lane(sets, lane)
            if uses_twins_in_order(look, attackers, twins):
                is_forced |= attackers & mine.waiting == 0
                offer_targets(game, attackers, dice_where(targets == in_lane(pips, lane)))
        if not high_set:
            return is_forced
        high_set = (high_set - 1) & rest  # the next smaller subset


def sets_on_lanes(corner: Corner) -> tuple[Ints, Ints, int]:
    """Every set of the first few usable dice, the highest first; their pips; and the dice that are left over."""
    both, rest = as_ints(0), corner.in_play | corner.waiting
    for place in range(DICE_ON_LANES):
        face = corner.faces[lowest_bit(rest) % MAX_DICE] | 31 * (rest == 0)  # with no such die, a set hits nothing
        both += where(lane_numbers() >> place & 1 == 0, face << MAX_DICE | rest & -rest, 0)
        rest &= rest - 1
    return both & ALL_DICE, both >> MAX_DICE & 255, rest


def offer_targets(game: Duel, attackers: int, targets: int) -> None:
    while targets:
        target, targets = lowest_bit(targets), targets & (targets - 1)
        offer(game, 256 * target + attackers)


def pips_of(corner: Corner, dice: int) -> int:
    total = 0
    while dice:
        total += corner.faces[lowest_bit(dice)]
        dice &= dice - 1
    return total
