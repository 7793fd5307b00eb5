"""Which attacks a player has. Compiled."""

from bigday_sim.compiler.lanes import count_bits, lowest_bit
from bigday_sim.games.dice_duel.state import ATTACKING, MAX_DICE, PASS, Corner, Duel, Fighter, ask, offer


def earlier_twins(fighter: Fighter, corner: Corner, dice: int, die: int) -> int:
    """Those of `dice` before this one that are interchangeable with it. A waiting recruit shows its size."""
    twins = 0
    for other in range(die):
        if fighter.sizes[other] == fighter.sizes[die] and corner.faces[other] == corner.faces[die]:
            twins |= 1 << other
    return twins & dice


def uses_twins_in_order(fighter: Fighter, corner: Corner, attackers: int) -> bool:
    """Of attacks that differ only in which twin is used, this keeps one."""
    for die in range(MAX_DICE):
        if attackers >> die & 1:
            group = corner.waiting if corner.waiting >> die & 1 else corner.in_play
            if earlier_twins(fighter, corner, group, die) & ~attackers:
                return False
    return True


def offer_attacks(game: Duel, team: int) -> None:
    mine, theirs = game.corners[team], game.corners[1 - team]
    fighter, target_faces = game.fighters[mine.seat], 0
    ask(game, ATTACKING, mine.seat)
    targets = 0
    for target in range(MAX_DICE):
        if theirs.in_play >> target & 1 and not earlier_twins(
            game.fighters[theirs.seat], theirs, theirs.in_play, target
        ):
            targets |= 1 << target
            target_faces |= 1 << theirs.faces[target]
            offer_power_attacks(game, fighter, mine, target, theirs.faces[target])
    must_attack = game.choices > 0

    usable = mine.in_play | mine.waiting
    attackers = usable
    while attackers:
        total = pips_of(mine, attackers)
        is_skill = count_bits(attackers) >= 2 and count_bits(attackers & mine.waiting) <= 1
        if total < 32 and target_faces >> total & 1 and is_skill and uses_twins_in_order(fighter, mine, attackers):
            must_attack |= attackers & mine.waiting == 0
            for target in range(MAX_DICE):
                if targets >> target & 1 and theirs.faces[target] == total:
                    offer(game, 256 * target + attackers)
        attackers = (attackers - 1) & usable  # the next smaller subset
    if not must_attack:
        offer(game, PASS)


def offer_power_attacks(game: Duel, fighter: Fighter, mine: Corner, target: int, face: int) -> None:
    for die in range(MAX_DICE):
        if mine.in_play >> die & 1 and mine.faces[die] >= face and not earlier_twins(fighter, mine, mine.in_play, die):
            offer(game, 256 * target + (1 << die))


def pips_of(corner: Corner, dice: int) -> int:
    total = 0
    while dice:
        total += corner.faces[lowest_bit(dice)]
        dice &= dice - 1
    return total
