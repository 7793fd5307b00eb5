"""From a cell of a spreadsheet to the value of a card's key, and back."""

import re
from typing import Any

from bigday_sim.rules import table_sizes
from bigday_sim.rules.model import Columns
from bigday_sim.rules.spreadsheets.cells import (
    DATE,
    NO_RESULT,
    DateCell,
    FailedCell,
    as_text,
    has_failed,
    number_in,
    unguarded,
)

TWO_NUMBERS = re.compile(r"\d+ ?[-–/] ?\d+")
IN_BRACKETS = re.compile(r"\$? ?\( ?\$?(\d+)(?:[.,]0+)? ?\)")
FREE_TEXT = ("name", "text")


def value_of(key: str, cell: Any, columns: Columns, place: str) -> Any:
    """`place` names the cell. A ValueError's text follows the name of the key."""
    if isinstance(cell, list | dict):
        return cell
    text = as_text(cell)
    if isinstance(cell, FailedCell) and cell.formula and key not in FREE_TEXT and _may_be_ours(cell):
        text = cell.formula
    elif text == NO_RESULT and isinstance(cell, FailedCell):
        raise ValueError(f"is a formula with no result{place}; open the workbook in a spreadsheet, and save it again.")
    elif has_failed(cell):
        advice = "mend the spreadsheet's formula there. Type a card's formula without a leading = or +."
        raise ValueError(f"shows the error {text}{place}; {advice}")
    elif isinstance(cell, DateCell) or (key not in FREE_TEXT and DATE.fullmatch(text)):
        advice = "the spreadsheet made this cell a date. Format it as text or as a number, and type it again."
        raise ValueError(f"is {text}{place}: {advice}")

    text = unguarded(re.sub(r"\s*\n\s*", " ", text) if key == "name" else str(text))
    if key == "copies" and (table := table_sizes.read_cell(text)):
        return table
    if (special := columns.read_cell(key, text)) is not None:
        return special
    if TWO_NUMBERS.fullmatch(text):
        raise ValueError(f"is {text}{place}, which could be a range, a fraction or a date; write one whole number.")
    if found := IN_BRACKETS.fullmatch(text):
        advice = f"write -{found[1]} or {found[1]}."
        raise ValueError(f"is {text}{place}, which is how some spreadsheets show a negative number; {advice}")
    number = number_in(text)
    return int(number) if number is not None and number == int(number) else text


def _may_be_ours(cell: FailedCell) -> bool:
    """A card's formula that is typed with a leading `=` fails in a spreadsheet, which knows none of its names."""
    return cell not in ("#DIV/0!", "#REF!", "#N/A") and not re.search(r"\b[A-Z]{1,3}\$?\d", cell.formula)


def as_cell(value: Any) -> Any:
    """What `value_of` reads back as this value."""
    if isinstance(value, dict):
        return table_sizes.as_cell(value)
    return " + ".join(value) if isinstance(value, list) else value
