"""What each measure can reach on a sheet. It proves that no formula overflows, and finds goals out of reach."""

from collections.abc import Iterator
from typing import Any

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.measures import MEASURES, SOURCES
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.formulas.bounds import LARGEST, Bounds, bounds
from bigday_sim.rules.formulas.bytecode import assemble
from bigday_sim.rules.formulas.tree import Node

MAX_SCORE_RANGE = 16_000
MOST_PICKS = 3
"""In a round, by one player."""


def check(model: Any) -> None:
    limits = measure_bounds(model)
    formulas = [(card, key) for card in model.in_play for key in ("measure", *STAKES)]
    for card, key in formulas:
        _bounds(card, key, limits)
    steps = sum(len(assemble(card.tree(key), SOURCES)) for card, key in formulas if card.tree(key).op != "number")
    if steps >= state.MAX_CODE:
        raise ValueError(f"has formulas of {steps:,} steps in all, and the limit is {state.MAX_CODE:,}; shorten some.")


def goals_out_of_reach(model: Any) -> Iterator[str]:
    limits = measure_bounds(model)
    for card in model.in_play:
        low, high = _bounds(card, "measure", limits)
        if card.pass_mark is not None and (high < card.pass_mark if card.wants == "most" else low > card.pass_mark):
            reach = [
                f"{name} is from {limits[name][0]} to {limits[name][1]}" for name in dict.fromkeys(card.tree().measures)
            ]
            yield f"Nobody can pass the card {card.name}: with these rules, {', and '.join(reach) or 'it is fixed'}."


def measure_bounds(model: Any) -> dict[str, Bounds]:
    pink, blue = (sum(getattr(row, side) for row in model.chapel.rows) for side in ("pink", "blue"))
    money, rounds = sum(row.circles for row in model.money.rows), model.options.max_rounds
    most = {
        "pink": pink,
        "blue": blue,
        "guests": pink + blue,
        "side": max(pink, blue),
        "money": money,
        **{name: row.circles for name, row in model.party},
        "chapel_rows": len(model.chapel.rows),
        "money_rows": len(model.money.rows),
        "hearts": len(model.happiness.cash),
        "rounds": rounds,
        "picks": MOST_PICKS * rounds,
        "rows": len(model.chapel.rows) + len(model.money.rows) + 2,
        "rerolls": money // model.options.reroll_every + _most_given(model, "rerolls", model.options.start_rerolls),
        "nudges": _most_given(model, "nudges", 0),
        "cards": rounds + len(model.objectives),
        "fines": (state.MAX_PLAYERS - 1) * STAKES["fine"][1],
        "score": 0,
    }
    limits = {name: (int(name == "round"), most.get(str(each.most), each.most)) for name, each in MEASURES.items()}
    for _ in range(200):  # points may depend on the score, so its bounds widen until they hold
        before, limits["score"] = limits["score"], _score_bounds(model, limits)
        if limits["score"] == before:
            return limits
    return limits | {"score": _score_bounds(model, limits | {"score": (-MAX_SCORE_RANGE, MAX_SCORE_RANGE)})}


def _most_given(model: Any, stake: str, at_start: int | tuple[int, ...]) -> int:
    amounts = [STAKES[stake][1] if isinstance(each := getattr(card, stake), str) else each for card in model.in_play]
    a_round = max(amounts, default=0) + STAKES[stake][1] * any(card.each_round for card in model.in_play) * any(amounts)
    return min(
        max(_each_seat(at_start)) + a_round * (model.options.max_rounds + len(model.objectives)), state.MOST_GIVEN
    )


def _each_seat(amounts: int | tuple[int, ...]) -> tuple[int, ...]:
    return amounts if isinstance(amounts, tuple) else (amounts,)


def _score_bounds(model: Any, limits: dict[str, Bounds]) -> Bounds:
    rows = (*model.chapel.rows, *model.money.rows, model.party.bridesmaids, model.party.best_men)
    starts, passes = _each_seat(model.options.start_points), -(-model.options.max_rounds // max(len(model.deck), 1))
    changes = [(row.points, row.points) for row in rows] + [(min(starts), max(starts))]
    for card in model.in_play:
        times = passes * card.copies if card.when == "round" else 1
        gain, loss = (stake_bounds(card, stake, limits) for stake in ("points", "lose_points"))
        changes += [(times * gain[0], times * gain[1]), (-times * loss[1], 0)]
    low, high = sum(min(each, 0) for each, _ in changes), sum(max(each, 0) for _, each in changes)
    high += state.SERVICES * state.BOXES * 6 + limits["money"][1] // 2 + 1
    if high - low > MAX_SCORE_RANGE:
        raise ValueError(
            f"lets scores differ by {high - low:,}, and the limit is {MAX_SCORE_RANGE:,}; lower the `points` of its "
            "rows or cards, cap a formula as in min(x, 20), or lower options.max_rounds."
        )
    return low, high


def stake_bounds(card: InLawCard, stake: str, limits: dict[str, Bounds]) -> Bounds:
    low, high = (min(max(end, STAKES[stake][0]), STAKES[stake][1]) for end in _bounds(card, stake, limits))
    return low, high


def _bounds(card: InLawCard, key: str, limits: dict[str, Bounds]) -> Bounds:
    tree: Node = card.tree(key)
    try:
        return bounds(tree, limits)
    except OverflowError as error:
        raise ValueError(
            f"has a formula that could overflow: a part of cards.{card.name}.{key} could reach {error.args[0]:,} with "
            f"these rules, and the limit is ±{LARGEST:,}. Use smaller numbers, or cap a measure as in min(money, 20)."
        ) from None
