"""Changing cells of a CSV file, and keeping every other byte: separators, quotes, line ends and encoding."""

import codecs
import re
from dataclasses import dataclass

from bigday_sim.rules.spreadsheets.cells import guarded
from bigday_sim.rules.spreadsheets.edits import Edits, Value

BIG_ENDIAN = {codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF16_BE: "utf-16-be"}
"""Python's `utf-16` would write such a file back in the other order of bytes."""


@dataclass
class _Line:
    """A row as the file has it. Its cells still have their quotes."""

    cells: list[str]
    end: str


def edited_csv(content: bytes, encoding: str, separator: str, edits: Edits, new_encoding: str | None = None) -> bytes:
    """Raises UnicodeEncodeError if the encoding lacks a letter of the new text."""
    encoding = next((exact for mark, exact in BIG_ENDIAN.items() if content.startswith(mark)), encoding)
    lines = _lines(content.decode(encoding), separator)
    line_end = next((line.end for line in lines if line.end), "\n")
    ends_open = not lines[-1].end
    style = _Style.of(lines, separator)

    old_width = max(len(line.cells) for line in lines)
    columns = [place.column for place in edits.cells] + [column for row in edits.new_rows for column in row.cells]
    width = max([old_width, *(column + 1 for column in columns)])
    for line in lines:
        if len(line.cells) == old_width and (old_width > 1 or line.cells[0]):
            line.cells += [style.cell("")] * (width - old_width)
    for place, value in edits.cells.items():
        cells = lines[place.row].cells
        cells += [""] * (place.column + 1 - len(cells))
        cells[place.column] = style.cell(value, cells[place.column])

    result = []
    for index, line in enumerate(lines):
        if index not in edits.removed_rows:
            result.append(separator.join(line.cells) + (line.end or line_end))
        for row in (row for row in edits.new_rows if row.after == index):
            result.append(separator.join(style.cell(row.cells.get(column, "")) for column in range(width)) + line_end)
    text = "".join(result)
    return (text.removesuffix(line_end) if ends_open else text).encode(new_encoding or encoding)


def _lines(text: str, separator: str) -> list[_Line]:
    """The same rows and cells as the `csv` module finds, which cannot say where in the text they lie."""
    mark, spaces = re.escape(separator), "" if separator == "\t" else " *"
    cell = re.compile(rf'(\ufeff?(?:{spaces}"(?:[^"]|"")*+"?)?[^{mark}\r\n]*)({mark}|\r\n|\r|\n|\Z)')
    lines, cells = [], []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            if found[2] or cells != [""]:
                lines.append(_Line(cells, found[2]))
            cells = []
    return lines


@dataclass(frozen=True)
class _Style:
    """Some programs put quotes round all text, and some round every cell."""

    separator: str
    quotes_text: bool
    quotes_all: bool

    @classmethod
    def of(cls, lines: list[_Line], separator: str) -> "_Style":
        bare = [cell for line in lines if line.cells[1:] for cell in line.cells if not cell.endswith('"')]
        has_table = any(line.cells[1:] for line in lines)
        return cls(separator, has_table and not any(map(str.isalpha, "".join(bare))), has_table and not bare)

    def cell(self, value: Value, before: str = "") -> str:
        """It keeps any space that stood before the old value, and the quotes of old text that had no need of them."""
        if isinstance(value, str):
            text = guarded(value)
        else:
            text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        indent = before[: len(before) - len(before.lstrip(" "))] if self.separator != "\t" else ""
        had_spare_quotes = before.endswith('"') and not self._needs_quotes(before.strip()[1:-1])
        is_text = isinstance(value, str) and value != ""
        if self._needs_quotes(text) or self.quotes_all or had_spare_quotes or (self.quotes_text and is_text):
            text = '"' + text.replace('"', '""') + '"'
        return indent + text

    def _needs_quotes(self, text: str) -> bool:
        return any(letter in text for letter in (self.separator, '"', "\n", "\r"))
