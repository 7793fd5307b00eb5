"""What formula cards and objectives add to each move, found by trying it as the heuristics do. Compiled, on lanes."""

from bigday_agents.big_day.adept.position import clamp
from bigday_agents.big_day.adept.workspace import FACES, GoalGains, Workspace
from bigday_agents.big_day.trials import AGAIN, HELD, Goal, Goals, Trials, add_up_gains, find_live_goals, where_open
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.pointers import at, call, clear, local, read_only
from bigday_sim.games.big_day.abilities import has_seat, holders_of
from bigday_sim.games.big_day.measures import BANKING, BUYING, JOINING, NUDGING, REROLLING, SEATING, TAKING
from bigday_sim.games.big_day.rounds import drafting, fewest_empty_hearts
from bigday_sim.games.big_day.state import CHAPEL, GREEN, LAST_DIE, MONEY, PARTY, SECRET, SERVICES, BigDay, PackedRules

CARD_TASTE = 30
"""It makes a point 12 in the heuristics' units, which leaves room for large stakes."""
LARGEST_GAIN = 127


def weigh_goals(work: Workspace, writable_game: BigDay, writable_rules: PackedRules, for_moves: int) -> None:
    game, rules = read_only(writable_game), read_only(writable_rules)
    goals, trials, is_last = at(Goals, work.goals), local(Trials), game.phase == LAST_DIE
    if not for_moves:
        find_promises(work, goals, game, rules)
        return
    # A game that waits while others play cards will use these gains if it rerolls, so they are found for it too.
    choosing = game.moving if game.attempt else drafting(game)
    find_live_goals(trials, goals, game, rules, where(choosing, open_uses(game, rules), 0))
    trials.keep = 0
    clear(trials.gains[0])
    clear(trials.gains[1])
    for face in range(1 if is_last else FACES):
        if not face or trials.again.count:
            clear(trials.gains[AGAIN])
            clear(trials.gains[AGAIN + 1])
            choose_pips(trials, game, face)
            add_up_gains(trials, trials.again if face else trials.live, game, rules)
        for kind in range(2):
            note_gains(work.gains[kind], trials, rules, kind, face)


def choose_pips(trials: Trials, game: BigDay, face: int) -> None:
    for side in range(2):
        pips = game.offer[2 * side] if game.phase == LAST_DIE else as_ints(face + 1)
        trials.pips[BUYING + side], trials.pips[SEATING + side], trials.pips[JOINING + side] = pips, pips, 1
    trials.pips[BANKING] = game.offer[2 * GREEN] if game.phase == LAST_DIE else as_ints(face + 1)


def open_uses(game: BigDay, rules: PackedRules) -> Ints:
    """A bit for each that may come up in this turn."""
    if game.phase != LAST_DIE:
        return as_ints(-1)
    uses = where(game.offer[2 * GREEN] > 0, 1 << MONEY, 0)
    for side in range(2):
        uses |= where(game.offer[2 * side] > 0, rules.services_of[side] | 1 << CHAPEL | 1 << PARTY, 0)
    return uses


def find_promises(work: Workspace, goals: Goals, game: BigDay, rules: PackedRules) -> None:
    clear(work.promises)
    for number in range(goals.count):
        goal = at(Goal, goals.first, number)
        is_secret = goal.objective == HELD and rules.abilities.cards[goal.card].kind == SECRET
        for seat in range(game.players if goal.is_promise else 0):
            games = where_open(goal, game, rules, seat)
            if anywhere(games) and (seat == work.viewer or not is_secret):
                call(goal.find_worth, goal, game, rules, seat)
                work.promises[seat] += where(games, goal.worth * 5 >> 5, 0)
    if rules.abilities.card_count:
        add_lasting_worth(work, game, rules)


def add_lasting_worth(work: Workspace, game: BigDay, rules: PackedRules) -> None:
    rounds_left = min(fewest_empty_hearts(game) >> 1, rules.max_rounds - game.round - 1)
    for card in range(rules.abilities.card_count):
        for seat in range(game.players if work.lasting[card] else 0):
            holds = has_seat(holders_of(game, rules, card), seat)
            work.promises[seat] += where(holds, work.lasting[card] * rounds_left >> 3, 0)


def note_gains(gains: GoalGains, trials: Trials, rules: PackedRules, kind: int, face: int) -> None:
    """The first `kind` of goal is the face-up card, and the second is all the others."""
    for service in range(SERVICES):
        buying = amount_for(trials, kind, BUYING + rules.service_colour[service])
        gains.by_action[service][face] = clamp(amount_for(trials, kind, service) + buying, LARGEST_GAIN)
    for action in SEATING, SEATING + 1, BANKING:
        gains.by_action[action][face] = amount_for(trials, kind, action)
    if face:
        return
    for side in range(2):
        gains.by_action[JOINING + side][0] = amount_for(trials, kind, JOINING + side)
    for colour in range(3):
        gains.taking[colour] = amount_for(trials, kind, TAKING + colour)
    gains.rerolling, gains.nudging = amount_for(trials, kind, REROLLING), amount_for(trials, kind, NUDGING)


def amount_for(trials: Trials, kind: int, action: int) -> Ints:
    return clamp(trials.gains[kind][action] + trials.gains[AGAIN + kind][action] + 1 >> 1, LARGEST_GAIN)
