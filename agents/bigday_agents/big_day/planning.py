"""How the heuristics choose when the rules have goals, abilities, nudges or other dice. Compiled, on lanes.

What each use of a die adds to the goals' worth is added to its usual price.
"""

from bigday_agents.big_day.appraisal import Choice, best_choice
from bigday_agents.big_day.card_choice import best_card_move
from bigday_agents.big_day.goal_values import Goals, find_live_goals, gain
from bigday_agents.big_day.offers import Offers, pack_offers
from bigday_agents.big_day.prices import Prices, price_the_sheet
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Memory, Struct, allocate, array, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import at, read_only
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.turn import is_legal, nth_legal
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.card_moves import are_open
from bigday_sim.games.big_day.modifiers import modified
from bigday_sim.games.big_day.state import (
    CHAPEL,
    DICE,
    DOWN,
    GREEN,
    MONEY,
    PARTY,
    REROLL,
    SERVICES,
    UP,
    BigDay,
    Field,
    PackedRules,
)

MOST_EXTRA = 12
"""Of the pips that modifiers add. More could overflow a move's worth."""


class Planner(Struct):
    offer: list[Ints] = array(DICE)
    legal: list[Ints] = array(DICE)
    """As the game has them, without the rerolls that are not worth trying."""
    bonus: list[list[Ints]] = array(DICE, MONEY + 1)
    """By die and use."""
    keep: list[Mask] = array(DICE)
    """Where a goal needs its number, which a reroll or a nudge would lose."""
    goals: Goals


def prepare_heuristic(instance: BotInstance) -> Memory:
    packed = instance.setup.packed
    shared, goals, code = instance.setup.derived(price_the_sheet, **instance.bot.values)
    prices = duplicate(shared)
    if prices["goal_count"] or packed["has_nudges"] or packed["has_own_dice"] or packed["abilities"]["card_count"]:
        prices["planner"], prices["workspace"] = native(plan_move).address, instance.keep(allocate(Planner))
        prices["goals"], prices["code"] = instance.keep(goals), instance.keep(code)
        prices["offers"] = keep_offers(instance)
    return prices


def keep_offers(instance: BotInstance) -> Address:
    """0 for rules with no card moves."""
    if instance.setup.move_count == state.MOVES:
        return 0
    shared, code = instance.setup.derived(pack_offers)
    offers = duplicate(shared)
    offers["code"] = instance.keep(code)
    return instance.keep(offers)


def plan_move(writable_game: BigDay, writable_rules: PackedRules, mind: BotContext, answer: Field) -> None:
    game, rules, prices = read_only(writable_game), read_only(writable_rules), at(Prices, mind.memory)
    work = at(Planner, prices.workspace)
    card_move = as_ints(0)
    if prices.offers and are_open(game):
        card_move = best_card_move(at(Offers, prices.offers), game, rules)
    takes_a_die = game.moving & (card_move == 0)
    answer.value = card_move
    if not anywhere(takes_a_die):
        return
    find_live_goals(work.goals, game, rules, prices, offer_dice(work, game, takes_a_die))
    for colour in range(3):
        weigh_uses(work, game, rules, prices, colour)
    if prices.heeded:
        weigh_modifiers(work, game, rules, prices)
    choice = best_choice(game, rules, mind, keep_good_dice(work, game, rules, prices), work, work.bonus)
    move = choice.move
    if game.phase == state.PICKING and anywhere(game.moving & (game.sheets[game.player].nudges > 0)):
        move = with_nudge(choice, work, game, rules, prices)
    if anywhere(takes_a_die & (choice.worth < 0)):  # perhaps only a reroll or a nudge is left
        move = where(is_legal(game, move), move, nth_legal(game, as_ints(0)))
    answer.value = where(takes_a_die, move, card_move)


def offer_dice(work: Planner, game: BigDay, takes_a_die: Mask) -> Ints:
    """Returns a bit for each of the `measures`' actions that is open."""
    for die in range(DICE):
        work.offer[die], work.legal[die], work.keep[die] = (
            game.offer[die],
            where(takes_a_die, game.legal[die], 0),
            False,
        )
    actions = as_ints(0)
    for colour in range(3):
        uses = open_uses(work, colour)
        actions |= uses & measures.ANY_SERVICE | (uses >> MONEY & 1) << measures.BANKING
        actions |= (uses >> CHAPEL & 1) << measures.SEATING + colour | (uses >> PARTY & 1) << measures.JOINING + colour
        actions |= where((uses != 0) & (game.offered == 2), 1 << measures.TAKING + colour, 0)
        actions |= (uses >> REROLL & 1) << measures.REROLLING | (uses >> UP & 1 | uses >> DOWN & 1) << measures.NUDGING
    return actions


def open_uses(work: Planner, colour: int) -> Ints:
    uses = work.legal[2 * colour] | work.legal[2 * colour + 1]
    return uses | where((uses & 1 << DOWN != 0) & (colour != GREEN), 1 << PARTY, 0)


def weigh_uses(work: Planner, game: BigDay, rules: PackedRules, prices: Prices, colour: int) -> None:
    high, low, goals = 2 * colour, 2 * colour + 1, work.goals
    if not anywhere(work.legal[high] | work.legal[low] != 0):
        return
    services, goals.needed = 0 if colour == GREEN else rules.services_of[colour] + 0, 0
    taking = (
        simple_gain(goals, game, rules, prices, measures.TAKING + colour, colour) if game.offered == 2 else as_ints(0)
    )
    buying = as_ints(0), as_ints(0)
    if services:  # goals that do not care which service is bought are tried on the first alone
        buying = weigh(
            work, goals.by_action[measures.BUYING], game, rules, prices, lowest_bit(services), colour, services
        )
    uses = 1 << MONEY if colour == GREEN else services | 1 << CHAPEL | 1 << PARTY
    while uses:
        use, uses = lowest_bit(uses), uses & (uses - 1)
        action = use if use < CHAPEL else measures.BANKING if use == MONEY else 2 * use - CHAPEL + colour
        for_high, for_low = weigh(work, goals.by_action[action], game, rules, prices, action, colour, 1 << use)
        work.bonus[high][use] = taking + for_high + (buying[0] if use < CHAPEL else as_ints(0))
        work.bonus[low][use] = taking + for_low + (buying[1] if use < CHAPEL else as_ints(0))
    for die in high, low:
        work.keep[die] = goals.needed >> work.offer[die] & 1 == 1


def weigh_modifiers(work: Planner, game: BigDay, rules: PackedRules, prices: Prices) -> None:
    """Adds the dollars saved, and the guests and the dollars gained, to each use's bonus."""
    for die in range(DICE):
        colour, pips, bonus = as_ints(die >> 1), work.offer[die], work.bonus[die]
        if not anywhere(work.legal[die] != 0):
            continue
        if die >> 1 == GREEN:
            dollars = modified(game, rules, state.EXTRA_MONEY, colour, pips, prices.heeded)
            bonus[MONEY] += prices.money_pip * min(dollars - pips, MOST_EXTRA)
            continue
        guests = modified(game, rules, state.EXTRA_GUESTS, colour, pips, prices.heeded)
        bonus[CHAPEL] += prices.outlook.sides[die >> 1].guest * min(guests - pips, MOST_EXTRA)
        cost = modified(game, rules, state.SERVICE_COST, colour, pips, prices.heeded)
        for service in range(SERVICES):
            if rules.service_colour[service] == die >> 1:
                bonus[service] -= prices.dollar_saved * min(cost - pips, 10 * MOST_EXTRA)


def weigh(
    work: Planner, chosen: int, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int, uses: int
) -> tuple[Ints, Ints]:
    """What an action adds with each die of a colour. The two share a trial, but for goals that may like the lower."""
    high, low, goals, particular = 2 * colour, 2 * colour + 1, work.goals, chosen & work.goals.particular
    if not chosen or not anywhere(open_uses(work, colour) & uses != 0):
        return as_ints(0), as_ints(0)
    fits = open_uses(work, colour) & uses != 0
    pips = where(fits, where(work.legal[low] & ~work.legal[high] & uses != 0, work.offer[low], work.offer[high]), 0)
    shared = gain(goals, chosen - particular, game, rules, prices, action, colour, pips)
    if not particular:
        return shared, shared
    for_high = gain(goals, particular, game, rules, prices, action, colour, pips)
    if game.offered == 1:
        return shared + for_high, shared
    low_pips = where(work.legal[low] & uses != 0, work.offer[low], 0)
    return shared + for_high, shared + gain(goals, particular, game, rules, prices, action, colour, low_pips)


def simple_gain(goals: Goals, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int) -> Ints:
    """For an action to which the die's number means nothing."""
    return gain(goals, goals.by_action[action], game, rules, prices, action, colour, as_ints(0))


def keep_good_dice(work: Planner, game: BigDay, rules: PackedRules, prices: Prices) -> Ints:
    """Rules out a reroll of a die that is worth keeping, and returns the highest number to reroll."""
    cost = -simple_gain(work.goals, game, rules, prices, measures.REROLLING, 0)
    for die in range(DICE):
        keeps = work.keep[die] | (cost > prices.keep) | (work.offer[die] >= prices.mean_face[die >> 1])
        work.legal[die] &= where(keeps & (cost >= -prices.keep), ~(1 << REROLL), -1)
    return where(cost < -prices.keep, 5, prices.poor)


def with_nudge(best: Choice, work: Planner, game: BigDay, rules: PackedRules, prices: Prices) -> Ints:
    """Turns the chosen die up while its use takes another pip, or a 4 down if the party is worth more."""
    sheet, use = game.sheets[game.player], best.move & 15
    cost = prices.nudge - simple_gain(work.goals, game, rules, prices, measures.NUDGING, 0)
    move, worth = best.move, best.worth + cost
    for die in range(DICE):
        room = rules.money.circles - sheet.total_money
        if die < 2 * GREEN:
            room = where(
                use == CHAPEL,
                rules.chapel[die >> 1].circles - sheet.guests[die >> 1],
                where(use < CHAPEL, sheet.money, 0),
            )
        gains = (best.move >> 4 == die) & (use <= MONEY) & (game.offer[die] < room) & (cost <= prices.keep)
        move = where(gains & ~work.keep[die] & (work.legal[die] & 1 << UP != 0), 16 * die + UP, move)
    for die in range(2 * GREEN):
        side = die >> 1
        would_fit = (game.offer[die] == state.PARTY_PIPS + 1) & (work.legal[die] & 1 << DOWN != 0)
        if anywhere(would_fit):
            party = prices.outlook.sides[side].party + work.bonus[die][PARTY]
            wins = would_fit & (sheet.party[side] < rules.party[side].circles) & (party > worth)
            move, worth = where(wins, 16 * die + DOWN, move), where(wins, party, worth)
    return move
