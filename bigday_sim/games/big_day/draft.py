"""A turn of the draft: what a player may take, and taking it. Compiled, on lanes."""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.turn import Event
from bigday_sim.games.big_day.sheet import has_reroll, open_uses, uses_for_pips
from bigday_sim.games.big_day.state import (
    DICE,
    DISCARD,
    DOWN,
    LAST_DIE,
    PASS,
    PICKING,
    PICKS,
    REROLL,
    UP,
    BigDay,
    Rules,
    Sheet,
)


def lay_out_dice(game: BigDay, roll: Event) -> None:
    for die in range(0, DICE, 2):
        game.table[die] = max(roll.values[die], roll.values[die + 1])
        game.table[die + 1] = min(roll.values[die], roll.values[die + 1])


def whose_turn(game: BigDay, rules: Rules) -> int:
    places = game.turn if game.turn < PICKS else game.turn - PICKS
    if rules.snake and game.players <= places < 2 * game.players:
        places = 2 * game.players - 1 - places
    seat = game.starter + places
    while seat >= game.players:
        seat -= game.players
    return seat


def offer_the_table(game: BigDay) -> None:
    game.phase = PICKING if game.turn < PICKS else LAST_DIE
    game.offered = 2 if game.turn < PICKS else 1
    for die in range(DICE):
        game.offer[die] = game.table[die]


def offer_die_in_hand(game: BigDay) -> None:
    game.seat, game.phase, game.offered = game.player, PICKING, 1
    for colour in range(3):
        game.offer[2 * colour], game.offer[2 * colour + 1] = where(game.colour == colour, game.pips, 0), 0


def find_legal_moves(game: BigDay, rules: Rules) -> None:
    sheet, last_die = game.sheets[game.player], game.phase == LAST_DIE
    with_any_die = as_ints(1 << PASS) if last_die else where(has_reroll(sheet, rules), 1 << REROLL, 0)
    with_no_use = 0 if last_die else 1 << DISCARD
    for colour in range(3):
        room, high, low = open_uses(sheet, rules, colour), game.offer[2 * colour], game.offer[2 * colour + 1]
        game.legal[2 * colour] = where(high > 0, choices(sheet, room, high, with_no_use) | with_any_die, 0)
        game.legal[2 * colour + 1] = 0
        if game.offered == 2:  # twins are one choice
            uses = choices(sheet, room, low, with_no_use) | with_any_die
            game.legal[2 * colour + 1] = where((low > 0) & (low != high), uses, 0)
    if rules.has_nudges and not last_die:
        for die in range(DICE):
            turns = where(game.offer[die] < 6, 1 << UP, 0) | where(game.offer[die] > 1, 1 << DOWN, 0)
            game.legal[die] |= where((game.legal[die] != 0) & (sheet.nudges > 0), turns, 0)


def choices(sheet: Sheet, room: Ints, pips: Ints, with_no_use: int) -> Ints:
    uses = uses_for_pips(sheet, room, pips)
    return where(uses != 0, uses, with_no_use)


def take_die(game: BigDay, move: Ints) -> None:
    taken = where(game.moving, move >> 4, -1)
    game.use = where(game.moving, move & 15, game.use)
    game.colour = where(game.moving, taken >> 1, game.colour)
    for die in range(DICE):
        game.pips = where(taken == die, game.offer[die], game.pips)
    if game.offered == 2:
        for high in range(0, DICE, 2):
            game.table[high] = where(taken == high, game.table[high + 1], game.table[high])
            game.table[high + 1] = where(taken >> 1 == high >> 1, 0, game.table[high + 1])
            game.sheets[game.player].dice_taken[high >> 1] += taken >> 1 == high >> 1


def nudge_die(game: BigDay) -> None:
    up, down = game.moving & (game.use == UP), game.moving & (game.use == DOWN)
    game.pips += as_ints(up) - down
    game.sheets[game.player].nudges -= up | down
