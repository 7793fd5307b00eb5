"""A formula in English. A measure's noun has its singular and plural in brackets: `best (man|men)`."""

import re
from collections.abc import Mapping

from bigday_sim.rules.formulas.tree import COMPARISONS, OVER_ALL, SCOPES, Node

ARITHMETIC = {"+": "plus", "-": "minus", "*": "times"}
AMOUNTS = dict(
    zip(COMPARISONS, ("exactly", "anything but", "fewer than", "at most", "more than", "at least"), strict=True)
)
RELATIONS = dict(
    zip(COMPARISONS, ("is", "is not", "is less than", "is at most", "is more than", "is at least"), strict=True)
)
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
AGAINST_A_NEIGHBOUR = {">": "more {} than", "<": "fewer {} than", ">=": "at least as many {} as", "=": "as many {} as"}
AGAINST_ALL = {
    **dict.fromkeys([("=", "most"), (">=", "most")], "nobody has more {} than they do"),
    **dict.fromkeys([("=", "least"), ("<=", "least")], "nobody has fewer {} than they do"),
    ("<", "most"): "someone has more {} than they do",
    (">", "least"): "someone has fewer {} than they do",
}
OF_THINGS = {"most": "the most {} that anyone has", "least": "the fewest {} that anyone has", "total": "everyone's {}"}
OF_NUMBERS = {"most": "highest", "least": "lowest", "total": "sum"}


def noun(pattern: str, count: int = 2) -> str:
    return re.sub(r"\((\w*)\|(\w*)\)", r"\1" if abs(count) == 1 else r"\2", pattern)


def joined(words: list[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else "".join(words)


class Words:
    """A noun that starts with `the` is not something that a player has, as `the round` is not."""

    def __init__(self, nouns: Mapping[str, str], facts: Mapping[str, str]) -> None:
        """`facts` has a clause for each measure that is true or false, such as `the die is green`."""
        self._nouns, self._facts = nouns, facts

    def things(self, node: Node, count: int = 2) -> str | None:
        """A noun for what can be counted, such as `guests`, or None for a formula that has none."""
        if node.op == "measure" and not self._nouns[node.name].startswith("the "):
            return noun(self._nouns[node.name], count)
        if node.op == "gained" and (inner := self.things(node.parts[0], count)) and node.parts[0].op == "measure":
            return (
                f"{inner} this round"
                if inner.endswith(("spent", "taken", "used", "won"))
                else f"new {inner} this round"
            )
        if node.op == "new" and node.parts[0].op == "measure" and (inner := self.things(node.parts[0], count)):
            return f"new {inner} from this die"
        if node.op == "+" and all(part.op in ("+", "measure") for part in node.walk()):
            each = [self.things(part) for part in node.walk() if part.op == "measure"]
            return f"{joined(list(filter(None, each)))} together" if all(each) else None
        return None

    def number(self, node: Node) -> str:
        """Each part is put into words only once, or a long sum would take time that doubles with each term."""
        match node.op:
            case "number":
                return str(node.number)
            case _ if node.op in ("measure", "gained", "new") and (things := self.things(node)):
                return f"their {things}"
            case "measure":
                return self._nouns[node.name]
            case _ if node.is_condition:
                return f"1 if {self.condition(node)}, and otherwise 0"
            case "-" if node.parts[0] == Node("number"):
                return f"minus {self.bracketed(node.parts[1])}"
            case "+" | "-" | "*":
                first, second = node.parts
                in_one_run = first.op in ("*" if node.op == "*" else "+-")
                start = self.number(first) if in_one_run else self.bracketed(first)
                return f"{start} {ARITHMETIC[node.op]} {self.bracketed(second)}"
            case "if":
                if_so, if_not = map(self.bracketed, node.parts[1:])
                return f"{if_so} if {self.condition(node.parts[0])}, and otherwise {if_not}"
        parts = list(map(self.bracketed, node.parts))
        match node.op:
            case "/":
                return f"{parts[0]} divided by {parts[1]}, rounded down"
            case "min" | "max":
                extreme = {"min": ("lower", "lowest"), "max": ("higher", "highest")}[node.op][len(parts) > 2]
                return f"the {extreme} of {joined(parts)}"
            case "abs":
                return f"{parts[0]} without its sign"
            case "gained":
                return f"this round's change in {parts[0]}"
            case "new":
                return f"this die's change in {parts[0]}"
            case _ if node.op in OVER_ALL and (things := self.things(node.parts[0])):
                return OF_THINGS[node.op].format(things)
            case _ if node.op in OVER_ALL:
                return f"the {OF_NUMBERS[node.op]}, over all players, of {parts[0]}"
        if things := self.things(node.parts[0]):
            return f"their {node.op}-hand neighbour's {things}"
        return f"{parts[0]} for the player on their {node.op}"

    def condition(self, node: Node) -> str:
        if node.op in ("and", "or"):
            parts = [f"({self.condition(p)})" if p.op not in COMPARISONS else self.condition(p) for p in node.parts]
            return joined(parts, node.op)
        if node.op == "not":
            return f"it is not so that ({self.condition(node.parts[0])})"
        if node.op in ("left", "right"):
            return f"for the player on their {node.op}, {self.condition(node.parts[0])}"
        sign, (first, second) = node.op, node.parts
        if first.name in self._facts:
            return self._facts[first.name]
        if first.op == "number" and second.op != "number":
            sign, first, second = MIRRORED[sign], second, first
        if second.op == "number" and (things := self.things(first, second.number)):
            return f"they have {AMOUNTS[sign]} {second.number} {things}"
        if (sign, second.op) in AGAINST_ALL and second.parts[0] == first and (things := self.things(first)):
            return AGAINST_ALL[sign, second.op].format(things)
        is_neighbours = second.op in ("left", "right") and second.parts[0] == first
        if is_neighbours and sign in AGAINST_A_NEIGHBOUR and (things := self.things(first)):
            return f"they have {AGAINST_A_NEIGHBOUR[sign].format(things)} the player on their {second.op}"
        return f"{self._count(first)} {RELATIONS[sign]} {self._count(second)}"

    def _count(self, node: Node) -> str:
        return re.sub("^their ", "the number of their ", self.bracketed(node))

    def bracketed(self, node: Node) -> str:
        is_simple = not node.parts or (node.op in SCOPES and node.parts[0].op == "measure")
        return self.number(node) if is_simple else f"({self.number(node)})"
