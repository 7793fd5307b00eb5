"""A turn of the draft: what a player may take, and taking it. Compiled, on lanes."""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.turn import Event
from bigday_sim.games.big_day.sheet import has_reroll, open_uses, uses_for_pips
from bigday_sim.games.big_day.state import (
    BLUE,
    DICE,
    DISCARD,
    DOWN,
    GREEN,
    LAST_DIE,
    PASS,
    PICKING,
    PICKS,
    PINK,
    REROLL,
    UP,
    BigDay,
    PackedRules,
    Sheet,
)


def lay_out_dice(game: BigDay, roll: Event) -> None:
    for die in range(0, DICE, 2):
        game.table[die] = max(roll.values[die], roll.values[die + 1])
        game.table[die + 1] = min(roll.values[die], roll.values[die + 1])


def whose_turn(game: BigDay, rules: PackedRules) -> int:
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


def only_die(by_die: list[Ints]) -> Ints:
    """When each game has one die on offer, the other places hold 0."""
    return by_die[2 * PINK] | by_die[2 * BLUE] | by_die[2 * GREEN]


def find_legal_moves(game: BigDay, rules: PackedRules) -> None:
    sheet, last_die = game.sheets[game.player], game.phase == LAST_DIE
    with_any_die = as_ints(1 << PASS) if last_die else where(has_reroll(sheet, rules), 1 << REROLL, 0)
    with_no_use = 0 if last_die else 1 << DISCARD
    room = game.room
    if not game.attempt:
        room[PINK], room[BLUE] = open_uses(sheet, rules, PINK), open_uses(sheet, rules, BLUE)
        room[GREEN] = open_uses(sheet, rules, GREEN)
    if game.offered == 1:
        for_die = where(game.offer[2 * PINK] > 0, room[PINK], where(game.offer[2 * BLUE] > 0, room[BLUE], room[GREEN]))
        uses = choices(sheet, for_die, only_die(game.offer), with_no_use) | with_any_die
        for high in range(0, DICE, 2):
            game.legal[high], game.legal[high + 1] = where(game.offer[high] > 0, uses, 0), 0
    else:
        allow_pair(game, PINK, room[PINK], with_any_die)
        allow_pair(game, BLUE, room[BLUE], with_any_die)
        allow_pair(game, GREEN, room[GREEN], with_any_die)
    if rules.has_nudges and not last_die:
        for die in range(DICE):
            turns = where(game.offer[die] < 6, 1 << UP, 0) | where(game.offer[die] > 1, 1 << DOWN, 0)
            game.legal[die] |= where((game.legal[die] != 0) & (sheet.nudges > 0), turns, 0)


def allow_pair(game: BigDay, colour: int, room: Ints, with_any_die: Ints) -> None:
    """Twins are one choice."""
    sheet, high, low = game.sheets[game.player], game.offer[2 * colour], game.offer[2 * colour + 1]
    for_high, for_low = choices(sheet, room, high, 1 << DISCARD), choices(sheet, room, low, 1 << DISCARD)
    game.legal[2 * colour] = where(high > 0, for_high | with_any_die, 0)
    game.legal[2 * colour + 1] = where((low > 0) & (low != high), for_low | with_any_die, 0)


def choices(sheet: Sheet, room: Ints, pips: Ints, with_no_use: int) -> Ints:
    uses = uses_for_pips(sheet, room, pips)
    return where(uses != 0, uses, with_no_use)


def take_die(game: BigDay, move: Ints) -> None:
    taken = where(game.moving, move >> 4, -1)
    game.use = where(game.moving, move & 15, game.use)
    game.colour = where(game.moving, taken >> 1, game.colour)
    if game.offered == 1:
        game.pips = where(game.moving, only_die(game.offer), game.pips)
        return
    sheet, pips = game.sheets[game.player], game.pips
    for colour in range(3):
        high, low, has_colour = game.table[2 * colour], game.table[2 * colour + 1], taken >> 1 == colour
        pips = where(taken == 2 * colour, high, where(has_colour, low, pips))
        game.table[2 * colour] = where(taken == 2 * colour, low, high)
        game.table[2 * colour + 1] = where(has_colour, 0, low)
        sheet.dice_taken[colour] += has_colour
    game.pips = pips


def nudge_die(game: BigDay) -> None:
    up, down = game.moving & (game.use == UP), game.moving & (game.use == DOWN)
    game.pips += as_ints(up) - down
    game.sheets[game.player].nudges -= up | down
