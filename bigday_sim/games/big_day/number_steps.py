"""The values that a remedy tries for one stake, amount or goal, from the smallest change to the largest."""

import re
from collections.abc import Iterator

from bigday_sim.core.probes import printable_above, printable_below

FACTOR = re.compile(r"(?<![\w.])(\d+)(?= \*)|(?<=\* )(\d+)\b")
DIVISOR = re.compile(r"(?<=/ )\d+\b")
OUTCOME = re.compile(r"(?<=, )[1-9]\d*(?=, \d+\)|\))")
"""In a formula that starts with `if(`, a number that is one of its two results."""
GOAL = re.compile(r"(?:(?P<sign>[<>])=?| =) (?P<number>\d+)\b(?! [*/+-])")
"""A number that a measure must reach, or stay under."""
MOST_STEPS = 5


def lower(stake: int | str) -> list[int | str]:
    """From the smallest change to the largest. A constant in a formula changes before the formula is wrapped."""
    if isinstance(stake, int):
        return [size if stake > 0 else -size for size in printable_below(abs(stake))]
    if stake == "fines":  # it follows the fine
        return []
    if divisor := DIVISOR.search(stake):
        return [_with(divisor, number) for number in printable_above(int(divisor[0]), 2 * MOST_STEPS)]
    smaller: list[int | str] = []
    if stake.startswith("if(") and (outcome := _largest(OUTCOME, stake)):
        return [_with(outcome, number) for number in printable_below(int(outcome[0]))]
    if factor := FACTOR.search(stake):
        smaller += [re.sub(r"\b1 \* | \* 1\b", "", _with(factor, number)) for number in printable_below(int(factor[0]))]
    whole = _as_one_term(str(smaller[-1]) if smaller else stake)
    return smaller + [f"{whole} / {number}" for number in printable_above(1, MOST_STEPS)]


def higher(stake: int | str) -> list[int | str]:
    if isinstance(stake, int):
        return [size if stake >= 0 else -size for size in printable_above(abs(stake), MOST_STEPS)]
    if factor := FACTOR.search(stake):
        return [_with(factor, number) for number in printable_above(int(factor[0]), MOST_STEPS)]
    if stake.startswith("if(") and (outcome := _largest(OUTCOME, stake)):
        return [_with(outcome, number) for number in printable_above(int(outcome[0]), MOST_STEPS)]
    return [] if stake == "fines" else [f"{number} * {_as_one_term(stake)}" for number in (2, 3)]


def _largest(number: re.Pattern[str], formula: str) -> re.Match[str] | None:
    return max(number.finditer(formula), key=lambda found: int(found[0]), default=None)


def _as_one_term(formula: str) -> str:
    return formula if re.fullmatch(r"\w+(\([^()]*\))?", formula) else f"({formula})"


def moved_goals(formula: str, harder: bool) -> Iterator[list[str]]:
    """For each goal in the formula, the formulas in which it has moved."""
    for goal in GOAL.finditer(formula):
        numbers = steps_from(int(goal["number"]), 1 if harder == (goal["sign"] != "<") else -1)
        yield [f"{formula[: goal.start('number')]}{number}{formula[goal.end() :]}" for number in numbers]


def steps_from(goal: int, step: int) -> list[int]:
    """A goal of 0 says "none at all", which is an idea and not an amount, so no goal moves to it or from it."""
    stride = step * max(abs(goal) // 8, 1)
    return [number for number in range(goal + stride, goal + (MOST_STEPS + 1) * stride, stride) if number * goal > 0]


def _with(found: re.Match[str], number: int) -> str:
    return f"{found.string[: found.start()]}{number}{found.string[found.end() :]}"
