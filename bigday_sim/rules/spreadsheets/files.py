"""The sheets of a CSV file or a workbook."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import decoded, read_bytes
from bigday_sim.rules.spreadsheets.cells import Sheet
from bigday_sim.rules.spreadsheets.headers import HeaderTest, find_header
from bigday_sim.rules.spreadsheets.workbooks import format_of, read_workbook

WITH_SHEET = re.compile(r"(.+\.(?:xlsx|xlsm|xls|ods)):(.+)", re.IGNORECASE)
SEPARATORS = ",;\t|"


class SheetFile(NamedTuple):
    path: Path
    tab: str | None
    """The one that was named, as in `FILE:SHEET`."""
    content: bytes

    @classmethod
    def read(cls, path: Path) -> "SheetFile":
        named = None if path.exists() else WITH_SHEET.fullmatch(str(path))
        file = Path(named[1]) if named else path
        return cls(file, named[2] if named else None, read_bytes(file))

    def sheets(self, test: HeaderTest) -> list[Sheet]:
        """The visible sheets, or the one that was named. The header shows which separator a CSV file has."""
        if format_of(self.content):
            return read_workbook(self.path, self.content, self.tab)
        return [text_sheet(decoded(self.content, self.path), test, str(self.path))]


def text_sheet(text: str, test: HeaderTest, source: str, separators: str = SEPARATORS) -> Sheet:
    """Split at the separator that gives the best header, and the most rows as wide as that header."""

    def fit(sheet: Sheet) -> tuple[int, int]:
        top = find_header(sheet.rows, test)
        if top is None:
            return 0, sum(len(row) > 1 for row in sheet.rows)
        return test(sheet.rows[top]), sum(len(row) == len(sheet.rows[top]) for row in sheet.rows)

    sheets = []
    for separator in separators:
        with suppress(csv.Error):
            sheets.append(Sheet(split_rows(text, separator), separator=separator))
    if not sheets:
        raise InputError(f'{source} cannot be read as cells; look for a " that is not closed.')
    return max(sheets, key=fit)


def split_rows(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t"))
