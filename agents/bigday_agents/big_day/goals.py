"""The cards that a heuristic must work out move by move: formulas, objectives, and stakes that depend on the sheet."""

from typing import Any

from bigday_agents.big_day.progress import A_MOVE, directions, progress, typical_step
from bigday_sim.compiler.layout import Memory, Short, Struct, allocate, array
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.limits import reach_of
from bigday_sim.games.big_day.measures import MEASURES, SOURCES
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.bytecode import END, Code, Instruction, Step, assemble
from bigday_sim.rules.formulas.tree import Node, build

REWARDS, PUNISHMENTS = ("reward", "cash", "points", "rerolls", "nudges"), ("penalty", "fine", "lose_points")
PAID_OUT = ("money", "total_money", "rerolls", "hearts", "empty_hearts", "score")
CHANCES = (0, 1, 1, 1, 2, 2, 3, 4, 6, 8, 10, 13, 17, 20, 23, 26, 48, 51, 54, 56, 58, 60, 61, 62)
"""Of winning a goal, in 64ths, from far off to well ahead. The jump is where it is met."""
LARGEST_STAKE = 2000


class Worth(Struct):
    """In the units of `Prices`."""

    formula: int
    """A place in the code, or 0 for the fixed amount."""
    amount: Short


class Goal(Struct):
    objective: int
    """Its number, or -1 for a card of the deck."""
    progress: int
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


def fixed_stake(card: InLawCard, stake: str) -> int | None:
    """None for one that depends on the position. A share of the fines is taken to be one player's fine."""
    amount = getattr(card, stake)
    if amount == "fines":
        amount = card.fine
    return amount if isinstance(amount, int) else None


def is_goal(card: InLawCard) -> bool:
    return card.when != "round" or not card.is_simple_sum or any(fixed_stake(card, each) is None for each in STAKES)


def pack_goals(rules: Any, prices: list[dict[str, float]]) -> tuple[Memory, Memory]:
    """The goals and their code. `prices` has, for each goal, the worth of one unit of each stake."""
    cards = [card for card in rules.in_play if is_goal(card)]
    goals, code = allocate(Goal, max(len(cards), 1)), [Step(END)]
    limits = reach_of(rules).measures
    for goal, card, price in zip(goals, cards, prices, strict=False):
        goal["objective"] = rules.objectives.index(card) if card.when != "round" else -1
        nearness = _nearness(goal, card, rules.options.max_rounds)
        goal["progress"] = _place(nearness, code)
        prize, loss = (
            _worth(goal[key], card, kind, price, limits, code)
            for key, kind in (("prize", REWARDS), ("loss", PUNISHMENTS))
        )
        goal["has_fixed_stakes"] = not prize.parts and not loss.parts
        worths = [(prize.number + loss.number) * chance // 64 for chance in CHANCES]
        goal["by_nearness"][: len(CHANCES)] = worths if goal["has_fixed_stakes"] else CHANCES
        _note_actions(goal, build("-", build("+", nearness, prize), loss))
    packed = allocate(Instruction, len(code))
    packed[:] = code
    return goals, packed


def _nearness(goal: Any, card: InLawCard, last_round: int) -> Node:
    tree = card.tree()
    if card.pass_mark is None:
        goal["is_contest"], goal["scale"] = True, max(round(8 * A_MOVE / max(typical_step(tree), 1)), 1)
        return tree if card.wants == "most" else build("*", tree, -1)
    test = tree if tree.is_condition else build(">=" if card.wants == "most" else "<=", tree, card.pass_mark)
    return progress(test, None if card.when == "round" else last_round)


def _worth(
    worth: Any, card: InLawCard, stakes: tuple[str, ...], price: dict[str, float], limits: dict[str, Bounds], code: Code
) -> Node:
    fixed = sum(price[stake] * (fixed_stake(card, stake) or 0) for stake in stakes)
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
        measure = MEASURES[name]
        actions |= measure.actions
        goal["with_completions"] |= name in PAID_OUT
        goal["is_particular"] |= measure.growth == measures.PATTERN or (measure.growth == measures.PIPS and -1 in signs)
        if measure.growth == measures.COMPLETION:
            if signs == {1}:
                towards |= measure.actions
            elif signs == {-1}:
                away |= measure.actions
    for name in worth.measures:
        goal["touched_by"] |= MEASURES[name].actions
        goal["counts_pips"] |= _counts_pips(MEASURES[name])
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
