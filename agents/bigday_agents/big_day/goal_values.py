"""What the goals are worth to the player, and what an action would add, found by trying it. Compiled, on lanes."""

from bigday_agents.big_day.goals import Goal, Worth
from bigday_agents.big_day.prices import Prices
from bigday_agents.big_day.progress import OUT_OF_REACH
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import address_of, at, copy_bytes, out_of_line, size_of
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.amounts import NO_SCENE, evaluate
from bigday_sim.games.big_day.sheet import (
    collect,
    complete_chapel_rows,
    fill_box,
    note_number,
    seat_guests,
    use_die,
)
from bigday_sim.games.big_day.state import CHAPEL, MAX_OBJECTIVES, NEVER, BigDay, PackedRules, Sheet
from bigday_sim.rules.formulas.bytecode import Instruction

LARGEST_BONUS = 3000


class Live(Struct):
    """A goal that is face up in some game of the block."""

    goal: Address
    games: Mask
    target: Ints
    nearness: Ints
    worth: Ints


class Goals(Struct):
    """A set of live goals is an integer, with a bit for each."""

    live: list[Live] = array(WIDTH + MAX_OBJECTIVES)
    by_action: list[int] = array(measures.BUYING + 1)
    particular: int
    with_completions: int
    needed: Ints
    """A bit for each number of pips that has won a goal in a trial."""
    trial: Sheet
    """The player's sheet, on which actions are tried and taken back."""


def find_live_goals(goals: Goals, game: BigDay, rules: PackedRules, prices: Prices, open_actions: Ints) -> None:
    face_up, count = prices.goal_of[game.card.index], 0
    goals.particular, goals.with_completions = 0, 0
    for action in range(len(goals.by_action)):
        goals.by_action[action] = 0
    for number in range(prices.goal_count):
        goal, live = at(Goal, prices.goals, number), goals.live[count]
        games = face_up == number + 1 if goal.objective < 0 else game.objectives[goal.objective]
        games &= open_actions & goal.opened_by != 0
        if not anywhere(games):
            continue
        live.goal, live.target = address_of(goal), best_rival(goal, game, rules, prices, game.player)
        live.worth, live.nearness = worth_of(live, game, rules, prices, game.player, game.sheets[game.player])
        live.games, actions = games & (live.nearness > OUT_OF_REACH // 2), goal.actions
        if anywhere(live.games):
            while actions:
                goals.by_action[lowest_bit(actions)] |= 1 << count
                actions &= actions - 1
            goals.particular |= goal.is_particular << count
            goals.with_completions |= goal.with_completions << count
            count += 1
    if count:
        copy_bytes(address_of(goals.trial), address_of(game.sheets[game.player]), size_of(Sheet))


def best_rival(goal: Goal, game: BigDay, rules: PackedRules, prices: Prices, player: int) -> Ints:
    best = as_ints(-NEVER)
    for seat in range(game.players if goal.is_contest else 0):
        if seat != player:
            sheet = game.sheets[seat]
            best = max(
                best, sheet.standing if goal.objective < 0 else run(goal.progress, game, rules, prices, seat, sheet)
            )
    return best


def run(place: int, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet) -> Ints:
    return evaluate(prices.code + place * size_of(Instruction), game, rules, seat, address_of(sheet), NO_SCENE)


def worth_of(
    live: Live, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet
) -> tuple[Ints, Ints]:
    """What the goal promises on this sheet, and how near it is. For an objective, distance counts half."""
    goal = at(Goal, live.goal)
    nearness = run(goal.progress, game, rules, prices, seat, sheet)
    if goal.is_contest:
        nearness = max(min(nearness - live.target, 24), -24) * goal.scale >> 3
    chance = goal.by_nearness[max(min((nearness >> 1 if goal.objective < 0 else nearness >> 2) + 16, 23), 0)]
    if goal.has_fixed_stakes:
        return chance, nearness
    prize = amount_of(goal.prize, game, rules, prices, seat, sheet)
    loss = amount_of(goal.loss, game, rules, prices, seat, sheet)
    return ((prize + loss >> 3) * chance >> 3) - loss, nearness


def amount_of(worth: Worth, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet) -> Ints:
    return run(worth.formula, game, rules, prices, seat, sheet) if worth.formula else as_ints(worth.amount)


def gain(
    goals: Goals, chosen: int, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int, pips: Ints
) -> Ints:
    """What an action adds to the chosen goals' worth. Each goal always gets the same kind of trial, so that a game
    does not depend on the cards in other lanes."""
    total = as_ints(0)
    while chosen:
        alike = chosen & goals.with_completions or chosen
        total, chosen = total + gain_in_trial(goals, alike, game, rules, prices, action, colour, pips), chosen - alike
    return total


@out_of_line
def gain_in_trial(
    goals: Goals, chosen: int, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int, pips: Ints
) -> Ints:
    total, in_full = as_ints(0), action < measures.BANKING and chosen & goals.with_completions != 0
    try_action(goals.trial, rules, action, colour, pips, in_full)
    while chosen:
        live, chosen = goals.live[lowest_bit(chosen)], chosen & (chosen - 1)
        goal = at(Goal, live.goal)
        worth, nearness = worth_of(live, game, rules, prices, game.player, goals.trial)
        change, lean = (
            where(live.games, worth - live.worth, 0),
            (goal.towards >> action & 1) - (goal.away >> action & 1),
        )
        wins = (change > prices.keep) & (((live.nearness < 0) & (nearness >= 0)) | (goal.is_particular != 0))
        goals.needed |= where(wins, 1 << pips, 0)
        if lean:
            change += where(live.games & (change == 0), lean * (goal.prize.amount + goal.loss.amount >> 4), 0)
        total = max(min(total + change, LARGEST_BONUS), -LARGEST_BONUS)
    take_back(goals.trial, game.sheets[game.player], action, colour, in_full)
    return total


def try_action(trial: Sheet, rules: PackedRules, action: int, colour: int, pips: Ints, in_full: bool) -> None:
    """Unless it is `in_full`, the hearts and the cash for what a pink or blue die completes are left out."""
    if action == measures.NUDGING:
        trial.nudges -= 1
    elif action == measures.REROLLING:
        trial.rerolls_used += 1
    elif action >= measures.TAKING:
        trial.dice_taken[colour] += 1
    elif action == measures.BANKING:
        collect(trial, rules, as_ints(0), pips)
    elif in_full:
        use = action if action < CHAPEL else CHAPEL + (action - CHAPEL >> 1)
        use_die(trial, rules, as_ints(colour), pips, as_ints(use))
    elif action >= measures.JOINING:
        trial.party[colour] += 1
    elif action >= measures.SEATING:
        seat_guests(trial, rules, colour, pips)
        complete_chapel_rows(trial, rules)
    else:
        trial.money -= pips
        fill_box(trial, action, pips > 0, pips)
        note_number(trial, 1 << pips)


def take_back(trial: Sheet, sheet: Sheet, action: int, colour: int, in_full: bool) -> None:
    if in_full or action == measures.BANKING:
        trial.money, trial.total_money, trial.money_rows = sheet.money, sheet.total_money, sheet.money_rows
        trial.hearts, trial.empty_hearts = sheet.hearts, sheet.empty_hearts
    if action >= measures.BANKING:
        trial.nudges, trial.rerolls_used = sheet.nudges, sheet.rerolls_used
        trial.dice_taken[colour] = sheet.dice_taken[colour]
    elif action >= measures.SEATING:
        trial.party[colour], trial.guests[colour] = sheet.party[colour], sheet.guests[colour]
        trial.all_guests, trial.chapel_rows = sheet.all_guests, sheet.chapel_rows
    else:
        trial.money, trial.numbers_written, trial.paid[action] = sheet.money, sheet.numbers_written, sheet.paid[action]
        trial.longest_run = sheet.longest_run
        trial.boxes[action], trial.written[action] = sheet.boxes[action], sheet.written[action]
