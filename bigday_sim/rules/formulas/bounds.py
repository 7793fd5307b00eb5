"""The least and the most that a formula can give, by interval arithmetic. The truth may be narrower, never wider."""

from collections.abc import Mapping
from typing import TypeAlias

from bigday_sim.rules.formulas.tree import COMPARISONS, Node

Bounds: TypeAlias = tuple[int, int]
LARGEST = 32_000
"""What fits in a lane, with room for the marks that stand for no value."""
MOST_PLAYERS = 5


def bounds(node: Node, measures: Mapping[str, Bounds]) -> Bounds:
    """Raises OverflowError, with the number, if any part could leave a lane's range."""
    low, high = _combine(node, [bounds(part, measures) for part in node.parts], measures)
    if max(-low, high) > LARGEST:
        raise OverflowError(high if high > LARGEST else low)
    return low, high


def _combine(node: Node, parts: list[Bounds], measures: Mapping[str, Bounds]) -> Bounds:
    if not parts:
        return measures[node.name] if node.op == "measure" else (node.number, node.number)
    lows, highs = zip(*parts, strict=True)
    (low, high), (other_low, other_high) = parts[0], parts[-1]
    match node.op:
        case "+":
            return low + other_low, high + other_high
        case "total":
            return min(low, MOST_PLAYERS * low), max(high, MOST_PLAYERS * high)
        case "-" | "gained" | "new":
            return low - other_high, high - other_low
        case "*":
            corners = [a * b for a in parts[0] for b in parts[1]]
            return min(corners), max(corners)
        case "/":
            return low // other_low, high // other_low
        case "min" | "and":
            return min(lows), min(highs)
        case "max" | "or":
            return max(lows), max(highs)
        case "not":
            return 1 - high, 1 - low
        case "abs":
            return max(low, -high, 0), max(-low, high)
        case "if" if low == high:
            return parts[1 if low else 2]
        case "if":
            return min(lows[1:]), max(highs[1:])
        case sign if sign in COMPARISONS:
            return _comparison(sign, low - other_high, high - other_low)
    return low, high


def _comparison(sign: str, least_lead: int, most_lead: int) -> Bounds:
    can_be = {"<": least_lead < 0, "=": least_lead <= 0 <= most_lead, ">": most_lead > 0}
    passes = "<>" if sign == "!=" else sign
    answers = [order in passes for order, possible in can_be.items() if possible]
    return int(all(answers)), int(any(answers))
