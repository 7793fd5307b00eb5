"""Where the rows of a sheet go when some are added or removed, and what that does to references such as `D2:D8`."""

import re
from bisect import bisect_left

from bigday_sim.rules.spreadsheets.edits import Edits
from bigday_sim.rules.spreadsheets.xlsx_package import Element, Package, find_all, remove_entry, set_text, text_of

AREA = re.compile(r"(?P<left>\$?[A-Z]{1,3}\$?|\$?)(?P<top>\d+)(?::(?P<right>\$?[A-Z]{1,3}\$?|\$?)(?P<bottom>\d+))?")
LAST_ROW = 1_048_576
FORMULAS = ("f", "formula", "formula1", "formula2", "definedName")


class RowMoves:
    """Rows are counted from 1 here, as a workbook counts them."""

    def __init__(self, edits: Edits, sheet: str) -> None:
        self._sheet = sheet
        self._removed = sorted(row + 1 for row in edits.removed_rows)
        self._added_below = sorted(row.after + 1 for row in edits.new_rows)

    def __bool__(self) -> bool:
        return bool(self._removed or self._added_below)

    def row(self, old: int) -> int:
        """For a row that is removed, this is the row that takes its place."""
        return min(old - bisect_left(self._removed, old) + bisect_left(self._added_below, old), LAST_ROW)

    def is_removed(self, old: int) -> bool:
        return old in self._removed

    def area(self, text: str, grows: bool = True) -> str | None:
        """None if all its rows are removed. An area of several rows `grows` to take in new rows just below it."""
        found = AREA.fullmatch(text)
        if not found:
            return text
        top, bottom = int(found["top"]), int(found["bottom"] or found["top"])
        if bottom == LAST_ROW:
            new_bottom = LAST_ROW
        elif grows and bottom > top:
            new_bottom = self.row(bottom + 1) - 1
        else:
            new_bottom = self.row(bottom) - self.is_removed(bottom)
        if new_bottom < self.row(top):
            return None
        start = f"{found['left']}{self.row(top)}"
        return f"{start}:{found['right']}{new_bottom}" if found["bottom"] else start

    def formula(self, text: str, is_on_the_sheet: bool) -> str:
        """A formula without its `=`. One on another sheet changes only where it names this one."""
        from openpyxl.formula.tokenizer import Token, Tokenizer

        words = []
        for token in Tokenizer(f"={text}").items:
            sheet, mark, area = token.value.rpartition("!")
            named = sheet.strip("'").replace("''", "'")
            is_ours = named.casefold() == self._sheet.casefold() if mark else is_on_the_sheet
            if token.subtype == Token.RANGE and is_ours:
                words.append(sheet + mark + (self.area(area) or "#REF!"))
            else:
                words.append(token.value)
        return "".join(words)


def move_references(package: Package, sheet_part: str, moves: RowMoves) -> None:
    """In the sheet, in its notes, tables and pictures, and wherever another part of the workbook names it."""
    attached = [name for name, _ in package.links(sheet_part) if name.endswith((".xml", ".vml"))]
    for name in sheet_part, *attached:
        for element in find_all(package.xml(name), "*"):
            _move_areas(element, moves)
    others = [name for name in package.names if re.search(r"(sheets/[^/]+|charts/chart\d+|/workbook)\.xml$", name)]
    for name in {sheet_part, *(name for name in others if package.mentions(name, "!"))}:
        for element in (
            each for each in find_all(package.xml(name), "*") if each.localName in FORMULAS and text_of(each)
        ):
            set_text(element, moves.formula(text_of(element), is_on_the_sheet=name == sheet_part))


def _move_areas(element: Element, moves: RowMoves) -> None:
    if element.localName in ("row", "Row") and text_of(element).isdecimal():  # It anchors a picture or a note.
        set_text(element, str(moves.row(int(text_of(element)) + 1) - 1))
    elif element.localName == "sqref":
        set_text(element, " ".join(moves.area(area) or area for area in text_of(element).split()))
    for key in ("ref", "sqref"):
        if element.hasAttribute(key) and element.localName not in ("selection", "dimension"):
            grows = element.localName not in ("mergeCell", "f")
            if areas := [new for old in element.getAttribute(key).split() if (new := moves.area(old, grows))]:
                element.setAttribute(key, " ".join(areas))
            elif element.parentNode:
                remove_entry(element)
