"""How the heuristics choose when the rules have goals, abilities, nudges or other dice. Compiled, on lanes.

What each use of a die adds to the goals' worth is added to its usual price.
"""

from bigday_agents.big_day.appraisal import Choice, best_choice
from bigday_agents.big_day.card_choice import best_card_move
from bigday_agents.big_day.goals import set_up_trials
from bigday_agents.big_day.offers import Offers, pack_offers
from bigday_agents.big_day.prices import Prices, price_the_sheet
from bigday_agents.big_day.trials import AGAIN, Trials, add_up_gains, find_live_goals
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Memory, Struct, allocate, array, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import at, clear, read_only
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.turn import is_legal, nth_legal
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.card_moves import are_open
from bigday_sim.games.big_day.measures import BANKING, BUYING, JOINING, NUDGING, REROLLING, SEATING, TAKING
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
    for_rerolling: Ints
    for_nudging: Ints
    needed: list[Ints] = array(3)
    """By colour, a bit for each number that a goal needs, and which a reroll or a nudge would lose."""
    trials: Trials


def prepare_heuristic(instance: BotInstance) -> Memory:
    packed = instance.setup.packed
    shared, goals = instance.setup.derived(price_the_sheet, **instance.bot.values)
    prices = duplicate(shared)
    if len(goals) or packed["has_nudges"] or packed["has_own_dice"] or packed["abilities"]["card_count"]:
        work = allocate(Planner)
        work["trials"]["keep"] = prices["keep"]
        set_up_trials(work["trials"], instance, goals, AGAIN * goals["is_particular"])
        prices["planner"], prices["workspace"] = native(plan_move).address, instance.keep(work)
        prices["offers"] = keep_offers(instance)
    return prices


def keep_offers(instance: BotInstance) -> Address:
    """0 for rules with no card moves."""
    return instance.keep(instance.setup.derived(pack_offers)) if instance.setup.move_count > state.MOVES else 0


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
    find_live_goals(work.trials, game, rules, offer_dice(work, game, takes_a_die))
    weigh_goals(work, game, rules)
    if prices.heeded:
        weigh_modifiers(work, game, rules, prices)
    choice = best_choice(game, rules, mind, keep_good_dice(work, prices), work, work.bonus)
    move = choice.move
    if game.phase == state.PICKING and anywhere(game.moving & (game.sheets[game.player].nudges > 0)):
        move = with_nudge(choice, work, game, rules, prices)
    if anywhere(takes_a_die & (choice.worth < 0)):  # perhaps only a reroll or a nudge is left
        move = where(is_legal(game, move), move, nth_legal(game, as_ints(0)))
    answer.value = where(takes_a_die, move, card_move)


def offer_dice(work: Planner, game: BigDay, takes_a_die: Mask) -> Ints:
    """Returns a bit for each of the `measures`' actions that is open."""
    for die in range(DICE):
        work.offer[die], work.legal[die] = game.offer[die], where(takes_a_die, game.legal[die], 0)
    actions = as_ints(0)
    for colour in range(3):
        uses = open_uses(work, colour)
        actions |= as_actions(uses, colour)
        actions |= where((uses != 0) & (game.offered == 2), 1 << TAKING + colour, 0)
        actions |= (uses >> REROLL & 1) << REROLLING | (uses >> UP & 1 | uses >> DOWN & 1) << NUDGING
    return actions


def as_actions(uses: Ints, colour: int) -> Ints:
    """The bits for a die's uses, as the `measures` number them."""
    if colour == GREEN:
        return (uses >> MONEY & 1) << BANKING
    return (
        uses & measures.ANY_SERVICE | (uses >> CHAPEL & 1) << SEATING + colour | (uses >> PARTY & 1) << JOINING + colour
    )


def open_uses(work: Planner, colour: int) -> Ints:
    uses = work.legal[2 * colour] | work.legal[2 * colour + 1]
    return uses | where((uses & 1 << DOWN != 0) & (colour != GREEN), 1 << PARTY, 0)


def weigh_goals(work: Planner, game: BigDay, rules: PackedRules) -> None:
    """The two dice of a colour share a trial, but for goals that may like the lower one better."""
    trials, shared, particular = work.trials, work.trials.gains[0], work.trials.gains[AGAIN]
    clear(shared)
    clear(work.needed)
    for lower in range(game.offered):
        if not lower or trials.again.count:
            clear(particular)
            try_dice(work, game, rules, lower)
        if not lower:
            work.for_rerolling = shared[REROLLING] + particular[REROLLING]
            work.for_nudging = shared[NUDGING] + particular[NUDGING]
        for colour in range(3):
            taking = where(game.offered == 2, gain(trials, TAKING + colour), as_ints(0))
            note_bonuses(work.bonus[2 * colour + lower], trials, colour, taking)


def try_dice(work: Planner, game: BigDay, rules: PackedRules, lower: int) -> None:
    trials = work.trials
    for side in range(2):
        services = rules.services_of[side] + 0
        pips = die_for(work, side, services, lower)
        for service in range(SERVICES):
            if services >> service & 1:
                trials.pips[service] = pips
        trials.pips[SEATING + side] = die_for(work, side, 1 << CHAPEL, lower)
        trials.pips[JOINING + side] = die_for(work, side, 1 << PARTY, lower)
    trials.pips[BANKING] = die_for(work, GREEN, 1 << MONEY, lower)
    add_up_gains(trials, trials.again if lower else trials.live, game, rules)
    if anywhere(trials.needed != 0):
        for colour in range(3):
            uses = work.legal[2 * colour + 1] if lower else open_uses(work, colour)
            note_needed(work, colour, as_actions(uses, colour) & trials.needed, lower)


def die_for(work: Planner, colour: int, uses: int, lower: int) -> Ints:
    """The number to try: the lower die's, or else that of the highest that these uses can take."""
    high, low = 2 * colour, 2 * colour + 1
    return where((work.legal[low] & ~work.legal[high] & uses != 0) | (lower != 0), work.offer[low], work.offer[high])


def note_needed(work: Planner, colour: int, actions: Ints, lower: int) -> None:
    for use, action in (CHAPEL, SEATING + colour), (PARTY, JOINING + colour), (MONEY, BANKING):
        work.needed[colour] |= where(actions >> action & 1 == 1, 1 << die_for(work, colour, 1 << use, lower), 0)
    pips = die_for(work, colour, measures.ANY_SERVICE, lower)
    work.needed[colour] |= where(actions & measures.ANY_SERVICE != 0, 1 << pips, 0)


def is_needed(work: Planner, die: int) -> Mask:
    return work.needed[die >> 1] >> work.offer[die] & 1 == 1


def note_bonuses(bonus: list[Ints], trials: Trials, colour: int, taking: Ints) -> None:
    if colour == GREEN:
        bonus[MONEY] = taking + gain(trials, BANKING)
        return
    buying = taking + gain(trials, BUYING + colour)
    for service in range(SERVICES):
        bonus[service] = buying + gain(trials, service)
    bonus[CHAPEL], bonus[PARTY] = taking + gain(trials, SEATING + colour), taking + gain(trials, JOINING + colour)


def gain(trials: Trials, action: int) -> Ints:
    return trials.gains[0][action] + trials.gains[AGAIN][action]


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


def keep_good_dice(work: Planner, prices: Prices) -> Ints:
    """Rules out a reroll of a die that is worth keeping, and returns the highest number to reroll."""
    cost = -work.for_rerolling
    for die in range(DICE):
        keeps = is_needed(work, die) | (cost > prices.keep) | (work.offer[die] >= prices.mean_face[die >> 1])
        work.legal[die] &= where(keeps & (cost >= -prices.keep), ~(1 << REROLL), -1)
    return where(cost < -prices.keep, 5, prices.poor)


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
        move = where(gains & ~is_needed(work, die) & (work.legal[die] & 1 << UP != 0), 16 * die + UP, move)
    for die in range(2 * GREEN):
        side = die >> 1
        would_fit = (game.offer[die] == state.PARTY_PIPS + 1) & (work.legal[die] & 1 << DOWN != 0)
        if anywhere(would_fit):
            party = prices.outlook.sides[side].party + work.bonus[die][PARTY]
            wins = would_fit & (sheet.party[side] < rules.party[side].circles) & (party > worth)
            move, worth = where(wins, 16 * die + DOWN, move), where(wins, party, worth)
    return move
