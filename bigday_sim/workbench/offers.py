"""The words that are offered while a cell is typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bigday_sim.core.game import Game
from bigday_sim.games.big_day.does import Trigger
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.games.big_day.measures import ALL_MEASURES, LANGUAGE
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.formulas.parser import FUNCTIONS, LOGIC, Language
from bigday_sim.rules.model import choices_of

MOST_OFFERS = 13
"""Enough for every effect."""
TRIGGERS = {
    Trigger.AT_ONCE: "when a player comes to hold the card",
    Trigger.EACH_ROUND: "after each roll",
    Trigger.AFTER_A_DIE: "after the holder has used a die",
    Trigger.AFTER_THE_ROUND: "before the round's card is resolved",
    Trigger.AT_THE_END: "when the game has ended; it gives only points",
    Trigger.ONCE: "an action, once a game",
    Trigger.ONCE_A_ROUND: "an action, once each round",
    Trigger.ALWAYS: "changes what a die costs or gives",
}
EFFECTS = {
    "points": "adds to the score",
    "cash": "gains dollars",
    "pay": "spends dollars",
    "hearts": "earns hearts, which pay their cash",
    "cross_out": "crosses out empty hearts",
    "rerolls": "gains rerolls",
    "nudges": "gains nudges",
    "tokens": "changes the player's count on this card",
    "pink_guests": "seats guests on the pink side",
    "blue_guests": "seats guests on the blue side",
    "bridesmaids": "fills bridesmaids' circles",
    "best_men": "fills best men's circles",
}
MODIFIERS = {
    "service_cost": "a service box costs this much more",
    "extra_guests": "a die in the chapel seats this many more",
    "extra_money": "a green die gains this much more",
}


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
    if game is BIG_DAY and key == "does":
        return _in_an_ability(typed)
    if game is BIG_DAY and (key == "measure" or (key in STAKES and typed.strip())):
        return _in_a_formula(LANGUAGE, typed)
    return Offers(0, [])


def _in_an_ability(typed: str) -> Offers:
    """An ability is `TRIGGER if CONDITION: EFFECT AMOUNT, EFFECT AMOUNT`."""
    start = _after_the_last(";", typed)
    head, colon, _ = typed[start:].partition(":")
    written, has_condition, _ = " ".join(f"{head.casefold()} .".split()).removesuffix(".").partition(" if ")
    trigger = next((each for each in Trigger if each.value == written.strip()), None)
    if not (colon or has_condition):
        return _matching({f"{each.value}: ": meaning for each, meaning in TRIGGERS.items()}, typed, start)
    if trigger is None:
        return Offers(0, [])
    start = _after_the_last(",:", typed)
    start += len(rivals[0]) if (rivals := re.match(r"(?i)rivals\s+", typed[start:])) else 0
    if not colon or not re.fullmatch(r"\w*", typed[start:]):
        return _in_a_formula(trigger.language, typed, after=(*EFFECTS, *MODIFIERS))
    if trigger is Trigger.ALWAYS:
        effects = MODIFIERS
    elif trigger is Trigger.AT_THE_END:
        effects = {"points": EFFECTS["points"]}
    else:
        effects = EFFECTS if rivals else EFFECTS | {"rivals": "before an effect: it is for every other player"}
    return _matching({f"{name} ": meaning for name, meaning in effects.items()}, typed, start)


def _after_the_last(separators: str, typed: str) -> int:
    """And after any spaces that follow it. A separator inside brackets separates nothing."""
    start, depth = 0, 0
    for place, letter in enumerate(typed):
        depth += {"(": 1, ")": -1}.get(letter, 0)
        if letter in separators and depth <= 0:
            start = place + 1
    return len(typed) - len(typed[start:].lstrip())


def _in_a_formula(language: Language, typed: str, after: Sequence[str] = ()) -> Offers:
    """A name may follow a sign, a word of logic, or one of the words in `after`."""
    start = len(re.sub(r"\w*\Z", "", typed))
    previous = re.search(r"(\w+|\))\s*\Z", typed[:start])
    if previous and previous[1].casefold() not in (*LOGIC, "if", *after):
        return Offers(start, [])
    words = {name: ALL_MEASURES[name].meaning for name in language.measures}
    words |= {f"{name}(": usage for name, usage in FUNCTIONS.items() if name not in language.out_of_place}
    return _matching(words, typed, start)


def _matching(words: dict[str, str], typed: str, start: int) -> Offers:
    """Those that begin with the typed letters come first, and then those with a later part that does."""
    letters = typed[start:].lstrip().casefold()
    found = [word for word in words if word.startswith(letters)]
    found += [word for word in words if word not in found and re.search(rf"[ _]{re.escape(letters)}", word)]
    if found == [letters]:
        found = []
    return Offers(start, [Offer(word, words[word]) for word in found[:MOST_OFFERS]])
