"""The words with which cards say "multiply": `2 for each bridesmaid` and `1 per 3 guests`."""

from collections.abc import Collection

from bigday_sim.rules.formulas.tokens import FormulaError, Token

EXAMPLES = "write it as in `2 per guest`, or `1 per 3 guests`."


def with_signs(formula: str, tokens: list[Token], measures: Collection[str]) -> list[Token]:
    """`2 per guest` becomes `2 * guests`, and `2 per 3 guests` becomes `2 * (guests / 3)`."""
    done: list[Token] = []
    waiting = list(tokens)
    while waiting:
        word = waiting.pop(0)
        if word.text == "for" and waiting and waiting[0].text in ("each", "every"):
            waiting.pop(0)
        elif word.text != "per":
            done.append(word)
            continue
        if not (done and done[-1].text.isdecimal()):
            raise FormulaError(formula, word.start, f"a number must come before this; {EXAMPLES} To divide, write /.")
        size = waiting.pop(0) if waiting and waiting[0].text.isdecimal() else None
        counted = _take_counted(formula, word, waiting, measures)
        if size is not None:
            counted = [word._replace(text="("), *counted, word._replace(text="/"), size, word._replace(text=")")]
        done += [word._replace(text="*"), *counted]
    return done


def _take_counted(formula: str, word: Token, waiting: list[Token], measures: Collection[str]) -> list[Token]:
    """A measure, which may be in the singular, or something in brackets."""
    texts = [token.text for token in waiting]
    if "(" in texts[:2] and texts[0] not in measures:
        depth = 0
        for length, text in enumerate(texts, 1):
            depth += (text == "(") - (text == ")")
            if text == ")" and depth == 0:
                return [waiting.pop(0) for _ in range(length)]
    for length in 2, 1:
        if name := next((each for each in _plurals("_".join(texts[:length])) if each in measures), None):
            counted, rest = waiting[0]._replace(text=name), texts[length:]
            del waiting[:length]
            if name == "round":
                advice = "to pay every round, set `each_round`. To multiply by the round's number, write 2 * round."
                raise FormulaError(formula, word.start, advice)
            if rest[1:] and rest[0] in "+-" and not rest[1].isdecimal():
                advice = "it is not clear what is counted; use brackets, as in 2 per (cake + dj) or (2 per cake) + dj."
                raise FormulaError(formula, word.start, advice)
            return [counted]
    if not waiting:
        raise FormulaError(formula, len(formula), f"what is counted is missing; {EXAMPLES}")
    return [waiting.pop(0)]  # The parser says what is wrong with it.


def _plurals(name: str) -> list[str]:
    return [name, f"{name}s", f"{name}es", name.replace("man", "men"), name.replace("die", "dice")]
