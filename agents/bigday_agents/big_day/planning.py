"""How the heuristics choose when the rules have goals, nudges or other dice. Compiled, on lanes.

Each use of a die is tried on a copy of the sheet. What that adds to the goals' worth is added to the use's price.
"""

from bigday_agents.big_day.appraisal import best_choice
from bigday_agents.big_day.goals import Goal, Worth
from bigday_agents.big_day.prices import Prices, price_the_sheet
from bigday_agents.big_day.progress import OUT_OF_REACH
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Memory, Struct, allocate, array, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.compiler.pointers import address_of, at, copy_bytes, out_of_line, read_only, size_of
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.turn import is_legal, nth_legal
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.amounts import evaluate
from bigday_sim.games.big_day.sheet import open_uses, use_die, uses_for_pips
from bigday_sim.games.big_day.state import CHAPEL, DICE, GREEN, MONEY, NEVER, PARTY, REROLL, BigDay, Field, Rules, Sheet
from bigday_sim.rules.formulas.bytecode import Instruction

LARGEST_BONUS = 6000


class Dice(Struct):
    """The dice on offer, as they are or after a nudge."""

    offer: list[Ints] = array(DICE)
    legal: list[Ints] = array(DICE)
    bonus: list[list[Ints]] = array(DICE, MONEY + 1)
    """By die and use."""
    keep: list[Mask] = array(DICE)
    """Where its number wins a goal, so that a reroll would throw that away."""


class Live(Struct):
    """A goal that is face up in some game of the block."""

    goal: int
    games: Mask
    target: Ints
    nearness: Ints
    worth: Ints
    tried: Ints
    """Its worth in the last trial."""


class Workspace(Struct):
    dice: Dice
    trial: Sheet
    trial_wins: Mask
    actions: int
    """Those that can change any live goal's worth."""
    particular_actions: int
    count: int
    live: list[Live] = array(WIDTH + state.MAX_OBJECTIVES)


def plan_move(writable_game: BigDay, writable_rules: Rules, mind: BotContext, answer: Field) -> None:
    game, rules, prices = read_only(writable_game), read_only(writable_rules), at(Prices, mind.memory)
    work, sheet = at(Workspace, prices.workspace), game.sheets[game.player]
    find_live_goals(work, game, rules, prices)
    may_nudge = game.phase == state.PICKING and anywhere(game.moving & (sheet.nudges > 0))
    best_worth, best_move, cost = as_ints(0), as_ints(0), as_ints(0)
    if may_nudge:
        cost = prices.nudge - gain(work, game, rules, prices, measures.NUDGING, 0, cost, False)
    for nudge in range(3 if may_nudge else 1):
        offer_dice(work.dice, game, rules, nudge)
        weigh_uses(work, game, rules, prices)
        poor = keep_good_dice(work, game, rules, prices) if nudge == 0 else as_ints(0)
        choice = best_choice(game, rules, mind, poor, work.dice, work.dice.bonus)
        wins = (nudge == 0) | ((choice.worth > best_worth + cost) & (choice.worth > 1 - NEVER))
        best_worth = where(wins, choice.worth - (cost if nudge else as_ints(0)), best_worth)
        best_move = where(wins, choice.move & ~15 | REROLL + nudge if nudge else choice.move, best_move)
    if anywhere(game.moving & ~is_legal(game, best_move)):  # only a reroll or a nudge is left
        best_move = where(is_legal(game, best_move), best_move, nth_legal(game, as_ints(0)))
    answer.value = best_move


def offer_dice(dice: Dice, game: BigDay, rules: Rules, nudge: int) -> None:
    """`nudge` is 0 for none, 1 for up and 2 for down."""
    sheet = game.sheets[game.player]
    for die in range(DICE):
        dice.offer[die], dice.legal[die] = game.offer[die], game.legal[die]
        if nudge:
            dice.offer[die] += where(game.offer[die] > 0, 3 - 2 * nudge, 0)
            uses = uses_for_pips(sheet, open_uses(sheet, rules, die >> 1), dice.offer[die])
            dice.legal[die] = where(game.legal[die] & 1 << REROLL + nudge != 0, uses, 0)


def keep_good_dice(work: Workspace, game: BigDay, rules: Rules, prices: Prices) -> Ints:
    """Rules out a reroll of a die that is worth keeping, and returns the highest number to reroll."""
    dice, rerolling = work.dice, gain(work, game, rules, prices, measures.REROLLING, 0, as_ints(0), False)
    for die in range(DICE):
        keeps = dice.keep[die] | (rerolling < -prices.keep) | (dice.offer[die] >= prices.mean_face[die >> 1])
        dice.legal[die] &= where(keeps & (rerolling <= prices.keep), ~(1 << REROLL), -1)
    return where(rerolling > prices.keep, 5, prices.poor)


def find_live_goals(work: Workspace, game: BigDay, rules: Rules, prices: Prices) -> None:
    face_up, own = prices.goal_of[game.card.index], address_of(game.sheets[game.player])
    work.count, work.actions, work.particular_actions = 0, 0, 0
    for number in range(prices.goal_count):
        goal = at(Goal, prices.goals, number)
        games = game.moving & (face_up == number + 1 if goal.objective < 0 else game.objectives[goal.objective])
        if not goal.actions or not anywhere(games):
            continue
        live = work.live[work.count]
        live.goal, live.games, live.target = number, games, best_rival(goal, game, rules, prices)
        live.worth, live.nearness = worth_of(goal, live, game, rules, prices, own)
        live.games &= live.nearness > OUT_OF_REACH // 2
        if anywhere(live.games):
            work.count, work.actions = work.count + 1, work.actions | goal.actions
            work.particular_actions |= goal.actions * goal.is_particular


def best_rival(goal: Goal, game: BigDay, rules: Rules, prices: Prices) -> Ints:
    best = as_ints(-NEVER)
    for seat in range(game.players if goal.is_contest else 0):
        if seat != game.player and goal.objective < 0:
            best = max(best, game.sheets[seat].standing)
        elif seat != game.player:
            best = max(best, evaluate(code_at(prices, goal.progress), game, rules, seat, address_of(game.sheets[seat])))
    return best


def code_at(prices: Prices, place: int) -> Address:
    return prices.code + place * size_of(Instruction)


def worth_of(goal: Goal, live: Live, game: BigDay, rules: Rules, prices: Prices, sheet: Address) -> tuple[Ints, Ints]:
    """What the goal promises on this sheet, and how near it is. For an objective, distance counts half."""
    nearness = evaluate(code_at(prices, goal.progress), game, rules, game.player, sheet)
    if goal.is_contest:
        nearness = max(min(nearness - live.target, 24), -24) * goal.scale >> 3
    chance = prices.chances[max(min((nearness >> 1 if goal.objective < 0 else nearness >> 2) + 16, 23), 0)]
    prize, loss = amount_of(goal.prize, game, rules, prices, sheet), amount_of(goal.loss, game, rules, prices, sheet)
    return ((prize + loss >> 3) * chance >> 3) - loss, nearness


def amount_of(worth: Worth, game: BigDay, rules: Rules, prices: Prices, sheet: Address) -> Ints:
    if worth.formula:
        return evaluate(code_at(prices, worth.formula), game, rules, game.player, sheet)
    return as_ints(worth.amount)


def weigh_uses(work: Workspace, game: BigDay, rules: Rules, prices: Prices) -> None:
    """The two dice of a colour share one trial, unless a goal cares which number it gets."""
    dice = work.dice
    for colour in range(3):
        high, low = 2 * colour, 2 * colour + 1
        open_now, taking = where(game.moving, dice.legal[high] | dice.legal[low], 0), as_ints(0)
        if game.offered == 2:
            taking = gain(work, game, rules, prices, measures.TAKING + colour, colour, taking, False)
        for use in range(MONEY + 1):
            dice.bonus[high][use] = dice.bonus[low][use] = taking
        dice.keep[high] = dice.keep[low] = False
        uses = 1 << MONEY if colour == GREEN else rules.services_of[colour] | 1 << CHAPEL | 1 << PARTY
        while uses:
            use, uses = lowest_bit(uses), uses & (uses - 1)
            action = use if use < CHAPEL else measures.BANKING if use == MONEY else 2 * use - CHAPEL + colour
            if not work.actions >> action & 1 or not anywhere(open_now & 1 << use != 0):
                continue
            pips = where(dice.legal[high] & 1 << use != 0, dice.offer[high], dice.offer[low])
            dice.bonus[high][use] += gain(work, game, rules, prices, action, colour, pips, False)
            dice.bonus[low][use] = dice.bonus[high][use]
            dice.keep[high] |= work.trial_wins & (pips == dice.offer[high])
            dice.keep[low] |= work.trial_wins & (pips == dice.offer[low])
            both = game.moving & (dice.legal[high] & dice.legal[low] & 1 << use != 0)
            if work.particular_actions >> action & 1 and anywhere(both):
                dice.bonus[low][use] += gain(work, game, rules, prices, action, colour, dice.offer[low], True)
                dice.keep[low] |= work.trial_wins


@out_of_line
def gain(
    work: Workspace, game: BigDay, rules: Rules, prices: Prices, action: int, colour: int, pips: Ints, again: bool
) -> Ints:
    """What an action adds to the goals' worth. `again`, it is what another die adds to the last trial's."""
    total = as_ints(0)
    if not work.actions >> action & 1:
        return total
    work.trial_wins = False
    try_action(work.trial, game.sheets[game.player], rules, action, colour, pips)
    for index in range(work.count):
        live = work.live[index]
        goal = at(Goal, prices.goals, live.goal)
        if goal.actions >> action & 1 and (goal.is_particular or not again):
            worth, nearness = worth_of(goal, live, game, rules, prices, address_of(work.trial))
            change = worth - (live.tried if again else live.worth)
            lean = (goal.towards >> action & 1) - (goal.away >> action & 1)
            if lean and not again:
                change += where(change == 0, lean * (goal.prize.amount + goal.loss.amount >> 4), 0)
            live.tried = worth
            wins = (live.nearness < 0) & (nearness >= 0) if not goal.is_particular else nearness > live.nearness
            work.trial_wins |= live.games & wins & (worth - live.worth > prices.keep)
            total = max(min(total + where(live.games, change, 0), LARGEST_BONUS), -LARGEST_BONUS)
    return total


def try_action(trial: Sheet, sheet: Sheet, rules: Rules, action: int, colour: int, pips: Ints) -> None:
    copy_bytes(address_of(trial), address_of(sheet), size_of(Sheet))
    if action == measures.NUDGING:
        trial.nudges -= 1
    elif action == measures.REROLLING:
        trial.rerolls_used += 1
    elif action >= measures.TAKING:
        trial.dice_taken[colour] += 1
    else:
        use = action if action < CHAPEL else CHAPEL + (action - CHAPEL >> 1)
        use_die(trial, rules, as_ints(colour), pips, as_ints(use))


def prepare_heuristic(instance: BotInstance) -> Memory:
    """The planner is compiled even for rules that do not need it, so that changing a card compiles nothing."""
    planner, rules = native(plan_move), instance.setup.rules
    shared, goals, code = price_the_sheet(rules, **instance.bot.values)
    prices = duplicate(shared)
    if prices["goal_count"] or instance.setup.packed["has_nudges"] or instance.setup.packed["has_own_dice"]:
        prices["planner"], prices["workspace"] = planner.address, instance.keep(allocate(Workspace))
        prices["goals"], prices["code"] = instance.keep(goals), instance.keep(code)
    return prices
