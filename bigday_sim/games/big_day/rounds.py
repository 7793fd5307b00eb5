"""The course of a game: the roll, the draft, the last die, the card and the end. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.core.luck import Luck, draw_word, draw_words, roll_from
from bigday_sim.core.turn import CHANCE, OVER, Event
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.cards import resolve_card, standing, top_card, turn_up
from bigday_sim.games.big_day.sheet import collect, has_reroll, open_uses, use_die, uses_for_pips
from bigday_sim.games.big_day.state import DICE, DISCARD, PASS, PICKS, REROLL, BigDay, Rules, Sheet

FOR_ROLLING = 0


def start(game: BigDay, rules: Rules) -> None:
    game.words = DICE
    for seat in range(game.players):
        game.sheets[seat].empty_hearts = rules.hearts
        collect(game.sheets[seat], rules, as_ints(0), as_ints(rules.start_money[seat]))
    begin_round(game, rules)


def draw(game: BigDay, rules: Rules, luck: Luck, event: Event) -> None:
    """Luck is keyed by the round, the turn and the attempt, so it does not depend on what players did."""
    if game.phase == state.REROLLING:
        event.values[0], _ = roll_from(draw_word(luck, game.round, 8 * game.attempt + game.turn), 6)
    elif game.phase == state.ROLLING:
        first, second = draw_words(luck, game.round, FOR_ROLLING)
        for colour in range(3):
            event.values[2 * colour], first = roll_from(first, 6)
            event.values[2 * colour + 1], second = roll_from(second, 6)
    elif game.phase == state.TURNING_CARD:
        event.values[0] = top_card(game, rules, luck)


def apply(game: BigDay, rules: Rules, event: Event) -> None:
    if game.seat != CHANCE:
        take_die(game, event.values[0])
        reroll_or_use(game, rules)
    elif game.phase == state.REROLLING:
        game.pips = where(game.moving, event.values[0], game.pips)
        offer_die_in_hand(game)
    elif game.phase == state.TURNING_CARD:
        turn_up(game, rules, event.values[0])
        await_chance(game, state.ROLLING, game.live)
    elif game.phase == state.ROLLING:
        lay_out_dice(game, event)
        begin_turn(game)
    else:
        end_round(game, rules)
    if not anywhere(game.live):
        game.seat = OVER
    elif game.seat != CHANCE:
        find_legal_moves(game, rules)


def await_chance(game: BigDay, phase: int, games: Mask) -> None:
    game.seat, game.phase, game.moving = CHANCE, phase, games


def begin_round(game: BigDay, rules: Rules) -> None:
    game.turn, game.player = 0, game.round % game.players
    await_chance(game, state.TURNING_CARD if rules.deck.size else state.ROLLING, game.live)


def lay_out_dice(game: BigDay, roll: Event) -> None:
    game.rolls += game.live
    for die in range(0, DICE, 2):
        game.table[die] = max(roll.values[die], roll.values[die + 1])
        game.table[die + 1] = min(roll.values[die], roll.values[die + 1])


def begin_turn(game: BigDay) -> None:
    game.seat, game.moving, game.attempt = game.player, game.live, 0
    game.phase = state.PICKING if game.turn < PICKS else state.LAST_DIE
    game.offered = 2 if game.turn < PICKS else 1
    for die in range(DICE):
        game.offer[die] = game.table[die]


def offer_die_in_hand(game: BigDay) -> None:
    game.seat, game.phase, game.offered = game.player, state.PICKING, 1
    for colour in range(3):
        game.offer[2 * colour], game.offer[2 * colour + 1] = where(game.colour == colour, game.pips, 0), 0


def find_legal_moves(game: BigDay, rules: Rules) -> None:
    sheet, last_die = game.sheets[game.player], game.phase == state.LAST_DIE
    with_any_die = as_ints(1 << PASS) if last_die else where(has_reroll(sheet, rules), 1 << REROLL, 0)
    with_no_use = 0 if last_die else 1 << DISCARD
    for colour in range(3):
        room, high, low = open_uses(sheet, rules, colour), game.offer[2 * colour], game.offer[2 * colour + 1]
        game.legal[2 * colour] = where(high > 0, choices(sheet, room, high, with_no_use) | with_any_die, 0)
        game.legal[2 * colour + 1] = 0
        if game.offered == 2:  # twins are one choice
            uses = choices(sheet, room, low, with_no_use) | with_any_die
            game.legal[2 * colour + 1] = where((low > 0) & (low != high), uses, 0)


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


def reroll_or_use(game: BigDay, rules: Rules) -> None:
    """Games that have chosen a use wait while others reroll. Then all use their dice together."""
    sheet, rerolls = game.sheets[game.player], game.moving & (game.use == REROLL)
    if anywhere(rerolls):
        sheet.rerolls_used += rerolls
        game.attempt += 1
        await_chance(game, state.REROLLING, rerolls)
    else:
        use_die(sheet, rules, game.colour, game.pips, where(game.live, game.use, PASS))
        sheet.standing = standing(sheet, rules, game.card)
        end_turn(game, rules)


def end_turn(game: BigDay, rules: Rules) -> None:
    if game.turn < PICKS:
        end_games(game, game.sheets[game.player].empty_hearts == 0, state.BY_DIE)
    game.turn += 1
    game.player = game.round % game.players if game.turn == PICKS else left_of(game, game.player)
    if game.turn < PICKS + game.players:
        begin_turn(game)
    else:  # the last die counts as used by all at the same moment
        end_games(game, anyone_out_of_hearts(game), state.BY_DIE)
        await_chance(game, state.RESOLVING, game.live)


def end_round(game: BigDay, rules: Rules) -> None:
    if rules.deck.size:
        resolve_card(game, rules)
        end_games(game, anyone_out_of_hearts(game), state.BY_CARD)
    game.round += 1
    if game.round == rules.max_rounds:
        end_games(game, game.live, state.BY_ROUND_LIMIT)
    begin_round(game, rules)


def left_of(game: BigDay, seat: int) -> int:
    return seat + 1 if seat + 1 < game.players else 0


def fewest_empty_hearts(game: BigDay) -> Ints:
    """The game's clock."""
    fewest = game.sheets[0].empty_hearts
    for seat in range(1, game.players):
        fewest = min(fewest, game.sheets[seat].empty_hearts)
    return fewest


def anyone_out_of_hearts(game: BigDay) -> Mask:
    return fewest_empty_hearts(game) == 0


def end_games(game: BigDay, ending_now: Mask, reason: int) -> None:
    game.ending = where(game.live & ending_now, reason, game.ending)
    game.live &= ~ending_now
