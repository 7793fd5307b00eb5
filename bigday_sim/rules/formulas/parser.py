"""From a formula's text to its tree. Python's parser finds the structure, and only what is listed here passes."""

import ast
import warnings
from bisect import bisect_right
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import partial, reduce
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from bigday_sim.base.errors import plain, suggest
from bigday_sim.rules.formulas.phrases import with_signs
from bigday_sim.rules.formulas.tokens import FormulaError, Token, tidy, tokenize
from bigday_sim.rules.formulas.tree import COMPARISONS, SCOPES, Node, build

MAX_LENGTH, MAX_DEPTH, MAX_NODES, MAX_NUMBER = 400, 16, 400, 30_000
FUNCTIONS = {
    "min": "min(a, b, …)",
    "max": "max(a, b, …)",
    "sum": "sum(a, b, …)",
    "abs": "abs(a)",
    "if": "if(condition, a, b)",
}
FUNCTIONS |= {scope: f"{scope}(x)" for scope in SCOPES}
NUMBER_OF_PARTS = {
    "min": range(2, MAX_NODES),
    "max": range(2, MAX_NODES),
    "sum": range(1, MAX_NODES),
    "if": range(3, 4),
}
"""The other functions take one."""
LOGIC = ("and", "or", "not")
SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.And: "and",
    ast.Or: "or",
    **dict(zip((ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE), COMPARISONS, strict=True)),
}
UNIT_ADVICE = "leave out the unit, since the column gives it. A player's points are `score`, and their dollars `money`."
COMPARISON_ADVICE = "compare with a sign, as in guests >= 20 or guests < left(guests)."
ADVICE = {
    **dict.fromkeys(("&", "&&"), "write + to add measures, or `and` to join conditions."),
    **dict.fromkeys(("|", "||"), "it could mean several things; write +, max(a, b), or `or` between conditions."),
    **dict.fromkeys(("^", "**"), "there are no powers; multiply instead, as in cake * cake."),
    **dict.fromkeys("[]{}", "use round brackets."),
    "=<": "write <=.",
    "=>": "write >=.",
    "!": "write `not`, or != for `is not`.",
    "x": "write * to multiply.",
    "$": "leave out the $.",
    **dict.fromkeys(("%", "half", "½"), "only whole numbers are used; for a half, write x / 2."),
    **dict.fromkeys(("times", "double", "twice"), "write * to multiply, as in 2 * guests."),
    **dict.fromkeys(("plus", "minus", "divided"), "write the sign: + to add, - to subtract, or / to divide."),
    **dict.fromkeys(("for", "each", "every"), "write it as in `2 for each guest`, or `1 per 3 guests`."),
    **dict.fromkeys(("point", "points", "pt", "pts", "vp", "dollar", "dollars"), UNIT_ADVICE),
    **dict.fromkeys(
        ("most", "highest", "fewest", "lowest"), "write only the measure, and `least` under `wants` if few is best."
    ),
    **dict.fromkeys(("at", "least", "more", "fewer", "less", "than", "over", "under", "exactly"), COMPARISON_ADVICE),
    **dict.fromkeys(("floor", "int", "rounddown", "trunc", "quotient"), "leave it out, since / always rounds down."),
    **dict.fromkeys(("ceiling", "roundup"), "/ rounds down, so to round a half up, write (x + 1) / 2."),
    **dict.fromkeys(("average", "mean"), "add and divide, as in (cake + dj) / 2."),
    "mod": "for what is left over from threes, write x - 3 * (x / 3).",
}


class Language(NamedTuple):
    measures: Collection[str]
    barred: Mapping[str, Collection[str]] = {}
    """The measures that each of `left`, `right` and `gained` cannot take."""


class Formula(NamedTuple):
    text: str
    tree: Node


def parse(text: str, language: Language) -> Formula:
    """Raises a ValueError that has the place of the fault, and the likely fix."""
    tokens = with_signs(text, tokenize(_short_enough(text), language.measures), language.measures)
    return Formula(_short_enough(tidy(tokens)), _Parser(text, tokens, language).tree())


def _short_enough(text: str) -> str:
    """Spaces do not count, since `tidy` adds some, and what it gives is parsed again."""
    if (length := len("".join(text.split()))) > MAX_LENGTH:
        raise ValueError(
            f"has {length:,} characters besides spaces, and the limit for a formula is {MAX_LENGTH}; shorten it."
        )
    return text


class _Parser:
    def __init__(self, text: str, tokens: list[Token], language: Language) -> None:
        self._text, self._tokens, self._language = text, tokens, language
        following = [token.text for token in tokens[1:]] + [""]
        self._python = [self._as_python(*pair) for pair in zip(tokens, following, strict=False)]
        self._starts = list(accumulate((len(word) + 1 for word in self._python), initial=0))

    def tree(self) -> Node:
        self._check_brackets()
        try:
            with warnings.catch_warnings(action="ignore"):
                python = ast.parse(" ".join(self._python), mode="eval").body
        except SyntaxError as error:
            raise self._bad_order(error) from None
        return self._node(python, 1, "")

    def _as_python(self, token: Token, following: str) -> str:
        word, measures = token.text, self._language.measures
        if word.isascii() and word.isdecimal() and int(word) <= MAX_NUMBER:
            return word
        if word in measures or (word in FUNCTIONS and following == "("):
            return f"_{word}"  # so that `if` and `round` are names like any other
        if word in (*LOGIC, *SIGNS.values(), "(", ")", ","):
            return "==" if word == "=" else word
        if word[0].isdecimal():
            problem = f"a number must be a whole number up to {MAX_NUMBER:,}; for a half of x, write x / 2."
        elif word in ADVICE or not word[0].isalpha():
            problem = ADVICE.get(word, f"{word!r} has no meaning in a formula; remove it.")
        elif word in FUNCTIONS:
            problem = f"write it with brackets, as {FUNCTIONS[word]}."
        elif following == "(":
            problem = f"there is no function {word!r}; {suggest(word, FUNCTIONS)}"
        else:
            raise FormulaError(self._text, token.start, no_such_measure(word, measures), all_measures(measures))
        raise FormulaError(self._text, token.start, problem)

    def _check_brackets(self) -> None:
        opened: list[Token] = []
        for token in self._tokens:
            if token.text == ")" and not opened:
                raise FormulaError(self._text, token.start, "this ) closes nothing; remove it, or add a ( before.")
            opened = [*opened, token] if token.text == "(" else opened[:-1] if token.text == ")" else opened
            if len(opened) > MAX_DEPTH:
                raise self._too_deep(token.start)
        if opened:
            raise FormulaError(self._text, opened[-1].start, "this ( is never closed; add a ).")

    def _bad_order(self, error: SyntaxError) -> FormulaError:
        for first, second in pairwise([*self._tokens, Token("", len(self._text))]):
            if first.text == "round" and second.text == "(":
                return FormulaError(self._text, first.start, "`round` is the round's number; / always rounds down.")
            if first.text == "+" and second.text in ("", ")") and self._text[first.start - 1 :][:1].isdecimal():
                return FormulaError(self._text, first.start, "for `20 or more`, write it as in guests >= 20.")
        for first, second in pairwise(self._tokens):
            if self._is_value(first, ")") and self._is_value(second, "("):
                return FormulaError(self._text, second.start, "a sign such as + or * is missing before this.")
        place = self._place(error.offset - 1) if error.offset else len(self._text)
        for token, following in pairwise(self._tokens):
            if token.start == place and token.text in ("and", "or") and following.text == "(":
                advice = f"write `{token.text}` between the conditions, as in cake > 3 {token.text} dj > 3."
                return FormulaError(self._text, place, advice)
        return FormulaError(self._text, place, "a number or a measure is missing here.")

    def _is_value(self, token: Token, bracket: str) -> bool:
        is_call = bracket == "(" and token.text in FUNCTIONS
        return is_call or token.text == bracket or token.text.isdecimal() or token.text in self._language.measures

    def _node(self, python: ast.expr, depth: int, scope: str) -> Node:
        if depth > MAX_DEPTH:
            raise self._too_deep(self._place(python.col_offset))

        def inner(part: ast.expr) -> Node:
            return self._node(part, depth + 1, scope)

        match python:
            case ast.Constant(value=int(number)):
                return Node("number", number=number)
            case ast.Name(id=name):
                self._require(
                    name[1:] not in self._language.barred.get(scope, ()), python, f"{scope}() cannot take it."
                )
                return Node("measure", name=name[1:])
            case ast.UnaryOp(op=ast.Not()):
                return build("not", self._condition(python.operand, inner(python.operand), "not"))
            case ast.UnaryOp(op=sign):
                node = inner(python.operand)
                if isinstance(sign, ast.UAdd):
                    return node
                return node._replace(number=-node.number) if node.op == "number" else build("-", 0, node)
            case ast.BinOp():  # a long sum is not deep
                node = build(SIGNS[type(python.op)], self._node(python.left, depth, scope), inner(python.right))
                advice = "divide only by a whole number from 1 up. To add two measures, write +."
                self._require(node.op != "/" or node.parts[1].number > 0, python.right, advice)
                return node
            case ast.BoolOp():
                word = SIGNS[type(python.op)]
                return build(word, *(self._condition(part, inner(part), word) for part in python.values))
            case ast.Compare():
                pairs = zip(python.ops, pairwise(map(inner, [python.left, *python.comparators])), strict=True)
                links = [build(SIGNS[type(sign)], *pair) for sign, pair in pairs]
                node = build("and", *links) if links[1:] else links[0]
                self._require(not list(islice(node.walk(), MAX_NODES, MAX_NODES + 1)), python, "it has too many parts.")
                return node
            case ast.Call(func=ast.Name(id=name)) if name[1:] in FUNCTIONS:
                return self._call(name[1:], python, depth, scope)
            case ast.Call():
                raise self._bad_order(SyntaxError())
            case ast.Tuple(elts=[_, second, *_]):
                raise self._fault(second, "a comma belongs only inside a function; write + to add measures.")
        raise self._fault(python, "a number or a measure is missing here.")

    def _call(self, name: str, python: ast.Call, depth: int, scope: str) -> Node:
        count = len(python.args)
        self._require(count in NUMBER_OF_PARTS.get(name, (1,)), python, f"write it as {FUNCTIONS[name]}.")
        self._require(not scope or name not in SCOPES, python, f"{name}() cannot go inside {scope}().")
        parts = [self._node(part, depth + 1, name if name in SCOPES else scope) for part in python.args]
        if name == "if":
            self._condition(python.args[0], parts[0], "if")
        if name == "sum":
            return reduce(partial(build, "+"), parts)
        return build(name, *parts)

    def _condition(self, python: ast.expr, node: Node, word: str) -> Node:
        to_add = " To add measures, write +." if word == "and" else ""
        self._require(node.is_condition, python, f"`{word}` needs a condition here, such as cake > 0.{to_add}")
        return node

    def _require(self, holds: bool, python: ast.expr, problem: str) -> None:
        if not holds:
            raise self._fault(python, problem)

    def _fault(self, python: ast.expr, problem: str) -> FormulaError:
        return FormulaError(self._text, self._place(python.col_offset), problem)

    def _too_deep(self, place: int) -> FormulaError:
        return FormulaError(self._text, place, f"it is nested more than {MAX_DEPTH} deep; simplify it.")

    def _place(self, python_offset: int) -> int:
        index = bisect_right(self._starts, python_offset) - 1
        return self._tokens[index].start if 0 <= index < len(self._tokens) else len(self._text)


def no_such_measure(word: str, measures: Collection[str]) -> str:
    nearest = get_close_matches(plain(word), measures, n=1, cutoff=0.7)
    return (
        f"there is no measure {word!r}; did you mean {nearest[0]!r}?" if nearest else f"there is no measure {word!r}."
    )


def all_measures(measures: Collection[str]) -> str:
    return f"The measures are {', '.join(measures)}."
