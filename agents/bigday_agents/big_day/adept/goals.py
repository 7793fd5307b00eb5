"""What formula cards and objectives add to each move, found by trying it as the heuristics do. Compiled, on lanes."""

from bigday_agents.big_day.adept.position import clamp
from bigday_agents.big_day.adept.workspace import BANKING, FACES, JOINING, SEATING, GoalGains, Workspace
from bigday_agents.big_day.goal_values import (
    Goals,
    best_rival,
    copy_sheet,
    find_live_goals,
    gain,
    gains_by_face,
    worth_of,
)
from bigday_agents.big_day.goals import Goal
from bigday_agents.big_day.prices import Prices
from bigday_sim.compiler.lanes import anywhere, as_ints, lowest_bit, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.pointers import address_of, at, clear, local, local_like, read_only
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.state import GREEN, LAST_DIE, SERVICES, BigDay, PackedRules
from bigday_sim.rules.formulas.bytecode import Batch, Single

CARD_TASTE = 30
"""It makes a point 12 in the heuristics' units, which leaves room for large stakes."""
LARGEST_GAIN = 127


def weigh_goals(work: Workspace, writable_game: BigDay, writable_rules: PackedRules, for_moves: int) -> None:
    game, rules = read_only(writable_game), read_only(writable_rules)
    goals, prices = at(Goals, work.goals), at(Prices, work.goal_prices)
    if not for_moves:
        find_promises(work, goals, game, rules, prices)
        return
    find_live_goals(goals, game, rules, prices, where(game.moving, open_actions(game, rules), 0))
    for trial in range(1, FACES if goals.counting_pips and game.phase != LAST_DIE else 1):
        copy_sheet(goals, game, trial)
    live, objectives = 0, 0
    for action in range(len(goals.by_action)):
        live |= goals.by_action[action]
    left = live
    while left:
        objectives |= (at(Goal, goals.live[lowest_bit(left)].goal).objective >= 0) << lowest_bit(left)
        left &= left - 1
    for kind in range(2):
        find_gains(work.gains[kind], goals, objectives if kind else live - objectives, game, rules, prices)


def open_actions(game: BigDay, rules: PackedRules) -> Ints:
    """A bit for each of the `measures`' actions that may come up in this turn."""
    if game.phase != LAST_DIE:
        return as_ints(-1)
    actions = where(game.offer[2 * GREEN] > 0, measures.BANK, 0)
    for side in range(2):
        uses = rules.services_of[side] | 1 << SEATING + side | 1 << JOINING + side
        actions |= where(game.offer[2 * side] > 0, uses, 0)
    return actions


def find_promises(work: Workspace, goals: Goals, game: BigDay, rules: PackedRules, prices: Prices) -> None:
    clear(work.promises)
    live = goals.live[0]
    for number in range(prices.goal_count if rules.objectives else 0):
        goal = at(Goal, prices.goals, number)
        for seat in range(game.players if goal.objective >= 0 and anywhere(game.objectives[goal.objective]) else 0):
            live.goal, live.target = address_of(goal), best_rival(goal, game, rules, prices, seat)
            worth = worth_of(live, game, rules, prices, seat, game.sheets[seat])[0]
            work.promises[seat] += where(game.objectives[goal.objective], worth * 5 >> 5, 0)


def find_gains(gains: GoalGains, goals: Goals, chosen: int, game: BigDay, rules: PackedRules, prices: Prices) -> None:
    if not chosen:
        clear(gains)
        return
    for colour in range(3):
        gains.taking[colour] = tried(goals, chosen, game, rules, prices, measures.TAKING + colour, colour, 0)
        if game.phase == LAST_DIE:
            try_faces(gains, goals, chosen, game, rules, prices, colour, game.offer[2 * colour], local(Single).values)
        else:
            try_faces(gains, goals, chosen, game, rules, prices, colour, as_ints(1), local(Batch).values)
        if colour != GREEN:
            for_party = tried(goals, chosen, game, rules, prices, JOINING + colour, colour, 1)
            gains.by_action[JOINING + colour][0] = for_party
    gains.rerolling = tried(goals, chosen, game, rules, prices, measures.REROLLING, 0, 0)
    gains.nudging = tried(goals, chosen, game, rules, prices, measures.NUDGING, 0, 0)


def try_faces(
    gains: GoalGains,
    goals: Goals,
    chosen: int,
    game: BigDay,
    rules: PackedRules,
    prices: Prices,
    colour: int,
    pips: Ints,
    found: list[Ints],
) -> None:
    """For as many numbers from `pips` up as `found` has room for."""
    services, buying = 0 if colour == GREEN else rules.services_of[colour] + 0, local_like(found)
    # Goals that do not care which service is bought are tried on the first alone.
    alike = chosen & goals.by_action[measures.BUYING] if services else 0
    gains_by_face(goals, alike, game, rules, prices, lowest_bit(services), colour, pips, buying)
    actions = 1 << BANKING if colour == GREEN else services | 1 << SEATING + colour
    while actions:
        action, actions = lowest_bit(actions), actions & (actions - 1)
        gains_by_face(goals, chosen & goals.by_action[action], game, rules, prices, action, colour, pips, found)
        for face in range(len(found)):
            own = as_amount(found[face])
            gains.by_action[action][face] = (
                clamp(own + as_amount(buying[face]), LARGEST_GAIN) if action < SERVICES else own
            )


def tried(
    goals: Goals, chosen: int, game: BigDay, rules: PackedRules, prices: Prices, action: int, colour: int, pips: int
) -> Ints:
    return as_amount(gain(goals, chosen & goals.by_action[action], game, rules, prices, action, colour, as_ints(pips)))


def as_amount(worth: Ints) -> Ints:
    return clamp(worth + 1 >> 1, LARGEST_GAIN)
