"""What a die does to a score sheet. Compiled, on lanes: each line plays a whole block of games."""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.state import BLUE, BOXES, CHAPEL, MONEY, PARTY, PINK, SERVICES, PackedRules, Sheet

ANY_SERVICE = (1 << SERVICES) - 1


def open_uses(sheet: Sheet, rules: PackedRules, colour: int) -> Ints:
    """A bit for each use that has room for a die of this colour."""
    if colour == state.GREEN:
        return where(sheet.total_money < rules.money.circles, 1 << MONEY, 0)
    uses = as_ints(0)
    for service in range(SERVICES):
        uses |= where(sheet.boxes[service] < BOXES, 1 << service, 0)
    uses &= rules.services_of[colour]
    uses |= where(sheet.guests[colour] < rules.chapel[colour].circles, 1 << CHAPEL, 0)
    return uses | where(sheet.party[colour] < rules.party[colour].circles, 1 << PARTY, 0)


def uses_for_pips(sheet: Sheet, uses: Ints, pips: Ints) -> Ints:
    """Those of the open uses that a die showing `pips` can take."""
    uses = where(pips > sheet.money, uses & ~ANY_SERVICE, uses)
    return where(pips > state.PARTY_PIPS, uses & ~(1 << PARTY), uses)


def has_reroll(sheet: Sheet, rules: PackedRules) -> Mask:
    return sheet.total_money >= max(sheet.rerolls_used + 1 - sheet.rerolls_given, 0) * rules.reroll_every


def rerolls_in_hand(sheet: Sheet, rules: PackedRules) -> Ints:
    return sheet.total_money // rules.reroll_every + sheet.rerolls_given - sheet.rerolls_used


def gain_rerolls_and_nudges(sheet: Sheet, rerolls: Ints, nudges: Ints) -> None:
    sheet.rerolls_given = min(sheet.rerolls_given + rerolls, state.MOST_GIVEN)
    nudges = min(nudges, state.MOST_GIVEN - sheet.nudges_given)
    sheet.nudges, sheet.nudges_given = sheet.nudges + nudges, sheet.nudges_given + nudges


def use_die(sheet: Sheet, rules: PackedRules, colour: Ints, pips: Ints, use: Ints) -> None:
    """Any other `use` than a service, the chapel, the party or money changes nothing."""
    use_modified_die(sheet, rules, colour, pips, use, pips)


def use_modified_die(sheet: Sheet, rules: PackedRules, colour: Ints, pips: Ints, use: Ints, amount: Ints) -> None:
    """`amount` is what a service costs, or how many guests or dollars the die gives."""
    hearts, cash = as_ints(0), where(use == MONEY, amount, 0)
    sheet.money -= where(use < SERVICES, amount, 0)
    for service in range(SERVICES):
        complete = fill_box(sheet, service, use == service, pips)
        hearts += complete
        cash = where(complete, rules.service_cash[service], cash)
    for side in range(2):
        full = join_party(sheet, rules, side, (use == PARTY) & (colour == side))
        hearts += full
        cash = where(full, rules.party[side].cash, cash)
        seat_guests(sheet, rules, side, where((use == CHAPEL) & (colour == side), amount, 0))
    if rules.deck.has_formulas:
        note_number(sheet, where(use < SERVICES, 1 << pips, 0))
    row_hearts, row_cash = complete_chapel_rows(sheet, rules)
    collect(sheet, rules, hearts + row_hearts, cash + row_cash)


def fill_box(sheet: Sheet, service: int, buys: Mask, pips: Ints) -> Mask:
    """It tells where that completes the service."""
    sheet.paid[service] += where(buys, pips, 0)
    sheet.written[service] = where(buys, 8 * sheet.written[service] + pips, sheet.written[service])
    sheet.boxes[service] += buys
    return buys & (sheet.boxes[service] == BOXES)


def note_number(sheet: Sheet, bit: Ints) -> None:
    sheet.numbers_written |= bit
    length, runs = as_ints(0), sheet.numbers_written & ~1
    for _ in range(6):  # each step drops the last number of every run
        length, runs = length + min(runs, 1), runs & runs >> 1
    sheet.longest_run = length


def join_party(sheet: Sheet, rules: PackedRules, side: int, joins: Mask) -> Mask:
    """Fill a circle, and tell where that completes the row."""
    sheet.party[side] += joins
    return joins & (sheet.party[side] == rules.party[side].circles)


def seat_guests(sheet: Sheet, rules: PackedRules, side: int, guests: Ints) -> None:
    sheet.guests[side] = min(sheet.guests[side] + guests, rules.chapel[side].circles)
    sheet.all_guests = sheet.guests[PINK] + sheet.guests[BLUE]


def complete_chapel_rows(sheet: Sheet, rules: PackedRules) -> tuple[Ints, Ints]:
    """The hearts and the cash for rows that are now full on both sides."""
    hearts, cash = as_ints(0), as_ints(0)
    while True:
        pink_full = sheet.guests[PINK] >= rules.chapel[PINK].next_end[sheet.chapel_rows]
        full = pink_full & (sheet.guests[BLUE] >= rules.chapel[BLUE].next_end[sheet.chapel_rows])
        if not anywhere(full):
            return hearts, cash
        hearts += full
        cash += where(full, rules.chapel[PINK].next_cash[sheet.chapel_rows], 0)
        sheet.chapel_rows += full


def collect(sheet: Sheet, rules: PackedRules, hearts: Ints, cash: Ints) -> None:
    """Hearts pay cash, and cash fills money rows, which earn hearts, until nothing is due."""
    while True:
        gain_money(sheet, rules, cash + fill_hearts(sheet, rules, hearts))
        row_full = sheet.total_money >= rules.money.next_end[sheet.money_rows]
        if not anywhere(row_full):
            return
        hearts, cash = as_ints(row_full), where(row_full, rules.money.next_cash[sheet.money_rows], 0)
        sheet.money_rows += row_full


def fill_hearts(sheet: Sheet, rules: PackedRules, hearts: Ints) -> Ints:
    """Fill as many as are empty, from the top, and return the cash printed on them."""
    filled, before = min(hearts, sheet.empty_hearts), sheet.hearts
    sheet.hearts += filled
    sheet.empty_hearts -= filled
    return rules.heart_cash[sheet.hearts] - rules.heart_cash[before]


def cross_out_hearts(sheet: Sheet, hearts: Ints) -> None:
    sheet.empty_hearts -= min(hearts, sheet.empty_hearts)


def gain_money(sheet: Sheet, rules: PackedRules, cash: Ints) -> None:
    gained = min(cash, rules.money.circles - sheet.total_money)
    sheet.total_money += gained
    sheet.money += gained
