"""Formulas that have a value, but almost surely not the one that their writer meant."""

import re

from bigday_sim.rules.formulas.parser import Language, parse
from bigday_sim.rules.formulas.tokens import FormulaError, Token, tokenize
from bigday_sim.rules.formulas.tree import Node

THOUSANDS = re.compile(r",0\d\d\b")
STARTS_A_CLAUSE = ("(", ",", "and", "or", "not")


def refuse_slips(text: str, language: Language) -> None:
    """The text must be one that `parse` accepts."""
    tokens, tree = tokenize(text, language.measures), parse(text, language).tree
    for index, (first, sign, second) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if not first.text.isdecimal():
            continue
        starts_a_clause = index == 0 or tokens[index - 1].text in STARTS_A_CLAUSE
        advice = None
        if sign.text == "/" and second.text.isdecimal():
            advice = _fraction(int(first.text), int(second.text), tree)
        elif sign.text == "+" and starts_a_clause and second.text in language.measures:
            advice = _at_least(text, first, sign, second, is_whole_formula=len(tokens) == 3)
        elif sign.text == "," and THOUSANDS.match(text, sign.start):
            advice = "a comma separates a function's parts; write a thousand as 1000."
        if advice:
            raise FormulaError(text, first.start, advice)


def _fraction(above: int, below: int, tree: Node) -> str | None:
    """`money * 1/2` divides last, and is right. `1/2 * money` divides first, and is always 0."""
    divides_first = any(node.op == "/" and not node.measures and node.parts[1].number == below for node in tree.walk())
    if not divides_first or above % below == 0:
        return None
    amount = next(iter(tree.measures), "x")
    better = f"{amount} / {below}" if above == 1 else f"{amount} * {above} / {below}"
    return f"{above}/{below} is rounded down to {above // below} before anything else; divide last, as in {better}."


def _at_least(text: str, number: Token, sign: Token, measure: Token, is_whole_formula: bool) -> str | None:
    """`20+ guests` and `20+guests` are how a card says "at least". `20 + guests` and `1+cake+dj` are sums."""
    touches_the_number = text[sign.start - 1].isdecimal()
    stands_apart = text[sign.start + 1].isspace()
    if touches_the_number and (stands_apart or is_whole_formula):
        amount, name = number.text, measure.text
        return f"for at least {amount}, write {name} >= {amount}. For a sum, write {amount} + {name}."
    return None
