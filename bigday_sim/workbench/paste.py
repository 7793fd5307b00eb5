"""Cells that are pasted into the deck's grid. Their headings are read as those of a file are."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day.card_model import COLUMNS
from bigday_sim.rules.card_headings import key_of, read_headings
from bigday_sim.rules.card_table import TOTAL
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.spreadsheets.cells import as_text, is_empty, unguarded
from bigday_sim.rules.spreadsheets.files import text_sheet
from bigday_sim.rules.spreadsheets.headers import find_header, is_near_miss, plain_heading
from bigday_sim.workbench.deck import KEYS, Row

SOURCE = "What was pasted"


def pasted(rows: Sequence[Row], text: str, top: int, column: str) -> list[Row]:
    """The rows after a paste at this cell. With a `name` column, cells go to the cards that they name."""
    test = partial(_headings_in, column)
    block = [[unguarded(as_text(cell)) for cell in cells] for cells in text_sheet(text, test, SOURCE, "\t").rows]
    header = find_header(block, test)
    if header is None:
        keys = KEYS[KEYS.index(column) :]
        if any(any(cells[len(keys) :]) for cells in block):
            raise InputError(f"{SOURCE} is too wide to start at {column}; copy its row of headings too.")
        return _in_place(rows, block, dict(enumerate(keys[: max(map(len, block), default=0) or 1])), top)

    headings = read_headings(block[header], COLUMNS)
    if headings.faults:
        raise InputError(f"Nothing was pasted, because {headings.faults[0]}")
    body = [cells for cells in block[header + 1 :] if cells != block[header]]
    if "name" in headings.keys.values() and len(headings.keys) > 1:
        return _by_name(rows, [_row(cells, headings.keys) for cells in body])
    return _in_place(rows, body, headings.keys, top)


def _headings_in(column: str, cells: Sequence[Any]) -> int:
    """One word may be a value, as `rerolls` is a measure. It is a heading only if it heads the column pasted into."""
    keys = {key_of(cell, COLUMNS) for cell in cells} - {None}
    slips = [
        cell
        for cell in cells
        if not key_of(cell, COLUMNS) and any(is_near_miss(plain_heading(cell), key) for key in KEYS)
    ]
    filled = [cell for cell in cells if not is_empty(cell)]
    if len(filled) == 1:
        return int(keys == {column} or is_near_miss(plain_heading(filled[0]), column))
    has_a_value = any(as_text(cell).lstrip("-").isdecimal() for cell in filled)
    is_header = "name" in keys or (keys and len(keys) + len(slips) > 1) or column in keys
    return len(keys) + len(slips) if is_header and not has_a_value else 0


def _row(cells: list[str], keys: dict[int, str]) -> Row:
    return {key: cells[column] if column < len(cells) else "" for column, key in keys.items()}


def _in_place(rows: Sequence[Row], block: list[list[str]], keys: dict[int, str], top: int) -> list[Row]:
    """An empty line is an empty cell, and clears the one that it lands on."""
    changed = [dict(row) for row in rows] + [{} for _ in range(top + len(block) - len(rows))]
    for row, cells in zip(changed[top:], block, strict=False):
        row |= _row(cells, keys)
    return changed


def _by_name(rows: Sequence[Row], cards: list[Row]) -> list[Row]:
    """As in a file, titles and totals are skipped, and a card that is there twice has the copies of both rows."""
    changed = [dict(row) for row in rows]
    places = {same_name(row.get("name", "")): place for place, row in enumerate(changed)}
    seen: dict[str, Row] = {}
    for card in cards:
        name, filled = same_name(card["name"]), {key for key, cell in card.items() if not is_empty(cell)}
        if name not in places and (filled <= {"name"} or (TOTAL.fullmatch(card["name"]) and "measure" not in filled)):
            continue
        if "measure" in card and filled == {"name"}:
            continue
        if name in seen and seen[name] | {"copies": ""} == card | {"copies": ""}:
            counts = [each.get("copies") or "1" for each in (changed[places[name]], card)]
            if all(map(str.isdecimal, counts)):
                changed[places[name]]["copies"] = str(sum(map(int, counts)))
                continue
        if name in places and name not in seen:
            changed[places[name]] |= card
        else:
            places.setdefault(name, len(changed))
            changed.append(dict(card))
        seen.setdefault(name, card)
    return changed
