"""Changing cells of an .xlsx file in its own XML.

openpyxl cannot do this job. When it saves a workbook it drops the results of all formulas, and the charts and shapes,
and when it adds a row it leaves every formula, note and merged cell pointing at the old rows.
"""

import io
import re
from collections.abc import Iterable

from bigday_sim.rules.spreadsheets.cells import Place, Sheet, guarded
from bigday_sim.rules.spreadsheets.edits import Edits, Value
from bigday_sim.rules.spreadsheets.xlsx_package import (
    Element,
    Package,
    find_all,
    new_element,
    remove,
    remove_entry,
    set_text,
    text_of,
)
from bigday_sim.rules.spreadsheets.xlsx_rows import RowMoves, move_references

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")
"""A workbook writes these as `_x000D_`, and so must also escape text that already looks like that."""


def edited_xlsx(content: bytes, sheet: str, edits: Edits) -> bytes:
    package = Package(content)
    part = package.sheet_part(sheet)
    grid = _Grid(package.xml(part))
    grid.unmerge(Place(merge.first_row, merge.column) for merge in edits.unmerged)
    for place, value in edits.cells.items():
        grid.write(grid.row(place.row), place.column, value)
    moves = RowMoves(edits, sheet)
    if moves:
        move_references(package, part, moves)
        grid.move_rows(edits, moves)
    grid.restate_size()
    package.recalculate_on_opening()
    return package.saved()


def values_as_xlsx(sheets: list[Sheet]) -> bytes:
    """A plain workbook of these cells."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for sheet in sheets:
        book.create_sheet(sheet.name).append([])
    book.save(empty := io.BytesIO())
    package = Package(empty.getvalue())
    for sheet in sheets:
        grid = _Grid(package.xml(package.sheet_part(sheet.name)))
        for index, cells in enumerate(sheet.rows):
            for column, text in ((column, text) for column, text in enumerate(cells) if text):
                is_whole = re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text)
                grid.write(grid.row(index), column, int(text) if is_whole else text)
    return package.saved()


class _Grid:
    """The rows and cells of one sheet."""

    def __init__(self, document: Element) -> None:
        from openpyxl.utils.cell import coordinate_to_tuple

        self._document, self._data = document, find_all(document, "sheetData")[0]
        self._rows: dict[int, Element] = {}
        self._cells: dict[Element, dict[int, Element]] = {}
        index = -1
        for row in find_all(self._data, "row"):  # A row or a cell that does not say where it is follows the one before.
            index, column = int(row.getAttribute("r") or index + 2) - 1, -1
            self._rows[index], self._cells[row] = row, {}
            for cell in find_all(row, "c"):
                column = coordinate_to_tuple(cell.getAttribute("r"))[1] - 1 if cell.hasAttribute("r") else column + 1
                self._cells[row][column] = cell
            self._number(row, index)
        self._unshare_formulas()

    def row(self, index: int) -> Element:
        if index not in self._rows:
            following = min((other for other in self._rows if other > index), default=None)
            row = self._data.insertBefore(
                new_element(self._data, "row"), None if following is None else self._rows[following]
            )
            self._rows[index], self._cells[row] = row, {}
            self._number(row, index)
        return self._rows[index]

    def write(self, row: Element, column: int, value: Value) -> None:
        """The cell keeps its style. A cell in a new column takes that of its neighbour, if it holds text."""
        cells = self._cells[row]
        cell = new_element(row, "c", r=str(Place(int(row.getAttribute("r")) - 1, column)))
        is_new_column = max(cells, default=-1) == column - 1 and isinstance(value, str)
        model = cells.get(column) or (cells.get(column - 1) if is_new_column else None)
        if model is not None and model.hasAttribute("s"):
            cell.setAttribute("s", model.getAttribute("s"))
        if column in cells:
            row.replaceChild(cell, cells[column])
        else:
            following = min((other for other in cells if other > column), default=None)
            row.insertBefore(cell, None if following is None else cells[following])
        cells[column] = cell
        if not isinstance(value, str):
            cell.setAttribute("t", "b" if isinstance(value, bool) else "n")
            set_text(cell.appendChild(new_element(row, "v")), str(int(value)))
        elif value:
            if value.startswith("'"):  # It is text already, but its own apostrophe must not be read as a guard.
                value = guarded(value)
            cell.setAttribute("t", "inlineStr")
            text = cell.appendChild(new_element(row, "is")).appendChild(
                new_element(row, "t", **{"xml:space": "preserve"})
            )
            set_text(text, CONTROL_CHARACTERS.sub(lambda found: f"_x{ord(found[0]):04X}_", value))

    def move_rows(self, edits: Edits, moves: RowMoves) -> None:
        anchors = {new.after: self.row(new.after) for new in edits.new_rows}
        for index, row in self._rows.items():
            self._number(row, moves.row(index + 1) - 1)
        added = dict.fromkeys(anchors, 0)
        for new in edits.new_rows:
            index = moves.row(new.after + 1) - moves.is_removed(new.after + 1) + added[new.after]
            row = self._blank_copy(self._rows.get(-1 if new.like is None else new.like))
            self._data.insertBefore(row, anchors[new.after].nextSibling)
            anchors[new.after], added[new.after] = row, added[new.after] + 1
            self._number(row, index)
            for column, value in new.cells.items():
                self.write(row, column, value)
        for index in edits.removed_rows:
            remove(self._rows[index])

    def unmerge(self, corners: Iterable[Place]) -> None:
        starts = {str(corner) for corner in corners}
        for merge in find_all(self._document, "mergeCell"):
            if merge.getAttribute("ref").partition(":")[0] in starts:
                remove_entry(merge)

    def restate_size(self) -> None:
        """Some readers trust the size that a sheet states."""
        places = [
            Place(int(row.getAttribute("r")) - 1, max(cells))
            for row, cells in self._cells.items()
            if cells and row.parentNode
        ]
        corner = Place(max(place.row for place in places), max(place.column for place in places))
        for size in find_all(self._document, "dimension"):
            size.setAttribute("ref", f"A1:{corner}")

    def _blank_copy(self, model: Element | None) -> Element:
        row = new_element(self._data, "row")
        self._cells[row] = {}
        for column, old in self._cells[model].items() if model is not None else ():
            if old.hasAttribute("s"):
                self._cells[row][column] = new_element(row, "c", s=old.getAttribute("s"))
        for _, cell in sorted(self._cells[row].items()):
            row.appendChild(cell)
        return row

    def _number(self, row: Element, index: int) -> None:
        row.setAttribute("r", str(index + 1))
        if row.hasAttribute("spans"):  # It is only a hint, and a new column would make it a wrong one.
            row.removeAttribute("spans")
        for column, cell in self._cells[row].items():
            cell.setAttribute("r", str(Place(index, column)))

    def _unshare_formulas(self) -> None:
        """A formula that was filled down is stored only in its first cell, which may be about to change or to go."""
        from openpyxl.formula.translate import Translator

        originals = {}
        for formula in (each for each in find_all(self._data, "f") if each.getAttribute("t") == "shared"):
            group, place = formula.getAttribute("si"), formula.parentNode.getAttribute("r")
            if group not in originals:
                originals[group] = Translator(f"={text_of(formula)}", place)
            own = new_element(formula, "f")
            set_text(own, originals[group].translate_formula(place)[1:])
            formula.parentNode.replaceChild(own, formula)
