"""A formula's words and signs, each with its place in the text."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bigday_sim.base.errors import plain

TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*|[<>=!]=|<>|=[<>]|&&|\|\||\*\*|\S")
SAME_SIGNS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "−": "-", "–": "-", ";": ","}


class Token(NamedTuple):
    text: str
    start: int


class FormulaError(ValueError):
    """Its text follows the name of a key, as in `cards.Feast.measure has a fault at …`."""

    def __init__(self, formula: str, place: int, problem: str) -> None:
        shown = " ".join(formula[place:].split())
        where = f"at character {place + 1}, {shown[:20] + '…' * bool(shown[20:])!r}" if shown else "at its end"
        super().__init__(f"{' '.join(formula.split())[:100]!r} has a fault {where}: {problem}")


def tokenize(formula: str, measures: Collection[str]) -> list[Token]:
    found = [Token(SAME_SIGNS.get(each[0], each[0].casefold()), each.start()) for each in TOKEN.finditer(formula)]
    tokens: list[Token] = []
    for token in found[1:] if found and found[0].text == "=" else found:
        before = [each.text for each in tokens[-2:]]
        # `best men` and `best-men` are one measure, but `money-rows` is one measure less another.
        if before and plain(f"{before[-1]}_{token.text}") in measures and before[-1] != "-" != token.text:
            tokens[-1] = Token(plain(f"{before[-1]}_{token.text}"), tokens[-1].start)
        elif (
            before[1:] == ["-"]
            and f"{before[0]}_{token.text}" in measures
            and _is_no_subtraction(before[0], token.text, measures)
        ):
            tokens[-2:] = [Token(f"{before[0]}_{token.text}", tokens[-2].start)]
        else:
            tokens.append(token)
    return [token._replace(text=re.sub(r"^0+(?=\d)", "", token.text)) for token in tokens]


def _is_no_subtraction(first: str, second: str, measures: Collection[str]) -> bool:
    return first not in measures or second not in measures


def tidy(tokens: list[Token]) -> str:
    """The one way in which a formula is stored and shown."""
    text = " ".join(token.text for token in tokens).replace("( ", "(").replace(" )", ")").replace(" ,", ",")
    text = re.sub(r"\b(min|max|abs|if|left|right|gained) \(", r"\1(", text)
    return re.sub(r"(^|[(,=<>+*/-] ?|\b(?:and|or|not) )- ", r"\1-", text)
