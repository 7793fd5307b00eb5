"""Turns a card's formula into one that tells a bot how near it is to winning the card.

A condition is a cliff, and a bot needs a slope: `a >= b` is `b - a` away, `and` adds the distances, and `or` takes the
least. Progress is in eighths of a typical move, and from 0 up the condition holds.
"""

from collections import defaultdict

from bigday_sim.games.big_day.measures import ALL_MEASURES, PIPS
from bigday_sim.rules.formulas.bounds import bounds
from bigday_sim.rules.formulas.tree import Node, build

A_MOVE, OUT_OF_REACH = 8, -400
TYPICAL_PIPS = 4
OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def progress(condition: Node, last_round: int | None, wanted: bool = True) -> Node:
    """With a `last_round` there is time to wait, so what will hold by then counts as holding now."""
    if condition.op == "not":
        return progress(condition.parts[0], last_round, not wanted)
    if condition.op in ("and", "or"):
        parts = [progress(part, last_round, wanted) for part in condition.parts]
        if (condition.op == "or") == wanted:
            return build("max", *parts)
        total = build("min", parts[0], 0)
        for part in parts[1:]:
            total = build("+", total, build("min", part, 0))
        return total
    if not (step := typical_step(condition)):
        only_round = set(condition.measures) == {"round"}
        if last_round and only_round and bounds(condition, {"round": (last_round, last_round)})[0] == wanted:
            return build("number")
        return build("*", build("=", condition, int(not wanted)), OUT_OF_REACH)
    sign, (first, second) = condition.op if wanted else OPPOSITES[condition.op], condition.parts
    if first.op == ("min" if sign[0] == ">" else "max") and sign[0] in "<>":  # each part must get there
        return progress(build("and", *(build(sign, part, second) for part in first.parts)), last_round)
    lead = build("-", second, first) if sign[0] == "<" else build("-", first, second)
    if sign in ("=", "!="):
        lead = build("*", build("abs", lead), -1) if sign == "=" else build("-", build("!=", first, second), 1)
    elif sign in "<>":
        lead = build("-", lead, 1)
    return build("*", lead, round(A_MOVE / step)) if step <= A_MOVE else build("/", lead, round(step / A_MOVE))


def typical_step(node: Node) -> float:
    """How much one move of the player's own changes it."""
    if node.op == "measure":
        measure = ALL_MEASURES[node.name]
        return 0 if not measure.actions else TYPICAL_PIPS if measure.growth == PIPS else 1
    step = 0 if node.op in ("left", "right") else max(map(typical_step, node.parts), default=0)
    if node.op == "*":
        return step * max(abs(part.number) if part.op == "number" else 2 for part in node.parts)
    return max(step / node.parts[1].number, 1) if step and node.op == "/" else step


def directions(node: Node, sign: int = 1) -> dict[str, set[int]]:
    """For each measure of the player's own: whether more of it can raise the value (1), lower it (-1), or both."""
    found: dict[str, set[int]] = defaultdict(set)
    if node.op == "measure":
        found[node.name].add(sign)
    factor = node.op == "*" and next((part.number for part in node.parts if part.op == "number"), 1)
    for place, part in enumerate(() if node.op in ("left", "right") else node.parts):
        falls = (
            node.op == "not" or factor < 0 or (node.op, place) in (("-", 1), (">", 1), (">=", 1), ("<", 0), ("<=", 0))
        )
        either = node.op in ("abs", "=", "!=") or (node.op, place) == ("if", 0)
        for name, signs in directions(part, -sign if falls else sign).items():
            found[name] |= {1, -1} if either else signs
    return found
