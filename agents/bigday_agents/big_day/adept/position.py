"""A position as one seat sees it: the network's inputs. Compiled, on lanes.

Pink and blue are treated alike, as are the services, so that cards which are the same in effect measure the same.
Nothing that the first layer reads changes while a player rerolls, so one pass serves the whole turn.
"""

from bigday_agents.big_day.adept.workspace import (
    BANKING,
    GUESTS,
    JOINING,
    MEMBERS,
    RACES,
    SEATING,
    TOTAL_MONEY,
    UNSPENT,
    Workspace,
)
from bigday_agents.learning.network import between
from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.pointers import call
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.scoring import half_points
from bigday_sim.games.big_day.sheet import ANY_SERVICE
from bigday_sim.games.big_day.state import BLUE, BOXES, GREEN, NEVER, PICKS, PINK, SERVICES, BigDay, PackedRules, Sheet

Inputs = tuple[Ints, ...]


def describe(work: Workspace, game: BigDay, rules: PackedRules, seat: int) -> None:
    sheet = game.sheets[seat]
    if work.weigh_goals:
        work.viewer = seat
        call(work.weigh_goals, work, game, rules, 0)
    place = put(work, 0, race(work, game, rules, seat))
    place = put(work, place, turn(game, rules, seat))
    place = put(work, place, purse(work, game, rules, seat))
    place = put(work, place, chapel_and_party(work, sheet, rules))
    place = put(work, place, services(work, sheet, rules))
    place = put(work, place, face_up_card(work, game, seat))
    place = put(work, place, cards_to_come(work, game, seat))
    if work.judging:
        place = put(work, place, prospects(work, game, rules, seat))
        put(work, place, dice(game, seat))


def put(work: Workspace, first: int, values: Inputs) -> int:
    for offset, value in enumerate(values):
        work.inputs[first + offset] = value
    return first + len(values)


def flag(holds: Ints) -> Ints:
    return between(as_ints(holds), 0, 1)


def clamp(value: Ints, reach: int) -> Ints:
    return max(min(value, reach), -reach)


def guests_needed(sheet: Sheet, rules: PackedRules, side: int) -> Ints:
    """To fill this side of the next row: negative if the side is further on, and 0 if no row is left."""
    return min(rules.chapel[side].next_end[sheet.chapel_rows], rules.chapel[side].circles) - sheet.guests[side]


def race(work: Workspace, game: BigDay, rules: PackedRules, seat: int) -> Inputs:
    sheet, score, best_score = game.sheets[seat], as_ints(0), as_ints(-NEVER // 2)
    clock = as_ints(2 * min(rules.max_rounds - game.round, 100))
    for other in range(game.players):
        theirs = half_points(game.sheets[other], rules) + work.promises[other]
        score, best_score = (theirs, best_score) if other == seat else (score, max(best_score, theirs))
        clock = min(clock, game.sheets[other].empty_hearts)
    work.score_lead = score - best_score
    return (
        between(clock, 1, 17),
        between(clock, 1, 3),
        between(clock, 1, 7),
        between(sheet.empty_hearts, 1, 2),
        between(sheet.empty_hearts, 1, 9),
        between(work.score_lead, -8, 8),
        between(work.score_lead, -48, 48),
        between(rules.heart_cash[sheet.hearts + 1] - rules.heart_cash[sheet.hearts], 0, 8),
    )


def turn(game: BigDay, rules: PackedRules, seat: int) -> Inputs:
    place = seat - game.starter + game.players * (seat < game.starter)
    back = 2 * game.players - 1 - place if rules.snake else place + game.players
    dice_to_come = int(game.turn <= place) + int(game.turn <= back < PICKS) + int(game.turn <= PICKS + place)
    dice_to_come += int(game.turn <= place + 2 * game.players < PICKS)
    return (
        between(game.turn, 0, PICKS),
        between(int(game.turn == 0), 0, 1),
        between(int(game.turn == PICKS - 1), 0, 1),
        between(int(game.turn >= PICKS), 0, 1),
        between(place, 0, 4),
        between(dice_to_come, 0, 3),
    )


def purse(work: Workspace, game: BigDay, rules: PackedRules, seat: int) -> Inputs:
    sheet = game.sheets[seat]
    earned = sheet.total_money // rules.reroll_every
    work.rerolls = (
        earned + sheet.rerolls_given - sheet.rerolls_used + sheet.nudges + game.attempt * (seat == game.player)
    )
    work.to_reroll = (earned + 1) * rules.reroll_every - sheet.total_money
    work.to_money_row = rules.money.next_end[sheet.money_rows] - sheet.total_money
    return (
        between(sheet.money, 0, 6),
        between(sheet.money, 0, 12),
        between(sheet.money, 0, 32),
        between(work.to_money_row, 0, 12),
        between(rules.money.circles - sheet.total_money, 0, 24),
        between(work.rerolls, 0, 2),
        between(work.rerolls, 0, 8),
    )


def chapel_and_party(work: Workspace, sheet: Sheet, rules: PackedRules) -> Inputs:
    pink, blue = guests_needed(sheet, rules, PINK), guests_needed(sheet, rules, BLUE)
    work.needed[PINK], work.needed[BLUE] = pink, blue
    first, second = rules.party[PINK].circles - sheet.party[PINK], rules.party[BLUE].circles - sheet.party[BLUE]
    first, second = where(first > 0, first, 6), where(second > 0, second, 6)
    return (
        between(max(pink, blue), 0, 6),
        between(min(pink, blue), 0, 6),
        between(min(pink, blue), -8, 0),
        between(min(first, second), 1, 5),
        between(max(first, second), 1, 6),
    )


def services(work: Workspace, sheet: Sheet, rules: PackedRules) -> Inputs:
    ones, twos, paid_in_ones, paid_in_twos, complete, pink = 0, 0, 0, 0, 0, 0
    for service in range(SERVICES):
        boxes, paid = sheet.boxes[service], sheet.paid[service]
        one, two = boxes == 1, boxes == 2
        ones, twos, complete = ones + one, twos + two, complete + (boxes == BOXES)
        paid_in_ones, paid_in_twos = paid_in_ones + where(one, paid, 0), paid_in_twos + where(two, paid, 0)
        pink += (one | two) & (rules.service_colour[service] == PINK)
    work.begun[PINK], work.begun[BLUE] = pink, ones + twos - pink
    return (
        between(ones, 0, 4),
        between(twos, 0, 3),
        between(paid_in_ones, 0, 16),
        between(paid_in_twos, 0, 24),
        between(complete, 0, 4),
    )


def face_up_card(work: Workspace, game: BigDay, seat: int) -> Inputs:
    card, best, worst, mine = game.card, as_ints(-NEVER), as_ints(NEVER), game.sheets[seat].standing
    for other in range(game.players):
        if other != seat:
            best, worst = max(best, game.sheets[other].standing), min(worst, game.sheets[other].standing)
    work.lead = mine - where(card.has_goal, card.goal, best)
    work.over_last = where(card.has_goal, work.lead + 1, mine - worst)
    work.prize, work.loss = work.prizes[card.index], work.losses[card.index]
    for service in range(SERVICES):
        work.helps[service] = asks(game, service) - asks(game, measures.UNSPENT)
    for side in range(2):
        work.helps[SEATING + side] = asks(game, measures.GUESTS) + asks(game, measures.SIDE_GUESTS + side)
        work.helps[JOINING + side] = asks(game, measures.PARTY_MEMBERS + side)
    work.helps[BANKING] = asks(game, measures.UNSPENT) + asks(game, measures.TOTAL_MONEY)
    lead = where(work.prize != 0, work.lead, -8)
    return (
        between(lead, -8, 8),
        between(lead, -1, 1),
        between(where(work.loss != 0, work.over_last, 3), -3, 3),
        between(work.prize, 0, 24),
        flag(card.measures & ANY_SERVICE != 0),
        flag(work.helps[JOINING] | work.helps[JOINING + 1] != 0),
        flag(work.helps[BANKING] != 0),
    )


def asks(game: BigDay, measure: int) -> Ints:
    return where(game.card.measures & 1 << measure != 0, game.card.sign, 0)


def amount_in(sheet: Sheet, race: int) -> Ints:
    if race < SERVICES:
        return sheet.paid[race]
    if race <= MEMBERS:
        return sheet.all_guests if race == GUESTS else sheet.party[PINK] + sheet.party[BLUE]
    return sheet.money if race == UNSPENT else sheet.total_money


def cards_to_come(work: Workspace, game: BigDay, seat: int) -> Inputs:
    for race in range(RACES):
        work.to_come[race] = 0
    for number in range(work.wish_count):
        wish = work.wishes[number]
        work.to_come[wish.race] += where(game.drawn[wish.word] & wish.bit != 0, 0, wish.stake)
    for race in range(RACES):
        work.over[race] = NEVER
    for other in range(game.players):
        for race in range(RACES if other != seat else 0):
            lead = amount_in(game.sheets[seat], race) - amount_in(game.sheets[other], race)
            work.over[race] = min(work.over[race], lead)
    ahead, level, margins = as_ints(0), as_ints(0), as_ints(0)
    for race in range(RACES):
        stake = work.to_come[race] = clamp(work.to_come[race] + 2 >> 2, 32)
        if race < SERVICES:
            ahead, level = ahead + where(work.over[race] > 0, stake, 0), level + where(work.over[race] == 0, stake, 0)
            margins += stake * clamp(work.over[race], 6)
    return (
        between(ahead, 0, 16),
        between(margins >> 2, -24, 24),
        between(level, 0, 24),
        margin_in(work, GUESTS, 8),
        margin_in(work, MEMBERS, 2),
        margin_in(work, UNSPENT, 8),
        margin_in(work, TOTAL_MONEY, 8),
        between(work.to_come[GUESTS], -8, 16),
        between(work.to_come[MEMBERS], -8, 16),
        between(work.to_come[UNSPENT] + work.to_come[TOTAL_MONEY], -8, 16),
    )


def margin_in(work: Workspace, race: int, reach: int) -> Ints:
    """It is highest for a clear lead in a race that still has cards to come."""
    return between(work.to_come[race] * (clamp(work.over[race], reach) + reach) * (8 // reach) >> 2, -16, 32)


def prospects(work: Workspace, game: BigDay, rules: PackedRules, seat: int) -> Inputs:
    """These and the dice help to judge who is winning, and not to choose a move."""
    hopes, best, second = as_ints(0), as_ints(-NEVER // 2), as_ints(-NEVER // 2)
    rivals_clock, total_clock, richest, sheet = as_ints(NEVER), as_ints(0), as_ints(0), game.sheets[seat]
    for other in range(game.players):
        rival = game.sheets[other]
        theirs = half_points(rival, rules) + under_way(rival, rules) + work.promises[other]
        if other == seat:
            hopes = theirs
        else:
            best, second = max(best, theirs), max(second, min(best, theirs))
            rivals_clock, total_clock = min(rivals_clock, rival.empty_hearts), total_clock + rival.empty_hearts
            richest = max(richest, rival.money)
    return (
        between(hopes - best, -48, 48),
        between(hopes - best >> 2, -48, 48),
        between(hopes - second >> 1, -48, 48),
        between(hopes >> 2, 0, 48),
        between(work.score_lead >> 2, -48, 48),
        between(rivals_clock, 1, 5),
        between(total_clock, 0, 64),
        between(richest, 0, 24),
        between(sheet.empty_hearts, 1, 17),
        between(as_ints(game.round), 0, 12),
        between(as_ints((seat - game.starter + game.players - 1) % game.players), 0, 4),
        between(sheet.chapel_rows, 0, 6),
        between(work.prize * clamp(work.lead, 4) >> 2, -24, 24),
        between(work.promises[seat] >> 1, 0, 96),
        between(sheet.income[0] + sheet.income[1] + sheet.income[2], 0, 6),
        between(sheet.nudges, 0, 4),
    )


def under_way(sheet: Sheet, rules: PackedRules) -> Ints:
    """A rough worth, in half points, of what is begun and not yet scored."""
    worth = (sheet.income[0] + sheet.income[1] + sheet.income[2]) * 4 + min(sheet.money, 12)
    for service in range(SERVICES):
        worth += where(sheet.boxes[service] < BOXES, sheet.paid[service] * sheet.boxes[service], 0)
    for side in range(2):
        worth += where(sheet.party[side] < rules.party[side].circles, 3 * sheet.party[side], 0)
    row = rules.chapel[PINK].next_end[0] + rules.chapel[BLUE].next_end[0]
    return worth + max(sheet.all_guests - row * sheet.chapel_rows, 0)


def dice(game: BigDay, seat: int) -> Inputs:
    table, holds = game.table, game.attempt > 0 and seat == game.player
    return (
        between(max(table[0], table[2]), 0, 6),
        between(min(table[0], table[2]), 0, 6),
        between(table[1] + table[3], 0, 12),
        between(table[4], 0, 6),
        between(table[5], 0, 6),
        between(where(game.colour != GREEN, game.pips, 0) * holds, 0, 6),
        between(where(game.colour == GREEN, game.pips, 0) * holds, 0, 6),
        between(as_ints(game.attempt * holds), 0, 3),
    )
