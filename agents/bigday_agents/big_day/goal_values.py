"""What one goal is worth to a player, and what each action would add. Traced, so each goal has its own machine code."""

from dataclasses import dataclass, replace

import numpy as np

from bigday_agents.big_day.progress import OUT_OF_REACH
from bigday_agents.big_day.trials import USE_FOR, Goal, Trials, copy_changes
from bigday_sim.compiler.lanes import as_ints, where
from bigday_sim.compiler.layout import Ints
from bigday_sim.compiler.tracing import copy_of
from bigday_sim.games.big_day.measures import BANKING, BUYING, NUDGING, PURCHASE, REROLLING, SEATING, TAKING
from bigday_sim.games.big_day.standpoint import Standpoint
from bigday_sim.games.big_day.state import BLUE, GREEN, NEVER, PINK, BigDay, PackedRules, Sheet
from bigday_sim.rules.formulas.tree import Node
from bigday_sim.rules.formulas.values import value_of

LARGEST_BONUS = 3000
NO_COLOUR = -1


@dataclass(frozen=True)
class GoalFormulas:
    """All that a goal's machine code depends on. Its prices are in the `Goal`, so that bots can share the code."""

    progress: Node | None
    """None for a goal whose prize is certain. In a contest it is the standing."""
    prize: Node | None
    """None for a fixed stake, as is the next."""
    loss: Node | None
    services: tuple[tuple[int, ...], ...]
    """By side."""
    is_contest: bool = False
    is_in_the_deck: bool = False
    actions: int = 0
    """A bit for each that can change its worth, as in `Measure.actions`."""
    towards: int = 0
    """Those that only begin something that it counts when complete, as are the next."""
    away: int = 0
    with_completions: bool = False
    is_particular: bool = False

    @property
    def trials(self) -> dict[int, int]:
        """By place in `Trials.gains`, the action to try. If any service will do, it is the first of each side."""
        found = {action: action for action in range(BUYING) if self.actions >> action & 1}
        if self.actions & PURCHASE:
            found |= {BUYING + side: services[0] for side, services in enumerate(self.services) if services}
        return found

    def colour_for(self, action: int) -> int:
        if action < SEATING:
            return PINK if action in self.services[PINK] else BLUE
        if action <= BANKING:
            return GREEN if action == BANKING else action & 1
        return action - TAKING if action < REROLLING else PINK


def find_worth(formulas: GoalFormulas, goal: Goal, game: BigDay, rules: PackedRules, seat: int) -> None:
    now = _without_a_die(goal, game, rules, seat)
    goal.worth = _worth_and_nearness(formulas, goal, now, _best_rival(formulas, now))[0]


def add_gains(formulas: GoalFormulas, goal: Goal, game: BigDay, rules: PackedRules, trials: Trials) -> None:
    now, gains, needed = _without_a_die(goal, game, rules, game.player), trials.gains[goal.row], copy_of(trials.needed)
    target = _best_rival(formulas, now)
    worth_now, nearness_now = _worth_and_nearness(formulas, goal, now, target)
    games = goal.games & (nearness_now > OUT_OF_REACH // 2)
    for place, action in formulas.trials.items():
        sheet, colour = _after(action, now.sheet, trials, formulas.with_completions), formulas.colour_for(action)
        pips = trials.pips[BUYING + colour if action < SEATING else action] if action < TAKING else 0
        after = replace(now, sheet=sheet, colour=colour, pips=pips)
        worth, nearness = _worth_and_nearness(formulas, goal, after, target)
        gain = change = worth - worth_now
        if lean := (formulas.towards >> action & 1) - (formulas.away >> action & 1):
            gain = where(change == 0, lean * (goal.prize + goal.loss >> 4), change)
        gains[place] = np.clip(gains[place] + where(games, gain, 0), -LARGEST_BONUS, LARGEST_BONUS)
        if action < TAKING:
            is_needed = games & (change > trials.keep)
            if not formulas.is_particular:
                is_needed &= (nearness_now < 0) & (nearness >= 0)
            uses = sum(1 << use for use in (formulas.services[colour] if place >= BUYING else [USE_FOR[action]]))
            needed[colour] = where(is_needed, needed[colour] | uses, needed[colour])
    for colour in sorted(set(map(formulas.colour_for, formulas.trials.values()))):
        trials.needed[colour] = needed[colour]


def _after(action: int, before: Sheet, trials: Trials, in_full: bool) -> Sheet:
    """The goal alone decides which parts of a trial it reads, so a game does not depend on the cards in other lanes."""
    sheet = copy_of(before)
    if action == NUDGING:
        sheet.nudges -= 1
    elif action == REROLLING:
        sheet.rerolls_used += 1
    elif action >= TAKING:
        sheet.dice_taken[action - TAKING] += 1
    else:
        copy_changes(sheet, trials.sheets[action], action, in_full)
    return sheet


def _best_rival(formulas: GoalFormulas, standpoint: Standpoint) -> Ints:
    best = as_ints(-NEVER)
    if formulas.progress and formulas.is_contest:
        for rival, is_seated in standpoint.rivals():
            theirs = rival.sheet.standing if formulas.is_in_the_deck else value_of(formulas.progress, rival)
            best = where(is_seated, np.maximum(best, theirs), best)
    return best


def _without_a_die(goal: Goal, game: BigDay, rules: PackedRules, seat: int) -> Standpoint:
    return Standpoint(game, rules, seat, game.sheets[seat], game.sheets[seat], goal.card, NO_COLOUR, 0)


def _worth_and_nearness(formulas: GoalFormulas, goal: Goal, standpoint: Standpoint, target: Ints) -> tuple[Ints, Ints]:
    """For an objective or an ability, distance counts half."""
    prize = value_of(formulas.prize, standpoint) if formulas.prize else as_ints(goal.prize)
    if not formulas.progress:
        return prize, as_ints(0)
    nearness = value_of(formulas.progress, standpoint)
    if formulas.is_contest:
        nearness = np.clip(nearness - target, -24, 24) * goal.scale >> 3
    found = goal.by_nearness[np.clip((nearness >> (1 if formulas.is_in_the_deck else 2)) + 16, 0, 23)]
    if not (formulas.prize or formulas.loss):
        return found, nearness
    loss = value_of(formulas.loss, standpoint) if formulas.loss else as_ints(goal.loss)
    return ((prize + loss >> 3) * found >> 3) - loss, nearness
