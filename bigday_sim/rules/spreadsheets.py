"""The cells of a CSV file or a workbook, as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.base.files import decoded, read_bytes

MAX_UNPACKED, MAX_CELLS = 50_000_000, 5_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WITH_SHEET = re.compile(r"(.+\.(?:xlsx|xlsm|xls|ods)):(.+)", re.IGNORECASE)
FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)(?<!/)>(.*?)</c>', re.DOTALL)


class Sheet(NamedTuple):
    rows: list[list[Any]]
    name: str = ""
    separator: str = ""


def read_sheets(path: Path, headings: Iterable[str]) -> list[Sheet]:
    """The visible sheets, or the one named in `FILE:SHEET`. A CSV's separator is what stands beside a heading."""
    named = None if path.exists() else WITH_SHEET.fullmatch(str(path))
    content = read_bytes(Path(named[1]) if named else path)
    if content.startswith(WORKBOOK_STARTS):
        return _workbook(path, content, named[2] if named else None)
    text, heading = decoded(content, path), rf"[^\S\t\n]*\"? *(?:{'|'.join(headings)}) *\"?[^\S\t\n]*"
    beside = re.search(rf"(?im)([,;\t|]){heading}(?:\1|$)|^{heading}([,;\t|])", text)
    separator = (beside[1] or beside[2]) if beside else ","
    try:
        return [Sheet(split_rows(text, separator), separator=separator)]
    except csv.Error as error:
        raise InputError(f'{path} cannot be read as CSV ({error}); look for a " that is not closed.') from None


def split_rows(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t"))


def as_text(cell: Any) -> str:
    """As a spreadsheet shows it: to 15 digits, so that 3.0000000000000004 is 3."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def _workbook(path: Path, content: bytes, wanted: str | None) -> list[Sheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        parts = _parts(content)
        book = load_workbook(io.BytesIO(content))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        sheets = [
            _sheet(book, tab.name, parts.get(f"xl/worksheets/sheet{number}.xml", b""))
            for number, tab in enumerate(tabs, 1)
            if (plain(tab.name) == plain(wanted) if wanted else tab.visible == SheetVisibleEnum.Visible)
        ]
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}); save it as .xlsx or .csv, with no password."
        ) from None
    if wanted and not sheets:
        raise InputError(f"{path}: there is no sheet {wanted!r}; {suggest(wanted, (tab.name for tab in tabs))}")
    return sheets


def _parts(content: bytes) -> dict[str, bytes]:
    """A workbook's XML, for the few things that calamine passes over without a word."""
    if not is_zipfile(io.BytesIO(content)):
        return {}
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise ValueError("it is too large")
    parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}
    if re.search(rb'number-rows-spanned="(?!1")', parts.get("content.xml", b"")):
        raise ValueError("cells that are merged down a column cannot be read from an .ods file")
    return parts


def _sheet(book: Any, name: str, xml: bytes) -> Sheet:
    cells = list(_filled_cells(xml))
    if cells and max(cell[0] + 1 for cell in cells) * max(cell[1] + 1 for cell in cells) > MAX_CELLS:
        raise ValueError(f"the sheet {name!r} has a cell far away from the rest")
    sheet = book.get_sheet_by_name(name)
    rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for row, column, instead in cells:
        if instead and row < len(rows):
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = instead
    has_own_cells = list(map(any, rows))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, len(rows))):
            if has_own_cells[row] and column < len(rows[top]):
                rows[row][column] = rows[top][column]
    return Sheet(rows, name)


def _filled_cells(xml: bytes) -> Iterator[tuple[int, int, str]]:
    """Each with what to read instead if it has no result: its formula, which may be one of ours, or an error."""
    for letters, row, attributes, body in FILLED_CELL.findall(xml):
        column = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
        worked_out = b"<f" not in body or b't="str"' in attributes or bool(re.search(rb"<v>[^<]", body))
        formula = re.search(rb"<f[^>]*>([^<]+)", body)
        instead = f"={unescape(formula[1].decode())}" if formula else "#VALUE!"
        yield int(row) - 1, column - 1, "" if worked_out and b't="e"' not in attributes else instead
