"""The rules as they are being edited, mistakes and all."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import tomlkit

from bigday_sim.base.errors import InputError
from bigday_sim.core.game import Game
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.rules.card_files import Card
from bigday_sim.rules.document import Rules, default_rules
from bigday_sim.rules.faults import RulesError
from bigday_sim.rules.model import key_name
from bigday_sim.rules.table_sizes import is_by_size, shortened
from bigday_sim.rules.toml_text import inline, parse_value, read_toml
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.state import StoredDraft
from bigday_sim.workbench.toml_lists import Entry, find, rearranged, without

SOURCE = "These rules"


@lru_cache(maxsize=64)
def rules_in(text: str, game: Game) -> Rules:
    return rules_from(text, SOURCE, game)


@dataclass(frozen=True)
class Draft:
    """It never changes: each edit gives a new one."""

    game: Game
    text: str
    """The rules file, with every edit that the engine has accepted."""
    rows: list[Row]
    typed: dict[str, str] = field(default_factory=dict)
    """What was typed into the forms and is not accepted, by its key in the rules."""

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls(rules.game, rules.text, deck.rows_of(rules))

    @classmethod
    def opened(cls, stored: StoredDraft, game: Game) -> "Draft":
        """A user's game may have changed since. What it no longer has is left out, and what it refuses is a fault."""
        try:
            rules_in(stored.text, game)
        except InputError:
            fresh = cls.of(default_rules(game))
            typed = dict(_as_fields("", read_toml(stored.text, SOURCE).values)) | stored.typed
            return fresh.edited(stored.rows, {key: text for key, text in typed.items() if key in fresh.fields})
        return cls(game, stored.text, stored.rows, stored.typed)

    @property
    def stored(self) -> StoredDraft:
        return StoredDraft(text=self.text, rows=self.rows, typed=self.typed)

    @property
    def rules(self) -> Rules:
        return rules_in(self.text, self.game)

    @cached_property
    def readings(self) -> list[deck.Reading]:
        return deck.read_rows(self.rows, self.rules)

    @property
    def cards(self) -> list[Card]:
        """Of the rows that have no fault."""
        return [reading.card for reading in self.readings if reading.card]

    @cached_property
    def fields(self) -> dict[str, str]:
        """What the forms show, by key."""
        return dict(_as_fields("", _without_cards(self.rules))) | self.typed

    @property
    def row_counts(self) -> dict[str, int]:
        """For each list of rows on the sheet, such as `chapel.rows`."""
        return {
            f"{name}.{key}": len(value)
            for name, section in _without_cards(self.rules).items()
            if isinstance(section, dict)
            for key, value in section.items()
            if value and isinstance(value, list) and isinstance(value[0], dict)
        }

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
            f"{row.name or f'Card {number}'}: {fault}"
            for number, (row, reading) in enumerate(zip(self.rows, self.readings, strict=True), 1)
            for fault in reading.faults.values()
        ]
        faults += [f"{in_words(key)} {fault}" for key, fault in self.field_faults.items()]
        if not faults:
            try:
                self._with_rows(_with_fields(self.rules, self.typed))
            except InputError as error:
                faults.append(_complaint(error))
        return faults

    def row(self, card_id: str) -> Row | None:
        return next((row for row in self.rows if row.id == card_id), None)

    def edited(self, rows: list[Row] | None = None, typed: Mapping[str, str] | None = None) -> "Draft":
        """With other rows, or more typed into the forms. Whatever is valid goes into `text`."""
        rules, refused = self.rules, {}
        for key, text in {**self.typed, **(typed or {})}.items():
            try:
                rules = _with_fields(rules, {key: text})
            except InputError:
                refused[key] = text
        draft = Draft(self.game, rules.text, self.rows if rows is None else deck.tidied(rows, self.game), refused)
        with suppress(InputError):
            draft = replace(draft, text=draft._with_rows(rules).text)
        return draft.edited() if refused and draft.text != self.text else draft  # this edit may allow a refused value

    def with_rules(self, rules: Rules) -> "Draft":
        """Other rules, in which each card that is already here keeps its id and its own cells."""
        return Draft(self.game, rules.text, deck.identified(deck.rows_of(rules), self.rows))

    def resized(self, key: str, count: int) -> "Draft":
        """With this many rows in a list on the sheet. A new row is a copy of the last."""
        path, rows, text = tuple(key.split(".")), self.rules[key], self.text
        if find(tomlkit.parse(text), path) is None:
            text = self.rules.changed({f"{key}.0": rows[0]}).text  # This writes out the default section.
        last = find(read_toml(text, SOURCE).values, path)[-1]
        entries: list[Entry] = [place if place < len(rows) else last for place in range(count)]
        draft = replace(self, text=rules_in(rearranged(text, path, entries), self.game).text, typed={})
        return draft.edited(typed={key: text for key, text in self.typed.items() if key in draft.fields})

    def with_sheet_of(self, other: "Draft") -> "Draft":
        """With all of the other's rules but its cards. Only the values that differ are written."""
        draft = self
        for key, count in other.row_counts.items():
            if count != self.row_counts[key]:
                draft = draft.resized(key, count)
        changes = {key: other.rules[key] for key, text in other.fields.items() if text != draft.fields.get(key)}
        text = draft.rules.changed({key: value for key, value in changes.items() if value is not None}).text
        for key in [key for key, value in changes.items() if value is None]:
            text = without(text, tuple(key.split(".")))
        return replace(draft, text=text)

    def _with_rows(self, rules: Rules) -> Rules:
        if len(self.cards) < len(self.rows):
            raise InputError("A card has a fault.")
        if not self.game.model.card_columns or rules.with_values(cards=self.cards) == rules:
            return rules
        return rules_in(deck.with_deck(rules.text, self.cards, rules), self.game)


def _without_cards(rules: Rules) -> dict[str, Any]:
    left_out = ("game", "format", "cards") if rules.game.model.card_columns else ("game", "format")
    return {key: value for key, value in rules.to_dict().items() if key not in left_out}


def _as_fields(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if is_by_size(value):
        yield path, inline(shortened(value))
    elif isinstance(value, list) and all(isinstance(each, int) for each in value):
        yield path, ", ".join(map(str, value))
    elif isinstance(value, list) and not isinstance(value[0], dict):
        yield path, inline(value)
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _as_fields(f"{path}.{key_name(str(key))}".lstrip("."), each)
    elif isinstance(value, bool):
        yield path, inline(value)
    else:
        yield path, "" if value is None else str(value)


def _with_fields(rules: Rules, typed: Mapping[str, str]) -> Rules:
    for key, text in typed.items():
        if text.strip():
            if (changed := rules.changed({key: _value(rules, key, text)})) != rules:
                rules = rules_in(changed.text, rules.game)
        elif key.startswith("options.") and default_rules(rules.game)[key] is None:
            rules = rules_in(without(rules.text, tuple(key.split("."))), rules.game)
        else:
            raise InputError("is empty; fill it in.")
    return rules


def _value(rules: Rules, key: str, text: str) -> Any:
    """Numbers may be typed with dollar signs, and a list of them with spaces, commas or semicolons."""
    if not re.fullmatch(r"[-+\d\s,;$\[\]]+", text):
        return parse_value(text)
    numbers = re.split(r"[\s,;]+", text.replace("$", "").replace(",000", "000").strip(" [],"))
    is_list = bool(numbers[1:]) if key in rules.model.per_seat else isinstance(rules[key], list)
    if is_list:
        return list(map(parse_value, numbers))
    return parse_value(text if numbers[1:] else numbers[0])


def in_words(key: str) -> str:
    """Keys count rows from 0, and the forms from 1."""
    return re.sub(r"\.rows\.(\d+)\.", lambda row: f" row {int(row[1]) + 1} ", key)


def _complaint(error: InputError, key: str = "") -> str:
    """Without the name of the file, or that of the key beside which it is shown."""
    if not isinstance(error, RulesError):
        return str(error)
    is_own = [bool(key) and f"{'.'.join(fault.path)}.".startswith(f"{key}.") for fault in error.faults]
    return " ".join(fault.complaint if own else str(fault) for fault, own in zip(error.faults, is_own, strict=True))
