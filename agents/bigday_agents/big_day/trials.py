"""Trying actions on copies of a sheet, to see what each would add to the goals' worth. Compiled, on lanes.

A goal is a formula card, an objective or an ability. Each step finds the goals that are live in some game, tries once
each action that any of them cares about, and then has each goal's own machine code read the trials.
"""

from bigday_agents.big_day.progress import OUT_OF_REACH
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, call, out_of_line
from bigday_sim.games.big_day.abilities import has_seat, holders_of
from bigday_sim.games.big_day.measures import BANKING, BUYING, JOINING, NUDGING, REROLLING, SEATING, TAKING
from bigday_sim.games.big_day.sheet import (
    collect,
    complete_chapel_rows,
    fill_box,
    join_party,
    note_number,
    seat_guests,
)
from bigday_sim.games.big_day.state import (
    CARD_TABLE,
    MAX_CARDS,
    MAX_EFFECTS,
    MAX_OBJECTIVES,
    BigDay,
    PackedRules,
    Sheet,
)

IN_THE_DECK, HELD = -1, MAX_OBJECTIVES
ROWS, AGAIN = 4, 2
"""Of `Trials.gains`. The goals that a bot tries again, with other dice, use the rows from AGAIN on."""


class Goal(Struct):
    objective: int
    """Its number, or IN_THE_DECK, or HELD for an ability."""
    card: int
    """For an ability: its card's place among those with a `does`."""
    is_promise: bool
    """Whether it is still to be scored, and only once."""
    appraise: Address
    add_gains: Address
    """These two are its machine code, from `goal_values`."""
    row: int
    """Of `Trials.gains`. Each bot sets it."""
    actions: int
    """A bit for each action whose trial it reads."""
    touched_by: int
    """As in `Measure.actions`, with those that reach it through a neighbour's sheet."""
    with_completions: bool
    """Whether a trial must also pay out the hearts and the cash for what it completes."""
    is_particular: bool
    """Whether a lower die may suit it better."""
    counts_pips: bool
    """Whether the die's number can make any difference to it."""
    opened_by: Short
    """A bit for each action that can change its worth."""
    scale: Short
    """In a contest, a lead times this, over 8, is in eighths of a move."""
    prize: Short
    loss: Short
    """The fixed parts of the stakes, in the units of `Prices`."""
    by_nearness: list[Short] = array(32)
    """Its worth if its stakes are fixed, and otherwise the chance of winning it."""
    games: Mask
    """Those in which it is live. The rest is how it stands for the player, before any action."""
    target: Ints
    nearness: Ints
    worth: Ints


class Live(Struct):
    """Some goals, and a bit for each action that must be tried for them."""

    count: int
    actions: int
    in_full: int
    """The actions whose trials must pay out what they complete."""
    with_runs: int
    """Those whose trials must find the longest run."""
    completing: Mask
    """The games in which any goal needs such a payment."""
    goals: list[Address] = array(CARD_TABLE + MAX_EFFECTS)


class Trials(Struct):
    goals: Address
    goal_count: int
    goal_of: list[Short] = array(MAX_CARDS + 8)
    """By card, from 1."""
    keep: Short
    """What an action must gain, for its die to be needed."""
    needed: Ints
    """A bit for each use whose die a goal needs."""
    pips: list[Ints] = array(TAKING)
    """For each use, the number to try."""
    gains: list[list[Ints]] = array(ROWS, BUYING + 2)
    """By row and action. BUYING takes a side added."""
    sheets: list[Sheet] = array(BUYING)
    """By action. Each holds only the fields that `copy_changes` names."""
    live: Live
    again: Live


def find_live_goals(trials: Trials, game: BigDay, rules: PackedRules, open_actions: Ints) -> None:
    face_up = trials.goal_of[game.card.index]
    for live in trials.live, trials.again:
        live.count, live.actions, live.in_full, live.with_runs, live.completing = 0, 0, 0, 0, False
    for number in range(trials.goal_count):
        goal = at(Goal, trials.goals, number)
        games = face_up == number + 1 if goal.objective == IN_THE_DECK else where_open(goal, game, rules, game.player)
        games &= open_actions & goal.opened_by != 0
        if not anywhere(games):
            continue
        call(goal.appraise, goal, game, rules, game.player)
        goal.games = games & (goal.nearness > OUT_OF_REACH // 2)
        include(trials.live, goal)
        if goal.row >= AGAIN:
            include(trials.again, goal)


def where_open(goal: Goal, game: BigDay, rules: PackedRules, seat: int) -> Mask:
    """For an objective or an ability."""
    if goal.objective == HELD:
        return has_seat(holders_of(game, rules, goal.card), seat) | (game.held.secrets[seat] == goal.card + 1)
    return game.objectives[goal.objective]


def include(live: Live, goal: Goal) -> None:
    live.goals[live.count] = address_of(goal)
    live.count += 1
    live.actions |= goal.actions
    if goal.is_particular:
        live.with_runs |= goal.actions
    if goal.with_completions:
        live.in_full |= goal.actions
        live.completing |= goal.games


@out_of_line
def add_up_gains(trials: Trials, live: Live, game: BigDay, rules: PackedRules) -> None:
    """Tries the `pips`, and adds to each goal's row of the `gains`."""
    sheet, left = game.sheets[game.player], live.actions
    while left:
        action, left = lowest_bit(left), left & (left - 1)
        copy_changes(trials.sheets[action], sheet, action, live.in_full >> action & 1)
        try_action(trials, live, rules, action)
    trials.needed = 0
    for number in range(live.count):
        goal = at(Goal, live.goals[number])
        call(goal.add_gains, goal, game, rules, trials)


def try_action(trials: Trials, live: Live, rules: PackedRules, action: int) -> None:
    trial, side, hearts, cash = trials.sheets[action], action & 1, as_ints(0), as_ints(0)
    if action == NUDGING:
        trial.nudges -= 1
    elif action == REROLLING:
        trial.rerolls_used += 1
    elif action >= TAKING:
        trial.dice_taken[action - TAKING] += 1
    elif action == BANKING:
        cash = trials.pips[action]
    elif action >= JOINING:
        full = join_party(trial, rules, side, hearts == 0)
        hearts, cash = as_ints(full), where(full, rules.party[side].cash, 0)
    elif action >= SEATING:
        seat_guests(trial, rules, side, trials.pips[action])
        hearts, cash = complete_chapel_rows(trial, rules)
    else:
        pips = trials.pips[action]
        trial.money -= pips
        complete = fill_box(trial, action, pips > 0, pips)
        hearts, cash = as_ints(complete), where(complete, rules.service_cash[action], 0)
        if live.with_runs >> action & 1:
            note_number(trial, 1 << pips)
    if action == BANKING or (live.in_full >> action & 1 and anywhere(live.completing & (hearts > 0))):
        collect(trial, rules, hearts, cash)


def copy_changes(target: Sheet, source: Sheet, action: int, in_full: bool) -> None:
    """All that an action's trial reads or writes. Unless it is `in_full`, a pink or blue die pays nothing out."""
    if action == BANKING or (in_full and action < BANKING):
        target.money, target.total_money, target.money_rows = source.money, source.total_money, source.money_rows
        target.hearts, target.empty_hearts = source.hearts, source.empty_hearts
    if action < SEATING:
        target.money, target.total_money, target.paid[action] = source.money, source.total_money, source.paid[action]
        target.boxes[action], target.written[action] = source.boxes[action], source.written[action]
        target.numbers_written, target.longest_run = source.numbers_written, source.longest_run
    elif action < JOINING:
        target.guests[0], target.guests[1] = source.guests[0], source.guests[1]
        target.all_guests, target.chapel_rows = source.all_guests, source.chapel_rows
    elif action < BANKING:
        target.party[action - JOINING] = source.party[action - JOINING]
    elif action >= REROLLING:
        target.nudges, target.rerolls_used = source.nudges, source.rerolls_used
    elif action >= TAKING:
        target.dice_taken[action - TAKING] = source.dice_taken[action - TAKING]
