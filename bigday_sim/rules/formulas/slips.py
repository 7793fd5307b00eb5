"""Formulas that have a value, but almost surely not the one that their writer meant."""

import re

from bigday_sim.rules.formulas.parser import Language, parse
from bigday_sim.rules.formulas.tokens import FormulaError, Token, tokenize
from bigday_sim.rules.formulas.tree import COMPARISONS, Node

THOUSANDS = re.compile(r",0\d\d\b")
STARTS_A_CLAUSE = ("(", ",", "and", "or", "not")
BOUNDS = {"+": ("at least", ">="), "-": ("at most", "<=")}


def refuse_slips(text: str, language: Language) -> None:
    """The text must be one that `parse` accepts."""
    tokens, tree = tokenize(text, language.measures), parse(text, language).tree
    for index, (first, sign, second) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if not first.text.isdecimal():
            continue
        before = tokens[index - 1].text if index else "("
        advice = None
        if sign.text == "/" and second.text.isdecimal():
            nearest_first = [*tokens[index:], *reversed(tokens[:index])]
            amount = next((token.text for token in nearest_first if token.text in language.measures), "x")
            advice = _fraction(int(first.text), int(second.text), amount, tree)
        elif sign.text == "-" and second.text.isdecimal() and before in (*STARTS_A_CLAUSE, *COMPARISONS):
            advice = _range(text, first, sign, second)
        elif sign.text in BOUNDS and before in STARTS_A_CLAUSE and not second.text.isdecimal():
            advice = _bound(text, first, sign, tokens[index + 2 :])
        elif sign.text == "," and THOUSANDS.match(text, sign.start):
            advice = "a comma separates a function's parts; write a thousand as 1000."
        if advice:
            raise FormulaError(text, first.start, advice)


def _fraction(above: int, below: int, amount: str, tree: Node) -> str | None:
    """`money * 1/2` divides last, and is right. `1/2 * money` divides first, and is always 0."""
    divides_first = any(node.op == "/" and not node.measures and node.parts[1].number == below for node in tree.walk())
    if not divides_first or above % below == 0:
        return None
    better = f"{amount} / {below}" if above == 1 else f"{amount} * {above} / {below}"
    return f"{above}/{below} is rounded down to {above // below} before anything else; divide last, as in {better}."


def _range(text: str, low: Token, dash: Token, high: Token) -> str | None:
    """`guests = 3-5` is how a card says "from 3 to 5". `3 - 5`, with its spaces, is a subtraction."""
    if text[dash.start - 1].isspace() or int(low.text) >= int(high.text):
        return None
    return f"for a range, write it as in {low.text} <= guests <= {high.text}. To subtract, put spaces round the sign."


def _bound(text: str, number: Token, sign: Token, rest: list[Token]) -> str | None:
    """`20+ guests` and `20+guests` say "at least", and `20- guests` says "at most".

    `20 + guests`, `1+cake+dj` and `20-guests` are arithmetic."""
    touches_the_number = text[sign.start - 1].isdecimal()
    stands_apart = text[sign.start + 1].isspace()
    if not touches_the_number or not (stands_apart or (sign.text == "+" and len(rest) == 1)):
        return None
    words, comparison = BOUNDS[sign.text]
    is_in_brackets = any(token.text == "(" for token in rest[:2])
    amount, counted = number.text, "x" if is_in_brackets else rest[0].text
    return (
        f"for {words} {amount}, write {counted} {comparison} {amount}. "
        f"For arithmetic, write {amount} {sign.text} {counted}."
    )
