"""The position after a move, as the small integers that the network reads. Compiled, on lanes.

They come in three groups, by how often they change while a player weighs moves: the player's own
sheet, the dice left on the table, and the rest. Changing any feature needs a new `WEIGHTS_FORMAT`.
"""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints, Short, Struct, array
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.amounts import field_of
from bigday_sim.games.big_day.cards import is_drawn, standing
from bigday_sim.games.big_day.scoring import half_points
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.stakes import verdict
from bigday_sim.games.big_day.state import BLUE, BOXES, DICE, NEVER, PICKS, PINK, SERVICES, BigDay, PackedRules, Sheet

SHEET_FEATURES, TABLE_FEATURES, OTHER_FEATURES = 61, DICE, 40
FIRST_TABLE, FIRST_OTHER = SHEET_FEATURES, SHEET_FEATURES + TABLE_FEATURES
FEATURES = FIRST_OTHER + OTHER_FEATURES
MEASURES = state.PLAIN_MEASURES
MAX_STAKES = 60


class Features(Struct):
    values: list[Ints] = array(FEATURES)


class Field(Struct):
    """The rivals, and the cards to come, as they bear on the player's own sheet."""

    stakes: list[Short] = array(state.MAX_CARDS + 8)
    """By card: roughly the points for winning it."""
    best_score: Ints
    clock: Ints
    best_standing: Ints
    worst_standing: Ints
    most: list[Ints] = array(MEASURES)
    least: list[Ints] = array(MEASURES)
    to_come: list[Ints] = array(MEASURES)
    """The stakes of the cards left that ask for this measure, negative if they want the least."""


def clamp(value: Ints, reach: int) -> Ints:
    return max(min(value, reach), -reach)


def survey(field: Field, game: BigDay, rules: PackedRules) -> None:
    field.best_score, field.clock, field.best_standing, field.worst_standing = -NEVER, NEVER, -NEVER, NEVER
    for measure in range(MEASURES):
        field.most[measure], field.least[measure], field.to_come[measure] = 0, NEVER, 0
    for step in range(1, game.players):
        rival = game.sheets[(game.player + step) % game.players]
        field.best_score = max(field.best_score, half_points(rival, rules))
        field.clock = min(field.clock, rival.empty_hearts)
        field.best_standing = max(field.best_standing, rival.standing)
        field.worst_standing = min(field.worst_standing, rival.standing)
        for measure in range(MEASURES):
            amount = field_of(rival, measure)
            field.most[measure] = max(field.most[measure], amount)
            field.least[measure] = min(field.least[measure], amount)
    for card in range(rules.deck.size):
        for measure in range(MEASURES):
            if rules.deck.measures[card] >> measure & 1:
                field.to_come[measure] += where(is_drawn(game, card), 0, rules.deck.sign[card] * field.stakes[card])
    for measure in range(MEASURES):
        field.to_come[measure] = clamp(field.to_come[measure], 4 * MAX_STAKES)


def put(features: Features, first: int, values: tuple[Ints, ...]) -> int:
    for offset, value in enumerate(values):
        features.values[first + offset] = value
    return first + len(values)


def describe_sheet(features: Features, sheet: Sheet, game: BigDay, rules: PackedRules, field: Field) -> None:
    place = put(features, 0, race(sheet, rules, field))
    place = put(features, place, purse(sheet, rules))
    for side in range(2):
        place = put(features, place, chapel_and_party(sheet, rules, side))
        place = put(features, place, services_of(sheet, rules, side))
    place = put(features, place, across_sides(sheet, rules))
    put(features, place, cards(sheet, game, rules, field))


def race(sheet: Sheet, rules: PackedRules, field: Field) -> tuple[Ints, ...]:
    score, clock = half_points(sheet, rules), min(sheet.empty_hearts, field.clock)
    lead = score - field.best_score
    next_cash = rules.heart_cash[sheet.hearts + 1] - rules.heart_cash[sheet.hearts]
    ended = where(sheet.empty_hearts == 0, clamp(lead, 1), 0)
    clocks = clock, min(clock, 1), min(clock, 2), min(clock, 4), min(clock, 7)
    return (score, clamp(lead, 16), ended, sheet.empty_hearts, next_cash, *clocks)


def purse(sheet: Sheet, rules: PackedRules) -> tuple[Ints, ...]:
    to_row = min(rules.money.next_end[sheet.money_rows] - sheet.total_money, 20)
    room, rerolls = min(rules.money.circles - sheet.total_money, 15), rerolls_in_hand(sheet, rules)
    money = sheet.money, min(sheet.money, 6), min(sheet.money, 12), sheet.total_money
    return (*money, to_row, room, min(rerolls, 1), min(rerolls, 3), min(rerolls, 8))


def guests_needed(sheet: Sheet, rules: PackedRules, side: int) -> Ints:
    """To fill this side of the next row: negative if the side is further on, and 0 if no row is left."""
    return min(rules.chapel[side].next_end[sheet.chapel_rows], rules.chapel[side].circles) - sheet.guests[side]


def chapel_and_party(sheet: Sheet, rules: PackedRules, side: int) -> tuple[Ints, ...]:
    needed, room = guests_needed(sheet, rules, side), rules.chapel[side].circles - sheet.guests[side]
    left = rules.party[side].circles - sheet.party[side]
    chapel = max(needed, 0), min(needed, 0), max(min(needed, 0), -5), min(room, 6)
    return (*chapel, where(left > 0, sheet.party[side], 0), as_ints(left == 2), as_ints(left == 1), as_ints(left == 0))


def services_of(sheet: Sheet, rules: PackedRules, side: int) -> tuple[Ints, ...]:
    ones, twos, paid_in_ones, paid_in_twos, best_two, open_ones = 0, 0, 0, 0, 0, 0
    for service in range(SERVICES):
        boxes, paid = sheet.boxes[service], sheet.paid[service]
        here = rules.service_colour[service] == side
        one, two = (boxes == 1) & here, (boxes == 2) & here
        ones, twos, open_ones = ones + one, twos + two, open_ones + ((boxes < BOXES) & here)
        paid_in_ones, paid_in_twos = paid_in_ones + where(one, paid, 0), paid_in_twos + where(two, paid, 0)
        best_two = max(best_two, where(two, paid, 0))
    return ones, twos, paid_in_ones, paid_in_twos, best_two, open_ones


def across_sides(sheet: Sheet, rules: PackedRules) -> tuple[Ints, ...]:
    pink, blue = guests_needed(sheet, rules, PINK), guests_needed(sheet, rules, BLUE)
    to_row = max(pink, 0) + max(blue, 0)
    begun, best_one = as_ints(0), as_ints(0)
    for service in range(SERVICES):
        begun += (sheet.boxes[service] > 0) & (sheet.boxes[service] < BOXES)
        best_one = max(best_one, where(sheet.boxes[service] == 1, sheet.paid[service], 0))
    return sheet.chapel_rows, min(to_row, 4), as_ints(min(pink, blue) <= 0), max(begun - 1, 0), best_one


def cards(sheet: Sheet, game: BigDay, rules: PackedRules, field: Field) -> tuple[Ints, ...]:
    card, mine = game.card, standing(game, rules, game.player, sheet)
    rewarded, punished = verdict(card, rules, mine, max(mine, field.best_standing), min(mine, field.worst_standing))
    lead, stakes = (clamp(mine - where(card.has_goal, card.goal, field.best_standing), 6), field.stakes[card.index])
    ahead, level, margins, last = as_ints(0), as_ints(0), as_ints(0), as_ints(0)
    for measure in range(MEASURES):
        amount = field_of(sheet, measure)
        to_come, over = field.to_come[measure], amount - field.most[measure]
        ahead, level = ahead + where(over > 0, to_come, 0), level + where(over == 0, to_come, 0)
        margins += to_come * clamp(over, 6)
        last += where(amount <= field.least[measure], to_come, 0)
    now = (
        where(rewarded, stakes, 0),
        where(lead > 0, stakes, 0),
        lead * stakes,
        where(punished, card.stakes[state.PENALTY], 0),
    )
    return (*now, lead, ahead, level, margins, last)


def describe_table(features: Features, game: BigDay, taken: Ints) -> None:
    """The dice that are left once the die `taken` is gone. A held die, and the last die, take none."""
    for high in range(0, DICE, 2):
        gone = (taken >> 1 == high >> 1) & (game.offered == 2)
        features.values[FIRST_TABLE + high] = where(gone & (taken == high), game.table[high + 1], game.table[high])
        features.values[FIRST_TABLE + high + 1] = where(gone, 0, game.table[high + 1])


def describe_rest(features: Features, game: BigDay, rules: PackedRules, field: Field) -> None:
    for place in range(FIRST_OTHER, FEATURES):
        features.values[place] = 0
    features.values[FIRST_OTHER + game.turn] = 1
    turns = PICKS + state.MAX_PLAYERS
    features.values[FIRST_OTHER + turns + (game.player - game.starter + game.players) % game.players] = 1
    stakes = field.stakes[game.card.index]
    first = FIRST_OTHER + turns + state.MAX_PLAYERS
    place = put(
        features, first, (as_ints(game.round), field.best_score, field.clock, stakes, game.card.stakes[state.PENALTY])
    )
    for step in range(1, game.players):
        rival = game.sheets[(game.player + step) % game.players]
        unfinished = as_ints(0)
        for service in range(SERVICES):
            unfinished += where(rival.boxes[service] < BOXES, rival.paid[service], 0)
        guests = rival.guests[PINK] + rival.guests[BLUE]
        place = put(features, place, (half_points(rival, rules), rival.empty_hearts, rival.money, unfinished, guests))
