"""CSV in which users' text stays text."""

import csv
import io
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: Any) -> Any:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def as_csv(rows: list[dict[str, Any]]) -> bytes:
    """With the mark that tells a spreadsheet that it is UTF-8."""
    text, columns = io.StringIO(), list(dict.fromkeys(name for row in rows for name in row))
    csv.writer(text).writerows([map(as_text, columns), *([as_text(row.get(n)) for n in columns] for row in rows)])
    return text.getvalue().encode("utf-8-sig", errors="replace")
