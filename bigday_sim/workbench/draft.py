"""The rules as they are being edited, mistakes and all."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, Self

import tomlkit
from pydantic import BaseModel, ConfigDict

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.rules.document import Rules
from bigday_sim.rules.faults import RulesError
from bigday_sim.rules.model import key_name
from bigday_sim.rules.table_sizes import is_by_size, shortened
from bigday_sim.rules.toml_text import inline, parse_value
from bigday_sim.workbench import deck

SOURCE = "These rules"
LISTS = ("happiness.cash", "dice.pink", "dice.blue", "dice.green")
MAY_BE_EMPTY = "options.objectives"


@lru_cache(maxsize=64)
def rules_in(text: str) -> Rules:
    return rules_from(text, SOURCE, BIG_DAY)


class Draft(BaseModel):
    """It never changes: each edit gives a new one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    """The rules file, with every edit that the engine has accepted."""
    rows: list[deck.Row]
    typed: dict[str, str] = {}
    """What was typed into the sheet's forms and is not accepted, by its key in the rules."""

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls(text=rules.text, rows=deck.rows_of(rules))

    @property
    def rules(self) -> Rules:
        return rules_in(self.text)

    @cached_property
    def readings(self) -> list[deck.Reading]:
        return deck.read_rows(self.rows, self.rules)

    @cached_property
    def fields(self) -> dict[str, str]:
        """What the sheet's forms show, by key."""
        return dict(_as_fields("", self.rules.to_dict() | {"cards": {}})) | self.typed

    @cached_property
    def field_faults(self) -> dict[str, str]:
        faults = {}
        for key, text in self.typed.items():
            try:
                _with_fields(self.rules, {key: text})
            except InputError as error:
                faults[key] = _complaint(error, key)
        return faults

    @cached_property
    def faults(self) -> list[str]:
        """While there are any, `rules` are not what the screen shows."""
        faults = [
            f"{row.get('name', f'Card {number}')}: {fault}"
            for number, (row, reading) in enumerate(zip(self.rows, self.readings, strict=True), 1)
            for fault in reading.faults.values()
        ]
        faults += [f"On the sheet, {_in_words(key)} {fault}" for key, fault in self.field_faults.items()]
        if not faults:
            try:
                self._with_rows(_with_fields(self.rules, self.typed))
            except InputError as error:
                faults.append(_complaint(error))
        return faults

    def edited(self, rows: list[deck.Row] | None = None, typed: Mapping[str, str] | None = None) -> "Draft":
        """With other rows, or more typed into the forms. Whatever is valid goes into `text`."""
        rules, refused = self.rules, {}
        for key, text in {**self.typed, **(typed or {})}.items():
            try:
                rules = _with_fields(rules, {key: text})
            except InputError:
                refused[key] = text
        draft = Draft(text=rules.text, rows=self.rows if rows is None else deck.tidied(rows), typed=refused)
        with suppress(InputError):
            draft = Draft(text=draft._with_rows(rules).text, rows=draft.rows, typed=refused)
        return draft.edited() if refused and draft.text != self.text else draft  # this edit may allow a refused value

    def changed(self, changes: Mapping[str, Any]) -> "Draft":
        """With new values on the sheet, such as a whole list of rows."""
        typed = {key: text for key, text in self.typed.items() if not key.startswith(tuple(changes))}
        return Draft(text=self.rules.changed(changes).text, rows=self.rows, typed=typed).edited()

    def _with_rows(self, rules: Rules) -> Rules:
        cards = [reading.card for reading in self.readings if reading.card]
        if len(cards) < len(self.rows):
            raise InputError("A card has a fault.")
        if rules.with_values(cards=cards) == rules:
            return rules
        return rules_in(deck.with_deck(rules.text, cards, rules))


def _as_fields(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if is_by_size(value):
        yield path, inline(shortened(value))
    elif isinstance(value, list) and not isinstance(value[0], dict):
        yield path, ", ".join(map(str, value))
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _as_fields(f"{path}.{key}".lstrip("."), each)
    else:
        yield path, "" if value is None else str(value).lower()


def _with_fields(rules: Rules, typed: Mapping[str, str]) -> Rules:
    for key, text in typed.items():
        if text.strip():
            numbers = re.split(r"[\s,;]+", text.replace("$", "").replace(",000", "000").strip(" [],"))
            is_list = key in LISTS or (key in rules.model.per_seat and numbers[1:] and "{" not in text)
            value = list(map(parse_value, numbers)) if is_list else parse_value(numbers[0] if not numbers[1:] else text)
            if (changed := rules.changed({key: value})) != rules:
                rules = rules_in(changed.text)
        elif key == MAY_BE_EMPTY:
            rules = _without(rules, *key.split("."))
        else:
            raise InputError("is empty; fill it in.")
    return rules


def _without(rules: Rules, section: str, key: str) -> Rules:
    document = tomlkit.parse(rules.text)
    for table in (table for heading, table in document.items() if key_name(heading) == section):
        for written in [written for written in table if key_name(written) == key]:
            del table[written]
    return rules_in(tomlkit.dumps(document))


def _in_words(key: str) -> str:
    """Keys count rows from 0, and the forms from 1."""
    return re.sub(r"\.rows\.(\d+)\.", lambda row: f" row {int(row[1]) + 1} ", key)


def _complaint(error: InputError, key: str = "") -> str:
    """Without the name of the file, or that of the key beside which it is shown."""
    if not isinstance(error, RulesError):
        return str(error)
    is_own = [bool(key) and f"{'.'.join(fault.path)}.".startswith(f"{key}.") for fault in error.faults]
    return " ".join(fault.complaint if own else str(fault) for fault, own in zip(error.faults, is_own, strict=True))
