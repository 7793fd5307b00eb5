"""What a heuristic must work out move by move: formulas, objectives, stakes that depend on the sheet, and abilities."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bigday_agents.big_day.ability_worth import Appraiser
from bigday_agents.big_day.progress import A_MOVE, directions, progress, typical_step
from bigday_sim.compiler.layout import Memory, Short, Struct, allocate, array
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Trigger
from bigday_sim.games.big_day.limits import abilities_of, reach_of
from bigday_sim.games.big_day.measures import ALL_MEASURES, SOURCES
from bigday_sim.games.big_day.state import MAX_OBJECTIVES, STAKES
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.bytecode import END, Code, Instruction, Step, assemble
from bigday_sim.rules.formulas.tree import Node, build

REWARDS, PUNISHMENTS = ("reward", "cash", "points", "rerolls", "nudges"), ("penalty", "fine", "lose_points")
PAID_OUT = ("money", "total_money", "rerolls", "hearts", "empty_hearts", "score")
CHANCES = (0, 1, 1, 1, 2, 2, 3, 4, 6, 8, 10, 13, 17, 20, 23, 26, 48, 51, 54, 56, 58, 60, 61, 62)
"""Of winning a goal, in 64ths, from far off to well ahead. The jump is where it is met."""
LARGEST_STAKE = 2000
IN_THE_DECK, HELD = -1, MAX_OBJECTIVES
MOST_LIVE, WIDEST_BLOCK = 63, 32
"""A set of goals that are face up together must fit in the bits of an integer."""


class Worth(Struct):
    """In the units of `Prices`."""

    formula: int
    """A place in the code, or 0 for the fixed amount."""
    amount: Short


class Goal(Struct):
    objective: int
    """Its number, or IN_THE_DECK, or HELD for an ability."""
    card: int
    """For an ability: its card's place among those with a `does`."""
    is_promise: bool
    """Whether it is still to be scored, and only once."""
    progress: int
    """It is 0 for a goal whose prize is certain."""
    is_contest: bool
    """Then `progress` is the standing, and a lead times `scale`, over 8, is in eighths of a move."""
    scale: Short
    prize: Worth
    loss: Worth
    has_fixed_stakes: bool
    by_nearness: list[Short] = array(32)
    """Its worth if its stakes are fixed, and otherwise the CHANCES."""
    actions: int
    """A bit for each that can change its worth, as in `Measure.actions`."""
    touched_by: int
    """The same, with those that reach it through a neighbour's sheet."""
    towards: int
    """Those that only begin something that it counts when complete, as are the next."""
    away: int
    opened_by: Short
    """The same, with each service in place of BUYING, to fit in a lane."""
    with_completions: bool
    """Whether a trial must also pay out the hearts and the cash for what it completes."""
    is_particular: bool
    """Whether a lower die may suit it better."""
    counts_pips: bool
    """Whether the die's number can make any difference to it."""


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


def pack_goals(rules: Any, units: Units) -> tuple[Memory, Memory]:
    """The goals and their code. Those for abilities come last."""
    cards, appraiser = [card for card in rules.in_play if is_goal(card)], Appraiser(rules)
    goals, code = allocate(Goal, len(cards)), [Step(END)]
    limits = reach_of(rules).measures
    for goal, card, price in zip(goals, cards, units.stakes, strict=True):
        goal["objective"] = rules.objectives.index(card) if card.is_objective else IN_THE_DECK
        goal["is_promise"] = card.is_objective
        nearness = _nearness(goal, card, rules.options.max_rounds)
        goal["progress"] = _place(nearness, code)
        prize, loss = (
            _worth(goal[key], card, kind, price, limits, code, kept)
            for key, kind, kept in (("prize", REWARDS, units.point * appraiser.of_card(card)), ("loss", PUNISHMENTS, 0))
        )
        _note_stakes(goal, nearness, prize, loss)
    room = MOST_LIVE - len(rules.objectives) - min(len(cards) - len(rules.objectives), WIDEST_BLOCK)
    held = list(_ability_goals(rules, appraiser, units.point, code))[:room]
    every_goal = allocate(Goal, len(goals) + len(held))
    every_goal[:] = [*goals, *held]
    packed = allocate(Instruction, len(code))
    packed[:] = code
    return every_goal, packed


def _ability_goals(rules: Any, appraiser: Appraiser, point: float, code: Code) -> Iterator[Any]:
    """One for each ability that a holder can play towards, or that scores at the end."""
    for card, ability in abilities_of(rules):
        if _is_still_to_come(card, ability):
            goal = allocate(Goal)[0]
            goal["objective"], goal["card"] = HELD, rules.held_cards.index(card)
            goal["is_promise"] = ability.trigger is Trigger.AT_THE_END
            _pack_ability(goal, ability, appraiser.formula(card, ability, point), rules.options.max_rounds, code)
            if goal["actions"] or goal["is_promise"]:
                yield goal


def _is_still_to_come(card: InLawCard, ability: Ability) -> bool:
    if ability.trigger is Trigger.EACH_ROUND:
        return not card.is_event
    return ability.trigger in (Trigger.AFTER_A_DIE, Trigger.AFTER_THE_ROUND, Trigger.AT_THE_END)


def _pack_ability(goal: Any, ability: Ability, prize: Node, last_round: int, code: Code) -> None:
    """What comes after a die is worked out for each use, as it is. Any other condition is one to get nearer to."""
    nearness = nothing = Node("number")
    if ability.condition and ability.trigger is Trigger.AFTER_A_DIE:
        prize = build("if", ability.condition.tree, prize, 0)
    elif ability.condition:
        nearness = progress(ability.condition.tree, last_round if ability.trigger is Trigger.AT_THE_END else None)
        goal["progress"] = _place(nearness, code)
    goal["prize"]["amount"], goal["prize"]["formula"] = prize.number, _place(prize, code) if prize.parts else 0
    _note_stakes(goal, nearness, prize, nothing)
    if ability.trigger is Trigger.AFTER_A_DIE:
        goal["actions"] &= measures.ANY_USE | measures.PURCHASE
    if not (prize.parts or prize.number):
        goal["actions"] = goal["opened_by"] = 0


def _note_stakes(goal: Any, nearness: Node, prize: Node, loss: Node) -> None:
    goal["has_fixed_stakes"] = not prize.parts and not loss.parts
    worths = [(prize.number + loss.number) * chance // 64 for chance in CHANCES]
    goal["by_nearness"][: len(CHANCES)] = worths if goal["has_fixed_stakes"] else CHANCES
    _note_actions(goal, build("-", build("+", nearness, prize), loss))


def _nearness(goal: Any, card: InLawCard, last_round: int) -> Node:
    tree = card.tree()
    if card.pass_mark is None:
        goal["is_contest"], goal["scale"] = True, max(round(8 * A_MOVE / max(typical_step(tree), 1)), 1)
        return tree if card.wants == "most" else build("*", tree, -1)
    test = tree if tree.is_condition else build(">=" if card.wants == "most" else "<=", tree, card.pass_mark)
    return progress(test, None if card.when == "round" else last_round)


def _worth(
    worth: Any,
    card: InLawCard,
    stakes: tuple[str, ...],
    price: dict[str, float],
    limits: dict[str, Bounds],
    code: Code,
    kept: float,
) -> Node:
    """`kept` is what it is worth to go on holding the card."""
    fixed = kept + sum(price[stake] * (fixed_stake(card, stake) or 0) for stake in stakes)
    total = Node("number", number=min(max(round(fixed), -LARGEST_STAKE), LARGEST_STAKE))
    worth["amount"] = total.number
    for stake in stakes:
        if fixed_stake(card, stake) is None and (unit := min(round(price[stake]), LARGEST_STAKE)) > 0:
            tree = card.tree(stake).with_measures(lambda node: card.tree("fine") if node.name == "fines" else node)
            low, high = max(STAKES[stake][0], -LARGEST_STAKE // unit), min(STAKES[stake][1], LARGEST_STAKE // unit)
            least, most = bounds(tree, limits)
            tree = tree if low <= least and most <= high else build("min", build("max", tree, low), high)
            total = build("+", build("*", tree, unit), total)
    if total.parts:
        worth["formula"] = _place(
            total if bounds(total, limits)[1] <= LARGEST_STAKE else build("min", total, LARGEST_STAKE), code
        )
    return total


def _note_actions(goal: Any, worth: Node) -> None:
    actions = towards = away = 0
    for name, signs in directions(worth).items():
        measure = ALL_MEASURES[name]
        actions |= measure.actions
        goal["with_completions"] |= name in PAID_OUT
        goal["is_particular"] |= measure.growth == measures.PATTERN or (measure.growth == measures.PIPS and -1 in signs)
        if measure.growth == measures.COMPLETION:
            if signs == {1}:
                towards |= measure.actions
            elif signs == {-1}:
                away |= measure.actions
    for name in worth.measures:
        goal["touched_by"] |= ALL_MEASURES[name].actions
        goal["counts_pips"] |= _counts_pips(ALL_MEASURES[name])
    each_service = actions & ~measures.PURCHASE
    if actions & measures.PURCHASE:
        each_service |= measures.ANY_SERVICE
    actions = each_service if actions & measures.ANY_SERVICE or goal["with_completions"] else actions
    goal["opened_by"] = each_service - (each_service >> 15 << 16)
    goal["actions"], goal["towards"], goal["away"] = actions, towards & measures.ANY_USE, away & measures.ANY_USE


def _counts_pips(measure: measures.Measure) -> bool:
    fills_by_pips = measure.actions & (measures.CHAPEL | measures.BANK)
    return measure.growth in (measures.PIPS, measures.PATTERN) or bool(fills_by_pips)


def _place(tree: Node, code: Code) -> int:
    place = len(code)
    code += assemble(tree, SOURCES)
    return place
