"""The language of a card's `does`: abilities such as `after a die if is_green: points 1`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from bigday_sim.games.big_day import measures
from bigday_sim.games.big_day.state import EFFECTS, MAX_EFFECTS_IN_ONE, MODIFIERS
from bigday_sim.rules.formulas.parser import Formula, Language, parse
from bigday_sim.rules.formulas.slips import refuse_slips
from bigday_sim.rules.formulas.tokens import FormulaError
from bigday_sim.rules.formulas.tree import Node
from bigday_sim.rules.formulas.words import joined

RANGES = EFFECTS | MODIFIERS
EXAMPLE = "as in `each round: cash 1`"
OTHER_TRIGGERS = {
    **dict.fromkeys(("whenever", "when you use", "each die", "every die", "after each die"), "after a die"),
    **dict.fromkeys(("at the start", "at start", "start", "setup", "set up", "immediately", "when bought"), "at once"),
    **dict.fromkeys(("every round", "at the start of", "each turn", "every turn"), "each round"),
    **dict.fromkeys(("end of round", "at the end of the round", "at the end of each round"), "after the round"),
    **dict.fromkeys(("end of game", "at the end of the game", "game end"), "at the end"),
    **dict.fromkeys(("once a game", "once per game", "action"), "once"),
    **dict.fromkeys(("once per round", "once each round", "once a turn", "once per turn"), "once a round"),
}
OTHER_EFFECTS = {
    **dict.fromkeys(("money", "gain", "dollars", "earn", "get", "take"), "`cash 2` to gain money, or `points 2`"),
    **dict.fromkeys(("score", "vp", "pts"), "`points 2`"),
    **dict.fromkeys(("lose", "lose_points"), "`points -2` to lose points, or `pay 2` to lose money"),
    **dict.fromkeys(("fine", "spend", "cost"), "`pay 2`"),
    **dict.fromkeys(("guest", "guests"), "`pink_guests 1` or `blue_guests 1`"),
    **dict.fromkeys(("others", "opponents", "everyone"), "`rivals` before an effect, as in `rivals pay 2`"),
    "reward": "`hearts 1`",
    "penalty": "`cross_out 1`",
    "discount": "`always: service_cost -1`",
}


class Trigger(Enum):
    AT_ONCE = "at once"
    EACH_ROUND = "each round"
    AFTER_A_DIE = "after a die"
    AFTER_THE_ROUND = "after the round"
    AT_THE_END = "at the end"
    ONCE = "once"
    ONCE_A_ROUND = "once a round"
    ALWAYS = "always"

    @property
    def is_action(self) -> bool:
        return self in (Trigger.ONCE, Trigger.ONCE_A_ROUND)

    @property
    def language(self) -> Language:
        with_a_die = {Trigger.AFTER_A_DIE: measures.AFTER_A_DIE, Trigger.ALWAYS: measures.BEFORE_A_DIE}
        return with_a_die.get(self, measures.WITHOUT_A_DIE)


@dataclass(frozen=True)
class Effect:
    name: str
    """A key of EFFECTS or of MODIFIERS."""
    amount: Formula
    for_rivals: bool = False

    @property
    def range(self) -> tuple[int, int]:
        return RANGES[self.name]

    @property
    def text(self) -> str:
        return f"{'rivals ' if self.for_rivals else ''}{self.name} {self.amount.text}"

    def held_to_range(self, amount: int) -> int:
        lowest, highest = self.range
        return min(max(amount, lowest), highest)


@dataclass(frozen=True)
class Ability:
    trigger: Trigger
    condition: Formula | None
    effects: tuple[Effect, ...]

    @property
    def text(self) -> str:
        """The one way in which it is stored and shown."""
        condition = f" if {self.condition.text}" if self.condition else ""
        return f"{self.trigger.value}{condition}: {', '.join(effect.text for effect in self.effects)}"

    @property
    def trees(self) -> list[Node]:
        amounts = [effect.amount.tree for effect in self.effects]
        return [self.condition.tree, *amounts] if self.condition else amounts


@lru_cache(maxsize=4096)
def abilities_in(does: str) -> tuple[Ability, ...]:
    """Raises a ValueError that has the place of the fault, and the likely fix."""
    return _Reader(does, refuses_slips=False).abilities()


def refuse_slips_in(does: str) -> None:
    _Reader(does, refuses_slips=True).abilities()


class _Span(NamedTuple):
    """A part of the text, and the place at which it starts."""

    text: str
    start: int

    def after(self, length: int) -> "_Span":
        rest = self.text[length:].lstrip()
        return _Span(rest, self.start + len(self.text) - len(rest))

    def split(self, separator: str) -> list["_Span"]:
        """A separator inside brackets separates nothing."""
        parts, depth, first = [], 0, 0
        for place, letter in enumerate(self.text):
            depth = max(depth + (letter == "(") - (letter == ")"), 0)
            if letter == separator and depth == 0:
                parts.append(_Span(self.text[first:place], self.start + first))
                first = place + 1
        parts.append(_Span(self.text[first:], self.start + first))
        return [part.after(0) for part in parts]

    def opening(self, names: Iterable[str]) -> "tuple[str, _Span] | None":
        """The longest of the names that it starts with, however that is spaced, and what follows."""
        for name in sorted(names, key=len, reverse=True):
            pattern = r"[\s_-]*".join(re.split("[ _]", name)) + r"(?![^\W\d])"
            if found := re.match(pattern, self.text, re.IGNORECASE):
                return name, self.after(found.end())
        return None


class _Reader:
    def __init__(self, does: str, refuses_slips: bool) -> None:
        self._does, self._refuses_slips = does, refuses_slips

    def abilities(self) -> tuple[Ability, ...]:
        return tuple(self._ability(span) for span in _Span(self._does, 0).split(";") if span.text)

    def _ability(self, span: _Span) -> Ability:
        before, colon, _ = span.text.partition(":")
        head, body = _Span(before.rstrip(), span.start), span.after(len(before) + 1)
        if not colon:
            raise self._no_colon(span)
        trigger, rest = self._trigger(head)
        condition = self._condition(rest, trigger) if rest else None
        parts = body.split(",")
        if len(parts) > MAX_EFFECTS_IN_ONE:
            raise self._fault(parts[MAX_EFFECTS_IN_ONE], f"an ability has at most {MAX_EFFECTS_IN_ONE} effects.")
        return Ability(trigger, condition, tuple(self._effect(part, trigger) for part in parts))

    def _no_colon(self, span: _Span) -> FormulaError:
        if span.opening([trigger.value for trigger in Trigger]):
            return self._fault(span, f"a : must come between the trigger and its effects, {EXAMPLE}.")
        if span.start and span.opening([*RANGES, "rivals"]):
            return self._fault(span, "a ; starts a new ability, with its own trigger. Between effects, write a comma.")
        return self._fault(span, f"an ability starts with when it happens, {EXAMPLE}.", _all_triggers())

    def _trigger(self, head: _Span) -> tuple[Trigger, _Span | None]:
        """And the condition, if there is one."""
        if found := head.opening([trigger.value for trigger in Trigger]):
            name, rest = found
            if not rest.text:
                return Trigger(name), None
            if with_condition := rest.opening(["if"]):
                return Trigger(name), with_condition[1]
        written = " ".join(re.split(r"(?i)\bif\b", head.text)[0].casefold().split())
        known = {trigger.value: trigger.value for trigger in Trigger} | OTHER_TRIGGERS
        other = head.opening(OTHER_TRIGGERS)
        nearest = [other[0]] if other else get_close_matches(written, known, n=1, cutoff=0.75)
        if found and not other and not nearest:
            raise self._fault(found[1], f"a condition starts with `if`, as in `{found[0]} if money >= 3`.")
        if not written:
            raise self._fault(head, "a trigger is missing here, as in `after the round if …`.", _all_triggers())
        advice = f"; did you mean `{known[nearest[0]]}`?" if nearest else "."
        raise self._fault(head, f"there is no trigger {written[:40]!r}{advice}", _all_triggers())

    def _condition(self, span: _Span, trigger: Trigger) -> Formula:
        if not span.text:
            raise self._fault(span, "a condition is missing after `if`, such as money >= 3.")
        condition = self._formula(span, trigger)
        if not condition.tree.is_condition:
            raise self._fault(span, f"`if` needs a condition, such as {condition.text[:40]} > 0.")
        return condition

    def _effect(self, span: _Span, trigger: Trigger) -> Effect:
        if ":" in span.text:
            raise self._fault(span.after(span.text.index(":")), "put a ; before each further ability.")
        rivals = span.opening(["rivals"])
        named = rivals[1] if rivals else span
        if not (found := named.opening(RANGES)):
            raise self._no_effect(named)
        name, amount = found
        if trigger is Trigger.ALWAYS and name not in MODIFIERS:
            advice = "For something that happens, use a trigger such as `each round` or `after a die`."
            raise self._fault(named, f"`always` takes only {joined(list(MODIFIERS))}. {advice}")
        if trigger is not Trigger.ALWAYS and name in MODIFIERS:
            raise self._fault(named, f"{name} needs an ability of its own, as in `always: {name} 1`.")
        if trigger is Trigger.AT_THE_END and name != "points":
            raise self._fault(named, "when the game is over, only `points` can be given.")
        if rivals and trigger in (Trigger.ALWAYS, Trigger.AT_THE_END):
            raise self._fault(span, f"`{trigger.value}` concerns only the holder; remove `rivals`.")
        if not amount.text:
            raise self._fault(named, f"an amount must follow, as in `{name} 1`.")
        return Effect(name, self._formula(amount, trigger), bool(rivals))

    def _no_effect(self, span: _Span) -> FormulaError:
        aside = f"The effects are {', '.join(EFFECTS)}. With `always` they are {', '.join(MODIFIERS)}."
        word = re.match(r"[^\W\d]\w*", span.text)
        if not span.text:
            return self._fault(span, "an effect is missing here, such as `points 2`.", aside)
        if not word:
            return self._fault(span, "an effect is a name and then its amount, as in `points 2` or `cash 3`.", aside)
        written = word[0].casefold()
        if written in OTHER_EFFECTS:
            return self._fault(span, f"there is no effect {written!r}; write {OTHER_EFFECTS[written]}.", aside)
        nearest = get_close_matches(written, [*RANGES, "rivals"], n=1, cutoff=0.7)
        advice = f"; did you mean {nearest[0]!r}?" if nearest else "."
        return self._fault(span, f"there is no effect {written[:40]!r}{advice}", aside)

    def _formula(self, span: _Span, trigger: Trigger) -> Formula:
        with self._placed(span):
            formula = parse(span.text, trigger.language)
            if self._refuses_slips:
                refuse_slips(span.text, trigger.language)
        return formula

    @contextmanager
    def _placed(self, span: _Span) -> Iterator[None]:
        """A fault in one formula is reported with its place in the whole text."""
        try:
            yield
        except FormulaError as error:
            faulty = span.after(error.place)
            raise self._fault(faulty, _likelier_cause(faulty, error.place) or error.problem, error.aside) from None

    def _fault(self, span: _Span, problem: str, aside: str = "") -> FormulaError:
        return FormulaError(self._does, span.start, problem, aside)


def _likelier_cause(faulty: _Span, place: int) -> str | None:
    if place and (found := faulty.opening(["if"])) and not found[1].text.startswith("("):
        return "a condition goes before the colon, as in `each round if money < 3: cash 1`."
    if place and faulty.opening([name for name in RANGES if name not in measures.ALL_MEASURES]):
        return "put a comma between effects, and each amount after its name, as in `pay 3, points 2`."
    return None


def _all_triggers() -> str:
    return f"The triggers are {', '.join(trigger.value for trigger in Trigger)}."
