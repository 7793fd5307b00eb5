"""The cards that a heuristic must work out move by move: formulas, objectives, and stakes that depend on the sheet."""

from typing import Any

from bigday_agents.big_day.progress import A_MOVE, directions, progress, typical_step
from bigday_sim.compiler.layout import Memory, Short, Struct, allocate
from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.measures import MEASURES, SOURCES
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.formulas.bytecode import Code, Instruction, assemble
from bigday_sim.rules.formulas.tree import Node, build

REWARDS, PUNISHMENTS = ("reward", "cash", "points", "rerolls", "nudges"), ("penalty", "fine", "lose_points")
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
    actions: int
    """A bit for each that can change its worth, as in `Measure.actions`."""
    towards: int
    """Those that only begin something that it counts when complete, as are the next."""
    away: int
    is_particular: bool
    """Whether a lower die may suit it better."""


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
    goals, code = allocate(Goal, max(len(cards), 1)), [(0, 0, 0, 0)]
    for goal, card, price in zip(goals, cards, prices, strict=False):
        goal["objective"] = rules.objectives.index(card) if card.when != "round" else -1
        nearness = _nearness(goal, card, rules.options.max_rounds)
        goal["progress"] = _place(nearness, code)
        prize, loss = (
            _worth(goal[key], card, kind, price, code) for key, kind in (("prize", REWARDS), ("loss", PUNISHMENTS))
        )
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


def _worth(worth: Any, card: InLawCard, stakes: tuple[str, ...], price: dict[str, float], code: Code) -> Node:
    fixed = sum(price[stake] * (fixed_stake(card, stake) or 0) for stake in stakes)
    total = Node("number", number=min(max(round(fixed), -LARGEST_STAKE), LARGEST_STAKE))
    worth["amount"] = total.number
    for stake in stakes:
        if fixed_stake(card, stake) is None and (unit := min(round(price[stake]), LARGEST_STAKE)) > 0:
            tree = card.tree(stake).with_measures(lambda node: card.tree("fine") if node.name == "fines" else node)
            low, high = max(STAKES[stake][0], -LARGEST_STAKE // unit), min(STAKES[stake][1], LARGEST_STAKE // unit)
            total = build("+", build("*", build("min", build("max", tree, low), high), unit), total)
    if total.parts:
        worth["formula"] = _place(build("min", total, LARGEST_STAKE), code)
    return total


def _note_actions(goal: Any, worth: Node) -> None:
    actions = towards = away = 0
    for name, signs in directions(worth).items():
        measure = MEASURES[name]
        actions |= measure.actions
        goal["is_particular"] |= measure.growth == measures.PATTERN or (measure.growth == measures.PIPS and -1 in signs)
        if measure.growth == measures.COMPLETION:
            towards, away = towards | measure.actions * (signs == {1}), away | measure.actions * (signs == {-1})
    goal["actions"], goal["towards"], goal["away"] = actions, towards & measures.ANY_USE, away & measures.ANY_USE


def _place(tree: Node, code: Code) -> int:
    place = len(code)
    code += assemble(tree, SOURCES)
    return place
