"""What `adept` works out from the rules before it plays."""

from statistics import fmean
from typing import Any

import numpy as np

from bigday_agents.big_day.adept import workspace
from bigday_agents.big_day.adept.choice import appraise, explore
from bigday_agents.big_day.adept.goals import CARD_TASTE, weigh_goals
from bigday_agents.big_day.adept.position import describe
from bigday_agents.big_day.adept.workspace import USUAL_STAKE, Workspace
from bigday_agents.big_day.goal_values import Goals
from bigday_agents.big_day.goals import PUNISHMENTS, REWARDS, fixed_stake, is_goal
from bigday_agents.big_day.prices import price_the_sheet
from bigday_agents.big_day.progress import directions
from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.cards import CARDS_PER_WORD
from bigday_sim.games.big_day.state import SERVICE_NAMES

USUAL_PRIZE, USUAL_DECK, LARGEST_STAKE = 3.0, 10, 40
"""The first is in points."""
UNKNOWN_STAKE = 3
"""Stands for one that is a formula."""
RACE_OF = {name: {race: 1.0} for race, name in enumerate(SERVICE_NAMES)}
RACE_OF |= {f"{name}_boxes": {race: 1.0} for race, name in enumerate(SERVICE_NAMES)}
RACE_OF |= {"guests": {workspace.GUESTS: 1}, "money": {workspace.UNSPENT: 1}, "total_money": {workspace.TOTAL_MONEY: 1}}
RACE_OF |= {name: {workspace.GUESTS: 0.5} for name in ("pink_guests", "blue_guests", "chapel_rows")}
RACE_OF |= {name: {workspace.MEMBERS: 0.5} for name in ("bridesmaids", "best_men", "party_rows")}
RACE_OF |= {name: {workspace.TOTAL_MONEY: 0.5} for name in ("money_rows", "green_dice")}
TASTES = dict.fromkeys(("money", "chapel", "services", "party", "finish"), 100) | {"card": CARD_TASTE, "poor": 3}
ANY_TAKING = 7 << measures.TAKING
CHANGE_IN_A_TURN = ANY_TAKING | 1 << measures.REROLLING | 1 << measures.NUDGING


def new_workspace(instance: BotInstance, explores: bool) -> Memory:
    """All but the network and the log."""
    work = duplicate(instance.setup.derived(_for_rules))
    work["describe"], work["appraise"] = native(describe).address, native(appraise).address
    if explores:
        work["explore"] = native(explore).address
    shared, goals, code = instance.setup.derived(price_the_sheet, **TASTES)
    if (goals["actions"] & CHANGE_IN_A_TURN).any():
        _note_changes_in_a_turn(work, goals, shared["goal_of"])
    work["is_lopsided"] = shared["goal_count"].any() or instance.setup.packed["has_own_dice"].any()
    if shared["goal_count"]:
        prices = duplicate(shared)
        prices["goals"], prices["code"] = instance.keep(goals), instance.keep(code)
        work["weigh_goals"], work["goal_prices"] = native(weigh_goals).address, instance.keep(prices)
        work["goals"] = instance.keep(allocate(Goals))
    return work


def _note_changes_in_a_turn(work: Memory, goals: Memory, goal_of: Memory) -> None:
    changes = goals["touched_by"] & CHANGE_IN_A_TURN != 0
    work["keeps_prices"] &= not (changes & (goals["objective"] >= 0)).any()
    # Once the die is taken, a face-up card that counts nothing but dice has no more say in the turn.
    has_a_say = changes & (goals["touched_by"] & ~ANY_TAKING != 0)
    work["changes_in_a_turn"] = np.append(False, has_a_say)[goal_of]


def _for_rules(rules: Any) -> Memory:
    work, wishes = allocate(Workspace), []
    work["keeps_prices"] = True
    for index, card in enumerate(rules.deck):
        prize, loss = (_stake(rules, card, kind) for kind in (REWARDS, PUNISHMENTS))
        if not is_goal(card) and set(card.measure) <= set(measures.PLAIN):
            work["prizes"][0, index], work["losses"][0, index] = round(prize), round(loss)
        interest = np.zeros(workspace.RACES)
        for name, signs in directions(card.tree(), 1 if card.wants == "most" else -1).items():
            for race, share in RACE_OF.get(name, {}).items():
                interest[race] += share * sum(signs)
        interest *= 4 * (prize + max(loss - USUAL_STAKE, 0)) * min(USUAL_DECK / len(rules.deck), 2)
        interest /= max(int(np.count_nonzero(interest)), 1) ** 0.5
        word, bit = divmod(index, CARDS_PER_WORD)
        wishes += [(word, 1 << bit, race, round(stake)) for race, stake in enumerate(interest) if round(stake)]
    work["wish_count"], work["wishes"][0, : len(wishes)] = len(wishes), wishes
    return work


def _stake(rules: Any, card: Any, stakes: tuple[str, ...]) -> float:
    """A rough size, in which the default cards' prize and loss are USUAL_STAKE. The network learns what it is worth."""
    times = 4 if card.each_round else 1
    heart = 0.4 + rules.options.in_law_pays * fmean(rules.happiness.cash) * (USUAL_PRIZE - 0.4) / 3
    points = {"reward": heart, "cash": 0.85 * times, "points": 1, "rerolls": times, "nudges": times}
    points |= {"penalty": USUAL_PRIZE, "fine": 1.5, "lose_points": 2}
    amounts = {stake: fixed_stake(card, stake) for stake in stakes}
    total = sum(points[stake] * (UNKNOWN_STAKE if amount is None else amount) for stake, amount in amounts.items())
    return float(np.clip(total * USUAL_STAKE / USUAL_PRIZE, -LARGEST_STAKE, LARGEST_STAKE))
