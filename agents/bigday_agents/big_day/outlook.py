"""What the heuristics make of a position before they look at the dice. Compiled, on lanes."""

from bigday_agents.big_day.prices import Outlook, Prices, Side
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.core.bot_context import BotContext
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.rounds import fewest_empty_hearts
from bigday_sim.games.big_day.state import BLUE, BOXES, NEVER, PINK, SERVICES, BigDay, PackedRules, Sheet

IN_REACH = 6
"""A lead on a card that one die can overturn."""


def look_ahead(outlook: Outlook, game: BigDay, rules: PackedRules, mind: BotContext, prices: Prices) -> None:
    sheet, clock, stakes = game.sheets[game.player], fewest_empty_hearts(game), open_stakes(game, prices)
    for service in range(SERVICES):
        outlook.services[service] = service_worth(sheet, prices, service, clock) + helps(game, 1 << service, stakes)
    outlook.spending = helps(game, 1 << measures.UNSPENT, stakes)
    outlook.money = helps(game, 1 << measures.UNSPENT | 1 << measures.TOTAL_MONEY, stakes)
    needed = guests_needed(sheet, rules, PINK), guests_needed(sheet, rules, BLUE)
    for colour in range(2):
        side, mine, theirs = outlook.sides[colour], needed[colour], needed[1 - colour]
        side.lean = mind.habits[0] & colour  # half the time, blue wins a tie with pink
        side.guest, side.to_finish = guest_worth(prices, theirs - mine), where(theirs <= 0, mine, NEVER)
        side.seats = rules.chapel[colour].circles - sheet.guests[colour]
        side.chapel = helps(game, 1 << measures.GUESTS | 1 << measures.SIDE_GUESTS + colour, stakes) + side.lean
        side.party = party_worth(sheet, rules, prices, colour, clock)
        side.party += helps(game, 1 << measures.PARTY_MEMBERS + colour, stakes)
    if anywhere(game.card.rare_measures != 0):
        add_rare_stakes(outlook, game, stakes)


def choose_side(chosen: Side, outlook: Outlook, is_blue: Mask) -> None:
    pink, blue = outlook.sides[PINK], outlook.sides[BLUE]
    chosen.lean, chosen.guest = where(is_blue, blue.lean, pink.lean), where(is_blue, blue.guest, pink.guest)
    chosen.seats, chosen.party = where(is_blue, blue.seats, pink.seats), where(is_blue, blue.party, pink.party)
    chosen.to_finish = where(is_blue, blue.to_finish, pink.to_finish)
    chosen.chapel = where(is_blue, blue.chapel, pink.chapel)


def open_stakes(game: BigDay, prices: Prices) -> Ints:
    """What raising the face-up card's measure is worth: less, when the contest looks settled."""
    card, target = game.card, as_ints(-NEVER)
    for seat in range(game.players):
        if seat != game.player:
            target = max(target, game.sheets[seat].standing)
    behind = where(card.has_goal, card.goal, target) - game.sheets[game.player].standing
    stakes = card.sign * prices.stakes[card.index]
    return where(abs(behind) <= IN_REACH, stakes, stakes >> 3)


def helps(game: BigDay, bits: int, stakes: Ints) -> Ints:
    return where(game.card.measures & bits != 0, stakes, 0)


def asks(game: BigDay, rare_measure: int) -> Mask:
    return game.card.rare_measures & 1 << rare_measure != 0


def add_rare_stakes(outlook: Outlook, game: BigDay, stakes: Ints) -> None:
    sheet, for_completing = (
        game.sheets[game.player],
        asks(game, measures.COMPLETE_SERVICES) | asks(game, measures.HEARTS),
    )
    for service in range(SERVICES):
        begins, completes = sheet.boxes[service] == 0, sheet.boxes[service] == BOXES - 1
        outlook.services[service] += where(completes & for_completing, stakes, 0)
        outlook.services[service] += where(asks(game, measures.OPEN_SERVICES), stakes * (begins - completes), 0)
    for side in range(2):
        widens = sheet.guests[side] >= sheet.guests[1 - side]
        outlook.sides[side].chapel += where(asks(game, measures.GUEST_GAP), where(widens, stakes, -stakes), 0)


def service_worth(sheet: Sheet, prices: Prices, service: int, clock: Ints) -> Ints:
    """Apart from the die's pips. Each box that is still to fill after this one needs two hearts' time."""
    boxes, too_late = sheet.boxes[service], -7 * prices.service_pip
    first, second = where(clock < 4, too_late, 0), where(clock < 2, too_late, prices.service_begun)
    third = prices.service_paid * sheet.paid[service] + prices.service_complete[service]
    return where(boxes == 0, first, where(boxes == 1, second, third))


def guests_needed(sheet: Sheet, rules: PackedRules, side: int) -> Ints:
    return rules.chapel[side].next_end[sheet.chapel_rows] - sheet.guests[side]


def guest_worth(prices: Prices, lead: Ints) -> Ints:
    """It is less on a side that is ahead of the other."""
    full_price = prices.chapel_pip
    return where(lead < 0, full_price, where(lead < prices.row_width, full_price * 3 // 4, full_price * 3 // 8))


def party_worth(sheet: Sheet, rules: PackedRules, prices: Prices, side: int, clock: Ints) -> Ints:
    too_late = 3 * clock < 8 * (rules.party[side].circles - sheet.party[side] - 1)
    return where(too_late, 1, prices.party_circle[side] + prices.party_begun[side] * sheet.party[side])
