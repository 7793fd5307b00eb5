"""The sheets of a workbook. calamine reads the values of every format, but gives a cell with an error as an empty one.
So each format's own library is first asked which cells have failed."""

import io
import warnings
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from enum import Enum
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.rules.spreadsheets.cells import (
    NO_RESULT,
    DateCell,
    FailedCell,
    Merge,
    Place,
    Sheet,
    as_text,
    has_failed,
)

MAX_UNPACKED, MAX_CELLS = 50_000_000, 5_000_000
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Format(Enum):
    XLSX = ".xlsx"
    XLS = ".xls"
    ODS = ".ods"


def format_of(content: bytes) -> Format | None:
    """By the content, whatever the file is called. None is a text file."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return Format.XLS
    if not content.startswith(b"PK\x03\x04"):
        return None
    return Format.ODS if b"META-INF/manifest.xml" in content else Format.XLSX


@dataclass
class _Survey:
    """What calamine does not tell of a sheet."""

    failed: dict[Place, FailedCell] = field(default_factory=dict)
    formulas: set[Place] = field(default_factory=set)
    merges: list[Merge] = field(default_factory=list)
    height: int = 0
    width: int = 0

    def reaches(self, place: Place) -> None:
        self.height, self.width = max(self.height, place.row + 1), max(self.width, place.column + 1)
        if self.height * self.width > MAX_CELLS:
            raise ValueError(f"its cell {place} is far away from the rest")


def read_workbook(path: Path, content: bytes, wanted: str | None) -> list[Sheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        kind = format_of(content)
        parts = [] if kind is Format.XLS else ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise ValueError("it is too large")
        survey = _survey_xls if kind is Format.XLS else _survey_ods if kind is Format.ODS else _survey_xlsx
        book = load_workbook(io.BytesIO(content))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        if wanted:
            names = [tab.name for tab in tabs if plain(tab.name) == plain(wanted)]
        else:
            names = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
        surveys = survey(content, names)
        sheets = [_sheet(book.get_sheet_by_name(name), surveys[name]) for name in names]
    except Exception as error:  # A damaged file can make these libraries raise almost anything.
        raise InputError(
            f"{path} cannot be read as a workbook ({error}); save it as .xlsx or .csv, with no password."
        ) from None
    if wanted and not sheets:
        raise InputError(f"{path}: there is no sheet {wanted!r}; {suggest(wanted, (tab.name for tab in tabs))}")
    return sheets


def _sheet(tab: Any, survey: _Survey) -> Sheet:
    rows = [list(map(_cell, row)) for row in tab.to_python(skip_empty_area=False)]
    rows += [[] for _ in range(survey.height - len(rows))]
    width = max([survey.width, *map(len, rows)])
    for row in rows:
        row += [""] * (width - len(row))
    for place, cell in survey.failed.items():
        rows[place.row][place.column] = cell

    ranges = tab.merged_cell_ranges or ()
    merges = survey.merges + [Merge(column, top, bottom) for (top, column), (bottom, _) in ranges if bottom > top]
    has_own_cells = list(map(any, rows))
    for merge in merges:
        for index in range(merge.first_row + 1, min(merge.last_row + 1, len(rows))):
            if has_own_cells[index] and merge.column < width:
                rows[index][merge.column] = rows[merge.first_row][merge.column]
    return Sheet(rows, tab.name, merges=tuple(merges), formulas=frozenset(survey.formulas))


def _cell(value: Any) -> str:
    return DateCell(value) if isinstance(value, date | time | timedelta) else as_text(value)


def _survey_xlsx(content: bytes, names: list[str]) -> dict[str, _Survey]:
    """openpyxl gives either a cell's formula or its result, so the workbook is opened once for each."""
    from openpyxl import load_workbook

    surveys = {name: _Survey() for name in names}
    with warnings.catch_warnings(action="ignore"):  # It warns of the features that it could not save again.
        books = [load_workbook(io.BytesIO(content), read_only=True, data_only=each) for each in (False, True)]
        for name, survey in surveys.items():
            for typed, shown in zip(*(_xlsx_cells(book[name]) for book in books), strict=True):
                if typed.value is None:
                    continue
                place, is_formula = Place(typed.row - 1, typed.column - 1), typed.data_type == "f"
                survey.reaches(place)
                if is_formula:
                    survey.formulas.add(place)
                if shown.data_type == "e" or (is_formula and shown.value is None and shown.data_type != "str"):
                    survey.failed[place] = FailedCell(shown.value or NO_RESULT)
                    survey.failed[place].formula = typed.value if is_formula and isinstance(typed.value, str) else ""
    return surveys


def _xlsx_cells(tab: Any) -> Any:
    tab.reset_dimensions()  # The size that a sheet claims may be wrong, or vast.
    return (cell for row in tab.iter_rows() for cell in row)


def _survey_xls(content: bytes, names: list[str]) -> dict[str, _Survey]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), ragged_rows=True)
    surveys = {name: _Survey() for name in names}
    for name, survey in surveys.items():
        for row, cells in enumerate(book.sheet_by_name(name).get_rows()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    survey.reaches(Place(row, column))
                    survey.failed[Place(row, column)] = FailedCell(xlrd.error_text_from_code[cell.value])
    return surveys


def _survey_ods(content: bytes, names: list[str]) -> dict[str, _Survey]:
    """The format writes a run of equal rows, or of equal cells, only once."""
    tables = ElementTree.fromstring(ZipFile(io.BytesIO(content)).read("content.xml")).iter(f"{TABLE}table")
    surveys = {}
    for table in (table for table in tables if table.get(f"{TABLE}name") in names):
        survey = surveys[table.attrib[f"{TABLE}name"]] = _Survey()
        top = 0
        for row in table.iter(f"{TABLE}table-row"):
            rows, left = range(top, top + int(row.get(f"{TABLE}number-rows-repeated", 1))), 0
            for cell in row:
                columns = range(left, left + int(cell.get(f"{TABLE}number-columns-repeated", 1)))
                _survey_ods_cell(survey, cell, rows, columns)
                left = columns.stop
            top = rows.stop
    return surveys


def _survey_ods_cell(survey: _Survey, cell: ElementTree.Element, rows: range, columns: range) -> None:
    if (height := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
        survey.merges.append(Merge(columns[0], rows[0], rows[0] + height - 1))
    shown = "".join("".join(part.itertext()) for part in cell if part.tag.endswith("}p"))
    says_error = any(name.endswith("}value-type") and value == "error" for name, value in cell.attrib.items())
    has_no_result = f"{TABLE}formula" in cell.attrib and not any(name.endswith("}value-type") for name in cell.attrib)
    if says_error or has_failed(shown) or (has_no_result and not len(cell)):
        survey.reaches(Place(rows[-1], columns[-1]))
        survey.failed |= {Place(row, column): FailedCell(shown or NO_RESULT) for row in rows for column in columns}
