"""The deck as a grid of text: reading its rows, and writing it to a file."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import tomlkit
from tomlkit.items import AoT

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day.card_model import COLUMNS
from bigday_sim.rules.card_cells import FREE_TEXT, as_cell
from bigday_sim.rules.card_files import Card, read_cards, source_name
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.document import Rules
from bigday_sim.rules.faults import Fault, RulesError
from bigday_sim.rules.model import key_name
from bigday_sim.rules.spreadsheets.cells import EMPTY
from bigday_sim.rules.toml_text import for_document, parse_toml, read_toml
from bigday_sim.store.csv_text import as_csv

Row: TypeAlias = dict[str, str]
"""A card as it was typed: the cells that are not empty, by column."""
FIRST_KEYS = ("name", "measure", "points", "cash", "reward", "penalty", "when")
KEYS = (*FIRST_KEYS, *(key for key in COLUMNS.card.model_fields if key not in FIRST_KEYS))
MAX_ROWS, MAX_CELL = 300, 2500


class Reading(NamedTuple):
    """What the engine makes of a row. Only a row with no faults has a card."""

    card: Card | None
    meaning: str
    faults: dict[str, str]
    """By column."""


def rows_of(rules: Rules) -> list[Row]:
    """Only the keys that the file has, so that a default stays an empty cell."""
    written = {key_name(key): value for key, value in read_toml(rules.text, rules.source).values.items()}
    cards = (
        written["cards"] if "cards" in written else read_toml(rules.game.default_rules, rules.source).values["cards"]
    )
    return [as_row(card) for card in cards]


def as_row(card: Card) -> Row:
    return {key_name(key): text for key, value in card.items() if (text := _as_cell(value))}


def _as_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(as_cell(value))


def read_rows(rows: Sequence[Row], rules: Rules) -> list[Reading]:
    readings, first_named, sheet = [], dict[str, int](), rules.with_values(cards=[])
    for index, row in enumerate(rows):
        reading = _read_row(tuple(row.items()), sheet)
        if "name" in row and first_named.setdefault(same_name(row["name"]), index) != index:
            reading = Reading(None, "", reading.faults | {"name": "name is that of a card above; rename one."})
        readings.append(reading)
    return readings


@lru_cache(maxsize=2 * MAX_ROWS)
def _read_row(cells: tuple[tuple[str, str], ...], rules: Rules) -> Reading:
    """It is read as a spreadsheet's row is, and then checked against this score sheet."""
    row = dict(cells)
    if missing := [key for key in COLUMNS.needed if row.get(key, "") in EMPTY]:
        return Reading(None, "", {key: f"{key} is empty; fill it in, or remove the card." for key in missing})
    try:
        (card,) = read_cards([row], rules.game)
        alone = rules.with_values(source_name([row]), cards=[card])
    except RulesError as error:
        return Reading(None, "", dict(map(_by_column, error.faults)))
    meaning = alone.meanings().get(card["name"], "It has no copies, so it is left out of the game.")
    return Reading(card, " ".join([meaning, *(f"Warning: {each}" for each in alone.warnings())]), {})


def _by_column(fault: Fault) -> tuple[str, str]:
    """The screen lists the measures itself, so it leaves out a fault's aside."""
    match fault.path:
        case ("cards", _, key, *_):
            return key, f"{key} {fault.complaint}"
        case ("cards", *_):
            return fault.key or "measure", f"The card {fault.complaint}"
    return "measure", fault.complaint[0].upper() + fault.complaint[1:]


def tidied(rows: Sequence[Row]) -> list[Row]:
    """Without empty cells and rows."""
    kept = [
        {key: row[key].strip() for key in KEYS if row.get(key, "").strip()}
        for row in rows
        if any(map(str.strip, row.values()))
    ]
    if len(kept) > MAX_ROWS or any(len(cell) > MAX_CELL for row in kept for cell in row.values()):
        raise InputError(f"The grid holds at most {MAX_ROWS} cards, and {MAX_CELL:,} characters in a cell.")
    return kept


def as_spreadsheet(rows: Sequence[Row]) -> bytes:
    """CSV. A negative number must not get the apostrophe that guards text."""
    used = [key for key in KEYS if key in COLUMNS.needed or any(key in row for row in rows)]
    return as_csv([{key: _exported(key, row.get(key, "")) for key in used} for row in rows])


def _exported(key: str, cell: str) -> str | int:
    return int(cell) if key not in FREE_TEXT and re.fullmatch(r"[+-][0-9]{1,9}", cell) else cell


def with_deck(text: str, cards: list[Card], rules: Rules) -> str:
    """A TOML file with these cards. One that it had keeps its comments, and its spelling where it has not changed."""
    document = parse_toml(text, rules.source)
    heading = _heading_of_cards(document)
    old, deck = document.get(heading), tomlkit.aot()
    old = list(old) if isinstance(old, AoT) else []
    tables, names = {str(table.get("name")): table for table in old}, {card["name"] for card in cards}
    if len(old) == len(cards):  # a new name in the place of one that is gone is a card that was renamed
        renamed = (
            (card["name"], table) for card, table in zip(cards, old, strict=True) if table.get("name") not in names
        )
        tables = dict(renamed) | tables
    for card in cards:
        table = tables.get(card["name"])
        if table is None:
            table = tomlkit.item(for_document(card))
            table.add(tomlkit.nl())
        elif (before := rules.checked(table.unwrap(), rules.source)) != (after := rules.checked(card, rules.source)):
            for key in set(table) - set(card):
                del table[key]
            table.update(
                {key: for_document(card[key]) for key in card if key not in table or before.get(key) != after.get(key)}
            )
        deck.append(table)
    document[heading] = deck if cards else []
    return re.sub(r"\n+(?=\[\[cards\]\]\n)", lambda gap: gap[0][:2], tomlkit.dumps(document)).rstrip("\n") + "\n"


def with_deck_of(text: str, other: Rules) -> str:
    """A rules file with the deck of another, just as it is written there."""
    document, source = parse_toml(text, other.source), parse_toml(other.text, other.source)
    if (cards := source.get(_heading_of_cards(source))) is None:
        document.pop(_heading_of_cards(document), None)
    else:
        document[_heading_of_cards(document)] = cards
    return tomlkit.dumps(document)


def _heading_of_cards(document: tomlkit.TOMLDocument) -> str:
    return next((key for key in document if key_name(key) == "cards"), "cards")
