"""Cells that are pasted into the deck's grid. Their headings are read as those of a file are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.core.game import Game
from bigday_sim.rules.card_headings import key_of, read_headings
from bigday_sim.rules.card_table import TOTAL
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.model import Columns
from bigday_sim.rules.spreadsheets.cells import as_text, is_empty, unguarded
from bigday_sim.rules.spreadsheets.files import text_sheet
from bigday_sim.rules.spreadsheets.headers import find_header, is_near_miss, plain_heading
from bigday_sim.workbench.deck import Row, own_headings

SOURCE = "What was pasted"


@dataclass(frozen=True)
class Column:
    key: str
    """A card's key, or else the heading of one of the designer's own columns."""
    is_own: bool = False


class Pasted(NamedTuple):
    rows: list[Row]
    skipped: list[str]
    """The headings of columns that the deck does not have."""


def pasted(rows: Sequence[Row], game: Game, text: str, top: int, columns: Sequence[Column]) -> Pasted:
    """A paste at row `top`. `columns` are those on the screen, from the chosen one rightwards. With a `name` heading,
    cells go to the cards that they name."""
    own = {plain_heading(heading): heading for heading in own_headings(rows)}
    test = partial(_headings_in, game.model.card_columns, own, columns[0])
    block = [[unguarded(as_text(cell)) for cell in cells] for cells in text_sheet(text, test, SOURCE, "\t").rows]
    header = find_header(block, test)
    if header is None:
        if any(any(cells[len(columns) :]) for cells in block):
            raise InputError(f"{SOURCE} is too wide to start at {columns[0].key}; copy its row of headings too.")
        places = dict(enumerate(columns[: max(map(len, block), default=0) or 1]))
        return Pasted(_in_place(rows, [_row(cells, places) for cells in block], top), [])

    # A paste may have only some of the deck's columns, so a key needs no partner beside it.
    partners = {key: other for key, other in game.model.card_columns.only_beside.items() if key in own}
    headings = read_headings(block[header], game.model.card_columns._replace(only_beside=partners))
    if headings.faults:
        raise InputError(f"Nothing was pasted, because {headings.faults[0]}")
    places, skipped = {place: Column(key) for place, key in headings.keys.items()}, []
    for place, heading in enumerate(block[header]):
        if place not in places and plain_heading(heading) in own:
            places[place] = Column(own[plain_heading(heading)], is_own=True)
        elif place not in places and heading:
            skipped.append(heading)
    body = [_row(cells, places) for cells in block[header + 1 :] if cells != block[header]]
    if Column("name") in places.values() and len(places) > 1:
        return Pasted(_by_name(rows, body), skipped)
    return Pasted(_in_place(rows, body, top), skipped)


def _headings_in(columns: Columns, own: dict[str, str], chosen: Column, cells: Sequence[Any]) -> int:
    """One word may be a value, as `rerolls` is a measure. It is a heading only if it heads the column pasted into."""
    keys = {key_of(cell, columns) or own.get(plain_heading(cell)) for cell in cells} - {None}
    slips = [
        cell
        for cell in cells
        if not key_of(cell, columns)
        and any(is_near_miss(plain_heading(cell), key) for key in columns.card.model_fields)
    ]
    filled = [cell for cell in cells if not is_empty(cell)]
    if len(filled) == 1:
        return int(keys == {chosen.key} or (not chosen.is_own and is_near_miss(plain_heading(filled[0]), chosen.key)))
    has_a_value = any(as_text(cell).lstrip("-").isdecimal() for cell in filled)
    is_header = "name" in keys or (keys and len(keys) + len(slips) > 1) or chosen.key in keys
    return len(keys) + len(slips) if is_header and not has_a_value else 0


def _row(cells: list[str], places: dict[int, Column]) -> Row:
    texts = {column: cells[place] if place < len(cells) else "" for place, column in places.items()}
    return Row(
        cells={column.key: text for column, text in texts.items() if not column.is_own},
        own={column.key: text for column, text in texts.items() if column.is_own},
    )


def _in_place(rows: Sequence[Row], block: list[Row], top: int) -> list[Row]:
    """An empty line is an empty cell, and clears the one that it lands on."""
    changed = [*rows, *(Row() for _ in range(top + len(block) - len(rows)))]
    for place, each in enumerate(block, top):
        changed[place] = changed[place].with_cells(each.cells, each.own)
    return changed


def _by_name(rows: Sequence[Row], cards: list[Row]) -> list[Row]:
    """As in a file, titles and totals are skipped, and a card that is there twice has the copies of both rows."""
    changed = list(rows)
    places = {same_name(row.name): place for place, row in enumerate(changed)}
    seen: dict[str, Row] = {}
    for card in cards:
        name, filled = same_name(card.name), {key for key, cell in card.cells.items() if not is_empty(cell)}
        is_total = TOTAL.fullmatch(card.name) and "measure" not in filled
        if name not in places and (filled <= {"name"} or is_total):
            continue
        if filled == {"name"} and "measure" in card.cells:
            continue
        if name in seen and seen[name].cells | {"copies": ""} == card.cells | {"copies": ""}:
            counts = [each.cells.get("copies") or "1" for each in (changed[places[name]], card)]
            if all(map(str.isdecimal, counts)):
                changed[places[name]] = changed[places[name]].with_cells({"copies": str(sum(map(int, counts)))})
                continue
        if name in places and name not in seen:
            changed[places[name]] = changed[places[name]].with_cells(card.cells, card.own)
        else:
            places.setdefault(name, len(changed))
            changed.append(card)
        seen.setdefault(name, card)
    return changed
