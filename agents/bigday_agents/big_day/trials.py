"""Trying actions on copies of a sheet, to see what each would add to the goals' worth. Compiled, on lanes.

A goal is a formula card, an objective or an ability. Each step finds the goals that are live in some game, tries once
each action that any of them cares about, and then has each goal's own machine code read the trials.
"""

from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Short, Struct, array
from bigday_sim.compiler.pointers import address_of, at, call, clear, out_of_line
from bigday_sim.games.big_day.abilities import has_seat, holders_of
from bigday_sim.games.big_day.measures import BANKING, BUYING, JOINING, SEATING, TAKING
from bigday_sim.games.big_day.sheet import (
    ANY_SERVICE,
    collect,
    complete_chapel_rows,
    fill_box,
    join_party,
    note_number,
    seat_guests,
)
from bigday_sim.games.big_day.state import (
    CARD_TABLE,
    CHAPEL,
    MAX_CARDS,
    MAX_EFFECTS,
    MAX_OBJECTIVES,
    MONEY,
    PARTY,
    SERVICES,
    USES,
    BigDay,
    PackedRules,
    Sheet,
)

IN_THE_DECK, HELD = -1, MAX_OBJECTIVES
USE_FOR = (*range(SERVICES), CHAPEL, CHAPEL, PARTY, PARTY, MONEY)
"""By action."""
TAKES_A_DIE = 1 << len(USES)
ROWS, AGAIN = 4, 2
"""Of `Trials.gains`. The goals that a bot tries again, with other dice, use the rows from AGAIN on."""


class Goal(Struct):
    objective: int
    """Its number, or IN_THE_DECK, or HELD for an ability."""
    card: int
    """For an ability: its card's place among those with a `does`."""
    is_promise: bool
    """Whether it is still to be scored, and only once."""
    add_gains: Address
    find_worth: Address
    """These two are its machine code, from `goal_values`. Only a promise has the second."""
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
    """A bit for each use that can change its worth, or TAKES_A_DIE."""
    scale: Short
    """In a contest, a lead times this, over 8, is in eighths of a move."""
    prize: Short
    loss: Short
    """The fixed parts of the stakes, in the units of `Prices`."""
    by_nearness: list[Short] = array(32)
    """Its worth if its stakes are fixed, and otherwise the chance of winning it."""
    games: Mask
    """Those in which it is live."""
    worth: Ints
    """What `find_worth` found."""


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


class Goals(Struct):
    """Those of one bot."""

    first: Address
    count: int
    of_card: list[Short] = array(MAX_CARDS + 8)
    """From 1."""


class Trials(Struct):
    """It lasts for one step, and is on the stack so that the bots at a table share one place in the cache."""

    keep: Short
    """What an action must gain, for its die to be needed."""
    needed: list[Ints] = array(3)
    """By colour, a bit for each use whose die a goal needs."""
    pips: list[Ints] = array(BUYING + 2)
    """By action, the number to try. The services of a side share BUYING with the side added."""
    gains: list[list[Ints]] = array(ROWS, BUYING + 2)
    """By row and action. BUYING takes a side added."""
    sheets: list[Sheet] = array(TAKING)
    """For each use. Each holds only the fields that `copy_changes` names."""
    live: Live
    again: Live


def find_live_goals(trials: Trials, goals: Goals, game: BigDay, rules: PackedRules, open_uses: Ints) -> None:
    face_up, live, again, count = goals.of_card[game.card.index], trials.live, trials.again, 0
    for number in range(goals.count):
        goal = at(Goal, goals.first, number)
        games = face_up == number + 1 if goal.objective == IN_THE_DECK else where_open(goal, game, rules, game.player)
        goal.games = games = games & (open_uses & goal.opened_by != 0)
        live.goals[count] = address_of(goal)
        count += anywhere(games)  # an `if` here would be a branch that the processor cannot foresee
    live.count, again.count = count, 0
    for number in range(count):
        again.goals[again.count] = live.goals[number]
        again.count += at(Goal, live.goals[number]).row >= AGAIN
    list_actions(live)
    list_actions(again)


def where_open(goal: Goal, game: BigDay, rules: PackedRules, seat: int) -> Mask:
    """For an objective or an ability."""
    if goal.objective == HELD:
        return has_seat(holders_of(game, rules, goal.card), seat) | (game.held.secrets[seat] == goal.card + 1)
    return game.objectives[goal.objective]


def list_actions(live: Live) -> None:
    actions, in_full, with_runs, completing = 0, 0, 0, as_ints(0) != 0
    for number in range(live.count):
        goal = at(Goal, live.goals[number])
        actions |= goal.actions
        with_runs |= goal.actions * goal.is_particular
        in_full |= goal.actions * goal.with_completions
        completing |= goal.games & (goal.with_completions != 0)
    live.actions, live.in_full, live.with_runs, live.completing = actions, in_full, with_runs, completing


@out_of_line
def add_up_gains(trials: Trials, live: Live, game: BigDay, rules: PackedRules) -> None:
    """Tries the `pips`, and adds to each goal's row of the `gains`."""
    sheet = game.sheets[game.player]
    for service in range(SERVICES if live.actions & ANY_SERVICE else 0):
        if live.actions >> service & 1:
            try_service(trials, live, rules, fresh_trial(trials, live, sheet, service), service)
    for action in SEATING, SEATING + 1:
        if live.actions >> action & 1:
            trial = fresh_trial(trials, live, sheet, action)
            seat_guests(trial, rules, action - SEATING, trials.pips[action])
            pay_out(live, rules, trial, action, *complete_chapel_rows(trial, rules))
    for action in JOINING, JOINING + 1:
        if live.actions >> action & 1:
            trial = fresh_trial(trials, live, sheet, action)
            full = join_party(trial, rules, action - JOINING, as_ints(1) > 0)
            pay_out(live, rules, trial, action, as_ints(full), where(full, rules.party[action - JOINING].cash, 0))
    if live.actions >> BANKING & 1:
        collect(fresh_trial(trials, live, sheet, BANKING), rules, as_ints(0), trials.pips[BANKING])
    clear(trials.needed)
    for number in range(live.count):
        goal = at(Goal, live.goals[number])
        call(goal.add_gains, goal, game, rules, trials)


def fresh_trial(trials: Trials, live: Live, sheet: Sheet, action: int) -> Sheet:
    copy_changes(trials.sheets[action], sheet, action, live.in_full >> action & 1 == 1)
    return trials.sheets[action]


def try_service(trials: Trials, live: Live, rules: PackedRules, trial: Sheet, service: int) -> None:
    pips = trials.pips[BUYING + rules.service_colour[service]]
    trial.money -= pips
    complete = fill_box(trial, service, pips > 0, pips)
    if live.with_runs >> service & 1:
        note_number(trial, 1 << pips)
    pay_out(live, rules, trial, service, as_ints(complete), where(complete, rules.service_cash[service], 0))


def pay_out(live: Live, rules: PackedRules, trial: Sheet, action: int, hearts: Ints, cash: Ints) -> None:
    if live.in_full >> action & 1 and anywhere(live.completing & (hearts > 0)):
        collect(trial, rules, hearts, cash)


def copy_changes(target: Sheet, source: Sheet, action: int, in_full: bool) -> None:
    """All that a use's trial reads or writes. Unless it is `in_full`, a pink or blue die pays nothing out."""
    if in_full or action == BANKING:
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
