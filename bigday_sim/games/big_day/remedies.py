"""The changes that are tried, to mend a card or to level the seats. Each keeps the card's idea: what is counted, and
which way, never changes, and neither does any stake of the designer's own go down to nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bigday_sim.core.probes import Changes, Ladder, Remedies, printable_above, printable_below
from bigday_sim.games.big_day.card_model import NOT_TAKEN

PRIZES = ("points", "cash", "lose_points", "fine", "rerolls", "nudges")
HEARTS = ("reward", "penalty")
FACTOR = re.compile(r"(?<![\w.])(\d+)(?= \*)|(?<=\* )(\d+)\b")
DIVISOR = re.compile(r"(?<=/ )\d+\b")
OUTCOME = re.compile(r"(?<=, )[1-9]\d*(?=, \d+\)|\))")
"""In a formula that starts with `if(`, a number that is one of its two results."""
GOAL = re.compile(r"(?:(?P<sign>[<>])=?| =) (?P<number>\d+)\b(?! [*/+-])")
"""A number that a measure must reach, or stay under."""
MOST_STEPS = 5


class InLawRemedies(Remedies):
    seat_bonuses = ("start_money", "start_points")

    def weaker(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        prizes = {key: _lower(card[key]) for key in PRIZES if card.get(key)}
        yield from ([{key: amount} for amount in amounts] for key, amounts in prizes.items())
        hearts = {key: _lower(card[key]) for key in HEARTS if card.get(key)}
        yield from ([{key: amount} for amount in amounts] for key, amounts in hearts.items())
        if isinstance(card["points"], int) and card["points"] < 0:  # the points are the price of another prize
            yield [{"points": -amount} for amount in printable_above(-card["points"], MOST_STEPS)]
        if isinstance(card["copies"], int):
            yield [{"copies": copies} for copies in printable_below(card["copies"])]
        # A heart comes with every card unless it is turned off, so it may go if another stake stays.
        without_hearts = [{key: 0} for key in hearts if prizes or len(hearts) > 1]
        if prizes and len(hearts) > 1:
            without_hearts.append(dict.fromkeys(hearts, 0))
        yield without_hearts
        yield from _goals(card, harder=True)
        yield from _goals(card, harder=False)
        together = _together(prizes)
        yield together
        yield [rung | {"copies": 1} for rung in together if card["copies"] != 1]
        yield from ([rung | others for rung in together] for others in without_hearts)

    def livelier(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        yield from _goals(card, harder=False)
        yield from _goals(card, harder=True)
        own = [key for key in (*PRIZES, *HEARTS) if card.get(key)]
        for key in own or [key for key in ("points",) if key not in NOT_TAKEN[card.get("when", "round")]]:
            yield [{key: amount} for amount in _higher(card[key])]


def _lower(stake: int | str) -> list[int | str]:
    """From the smallest change to the largest. A constant in a formula changes before the formula is wrapped."""
    if isinstance(stake, int):
        return [size if stake > 0 else -size for size in printable_below(abs(stake))]
    if stake == "fines":  # it follows the fine
        return []
    if divisor := DIVISOR.search(stake):
        return [_with(divisor, number) for number in printable_above(int(divisor[0]), 2 * MOST_STEPS)]
    lower: list[int | str] = []
    if stake.startswith("if(") and (outcome := _largest(OUTCOME, stake)):
        return [_with(outcome, number) for number in printable_below(int(outcome[0]))]
    if factor := FACTOR.search(stake):
        lower += [re.sub(r"\b1 \* | \* 1\b", "", _with(factor, number)) for number in printable_below(int(factor[0]))]
    whole = _as_one_term(str(lower[-1]) if lower else stake)
    return lower + [f"{whole} / {number}" for number in printable_above(1, MOST_STEPS)]


def _higher(stake: int | str) -> list[int | str]:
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


def _together(prizes: Mapping[str, list[int | str]]) -> Ladder:
    """Every prize goes down its own ladder, a rung at a time."""
    rungs = max(map(len, prizes.values()), default=0)
    ladder: Ladder = [
        {key: amounts[rung * len(amounts) // rungs] for key, amounts in prizes.items() if amounts}
        for rung in range(rungs)
    ]
    return ladder or [{}]


def _goals(card: Mapping[str, Any], harder: bool) -> Iterator[Ladder]:
    if card.get("goal") is not None:
        step = 1 if harder == (card["wants"] == "most") else -1
        yield [{"goal": goal} for goal in _steps_from(card["goal"], step)]
    for goal in GOAL.finditer(measure := " + ".join(card["measure"])):
        step = 1 if harder == (goal["sign"] != "<") else -1
        rungs: list[Changes] = []
        for number in _steps_from(int(goal["number"]), step):
            rungs.append({"measure": f"{measure[: goal.start('number')]}{number}{measure[goal.end() :]}"})
        yield rungs


def _steps_from(goal: int, step: int) -> list[int]:
    """A goal of 0 says "none at all", which is an idea and not an amount, so no goal moves to it or from it."""
    stride = step * max(abs(goal) // 8, 1)
    return [number for number in range(goal + stride, goal + (MOST_STEPS + 1) * stride, stride) if number * goal > 0]


def _with(found: re.Match[str], number: int) -> str:
    return f"{found.string[: found.start()]}{number}{found.string[found.end() :]}"
