"""How the heuristics choose when the rules have goals, abilities, nudges or other dice. Compiled, on lanes.

What each use of a die adds to the goals' worth is added to its usual price.
"""

from bigday_agents.big_day.appraisal import Choice, best_choice, best_for_one_die
from bigday_agents.big_day.card_choice import best_card_move
from bigday_agents.big_day.goals import keep_goals
from bigday_agents.big_day.offers import Offers, pack_offers
from bigday_agents.big_day.prices import Prices, price_the_sheet
from bigday_agents.big_day.trials import AGAIN, TAKES_A_DIE, Trials, add_up_gains, find_live_goals
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Memory, Struct, array, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import at, clear, local, read_only
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.turn import is_legal, nth_legal
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.card_moves import are_open
from bigday_sim.games.big_day.measures import BANKING, BUYING, JOINING, NUDGING, REROLLING, SEATING, TAKING
from bigday_sim.games.big_day.modifiers import modified
from bigday_sim.games.big_day.state import (
    BLUE,
    CHAPEL,
    DICE,
    DOWN,
    GREEN,
    MONEY,
    PARTY,
    PINK,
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
    bonus: list[list[Ints]] = array(2, TAKING)
    """For the higher dice and for the lower, by action."""
    for_rerolling: Ints
    for_nudging: Ints
    needed: list[Mask] = array(DICE)
    """Where a goal needs the die's number, which a reroll or a nudge would lose."""
    trials: Trials


def prepare_heuristic(instance: BotInstance) -> Memory:
    packed = instance.setup.packed
    shared, goals = instance.setup.derived(price_the_sheet, **instance.bot.values)
    prices = duplicate(shared)
    if len(goals) or packed["has_nudges"] or packed["has_own_dice"] or packed["abilities"]["card_count"]:
        prices["planner"], prices["offers"] = native(plan_move).address, keep_offers(instance)
        prices["goals"] = keep_goals(instance, goals, AGAIN * goals["is_particular"])
    return prices


def keep_offers(instance: BotInstance) -> Address:
    """0 for rules with no card moves."""
    return instance.keep(instance.setup.derived(pack_offers)) if instance.setup.move_count > state.MOVES else 0


def plan_move(writable_game: BigDay, writable_rules: PackedRules, mind: BotContext, answer: Field) -> None:
    game, rules, prices = read_only(writable_game), read_only(writable_rules), at(Prices, mind.memory)
    work = local(Planner)
    work.trials.keep = prices.keep
    card_move = as_ints(0)
    if prices.offers and are_open(game):
        card_move = best_card_move(at(Offers, prices.offers), game, rules)
    takes_a_die = game.moving & (card_move == 0)
    answer.value = card_move
    if not anywhere(takes_a_die):
        return
    find_live_goals(work.trials, prices.goals, game, rules, offer_dice(work, game, takes_a_die))
    weigh_goals(work, game, rules)
    if prices.heeded:
        weigh_modifiers(work, game, rules, prices)
    poor = keep_good_dice(work, prices)
    if game.offered == 1:
        choice = best_for_one_die(game, mind, poor, work, work.bonus)
    else:
        choice = best_choice(game, rules, mind, poor, work, work.bonus)
    move = choice.move
    if game.phase == state.PICKING and anywhere(game.moving & (game.sheets[game.player].nudges > 0)):
        move = with_nudge(choice, work, game, rules, prices)
    if anywhere(takes_a_die & (choice.worth < 0)):  # perhaps only a reroll or a nudge is left
        move = where(is_legal(game, move), move, nth_legal(game, as_ints(0)))
    answer.value = where(takes_a_die, move, card_move)


def offer_dice(work: Planner, game: BigDay, takes_a_die: Mask) -> Ints:
    """Returns a bit for each use that is open to any die."""
    uses = where(takes_a_die & (game.offered == 2), TAKES_A_DIE, 0)
    for die in range(DICE):
        work.offer[die], work.legal[die] = game.offer[die], where(takes_a_die, game.legal[die], 0)
        uses |= work.legal[die]
    return uses


def open_uses(work: Planner, colour: int) -> Ints:
    uses = work.legal[2 * colour] | work.legal[2 * colour + 1]
    return uses | where((uses & 1 << DOWN != 0) & (colour != GREEN), 1 << PARTY, 0)


def weigh_goals(work: Planner, game: BigDay, rules: PackedRules) -> None:
    """The two dice of a colour share a trial, but for goals that may like the lower one better."""
    trials = work.trials
    clear(trials.gains[0])
    for lower in range(game.offered):
        if not lower or trials.again.count:
            clear(trials.gains[AGAIN])
            choose_pips(work, lower)
            add_up_gains(trials, trials.again if lower else trials.live, game, rules)
            note_needs(work, lower)
        if not lower:
            work.for_rerolling, work.for_nudging = gain(trials, REROLLING), gain(trials, NUDGING)
        note_bonuses(work.bonus[lower], trials, game, rules)


def only_for_the_lower(work: Planner, colour: int) -> Ints:
    """The uses that only the lower die of a colour can take."""
    return work.legal[2 * colour + 1] & ~work.legal[2 * colour]


def choose_pips(work: Planner, lower: int) -> None:
    pips = work.trials.pips
    for side in range(2):
        pips[SEATING + side] = pips_for(work, side, 1 << CHAPEL, lower)
        pips[JOINING + side] = pips_for(work, side, 1 << PARTY, lower)
        pips[BUYING + side] = pips_for(work, side, measures.ANY_SERVICE, lower)
    pips[BANKING] = pips_for(work, GREEN, 1 << MONEY, lower)


def pips_for(work: Planner, colour: int, uses: int, lower: int) -> Ints:
    """The lower die, or else the highest that these uses can take."""
    takes_lower = only_for_the_lower(work, colour) & uses != 0
    return where(takes_lower, work.offer[2 * colour + 1], work.offer[2 * colour + lower])


def note_needs(work: Planner, lower: int) -> None:
    for colour in range(3):
        high, low, uses = 2 * colour, 2 * colour + 1, work.trials.needed[colour]
        if lower:
            work.needed[low] |= uses & work.legal[low] != 0
        else:
            work.needed[high] = uses & open_uses(work, colour) & ~only_for_the_lower(work, colour) != 0
            work.needed[low] = uses & only_for_the_lower(work, colour) != 0


def note_bonuses(bonus: list[Ints], trials: Trials, game: BigDay, rules: PackedRules) -> None:
    takes = as_ints(game.offered - 1)
    taking = takes * gain(trials, TAKING + PINK), takes * gain(trials, TAKING + BLUE)
    for_pink, for_blue = taking[PINK] + gain(trials, BUYING + PINK), taking[BLUE] + gain(trials, BUYING + BLUE)
    for service in range(SERVICES):
        bonus[service] = gain(trials, service) + (for_blue if rules.service_colour[service] else for_pink)
    for side in range(2):
        bonus[SEATING + side] = gain(trials, SEATING + side) + taking[side]
        bonus[JOINING + side] = gain(trials, JOINING + side) + taking[side]
    bonus[BANKING] = gain(trials, BANKING) + takes * gain(trials, TAKING + GREEN)


def gain(trials: Trials, action: int) -> Ints:
    return trials.gains[0][action] + trials.gains[AGAIN][action]


def weigh_modifiers(work: Planner, game: BigDay, rules: PackedRules, prices: Prices) -> None:
    """Adds the dollars saved, and the guests and the dollars gained, to each use's bonus."""
    for die in range(DICE):
        colour, pips, bonus = as_ints(die >> 1), work.offer[die], work.bonus[die & 1]
        if not anywhere(work.legal[die] != 0):
            continue
        if die >> 1 == GREEN:
            dollars = modified(game, rules, state.EXTRA_MONEY, colour, pips, prices.heeded)
            bonus[BANKING] += prices.money_pip * min(dollars - pips, MOST_EXTRA)
            continue
        guests = modified(game, rules, state.EXTRA_GUESTS, colour, pips, prices.heeded)
        bonus[SEATING + (die >> 1)] += prices.outlook.sides[die >> 1].guest * min(guests - pips, MOST_EXTRA)
        cost = modified(game, rules, state.SERVICE_COST, colour, pips, prices.heeded)
        for service in range(SERVICES):
            if rules.service_colour[service] == die >> 1:
                bonus[service] -= prices.dollar_saved * min(cost - pips, 10 * MOST_EXTRA)


def keep_good_dice(work: Planner, prices: Prices) -> Ints:
    """Rules out a reroll of a die that is worth keeping, and returns the highest number to reroll."""
    too_dear, pays = work.for_rerolling < -prices.keep, work.for_rerolling > prices.keep
    for colour in range(3):
        good_from = where(too_dear, 0, prices.mean_face[colour])
        for die in range(2 * colour, 2 * colour + 2):
            keeps = work.needed[die] | (work.offer[die] >= good_from)
            work.legal[die] &= where(keeps & ~pays, ~(1 << REROLL), -1)
    return where(pays, 5, prices.poor)


def with_nudge(best: Choice, work: Planner, game: BigDay, rules: PackedRules, prices: Prices) -> Ints:
    """Turns the chosen die up while its use takes another pip, or a 4 down if the party is worth more."""
    sheet, use = game.sheets[game.player], best.move & 15
    cost = prices.nudge - work.for_nudging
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
        move = where(gains & ~work.needed[die] & (work.legal[die] & 1 << UP != 0), 16 * die + UP, move)
    for die in range(2 * GREEN):
        side = die >> 1
        would_fit = (game.offer[die] == state.PARTY_PIPS + 1) & (work.legal[die] & 1 << DOWN != 0)
        if anywhere(would_fit):
            party = prices.outlook.sides[side].party + work.bonus[die & 1][JOINING + side]
            wins = would_fit & (sheet.party[side] < rules.party[side].circles) & (party > worth)
            move, worth = where(wins, 16 * die + DOWN, move), where(wins, party, worth)
    return move
