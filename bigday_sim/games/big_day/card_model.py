"""An in-law card, as a rules file or a spreadsheet has it."""

import re
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    PlainValidator,
    StrictBool,
    StrictStr,
    ValidationInfo,
    model_validator,
)

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.measures import LANGUAGE, MEASURES, PLAIN, RARE
from bigday_sim.games.big_day.state import STAKES
from bigday_sim.rules.cards import OTHER_HEADINGS, YES_OR_NO, CardName
from bigday_sim.rules.formulas.parser import Formula, all_measures, no_such_measure, parse
from bigday_sim.rules.formulas.slips import refuse_slips
from bigday_sim.rules.formulas.tree import Node
from bigday_sim.rules.model import Columns, Refusal, Section, key_name, one_of, optional, whole

MAX_TEXT = 2000
NOT_TAKEN = {
    "round": (),
    "first": ("penalty", "fine", "lose_points"),
    "end": ("reward", "cash", "rerolls", "nudges", "each_round", "penalty", "fine"),
}


@lru_cache(maxsize=4096)
def formula_of(text: str) -> Formula:
    return parse(text, LANGUAGE)


def _checked_formula(text: str, info: ValidationInfo) -> Formula:
    formula = formula_of(text)
    if text not in (info.context or ()):
        refuse_slips(text, LANGUAGE)
    return formula


def _measure(value: Any, info: ValidationInfo) -> tuple[str, ...]:
    """A sum of different measures is kept as their names, and any other formula as its text."""
    parts = [value] if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or not parts or not all(isinstance(part, str) for part in parts):
        raise ValueError(f"must be a measure or a formula in quotes, or a list of measures, not {str(value)[:60]}.")
    if parts[1:]:
        if unknown := [part for part in parts if key_name(part) not in MEASURES]:
            raise Refusal(f"is a list, and {no_such_measure(unknown[0][:60], MEASURES)}", aside=all_measures(MEASURES))
        if len(set(map(key_name, parts))) < len(parts):
            raise ValueError("names a measure twice; list each once.")
    text, tree = _checked_formula(" + ".join(map(key_name, parts)) if parts[1:] else parts[0], info)
    _refuse_fines(tree)
    is_sum = all(node.op in ("+", "measure") for node in tree.walk()) and len(set(tree.measures)) == len(tree.measures)
    return tuple(tree.measures) if is_sum else (text,)


def _stake(value: Any, info: ValidationInfo) -> int | str:
    low, high = STAKES[str(info.field_name)]
    if isinstance(value, str):
        text, tree = _checked_formula(value, info)
        if info.field_name not in ("cash", "points"):
            _refuse_fines(tree)
        if tree.op != "number":
            return text
        value = tree.number
    if type(value) is not int:
        raise ValueError(f"must be a whole number, or a formula in quotes, not {str(value)[:60]}.")
    if not low <= value <= high:
        limit = f"at least {low:,}" if value < low else f"at most {high:,}"
        raise ValueError(f"must be {limit}, not {value if abs(value) < 1e18 else 'that'}.")
    return value


def _refuse_fines(tree: Node) -> None:
    if "fines" in tree.measures:
        raise ValueError("cannot use `fines`, which only `cash` and `points` can.")


Stake = Annotated[Any, PlainValidator(_stake)]


class InLawCard(Section):
    name: CardName
    measure: Annotated[tuple[str, ...], BeforeValidator(_measure)]
    wants: Annotated[str, one_of("most", "least")] = "most"
    goal: Annotated[int, whole(-30_000, 30_000)] | None = None
    reward: Stake = 1
    cash: Stake = 0
    points: Stake = 0
    penalty: Stake = 1
    copies: Annotated[int, whole(0, state.MAX_CARDS)] = 1
    when: Annotated[str, one_of(*NOT_TAKEN)] = optional("round")
    rerolls: Stake = optional(0)
    nudges: Stake = optional(0)
    each_round: StrictBool = optional(False)
    fine: Stake = optional(0)
    lose_points: Stake = optional(0)
    text: StrictStr = optional("", max_length=MAX_TEXT)

    def tree(self, key: str = "measure") -> Node:
        """The measure, or a stake, as a formula."""
        return formula_of(" + ".join(self.measure) if key == "measure" else str(getattr(self, key))).tree

    @property
    def is_simple_sum(self) -> bool:
        return set(self.measure) <= {*PLAIN, *RARE}

    @property
    def pass_mark(self) -> int | None:
        """The goal, which for a condition is 1."""
        return 1 if self.tree().is_condition else self.goal

    @model_validator(mode="before")
    @classmethod
    def _objectives_have_no_hearts_by_default(cls, table: Any) -> Any:
        given = {key_name(str(key)): value for key, value in table.items()} if isinstance(table, dict) else {}
        absent = [key for key in NOT_TAKEN.get(key_name(str(given.get("when"))), ()) if key not in given]
        return table | {key: 0 for key in absent if key in STAKES} if absent else table

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.tree().is_condition and (self.goal is not None or self.wants != "most"):
            key = "wants" if self.goal is None else "goal"
            raise Refusal("has a condition as its measure, so it takes no `goal` or `wants`; remove that key.", key)
        if self.when == "first" and self.pass_mark is None:
            raise ValueError("is won by the first to meet it, so it needs a `goal`, or a condition such as cake >= 9.")
        if self.when != "round" and self.copies > 1:
            raise Refusal("is an objective, so it has at most one copy; remove `copies`.", "copies")
        if unused := [key for key in NOT_TAKEN[self.when] if getattr(self, key)]:
            takes = "punishes nobody" if self.when == "first" else "takes only `points` and `lose_points`"
            raise Refusal(f'has when = "{self.when}", and such an objective {takes}; remove `{unused[0]}`.', unused[0])
        return self


def _read_cell(key: str, text: str) -> Any:
    if key == "measure":
        return _read_measure(text)
    if key == "each_round":
        return YES_OR_NO.get(text.casefold())
    return text if key in ("name", "text") else None


def _read_measure(text: str) -> str | list[str]:
    """`cake, dj`, `cake & dj` and `cake and dj` list measures to add up. Anything else is a formula."""
    parts = [part.strip(" \"'“”") for part in re.split(r"(?i)[,;+&\n]|\sand\s", text.strip("[]"))]
    if not all(key_name(part) in MEASURES or re.fullmatch(r"(?i)[a-z_ ]+", part) for part in parts):
        return text
    if len(parts) == 1:
        return parts[0]
    return parts if re.search(r"(?i)[,;&\n\[]|\sand\s", text) else text


COLUMNS = Columns(
    card=InLawCard,
    needed=("name", "measure"),
    other_headings=OTHER_HEADINGS | dict.fromkeys(("measures", "formula"), "measure"),
    read_cell=_read_cell,
)
