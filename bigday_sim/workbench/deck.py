"""The deck as a grid of text: reading its rows, and writing it to a file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self
from uuid import uuid4

import tomlkit
from pydantic import BaseModel, ConfigDict, Field
from tomlkit.items import Table

from bigday_sim.base.errors import InputError
from bigday_sim.core.game import Game
from bigday_sim.rules.card_cells import FREE_TEXT, as_cell
from bigday_sim.rules.card_files import Card, read_cards, source_name
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.document import Rules
from bigday_sim.rules.faults import Fault, RulesError
from bigday_sim.rules.model import key_name
from bigday_sim.rules.spreadsheets.cells import EMPTY
from bigday_sim.rules.toml_text import for_document, parse_toml, read_toml
from bigday_sim.store.csv_text import as_csv
from bigday_sim.workbench.toml_lists import Entry, child, rearranged

FIRST_KEYS = ("name", "measure", "points", "cash", "reward", "penalty", "when", "price", "does")
MAX_ROWS, MAX_CELL = 300, 2500
NEW_KEY = "new key"
"""A comment that marks a line for a moment."""
NEW_KEYS_BELOW_COMMENTS = re.compile(rf"(?m)((?:^[ \t]*(?:#.*)?\n)*)((?:^.* # {NEW_KEY}\n)+)")


def new_id() -> str:
    return uuid4().hex[:12]


class Row(BaseModel):
    """A card as it was typed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(default_factory=new_id)
    """It stays with the card, however that is moved or renamed."""
    cells: dict[str, str] = {}
    """Those that are not empty, by the card's key."""
    own: dict[str, str] = {}
    """The designer's own columns, such as art and notes, by heading."""
    stale_text: str = ""
    """The text that the card had when Mend changed its numbers."""

    @property
    def name(self) -> str:
        return self.cells.get("name", "")

    @property
    def has_stale_text(self) -> bool:
        return bool(self.stale_text) and self.stale_text == self.cells.get("text")

    def with_cells(self, cells: Mapping[str, str] | None = None, own: Mapping[str, str] | None = None) -> Self:
        return self.model_copy(update={"cells": {**self.cells, **(cells or {})}, "own": {**self.own, **(own or {})}})


class Reading(NamedTuple):
    """What the engine makes of a row. Only a row with no faults has a card."""

    card: Card | None
    meaning: str
    faults: dict[str, str]
    """By column."""


def keys_of(game: Game) -> list[str]:
    """The grid's columns. A game with no cards has none."""
    keys = list(game.model.card_columns.card.model_fields) if game.model.card_columns else []
    first = [key for key in FIRST_KEYS if key in keys]
    return first + sorted((key for key in keys if key not in first), key=lambda key: key == "text")


def own_headings(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(heading for row in rows for heading in row.own))


def rows_of(rules: Rules) -> list[Row]:
    """Only the keys that the file has, so that a default stays an empty cell."""
    if not rules.game.model.card_columns:
        return []
    cards = child(read_toml(rules.text, rules.source).values, "cards")
    if cards is None:
        cards = read_toml(rules.game.default_rules, rules.source).values["cards"]
    return [Row(cells=as_cells(card)) for card in cards]


def as_cells(card: Card) -> dict[str, str]:
    return {key_name(key): text for key, value in card.items() if (text := _as_cell(value))}


def _as_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(as_cell(value))


def identified(rows: Sequence[Row], known: Sequence[Row]) -> list[Row]:
    """Each row with the id of the known card of its name, and with any of that card's own cells that it lacks."""
    by_name = {same_name(row.name): row for row in reversed(known)}
    found = []
    for row in rows:
        before = by_name.pop(same_name(row.name), None)
        found.append(before.model_copy(update={"cells": row.cells, "own": before.own | row.own}) if before else row)
    return found


def read_rows(rows: Sequence[Row], rules: Rules) -> list[Reading]:
    if not rows:
        return []
    readings, first_named, sheet = [], dict[str, int](), rules.with_values(cards=[])
    for index, row in enumerate(rows):
        reading = _read_row(tuple(row.cells.items()), sheet, sheet.game)
        if row.name and first_named.setdefault(same_name(row.name), index) != index:
            reading = Reading(None, "", reading.faults | {"name": "name is that of a card above; rename one."})
        readings.append(reading)
    return readings


@lru_cache(maxsize=2 * MAX_ROWS)
def _read_row(cells: tuple[tuple[str, str], ...], rules: Rules, game: Game) -> Reading:
    """It is read as a spreadsheet's row is, and then checked against this score sheet."""
    row = dict(cells)
    if missing := game.model.card_columns.lacking([key for key, cell in cells if cell not in EMPTY]):
        return Reading(None, "", {key: f"{key} is empty; fill it in, or remove the card." for key in missing})
    try:
        (card,) = read_cards([dict.fromkeys(keys_of(game), "") | row], game)
        alone = rules.with_values(source_name([row]), cards=[card])
    except RulesError as error:
        return Reading(None, "", dict(_by_column(fault, keys_of(game)[1]) for fault in error.faults))
    except InputError as error:
        return Reading(None, "", {"name": str(error)})
    meaning = alone.meanings().get(card["name"], "It has no copies, so it is left out of the game.")
    return Reading(card, " ".join([meaning, *(f"Warning: {each}" for each in alone.warnings())]), {})


def _by_column(fault: Fault, main_column: str) -> tuple[str, str]:
    """The screen lists the measures itself, so it leaves out a fault's aside."""
    match fault.path:
        case ("cards", _, key, *_):
            return key, f"{key} {fault.complaint}"
        case ("cards", *_):
            return fault.key or main_column, f"The card {fault.complaint}"
    return main_column, fault.complaint[0].upper() + fault.complaint[1:]


def tidied(rows: Sequence[Row], game: Game) -> list[Row]:
    """Without empty cells and rows."""
    keys, kept = keys_of(game), []
    for row in rows:
        cells = {key: row.cells[key].strip() for key in keys if row.cells.get(key, "").strip()}
        own = {heading: text.strip() for heading, text in row.own.items()}
        if cells or any(own.values()):
            kept.append(row.model_copy(update={"cells": cells, "own": own}))
    if len(kept) > MAX_ROWS or any(len(cell) > MAX_CELL for row in kept for cell in row.cells.values()):
        raise InputError(f"The grid holds at most {MAX_ROWS} cards, and {MAX_CELL:,} characters in a cell.")
    return kept


def as_spreadsheet(rows: Sequence[Row], game: Game) -> bytes:
    """CSV. A negative number must not get the apostrophe that guards text."""
    needed, headings = game.model.card_columns.needed, own_headings(rows)
    used = [key for key in keys_of(game) if key in needed or any(key in row.cells for row in rows)]
    return as_csv(
        [
            {key: _exported(key, row.cells.get(key, "")) for key in used}
            | {heading: _exported(heading, row.own.get(heading, "")) for heading in headings}
            for row in rows
        ]
    )


def _exported(key: str, cell: str) -> str | int:
    return int(cell) if key not in FREE_TEXT and re.fullmatch(r"[+-][0-9]{1,9}", cell) else cell


def with_deck(text: str, cards: list[Card], rules: Rules, was: Mapping[str, str] | None = None) -> str:
    """A TOML file with these cards. One that it had keeps its comments, and its spelling where it has not changed.

    `was` gives the name in the file of each card that has been renamed."""
    document, was = parse_toml(text, rules.source), was or {}
    tables = child(document, "cards") or []
    places = {same_name(str(child(table, "name"))): place for place, table in enumerate(tables)}
    renamed = {name: places.pop(same_name(old)) for name, old in was.items() if same_name(old) in places}
    entries: list[Entry] = []
    for card in cards:
        place = renamed[card["name"]] if card["name"] in renamed else places.pop(same_name(card["name"]), None)
        if place is not None:
            _update(tables[place], card, rules)
        entries.append(card if place is None else place)
    return rearranged(_keys_above_comments(tomlkit.dumps(document)), ("cards",), entries)


def _update(table: Any, card: Card, rules: Rules) -> None:
    before, after = rules.checked(table.unwrap(), rules.source), rules.checked(card, rules.source)
    if before == after:
        return
    written = {key_name(key): key for key in table}
    for key in written.keys() - card.keys():
        del table[written[key]]
    for key, value in card.items():
        if key not in written:
            item = tomlkit.item(for_document(value))
            table[key] = item.comment(NEW_KEY) if isinstance(table, Table) else item
        elif before.get(key) != after.get(key):
            table[written[key]] = for_document(value)


def _keys_above_comments(text: str) -> str:
    """tomlkit puts a new key at the very end of its table, which is below the next table's comments."""
    return NEW_KEYS_BELOW_COMMENTS.sub(lambda found: found[2].replace(f" # {NEW_KEY}\n", "\n") + found[1], text)
