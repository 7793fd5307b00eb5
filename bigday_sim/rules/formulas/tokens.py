"""A formula's words and signs, each with its place in the text."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bigday_sim.base.errors import plain
from bigday_sim.rules.model import Refusal

TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*|[<>=!]=|<>|=[<>]|&&|\|\||\*\*|\S")
SAME_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-", "–": "-", ";": ","}


class Token(NamedTuple):
    text: str
    start: int


class FormulaError(Refusal):
    """Its text follows the name of a key, as in `cards.Feast.measure has a fault at …`."""

    def __init__(self, formula: str, place: int, problem: str, aside: str = "") -> None:
        shown = " ".join(formula[place:].split())
        if shown[20:]:
            shown = f"{shown[:20]}…"
        where = f"at character {place + 1}, {shown!r}" if shown else "at its end"
        super().__init__(f"{' '.join(formula.split())[:100]!r} has a fault {where}: {problem}", aside=aside)


def tokenize(formula: str, measures: Collection[str]) -> list[Token]:
    """`best men` and `best-men` are each one measure. `cake - boxes`, with its spaces, is one measure less another."""
    found = [Token(SAME_SIGNS.get(each[0], each[0].casefold()), each.start()) for each in TOKEN.finditer(formula)]
    tokens: list[Token] = []
    for token in found[1:] if found and found[0].text == "=" else found:
        last = tokens[-1].text if tokens else ""
        if last not in ("", "-") and token.text != "-" and plain(f"{last}_{token.text}") in measures:
            tokens[-1] = Token(plain(f"{last}_{token.text}"), tokens[-1].start)
        elif last == "-" and tokens[1:] and _is_one_name(formula, tokens[-2], tokens[-1], token, measures):
            tokens[-2:] = [Token(f"{tokens[-2].text}_{token.text}", tokens[-2].start)]
        else:
            tokens.append(token)
    return [token._replace(text=re.sub(r"^0+(?=\d)", "", token.text)) for token in tokens]


def _is_one_name(formula: str, first: Token, hyphen: Token, second: Token, measures: Collection[str]) -> bool:
    has_spaces = formula[hyphen.start - 1].isspace() or formula[hyphen.start + 1].isspace()
    is_subtraction = has_spaces and first.text in measures and second.text in measures
    return f"{first.text}_{second.text}" in measures and not is_subtraction


def tidy(tokens: list[Token]) -> str:
    """The one way in which a formula is stored and shown."""
    text = " ".join(token.text for token in tokens).replace("( ", "(").replace(" )", ")").replace(" ,", ",")
    text = re.sub(r"\b(min|max|sum|abs|if|left|right|gained) \(", r"\1(", text)
    return re.sub(r"(^|[(,=<>+*/-] ?|\b(?:and|or|not) )- ", r"\1-", text)
