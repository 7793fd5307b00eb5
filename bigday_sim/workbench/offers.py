"""The words that are offered while a cell is typed."""

import re
from typing import NamedTuple

from bigday_sim.core.game import Game
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.formulas.parser import FUNCTIONS
from bigday_sim.rules.model import choices_of

MOST_OFFERS = 8


class Offer(NamedTuple):
    word: str
    meaning: str


class Offers(NamedTuple):
    start: int
    """Where the typed letters begin that an offer would replace."""
    words: list[Offer]


def offers(game: Game, key: str, typed: str) -> Offers:
    """`typed` is the cell's text, as far as the cursor."""
    field = game.model.card_columns.card.model_fields.get(key)
    if field and (choices := ("yes", "no") if field.annotation is bool else choices_of(field)):
        return _matching(dict.fromkeys(choices, ""), typed, 0)
    if game is BIG_DAY and (key == "measure" or (key in STAKES and typed.strip())):
        return _in_a_formula(game.model.measures, typed)
    return Offers(0, [])


def _in_a_formula(measures: dict[str, str], typed: str) -> Offers:
    start = len(re.sub(r"\w*\Z", "", typed))
    is_a_name_due = typed[start:] or not re.search(r"(?<!\band)(?<!\bor)(?<!\bnot)(?<!\bif)(?<=[\w)])\s*\Z", typed)
    functions = {f"{name}(": usage for name, usage in FUNCTIONS.items()}
    return _matching(measures | functions if is_a_name_due else {}, typed, start)


def _matching(words: dict[str, str], typed: str, start: int) -> Offers:
    """Those that begin with the typed letters come first, and then those with a later part that does."""
    letters = typed[start:].strip().casefold()
    found = [word for word in words if word.startswith(letters)]
    found += [word for word in words if word not in found and re.search(rf"[ _]{re.escape(letters)}", word)]
    if found == [letters]:
        found = []
    return Offers(start, [Offer(word, words[word]) for word in found[:MOST_OFFERS]])
