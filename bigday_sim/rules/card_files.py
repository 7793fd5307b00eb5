"""Cards from a spreadsheet, or from a TOML file of `[[cards]]`."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, read_text
from bigday_sim.core.game import Game
from bigday_sim.rules.model import Columns, key_name
from bigday_sim.rules.toml_text import parse_toml

Rows = list[list[str]]
REMARKS = {"note", "notes", "comment", "comments", "remarks", "description"}
MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED = 5000, 100, 50_000_000
WHOLE_NUMBER = re.compile(r"([+-]?) ?\$?(\d{1,9})(?:[.,]0{1,2})?")


def read_cards(path: Path, game: Game) -> list[dict[str, Any]]:
    """The cards' keys and values, which the rules then check."""
    if not (columns := game.model.card_columns):
        raise InputError(f"{game.title} has no cards, so it cannot take those in {path}.")
    if path.suffix.casefold() == ".toml":
        values = {key_name(key): value for key, value in parse_toml(read_text(path), str(path)).unwrap().items()}
        cards = values.get("cards")
        if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
            raise InputError(f"{path} has no cards; write each as [[cards]], with its {' and '.join(columns.needed)}.")
        return [{key_name(key): value for key, value in card.items()} for card in cards]
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or a locked Excel file; save it as .xlsx or .csv, with no password.")
    for rows in _workbook_sheets(path, content) if content.startswith(b"PK\x03\x04") else _readings(read_text(path)):
        for index, row in enumerate(rows):
            if set(_headings(row, columns)) >= set(columns.needed):
                return _cards(path, rows, index, columns)
    raise InputError(f"{path} has no header row; add one with the columns `{'` and `'.join(columns.needed)}`.")


def is_deck(path: Path, game: Game) -> bool:
    with suppress(InputError):
        columns, rows = game.model.card_columns, (row for reading in _readings(read_text(path)) for row in reading)
        return bool(columns) and any(set(_headings(row, columns)) >= set(columns.needed) for row in rows)
    return False


def _readings(text: str) -> Iterator[Rows]:
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            yield list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t"))


def _workbook_sheets(path: Path, content: bytes) -> list[Rows]:
    from openpyxl import load_workbook

    def sheets(computed: bool) -> list[list[Any]]:
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        return [list(islice(s.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS + 1)) for s in book.worksheets]

    try:
        if sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise ValueError("it is too large")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = sheets(computed=True), sheets(computed=False)
    except Exception as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}); save it as .xlsx or .csv.") from None
    # A formula that no spreadsheet has worked out yet stays as its text.
    return [
        [[_cell(*pair) for pair in zip(*rows, strict=True)] for rows in zip(*sheet, strict=True)]
        for sheet in zip(values, formulas, strict=True)
    ]


def _cell(value: Any, formula: Any) -> str:
    return str(formula or "") if value is None else str(value)


def _headings(row: list[str], columns: Columns) -> list[str]:
    return [columns.other_headings.get(key_name(cell), key_name(cell)) for cell in row]


def _cards(path: Path, rows: Rows, header_index: int, columns: Columns) -> list[dict[str, Any]]:
    header = _headings(rows[header_index], columns)
    if twice := [heading for heading in header if heading and header.count(heading) > 1]:
        raise InputError(f"{path} has the column {twice[0]!r} twice; remove one.")
    cards, remarks = [], [column for column, heading in enumerate(header) if heading in REMARKS]
    for number, row in enumerate(rows[header_index + 1 :], header_index + 2):
        cells = {column: cell.strip() for column, cell in enumerate(row) if cell.strip() and column not in remarks}
        if not cells or _headings(row, columns) == header:
            continue
        if number > MAX_ROWS:
            raise InputError(f"{path} has more rows than the limit of {MAX_ROWS:,}.")
        if stray := [cell for column, cell in cells.items() if column >= len(header) or not header[column]]:
            raise InputError(f"{path}, row {number}: {stray[0]!r} is under no heading; name its column, or quote it.")
        card = {
            header[column]: columns.read_cell(header[column], cell) or _value(cell) for column, cell in cells.items()
        }
        if missing := sorted(set(columns.needed) - set(card)):
            raise InputError(f"{path}, row {number}: the card has no {missing[0]}; fill it in, or remove the row.")
        cards.append(card)
    if not cards:
        raise InputError(f"{path} has no cards; add a row for each under its header.")
    return cards


def _value(cell: str) -> Any:
    found = WHOLE_NUMBER.fullmatch(cell.replace("−", "-"))
    return int(found[1] + found[2]) if found else cell
