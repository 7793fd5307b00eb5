"""What a card can measure. Compiled, on lanes."""

from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.state import BLUE, BOXES, PINK, SERVICE_NAMES, SERVICES, Rules, Sheet

COMMON = (*SERVICE_NAMES, "pink_guests", "blue_guests", "bridesmaids", "best_men", "money", "total_money", "guests")
RARE = ("services", "open_services", "guest_gap", "rerolls", "hearts")
MEASURES = COMMON + RARE
SIDE_GUESTS, PARTY_MEMBERS, UNSPENT, TOTAL_MONEY, GUESTS = 6, 8, 10, 11, 12
"""Bits of `Card.measures`. The services come first, and the first two here take a colour added."""
COMPLETE_SERVICES, OPEN_SERVICES, GUEST_GAP, REROLLS, HEARTS = range(len(RARE))


def common_amounts(sheet: Sheet) -> tuple[Ints, ...]:
    paid, pink, blue = sheet.paid, sheet.guests[PINK], sheet.guests[BLUE]
    services = paid[0], paid[1], paid[2], paid[3], paid[4], paid[5]
    return (*services, pink, blue, sheet.party[PINK], sheet.party[BLUE], sheet.money, sheet.total_money, pink + blue)


def rare_amounts(sheet: Sheet, rules: Rules) -> tuple[Ints, ...]:
    complete, begun = as_ints(0), as_ints(0)
    for service in range(SERVICES):
        complete, begun = complete + (sheet.boxes[service] == BOXES), begun + (sheet.boxes[service] > 0)
    gap = abs(sheet.guests[PINK] - sheet.guests[BLUE])
    return complete, begun - complete, gap, rerolls_in_hand(sheet, rules), sheet.hearts


def sum_of(asked: Ints, amounts: tuple[Ints, ...]) -> Ints:
    total = as_ints(0)
    for measure, amount in enumerate(amounts):
        total += where(asked & 1 << measure != 0, amount, 0)
    return total
