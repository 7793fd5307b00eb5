"""What the goals are worth to the player, and what an action would add, found by trying it. Compiled, on lanes."""

from bigday_agents.big_day.goals import Goal, Worth
from bigday_agents.big_day.prices import Prices
from bigday_agents.big_day.progress import OUT_OF_REACH
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Struct, array
from bigday_sim.compiler.pointers import address_of, at, copy_bytes, local, local_like, out_of_line, size_of
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.amounts import evaluate, evaluate_each
from bigday_sim.games.big_day.sheet import (
    collect,
    complete_chapel_rows,
    fill_box,
    join_party,
    note_number,
    seat_guests,
)
from bigday_sim.games.big_day.state import MAX_OBJECTIVES, NEVER, BigDay, PackedRules, Sheet
from bigday_sim.rules.formulas.bytecode import BATCH, Instruction, Single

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
    counting_pips: int
    needed: Ints
    """A bit for each number of pips that has won a goal in a trial."""
    trials: list[Sheet] = array(BATCH)
    """Copies of the player's sheet, on which actions are tried and taken back."""


def find_live_goals(goals: Goals, game: BigDay, rules: PackedRules, prices: Prices, open_actions: Ints) -> None:
    face_up, count = prices.goal_of[game.card.index], 0
    goals.particular, goals.with_completions, goals.counting_pips = 0, 0, 0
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
                action, actions = lowest_bit(actions), actions & (actions - 1)
                bits = measures.ANY_SERVICE if action == measures.BUYING else 1 << action
                goals.by_action[action] |= int(anywhere(live.games & (open_actions & bits != 0))) << count
            goals.particular |= goal.is_particular << count
            goals.with_completions |= goal.with_completions << count
            goals.counting_pips |= goal.counts_pips << count
            count += 1
    if count:
        copy_sheet(goals, game, 0)


def copy_sheet(goals: Goals, game: BigDay, trial: int) -> None:
    copy_bytes(address_of(goals.trials[trial]), address_of(game.sheets[game.player]), size_of(Sheet))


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
    return evaluate(prices.code + place * size_of(Instruction), game, rules, seat, address_of(sheet))


def run_each(
    place: int, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet, answers: list[Ints]
) -> None:
    evaluate_each(prices.code + place * size_of(Instruction), game, rules, seat, address_of(sheet), answers)


def worth_of(
    live: Live, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet
) -> tuple[Ints, Ints]:
    """What the goal promises on this sheet, and how near it is."""
    worth, nearness = local(Single).values, local(Single).values
    find_worths(live, game, rules, prices, seat, sheet, worth, nearness)
    return worth[0], nearness[0]


def find_worths(
    live: Live,
    game: BigDay,
    rules: PackedRules,
    prices: Prices,
    seat: int,
    sheet: Sheet,
    worths: list[Ints],
    nearness: list[Ints],
) -> None:
    """The same, for a row of sheets that is as long as the lists. For an objective, distance counts half."""
    goal, count = at(Goal, live.goal), len(worths)
    run_each(goal.progress, game, rules, prices, seat, sheet, nearness)
    if goal.is_contest:
        for n in range(count):
            nearness[n] = max(min(nearness[n] - live.target, 24), -24) * goal.scale >> 3
    shift = 1 if goal.objective < 0 else 2
    for n in range(count):
        worths[n] = goal.by_nearness[max(min((nearness[n] >> shift) + 16, 23), 0)]
    if goal.has_fixed_stakes:
        return
    prizes, losses = local_like(worths), local_like(worths)
    find_amounts(goal.prize, game, rules, prices, seat, sheet, prizes)
    find_amounts(goal.loss, game, rules, prices, seat, sheet, losses)
    for n in range(count):
        worths[n] = ((prizes[n] + losses[n] >> 3) * worths[n] >> 3) - losses[n]


def find_amounts(
    worth: Worth, game: BigDay, rules: PackedRules, prices: Prices, seat: int, sheet: Sheet, amounts: list[Ints]
) -> None:
    if worth.formula:
        run_each(worth.formula, game, rules, prices, seat, sheet, amounts)
    else:
        for n in range(len(amounts)):
            amounts[n] = worth.amount


def gain(
    goals: Goals, chosen: int, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int, pips: Ints
) -> Ints:
    """What an action adds to the chosen goals' worth. Each goal always gets the same kind of trial, so that a game
    does not depend on the cards in other lanes."""
    total, found = as_ints(0), local(Single).values
    while chosen:
        alike = chosen & goals.with_completions or chosen
        gains_in_trials(goals, alike, game, rules, prices, action, colour, pips, found)
        total, chosen = total + found[0], chosen - alike
    return total


def gains_by_face(
    goals: Goals,
    chosen: int,
    game: BigDay,
    rules: PackedRules,
    prices: Prices,
    action: int,
    colour: int,
    pips: Ints,
    totals: list[Ints],
) -> None:
    """The `gain` for `pips`, and then for each number above. As many of the `trials` must hold the player's sheet."""
    found = local_like(totals)
    for n in range(len(totals)):
        totals[n] = 0
    while chosen:
        alike = chosen & goals.with_completions or chosen
        if alike & goals.counting_pips:
            gains_in_trials(goals, alike, game, rules, prices, action, colour, pips, found)
            for n in range(len(totals)):
                totals[n] += found[n]
        else:
            for_any_face = gain(goals, alike, game, rules, prices, action, colour, pips)
            for n in range(len(totals)):
                totals[n] += for_any_face
        chosen -= alike


@out_of_line
def gains_in_trials(
    goals: Goals,
    chosen: int,
    game: BigDay,
    rules: PackedRules,
    prices: Prices,
    action: int,
    colour: int,
    pips: Ints,
    totals: list[Ints],
) -> None:
    """The first of the `totals` is for a die that shows `pips`, and each of the rest is for one pip more."""
    count, in_full = len(totals), action < measures.BANKING and chosen & goals.with_completions != 0
    for n in range(count):
        try_action(goals.trials[n], rules, action, colour, pips + n, in_full, chosen & goals.particular != 0)
        totals[n] = 0
    worths, nearness = local_like(totals), local_like(totals)
    while chosen:
        live, chosen = goals.live[lowest_bit(chosen)], chosen & (chosen - 1)
        goal = at(Goal, live.goal)
        find_worths(live, game, rules, prices, game.player, goals.trials[0], worths, nearness)
        lean = (goal.towards >> action & 1) - (goal.away >> action & 1)
        games, before, for_a_start = live.games, live.worth, lean * (goal.prize.amount + goal.loss.amount >> 4)
        for n in range(count):
            change = where(worths[n] == before, for_a_start, worths[n] - before)
            totals[n] = max(min(totals[n] + where(games, change, 0), LARGEST_BONUS), -LARGEST_BONUS)
        wins = ((live.nearness < 0) & (nearness[0] >= 0)) | (goal.is_particular != 0)
        goals.needed |= where(games & wins & (worths[0] - before > prices.keep), 1 << pips, 0)
    for n in range(count):
        take_back(goals.trials[n], game.sheets[game.player], action, colour, in_full)


def try_action(
    trial: Sheet, rules: PackedRules, action: int, colour: int, pips: Ints, in_full: bool, with_runs: bool
) -> None:
    """Unless it is `in_full`, the hearts and the cash for what a pink or blue die completes are left out."""
    hearts, cash = as_ints(0), as_ints(0)
    if action == measures.NUDGING:
        trial.nudges -= 1
    elif action == measures.REROLLING:
        trial.rerolls_used += 1
    elif action >= measures.TAKING:
        trial.dice_taken[colour] += 1
    elif action == measures.BANKING:
        cash = pips
    elif action >= measures.JOINING:
        full = join_party(trial, rules, colour, pips >= 0)
        hearts, cash = as_ints(full), where(full, rules.party[colour].cash, 0)
    elif action >= measures.SEATING:
        seat_guests(trial, rules, colour, pips)
        hearts, cash = complete_chapel_rows(trial, rules)
    else:
        trial.money -= pips
        complete = fill_box(trial, action, pips > 0, pips)
        hearts, cash = as_ints(complete), where(complete, rules.service_cash[action], 0)
        if with_runs:
            note_number(trial, 1 << pips)
    if in_full or action == measures.BANKING:
        collect(trial, rules, hearts, cash)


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
