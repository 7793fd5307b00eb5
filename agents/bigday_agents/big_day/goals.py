"""What a heuristic must work out move by move: formulas, objectives, stakes that depend on the sheet, and abilities."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from bigday_agents.big_day.ability_worth import Appraiser
from bigday_agents.big_day.goal_values import GoalFormulas, add_gains, find_worth
from bigday_agents.big_day.progress import A_MOVE, directions, progress, typical_step
from bigday_agents.big_day.trials import HELD, IN_THE_DECK, TAKES_A_DIE, USE_FOR, Goal, Goals
from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.tracing import Traced, compile_traced
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Trigger
from bigday_sim.games.big_day.limits import abilities_of, reach_of
from bigday_sim.games.big_day.measures import ALL_MEASURES
from bigday_sim.games.big_day.state import COLOURS, DOWN, PARTY, REROLL, STAKES, UP
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.tree import Node, build

REWARDS, PUNISHMENTS = ("reward", "cash", "points", "rerolls", "nudges"), ("penalty", "fine", "lose_points")
PAID_OUT = ("money", "total_money", "rerolls", "hearts", "empty_hearts", "score")
CHANCES = (0, 1, 1, 1, 2, 2, 3, 4, 6, 8, 10, 13, 17, 20, 23, 26, 48, 51, 54, 56, 58, 60, 61, 62)
"""Of winning a goal, in 64ths, from far off to well ahead. The jump is where it is met."""
LARGEST_STAKE = 2000
NOTHING, EVERY_ACTION = Node("number"), -1


class Units(NamedTuple):
    """Those of `Prices`, for each unit of something."""

    stakes: list[dict[str, float]]
    """By goal, and then by stake."""
    point: float
    """For what an ability gives."""


def fixed_stake(card: InLawCard, stake: str) -> int | None:
    """None for one that depends on the position. A share of the fines is taken to be one player's fine."""
    amount = getattr(card, stake)
    if amount == "fines":
        amount = card.fine
    return amount if isinstance(amount, int) else None


def is_goal(card: InLawCard) -> bool:
    return card.is_objective or not card.is_simple_sum or any(fixed_stake(card, each) is None for each in STAKES)


def pack_goals(rules: Any, units: Units) -> Memory:
    """Those for abilities come last."""
    appraiser = Appraiser(rules)
    found = [*_card_goals(rules, appraiser, units), *_ability_goals(rules, appraiser, units.point)]
    goals = allocate(Goal, len(found))
    goals[:] = [goal for goal, _ in found]
    goals["add_gains"] = compile_traced([Traced(add_gains, formulas) for _, formulas in found])
    promises = [Traced(find_worth, formulas) for goal, formulas in found if goal["is_promise"]]
    goals["find_worth"][goals["is_promise"] != 0] = compile_traced(promises)
    return goals


def keep_goals(instance: BotInstance, each: Memory, rows: Memory) -> Memory:
    """`rows` says where each goal's gains go. The bot gets its own copy of the goals, since it writes in them."""
    goals, own, numbers = allocate(Goals), duplicate(each), instance.setup.derived(_goal_numbers)
    own["row"] = rows
    goals["first"], goals["count"], goals["of_card"][0, : len(numbers)] = instance.keep(own), len(own), numbers
    return goals


def _goal_numbers(rules: Any) -> list[int]:
    numbers = {card.name: number for number, card in enumerate(filter(is_goal, rules.in_play), 1)}
    return [numbers.get(card.name, 0) for card in rules.deck]


def _card_goals(rules: Any, appraiser: Appraiser, units: Units) -> Iterator[tuple[Any, GoalFormulas]]:
    limits = reach_of(rules).measures
    for card, price in zip(filter(is_goal, rules.in_play), units.stakes, strict=True):
        goal = allocate(Goal)[0]
        goal["objective"] = rules.objectives.index(card) if card.is_objective else IN_THE_DECK
        goal["is_promise"] = card.is_objective
        goal["scale"] = max(round(8 * A_MOVE / max(typical_step(card.tree()), 1)), 1)
        goal["prize"], prize = _worth(card, REWARDS, price, limits, units.point * appraiser.of_card(card))
        goal["loss"], loss = _worth(card, PUNISHMENTS, price, limits, 0)
        formulas = _note_stakes(goal, rules, _nearness(card, rules.options.max_rounds), prize, loss)
        yield goal, replace(formulas, is_contest=card.pass_mark is None, is_in_the_deck=not card.is_objective)


def _ability_goals(rules: Any, appraiser: Appraiser, point: float) -> Iterator[tuple[Any, GoalFormulas]]:
    """One for each ability that a holder can play towards, or that scores at the end."""
    for card, ability in abilities_of(rules):
        if _is_still_to_come(card, ability):
            goal = allocate(Goal)[0]
            goal["objective"], goal["card"] = HELD, rules.held_cards.index(card)
            goal["is_promise"] = ability.trigger is Trigger.AT_THE_END
            formulas = _note_ability(goal, rules, ability, appraiser.formula(card, ability, point))
            if goal["actions"] or goal["is_promise"]:
                yield goal, formulas


def _is_still_to_come(card: InLawCard, ability: Ability) -> bool:
    if ability.trigger is Trigger.EACH_ROUND:
        return not card.is_event
    return ability.trigger in (Trigger.AFTER_A_DIE, Trigger.AFTER_THE_ROUND, Trigger.AT_THE_END)


def _note_ability(goal: Any, rules: Any, ability: Ability, prize: Node) -> GoalFormulas:
    """What comes after a die is worked out for each use, as it is. Any other condition is one to get nearer to."""
    nearness, allowed = None, EVERY_ACTION
    if ability.trigger is Trigger.AFTER_A_DIE:
        prize = build("if", ability.condition.tree, prize, 0) if ability.condition else prize
        allowed = measures.ANY_USE | measures.PURCHASE
    elif ability.condition:
        last_round = rules.options.max_rounds if ability.trigger is Trigger.AT_THE_END else None
        nearness = progress(ability.condition.tree, last_round)
    goal["prize"] = prize.number
    return _note_stakes(goal, rules, nearness, prize, NOTHING, 0 if prize == NOTHING else allowed)


def _note_stakes(
    goal: Any, rules: Any, nearness: Node | None, prize: Node, loss: Node, allowed: int = EVERY_ACTION
) -> GoalFormulas:
    """Only the `allowed` actions are tried."""
    worths = [(prize.number + loss.number) * chance // 64 for chance in CHANCES]
    goal["by_nearness"][: len(CHANCES)] = CHANCES if prize.parts or loss.parts else worths
    formulas = GoalFormulas(nearness, prize if prize.parts else None, loss if loss.parts else None, _services(rules))
    worth = build("-", build("+", nearness or NOTHING, prize), loss)
    formulas = _with_actions(formulas, worth, allowed)
    for name in worth.measures:
        goal["touched_by"] |= ALL_MEASURES[name].actions
        goal["counts_pips"] |= _counts_pips(ALL_MEASURES[name])
    goal["is_particular"], goal["with_completions"] = formulas.is_particular, formulas.with_completions
    goal["actions"] = sum(1 << action for action in set(formulas.trials.values()))
    goal["opened_by"] = _uses_for(_with_each_service(formulas.actions))
    return formulas


def _uses_for(actions: int) -> int:
    """A nudge down can make a die fit for the party."""
    by_action = [1 << use | (1 << DOWN if use == PARTY else 0) for use in USE_FOR]
    by_action += [TAKES_A_DIE] * len(COLOURS) + [1 << REROLL, 1 << UP | 1 << DOWN]
    return reduce(or_, (uses for action, uses in enumerate(by_action) if actions >> action & 1), 0)


def _services(rules: Any) -> tuple[tuple[int, ...], ...]:
    colours = [service.colour for _, service in rules.services]
    return tuple(tuple(n for n, colour in enumerate(colours) if colour == side) for side in COLOURS[:2])


def _nearness(card: InLawCard, last_round: int) -> Node:
    tree = card.tree()
    if card.pass_mark is None:
        return tree if card.wants == "most" else build("*", tree, -1)
    test = tree if tree.is_condition else build(">=" if card.wants == "most" else "<=", tree, card.pass_mark)
    return progress(test, None if card.when == "round" else last_round)


def _worth(
    card: InLawCard, stakes: tuple[str, ...], price: dict[str, float], limits: dict[str, Bounds], kept: float
) -> tuple[int, Node]:
    """The fixed part, and the whole. `kept` is what it is worth to go on holding the card."""
    fixed = kept + sum(price[stake] * (fixed_stake(card, stake) or 0) for stake in stakes)
    fixed = min(max(round(fixed), -LARGEST_STAKE), LARGEST_STAKE)
    total = Node("number", number=fixed)
    for stake in stakes:
        if fixed_stake(card, stake) is None and (unit := min(round(price[stake]), LARGEST_STAKE)) > 0:
            tree = card.tree(stake).with_measures(lambda node: card.tree("fine") if node.name == "fines" else node)
            low, high = max(STAKES[stake][0], -LARGEST_STAKE // unit), min(STAKES[stake][1], LARGEST_STAKE // unit)
            least, most = bounds(tree, limits)
            tree = tree if low <= least and most <= high else build("min", build("max", tree, low), high)
            total = build("+", build("*", tree, unit), total)
    return fixed, total if bounds(total, limits)[1] <= LARGEST_STAKE else build("min", total, LARGEST_STAKE)


def _with_actions(formulas: GoalFormulas, worth: Node, allowed: int) -> GoalFormulas:
    actions = towards = away = 0
    with_completions = is_particular = False
    for name, signs in directions(worth).items():
        measure = ALL_MEASURES[name]
        actions |= measure.actions
        with_completions |= name in PAID_OUT
        is_particular |= measure.growth == measures.PATTERN or (measure.growth == measures.PIPS and -1 in signs)
        if measure.growth == measures.COMPLETION:
            if signs == {1}:
                towards |= measure.actions
            elif signs == {-1}:
                away |= measure.actions
    if actions & measures.ANY_SERVICE or with_completions:
        actions = _with_each_service(actions)
    return replace(
        formulas,
        actions=actions & allowed,
        towards=towards & measures.ANY_USE,
        away=away & measures.ANY_USE,
        with_completions=with_completions,
        is_particular=is_particular,
    )


def _with_each_service(actions: int) -> int:
    return actions - measures.PURCHASE | measures.ANY_SERVICE if actions & measures.PURCHASE else actions


def _counts_pips(measure: measures.Measure) -> bool:
    fills_by_pips = measure.actions & (measures.CHAPEL | measures.BANK)
    return measure.growth in (measures.PIPS, measures.PATTERN) or bool(fills_by_pips)
