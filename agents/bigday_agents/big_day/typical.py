"""A typical sheet in mid-game and typical uses of a die, for guessing what an ability will give before it has."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.measures import ALL_MEASURES
from bigday_sim.games.big_day.state import COLOURS, GREEN, PARTY_PIPS, SERVICE_NAMES, SERVICES
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.tree import Node

DICE_A_ROUND, ROUNDS_LEFT = 2, 5
COMPLETING = 1 / 3
"""The share of uses that complete a service or a row."""
IN_MID_GAME = dict.fromkeys(SERVICE_NAMES, 3) | {
    **dict.fromkeys(("pink_guests", "blue_guests", "money", "boxes", "round", "hearts"), 6),
    **dict.fromkeys(("guests", "spent", "empty_hearts"), 11),
    **dict.fromkeys(("total_money", "score"), 22),
    **dict.fromkeys(("rows", "guest_gap", "pink_dice", "blue_dice", "green_dice", "rerolls_used"), 3),
    **dict.fromkeys(("nudges", "tokens"), 0),
}
"""Any other measure is at 1."""


class Use(NamedTuple):
    chance: float
    colour: int
    pips: int
    actions: int
    """As in `Measure.actions`."""
    completes: bool


def sheet(limits: Mapping[str, Bounds], times: int = 1) -> dict[str, int]:
    """With `times` at 2, it is a sheet at the end of a game."""
    return {name: min(max(times * IN_MID_GAME.get(name, 1), low), high) for name, (low, high) in limits.items()}


def uses() -> Iterator[Use]:
    """Their chances add up to 1."""
    kinds = [(0.3 / SERVICES, 2 * each // SERVICES, 1 << each | measures.PURCHASE) for each in range(SERVICES)]
    kinds += [(0.15, side, 1 << measures.SEATING + side) for side in range(2)]
    kinds += [(0.05, side, 1 << measures.JOINING + side) for side in range(2)]
    for share, colour, actions in [*kinds, (0.3, GREEN, measures.BANK)]:
        most = PARTY_PIPS if actions & measures.PARTY else 6
        for pips in range(1, most + 1):
            chance = share * pips / sum(range(most + 1))  # players choose the higher dice
            yield Use(chance * COMPLETING, colour, pips, actions, True)
            yield Use(chance * (1 - COMPLETING), colour, pips, actions, False)


def with_die(values: Mapping[str, int], use: Use) -> dict[str, int]:
    colours = {f"is_{name}": int(colour == use.colour) for colour, name in enumerate(COLOURS)}
    return {**values, **colours, "pips": use.pips, "is_last_die": int(use.completes)}


def after(tree: Node, values: Mapping[str, int], use: Use) -> Node:
    """The formula, with each new(x) worked out for this use."""

    def change(call: Node) -> Node:
        grown = {name: values[name] + _growth(name, use) for name in call.measures}
        return Node("number", number=value_on(call.parts[0], grown) - value_on(call.parts[0], values))

    return tree.with_calls("new", change)


def value_on(tree: Node, values: Mapping[str, int]) -> int:
    """Every player is taken to have this sheet, and to have gained a fifth of it this round."""
    tree = tree.with_calls("gained", lambda call: Node("number", number=-(-value_on(call.parts[0], values) // 5)))
    try:
        return sum(bounds(tree, {name: (values[name], values[name]) for name in tree.measures})) // 2
    except OverflowError:
        return 0


def _growth(name: str, use: Use) -> int:
    measure, banked = ALL_MEASURES[name], use.pips if use.colour == GREEN else 0
    paid, reward = use.pips if use.actions & measures.PURCHASE else 0, 3 if use.completes else 0
    special = {"money": banked - paid + reward, "total_money": banked + reward, "score": 3 * reward}
    special["empty_hearts"] = -use.completes
    if name in special:
        return special[name]
    if not measure.actions & use.actions:
        return 0
    return {measures.PIPS: use.pips, measures.COUNT: 1}.get(measure.growth, int(use.completes))
