"""How the heuristics weigh a move. Compiled, on lanes."""

from typing import Any, NamedTuple

from bigday_agents.big_day.prices import Prices
from bigday_agents.big_day.progress import TYPICAL_PIPS
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import at, call, local
from bigday_sim.core.bot_context import BotContext
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.rounds import fewest_empty_hearts
from bigday_sim.games.big_day.sheet import ANY_SERVICE
from bigday_sim.games.big_day.state import (
    BOXES,
    CHAPEL,
    GREEN,
    MONEY,
    NEVER,
    PARTY,
    REROLL,
    BigDay,
    Field,
    Rules,
    Sheet,
)

IN_REACH = 6
"""A lead on a card that one die can overturn."""


class Choice(NamedTuple):
    worth: Ints
    move: Ints


def best_move(game: BigDay, rules: Rules, mind: BotContext, poor: int) -> Ints:
    if at(Prices, mind.memory).planner:
        answer = local(Field)
        call(at(Prices, mind.memory).planner, game, rules, mind, answer)
        return answer.value
    return best_choice(game, rules, mind, poor, game, None).move


def best_choice(game: BigDay, rules: Rules, mind: BotContext, poor: Ints, dice: Any, bonus: Any) -> Choice:
    """Among the `offer` and `legal` of `dice`. A `bonus`, by die and use, is added to the prices."""
    prices, sheet = at(Prices, mind.memory), game.sheets[game.player]
    clock, stakes = fewest_empty_hearts(game), open_stakes(game, prices)
    best = Choice(as_ints(-NEVER), as_ints(0))
    for side in range(2):
        if not anywhere(
            game.moving & (dice.offer[2 * side] | dice.offer[2 * side + 1] > 0)
        ):  # often so, when few games hold a rerolled die
            continue
        service = favourite_service(game, rules, mind, dice, 2 * side, clock, stakes, bonus)
        lean = mind.habits[0] & side  # half the time, blue wins a tie with pink
        rate, to_finish = chapel_prospects(sheet, rules, prices, side)
        for_chapel = helps(game, 1 << measures.GUESTS | 1 << measures.SIDE_GUESTS + side, stakes)
        for_chapel += rare_chapel_help(game, side, stakes) + lean
        party = party_worth(sheet, rules, prices, side, clock) + helps(game, 1 << measures.PARTY_MEMBERS + side, stakes)
        for die in range(2 * side, 2 * side + game.offered):
            pips, rerolls = hoped_for(dice, die, poor)
            if bonus is not None and die & 1:
                service = favourite_service(game, rules, mind, dice, die, clock, stakes, bonus)
            worth = service.worth + lean + prices.service_pip * pips
            best = better(best, option(dice, die, ANY_SERVICE, service.move, worth, rerolls))
            finishes = dice.offer[die] >= to_finish
            guests = min(pips, rules.chapel[side].circles - sheet.guests[side])
            worth = rate * guests + where(finishes, prices.chapel_row, 0) + for_chapel + extra(bonus, die, CHAPEL)
            best = better(best, option(dice, die, 1 << CHAPEL, CHAPEL, worth, rerolls & ~finishes))
            best = better(best, option(dice, die, 1 << PARTY, PARTY, party + lean + extra(bonus, die, PARTY), False))
    for_money = helps(game, 1 << measures.UNSPENT | 1 << measures.TOTAL_MONEY, stakes)
    for die in range(2 * GREEN, 2 * GREEN + game.offered):
        pips, rerolls = hoped_for(dice, die, poor)
        worth = prices.money_pip * pips + for_money + extra(bonus, die, MONEY)
        best = better(best, option(dice, die, 1 << MONEY, MONEY, worth, rerolls))
    return or_nothing(best, game, dice) if anywhere(game.moving & (best.worth < 0)) else best


def extra(bonus: Any, die: int, use: int) -> Ints:
    if bonus is None:
        return as_ints(0)
    return bonus[die][use]


def option(dice: Any, die: int, uses: int, use: Ints, worth: Ints, rerolls: Mask) -> Choice:
    """A use of a die, where any of `uses` is legal. It may mean rerolling the die first."""
    return Choice(where(dice.legal[die] & uses != 0, worth - rerolls, -NEVER), 16 * die + where(rerolls, REROLL, use))


def better(best: Choice, other: Choice) -> Choice:
    return Choice(max(best.worth, other.worth), where(other.worth > best.worth, other.move, best.move))


def or_nothing(best: Choice, game: BigDay, dice: Any) -> Choice:
    """Passing or discarding is worth nothing, and beats only a move that does harm."""
    nothing = state.PASS if game.phase == state.LAST_DIE else state.DISCARD
    for die in range(state.DICE):
        best = better(best, option(dice, die, 1 << nothing, nothing, as_ints(0), False))
        best = better(best, option(dice, die, 1 << REROLL, REROLL, as_ints(1 - NEVER), False))
    return best


def hoped_for(dice: Any, die: int, poor: Ints) -> tuple[Ints, Mask]:
    """The pips to plan with, and whether that takes a reroll."""
    rerolls = (dice.offer[die] <= poor) & (dice.legal[die] & 1 << REROLL != 0)
    return where(rerolls, max(dice.offer[die], TYPICAL_PIPS), dice.offer[die]), rerolls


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


def rare_chapel_help(game: BigDay, side: int, stakes: Ints) -> Ints:
    guests = game.sheets[game.player].guests
    return where(asks(game, measures.GUEST_GAP), where(guests[side] >= guests[1 - side], stakes, -stakes), 0)


def favourite_service(
    game: BigDay, rules: Rules, mind: BotContext, dice: Any, die: int, clock: Ints, stakes: Ints, bonus: Any
) -> Choice:
    """The best open service of a colour, apart from the die's pips. A habit breaks ties."""
    prices, sheet, side = at(Prices, mind.memory), game.sheets[game.player], die >> 1
    allowed = dice.legal[2 * side] | dice.legal[2 * side + 1]
    rare = anywhere(game.card.rare_measures != 0)
    best_worth, best_liking = as_ints(-NEVER // 2), as_ints(0)
    left = rules.services_of[side] + 0
    while left:
        service, left = lowest_bit(left), left & (left - 1)
        boxes = sheet.boxes[service]
        completes, too_late = boxes == BOXES - 1, clock < 2 * (BOXES - 1 - boxes)
        worth = where(too_late, -7 * prices.service_pip, prices.service_begun * boxes)
        worth = where(completes, prices.service_paid * sheet.paid[service] + prices.service_complete[service], worth)
        worth += helps(game, 1 << service, stakes) + extra(bonus, die, service)
        if rare:
            worth += where(
                completes & (asks(game, measures.COMPLETE_SERVICES) | asks(game, measures.HEARTS)), stakes, 0
            )
            worth += where(asks(game, measures.OPEN_SERVICES), stakes * ((boxes == 0) - completes), 0)
        worth = where(allowed & 1 << service != 0, worth, -NEVER)
        liking = mind.habits[service] & ~7 | service  # so that the strongest habit names its service
        if_level = where(worth == best_worth, max(liking, best_liking), best_liking)
        best_liking = where(worth > best_worth, liking, if_level)
        best_worth = max(worth, best_worth)
    return Choice(best_worth - helps(game, 1 << measures.UNSPENT, stakes), best_liking & 7)


def chapel_prospects(sheet: Sheet, rules: Rules, prices: Prices, side: int) -> tuple[Ints, Ints]:
    """What a guest on this side is worth, and how many would complete a row."""
    mine = rules.chapel[side].next_end[sheet.chapel_rows] - sheet.guests[side]
    theirs = rules.chapel[1 - side].next_end[sheet.chapel_rows] - sheet.guests[1 - side]
    lead, full_price = theirs - mine, prices.chapel_pip
    rate = where(lead < 0, full_price, where(lead < prices.row_width, full_price * 3 // 4, full_price * 3 // 8))
    return rate, where(theirs <= 0, mine, NEVER)


def party_worth(sheet: Sheet, rules: Rules, prices: Prices, side: int, clock: Ints) -> Ints:
    too_late = 3 * clock < 8 * (rules.party[side].circles - sheet.party[side] - 1)
    return where(too_late, 1, prices.party_circle[side] + prices.party_begun[side] * sheet.party[side])
