"""A sheet and its cells. Every cell is text, as a spreadsheet shows it."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, NamedTuple

EMPTY = ("", "-", "–", "—")
NUMBER = re.compile(r"([+-]?) ?\$?(\d{1,9}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?)")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
ERROR = re.compile(
    r"#[¡¿]?(?:NULL|DIV/0|VALUE|REF|NAME|NUM|SPILL|CALC|ERROR|WERT|BEZUG|ZAHL|NOM|NOME|NOMBRE|VALEUR|VALORE?|RIF|NAAM"
    r"|WAARDE|VERW|NAZWA|ARG|ADR)[!?]|#N/?[AVDB]|#{3,}|Err:\d{3}"
)
"""What a CSV file has where a formula failed, in several languages."""
NO_RESULT = "no result"
"""Stands in a cell whose formula was never worked out."""

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\.?"
)
DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ t]\d.*)?|\d{{1,2}}[-. /]+{MONTH}(?:[- /]\d+)?|{MONTH}[- /]\d{{1,4}}",
    re.IGNORECASE,
)
LIKE_A_FORMULA = re.compile(r"'* *[=+\-@\t\r]")
INVISIBLE = str.maketrans("\xa0", " ", "\u200b\u200e\u200f\u2060\ufeff")
"""A no-break space becomes a plain one, and marks that have no width are dropped."""


class DateCell(str):
    """A cell of a workbook that holds a date or a time."""


class FailedCell(str):
    """A cell whose formula gave an error, which is its text, or was never worked out."""

    formula: str = ""


class Place(NamedTuple):
    """Rows and columns are counted from 0."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"


class Merge(NamedTuple):
    """A cell that is merged down a column. The last row is part of it."""

    column: int
    first_row: int
    last_row: int


class Sheet(NamedTuple):
    rows: list[list[Any]]
    name: str = ""
    """Its tab, in a workbook."""
    separator: str = ""
    """Between its cells, in a text file."""
    merges: tuple[Merge, ...] = ()
    formulas: frozenset[Place] = frozenset()
    """The cells that the spreadsheet works out."""

    def cell(self, row: int, column: int) -> Any:
        cells = self.rows[row]
        return cells[column] if column < len(cells) else ""


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def as_text(cell: Any) -> str:
    """As a spreadsheet shows it: to 15 digits, so that 3.0000000000000004 is 3."""
    if isinstance(cell, DateCell | FailedCell):
        return cell
    if isinstance(cell, float):
        return f"{cell:.15g}"
    # macOS may store an accent apart from its letter, and then a name would not match the one that is typed.
    return unicodedata.normalize("NFC", str(cell)).translate(INVISIBLE).strip()


def is_empty(cell: Any) -> bool:
    return as_text(cell) in EMPTY


def has_failed(cell: Any) -> bool:
    return isinstance(cell, FailedCell) or bool(ERROR.fullmatch(as_text(cell)))


def number_in(text: str) -> Decimal | None:
    """`4`, `$4`, `-2,0` or `4E+00`. None for `1.000` and `1,500`, which are a thousand times more in some countries."""
    found = NUMBER.fullmatch(text.casefold().replace("−", "-").replace("–", "-"))
    if not found or THOUSANDS.fullmatch(found[2]):
        return None
    return Decimal(found[1] + found[2].replace(",", "."))


def guarded(text: str) -> str:
    """For a CSV file: an apostrophe keeps a spreadsheet from taking `+1 Guest` for a formula."""
    return f"'{text}" if LIKE_A_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and LIKE_A_FORMULA.match(text) else text
