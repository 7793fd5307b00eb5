"""What `adept` works out from the rules before it plays."""

from hashlib import sha256
from statistics import fmean
from typing import Any

import numpy as np

from bigday_agents.big_day.ability_worth import Appraiser
from bigday_agents.big_day.adept import workspace
from bigday_agents.big_day.adept.cards import choose_card, find_modified
from bigday_agents.big_day.adept.choice import appraise, explore
from bigday_agents.big_day.adept.goals import CARD_TASTE, weigh_goals
from bigday_agents.big_day.adept.position import describe
from bigday_agents.big_day.adept.prices import TOPICS
from bigday_agents.big_day.adept.workspace import USUAL_STAKE, Workspace
from bigday_agents.big_day.goals import PUNISHMENTS, REWARDS, fixed_stake, is_goal, keep_goals
from bigday_agents.big_day.offers import POINT, options_in
from bigday_agents.big_day.planning import keep_offers
from bigday_agents.big_day.prices import price_the_sheet
from bigday_agents.big_day.progress import directions
from bigday_agents.big_day.trials import AGAIN, IN_THE_DECK
from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.native import native
from bigday_sim.core.game import Setup
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.cards import CARDS_PER_WORD
from bigday_sim.games.big_day.does import Trigger
from bigday_sim.games.big_day.limits import abilities_of
from bigday_sim.games.big_day.state import SERVICE_NAMES

USUAL_PRIZE, USUAL_DECK, LARGEST_STAKE = 3.0, 10, 40
"""The first is in points."""
MOST_LASTING = 10 * POINT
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
    shared, goals = instance.setup.derived(price_the_sheet, **TASTES)
    has_goals = bool(len(goals) or instance.setup.packed["abilities"]["card_count"][0])
    work["is_lopsided"] = has_goals or instance.setup.packed["has_own_dice"].any()
    if offers := keep_offers(instance):
        work["offers"], work["choose_card"] = offers, native(choose_card).address
    if shared["heeded"]:
        work["heeded"], work["find_modified"] = shared["heeded"], native(find_modified).address
    if has_goals:
        own = keep_goals(instance, goals, (goals["objective"] != IN_THE_DECK) + AGAIN * goals["counts_pips"])
        if (goals["actions"] & CHANGE_IN_A_TURN).any() or instance.setup.packed["abilities"]["card_count"]:
            _note_changes_in_a_turn(work, goals, own["of_card"])
        work["weigh_goals"], work["goals"] = native(weigh_goals).address, instance.keep(own)
    return work


def _note_changes_in_a_turn(work: Memory, goals: Memory, goal_of: Memory) -> None:
    changes = goals["touched_by"] & CHANGE_IN_A_TURN != 0
    work["keeps_prices"] &= not (changes & (goals["objective"] >= 0)).any()
    # Once the die is taken, a face-up card that counts nothing but dice has no more say in the turn.
    has_a_say = changes & (goals["touched_by"] & ~ANY_TAKING != 0)
    work["changes_in_a_turn"] = np.append(False, has_a_say)[goal_of]


def topics_in(setup: Setup) -> list[str]:
    """A card's own price is known by what the card does and costs, so that renaming it loses nothing."""
    own = []
    for _, card, action in options_in(setup.rules):
        about = card.when, card.price, card.does, card.abilities.index(action) if action else "buy"
        own.append(sha256(repr(about).encode()).hexdigest()[:16])
    return [*TOPICS, *own] if own else []


def _for_rules(rules: Any) -> Memory:
    work, wishes, appraiser = allocate(Workspace), [], Appraiser(rules)
    modifiers = [tree for _, each in abilities_of(rules) if each.trigger is Trigger.ALWAYS for tree in each.trees]
    counted = [measures.ALL_MEASURES[name] for tree in modifiers for name in tree.measures]
    work["keeps_prices"] = not any(measure.actions & CHANGE_IN_A_TURN for measure in counted)
    for place, card in enumerate(rules.held_cards):
        if card.when != "rule" and not card.is_event:  # what everyone holds puts nobody ahead
            work["lasting"][0, place] = np.clip(round(POINT * appraiser.each_round(card)), -MOST_LASTING, MOST_LASTING)
    for index, card in enumerate(rules.deck):
        kept = appraiser.of_card(card) if card.measure else 0
        prize, loss = _stake(rules, card, REWARDS, kept), _stake(rules, card, PUNISHMENTS, 0)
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


def _stake(rules: Any, card: Any, stakes: tuple[str, ...], kept: float) -> float:
    """A rough size, in which the default cards' prize and loss are USUAL_STAKE. The network learns what it is worth.

    `kept` is the worth of the card's abilities, in points."""
    times = 4 if card.each_round else 1
    heart = 0.4 + rules.options.in_law_pays * fmean(rules.happiness.cash) * (USUAL_PRIZE - 0.4) / 3
    points = {"reward": heart, "cash": 0.85 * times, "points": 1, "rerolls": times, "nudges": times}
    points |= {"penalty": USUAL_PRIZE, "fine": 1.5, "lose_points": 2}
    amounts = {stake: fixed_stake(card, stake) for stake in stakes}
    total = kept + sum(
        points[stake] * (UNKNOWN_STAKE if amount is None else amount) for stake, amount in amounts.items()
    )
    return float(np.clip(total * USUAL_STAKE / USUAL_PRIZE, -LARGEST_STAKE, LARGEST_STAKE))
