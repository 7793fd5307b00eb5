"""How the heuristics weigh a move. Compiled, on lanes."""

from typing import Any, NamedTuple

from bigday_agents.big_day.outlook import choose_side, look_ahead
from bigday_agents.big_day.prices import Outlook, Prices, Side
from bigday_agents.big_day.progress import TYPICAL_PIPS
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import at, call, local
from bigday_sim.core.bot_context import BotContext
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.draft import only_die
from bigday_sim.games.big_day.measures import BANKING, JOINING, SEATING
from bigday_sim.games.big_day.sheet import ANY_SERVICE
from bigday_sim.games.big_day.state import (
    BLUE,
    CHAPEL,
    GREEN,
    MONEY,
    NEVER,
    PARTY,
    PINK,
    REROLL,
    SERVICES,
    BigDay,
    Field,
    PackedRules,
)


class Choice(NamedTuple):
    worth: Ints
    move: Ints


class Die(NamedTuple):
    first_move: Ints
    pips: Ints
    legal: Ints


def best_move(game: BigDay, rules: PackedRules, mind: BotContext, poor: int) -> Ints:
    prices = at(Prices, mind.memory)
    if not (game.attempt and mind.ticket and mind.ticket == prices.ticket):
        look_ahead(prices.outlook, game, rules, mind, prices)
        mind.ticket = prices.ticket = prices.ticket + 1
    if prices.planner:
        answer = local(Field)
        call(prices.planner, game, rules, mind, answer)
        return answer.value
    if game.offered == 1:
        return best_for_one_die(game, mind, poor, game, None).move
    return best_choice(game, rules, mind, poor, game, None).move


def best_choice(game: BigDay, rules: PackedRules, mind: BotContext, poor: Ints, dice: Any, bonus: Any) -> Choice:
    """Among the `offer` and `legal` of `dice`. A `bonus` is added to the prices. It has a row for the higher dice and
    one for the lower, by action."""
    prices, best = at(Prices, mind.memory), Choice(as_ints(-NEVER), as_ints(0))
    for side in range(2):
        high, services = 2 * side, rules.services_of[side] + 0
        allowed = dice.legal[high] | dice.legal[high + 1]
        service = favourite_service(prices.outlook, mind, services, allowed, bonus, 0)
        for lower in range(2):
            if bonus is not None and lower:
                service = favourite_service(prices.outlook, mind, services, allowed, bonus, lower)
            extras = extra(bonus, lower, SEATING + side), extra(bonus, lower, JOINING + side)
            best = for_side(best, die_of(dice, high + lower), poor, prices, prices.outlook.sides[side], service, extras)
    for lower in range(2):
        best = for_money(best, die_of(dice, 2 * GREEN + lower), poor, prices, extra(bonus, lower, BANKING))
    return or_nothing(best, game, dice)


def best_for_one_die(game: BigDay, mind: BotContext, poor: Ints, dice: Any, bonus: Any) -> Choice:
    """For a held die or the last die: each game weighs its own, so one pass serves all three colours."""
    prices, side = at(Prices, mind.memory), local(Side)
    is_blue, is_green = game.offer[2 * BLUE] > 0, game.offer[2 * GREEN] > 0
    first_move = where(is_green, 32 * GREEN, where(is_blue, 32 * BLUE, 32 * PINK))
    die = Die(first_move, only_die(game.offer), only_die(dice.legal))
    choose_side(side, prices.outlook, is_blue)
    service = favourite_service(prices.outlook, mind, ANY_SERVICE, die.legal, bonus, 0)
    for_chapel = where(is_blue, extra(bonus, 0, SEATING + BLUE), extra(bonus, 0, SEATING + PINK))
    for_party = where(is_blue, extra(bonus, 0, JOINING + BLUE), extra(bonus, 0, JOINING + PINK))
    best = for_side(Choice(as_ints(-NEVER), as_ints(0)), die, poor, prices, side, service, (for_chapel, for_party))
    return or_nothing(for_money(best, die, poor, prices, extra(bonus, 0, BANKING)), game, dice)


def die_of(dice: Any, die: int) -> Die:
    return Die(as_ints(16 * die), dice.offer[die], dice.legal[die])


def for_side(
    best: Choice, die: Die, poor: Ints, prices: Prices, side: Side, service: Choice, extras: tuple[Ints, Ints]
) -> Choice:
    """`best`, or a better use of a pink or blue die. The `extras` are for the chapel and the party."""
    pips, rerolls = hoped_for(die, poor)
    worth = service.worth + side.lean + prices.service_pip * pips
    best = better(best, option(die, ANY_SERVICE, service.move, worth, rerolls))
    finishes = die.pips >= side.to_finish
    worth = side.guest * min(pips, side.seats) + where(finishes, prices.chapel_row, 0) + side.chapel + extras[0]
    best = better(best, option(die, 1 << CHAPEL, CHAPEL, worth, rerolls & ~finishes))
    return better(best, option(die, 1 << PARTY, PARTY, side.party + side.lean + extras[1], False))


def for_money(best: Choice, die: Die, poor: Ints, prices: Prices, bonus: Ints) -> Choice:
    pips, rerolls = hoped_for(die, poor)
    return better(best, option(die, 1 << MONEY, MONEY, prices.money_pip * pips + prices.outlook.money + bonus, rerolls))


def extra(bonus: Any, lower: int, action: int) -> Ints:
    if bonus is None:
        return as_ints(0)
    return bonus[lower][action]


def option(die: Die, uses: int, use: Ints, worth: Ints, rerolls: Mask) -> Choice:
    """A use of a die, where any of `uses` is legal. It may mean rerolling the die first."""
    return Choice(where(die.legal & uses != 0, worth - rerolls, -NEVER), die.first_move + where(rerolls, REROLL, use))


def better(best: Choice, other: Choice) -> Choice:
    return Choice(max(best.worth, other.worth), where(other.worth > best.worth, other.move, best.move))


def or_nothing(best: Choice, game: BigDay, dice: Any) -> Choice:
    """Passing or discarding is worth nothing, and beats only a move that does harm."""
    nothing = state.PASS if game.phase == state.LAST_DIE else state.DISCARD
    for die in range(state.DICE if anywhere(game.moving & (best.worth < 0)) else 0):
        best = better(best, option(die_of(dice, die), 1 << nothing, nothing, as_ints(0), False))
        best = better(best, option(die_of(dice, die), 1 << REROLL, REROLL, as_ints(1 - NEVER), False))
    return best


def hoped_for(die: Die, poor: Ints) -> tuple[Ints, Mask]:
    """The pips to plan with, and whether that takes a reroll."""
    rerolls = (die.pips <= poor) & (die.legal & 1 << REROLL != 0)
    return where(rerolls, max(die.pips, TYPICAL_PIPS), die.pips), rerolls


def favourite_service(outlook: Outlook, mind: BotContext, services: int, allowed: Ints, bonus: Any, row: int) -> Choice:
    """The best of these services, apart from the die's pips. A habit breaks ties."""
    best_worth, best_liking = as_ints(-NEVER // 2), as_ints(0)
    for service in range(SERVICES):
        if services >> service & 1:
            worth = where(allowed & 1 << service != 0, outlook.services[service] + extra(bonus, row, service), -NEVER)
            liking = mind.habits[service] & ~7 | service  # so that the strongest habit names its service
            if_level = where(worth == best_worth, max(liking, best_liking), best_liking)
            best_liking = where(worth > best_worth, liking, if_level)
            best_worth = max(worth, best_worth)
    return Choice(best_worth - outlook.spending, best_liking & 7)
