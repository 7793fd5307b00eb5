"""What each measure can reach on a sheet. It proves that no formula overflows, and finds goals out of reach.

The score is the exception. What it could come to in theory is far more than it does, so where that would not fit,
the engine checks the real scores as it plays.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Effect, Trigger
from bigday_sim.games.big_day.measures import ALL_MEASURES
from bigday_sim.games.big_day.state import MAX_SCORE, STAKES
from bigday_sim.rules.formulas.bounds import LARGEST, Bounds, bounds
from bigday_sim.rules.formulas.tree import Node

MOST_PICKS = 3
"""In a round, by one player."""
MOST_WIDENINGS = 200


class Reach(NamedTuple):
    """What can happen in a game that the engine lets go on."""

    measures: dict[str, Bounds]
    score_limit: int | None
    """How far from 0 the engine lets a score go. It is None if no score can ever be too large."""


class Use(NamedTuple):
    """A formula, and where it is written."""

    card: InLawCard
    key: str
    tree: Node


def formulas_in(model: Any) -> list[Use]:
    uses = [Use(card, key, card.tree(key)) for card in model.in_play for key in ("measure", *STAKES)]
    return uses + [Use(card, "does", tree) for card, ability in abilities_of(model) for tree in ability.trees]


def abilities_of(model: Any) -> list[tuple[InLawCard, Ability]]:
    """In the order of the file."""
    return [(card, ability) for card in model.held_cards for ability in card.abilities]


def check(model: Any) -> None:
    limits = reach_of(model).measures
    formulas = formulas_in(model)
    for card, key, tree in formulas:
        try:
            bounds(tree, limits | {"round": (0, model.options.max_rounds)} if key == "does" else limits)
        except OverflowError as error:
            raise ValueError(
                f"has a formula that could overflow: a part of cards.{card.name}.{key} could reach {error.args[0]:,} "
                f"with these rules, and the limit is ±{LARGEST:,}. Use smaller numbers, or cap a measure as in "
                "min(money, 20)."
            ) from None


def goals_out_of_reach(model: Any) -> Iterator[str]:
    limits = reach_of(model).measures
    for card in model.in_play:
        low, high = bounds(card.tree(), limits)
        if card.pass_mark is not None and (high < card.pass_mark if card.wants == "most" else low > card.pass_mark):
            reach = [
                f"{name} is from {limits[name][0]} to {limits[name][1]}" for name in dict.fromkeys(card.tree().measures)
            ]
            yield f"Nobody can pass the card {card.name}: with these rules, {', and '.join(reach) or 'it is fixed'}."


@lru_cache(maxsize=256)
def reach_of(model: Any) -> Reach:
    limits = _sheet_bounds(model)
    low, high = _score_in_theory(model, limits)
    reading_the_score = [use.tree for use in formulas_in(model) if "score" in use.tree.measures]

    def held_to(limit: int) -> dict[str, Bounds]:
        return limits | {"score": (max(low, -limit), min(high, limit))}

    def overflows(limit: int) -> bool:
        try:
            for tree in reading_the_score:
                bounds(tree, held_to(limit))
        except OverflowError:
            return True
        return False

    if high - low <= MAX_SCORE and not overflows(MAX_SCORE):
        return Reach(held_to(MAX_SCORE), None)
    limit = max(bisect_left(range(MAX_SCORE + 1), True, key=overflows) - 1, 1)
    return Reach(held_to(limit), limit)


def _sheet_bounds(model: Any) -> dict[str, Bounds]:
    """For every measure but the score, which is left at 0."""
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
    least = {"round": 1, "pips": 1}
    return {name: (least.get(name, 0), most.get(str(each.most), each.most)) for name, each in ALL_MEASURES.items()}


def _most_given(model: Any, stake: str, at_start: int | tuple[int, ...]) -> int:
    amounts = [STAKES[stake][1] if isinstance(each := getattr(card, stake), str) else each for card in model.in_play]
    a_round = max(amounts, default=0)
    if a_round and any(card.each_round for card in model.in_play):
        a_round += STAKES[stake][1]
    given = max(_each_seat(at_start)) + a_round * (model.options.max_rounds + len(model.objectives))
    for effect, times in _effects(model, stake):
        is_fixed = effect.amount.tree.op == "number"
        given += times * (effect.held_to_range(effect.amount.tree.number) if is_fixed else STAKES[stake][1])
    return min(given, state.MOST_GIVEN)


def _effects(model: Any, name: str) -> Iterator[tuple[Effect, int]]:
    """Those of one kind, each with the most times that it can befall one player in a game."""
    rounds = model.options.max_rounds
    for card, ability in abilities_of(model):
        times, is_gained_once = rounds, ability.trigger is Trigger.AT_ONCE and not card.is_event
        if ability.trigger is Trigger.AFTER_A_DIE:
            times = (MOST_PICKS + 1) * rounds
        elif ability.trigger in (Trigger.ONCE, Trigger.AT_THE_END) or is_gained_once:
            times = 1
        for effect in ability.effects:
            if effect.name == name:
                yield effect, times * (state.MAX_PLAYERS - 1 if effect.for_rivals else 1)


def _each_seat(amounts: int | tuple[int, ...]) -> tuple[int, ...]:
    return amounts if isinstance(amounts, tuple) else (amounts,)


def _score_in_theory(model: Any, limits: dict[str, Bounds]) -> Bounds:
    """Points may depend on the score, so its bounds widen until they hold."""
    score = 0, 0
    for _ in range(MOST_WIDENINGS):
        before, score = score, _score_bounds(model, limits | {"score": score})
        if score == before:
            return score
    return _score_bounds(model, limits | {"score": (-MAX_SCORE, MAX_SCORE)})


def _score_bounds(model: Any, limits: dict[str, Bounds]) -> Bounds:
    rows = (*model.chapel.rows, *model.money.rows, model.party.bridesmaids, model.party.best_men)
    starts, passes = _each_seat(model.options.start_points), -(-model.options.max_rounds // max(len(model.deck), 1))
    changes = [(row.points, row.points) for row in rows] + [(min(starts), max(starts))]
    for card in model.in_play:
        times = passes * card.copies if card.when == "round" else 1
        least_gain, most_gain = amount_bounds(card.tree("points"), STAKES["points"], limits)
        _, most_loss = amount_bounds(card.tree("lose_points"), STAKES["lose_points"], limits)
        changes += [(times * least_gain, times * most_gain), (-times * most_loss, 0)]
    for effect, times in _effects(model, "points"):
        from_set_up = limits | {"round": (0, model.options.max_rounds)}
        least_gain, most_gain = amount_bounds(effect.amount.tree, effect.range, from_set_up)
        changes.append((times * least_gain, times * most_gain))
    low, high = sum(min(each, 0) for each, _ in changes), sum(max(each, 0) for _, each in changes)
    return low, high + state.SERVICES * state.BOXES * 6 + limits["money"][1] // 2 + 1


def amount_bounds(amount: Node, held_to: Bounds, limits: dict[str, Bounds]) -> Bounds:
    lowest, highest = held_to
    try:
        low, high = bounds(amount, limits)
    except OverflowError:
        return lowest, highest
    return min(max(low, lowest), highest), min(max(high, lowest), highest)
