"""Finding a sheet's header row, and what its headings mean."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from bigday_sim.rules.model import key_name
from bigday_sim.rules.spreadsheets.cells import as_text, is_empty

HeaderTest: TypeAlias = Callable[[Sequence[Any]], int]
"""How much a row looks like the header, such as the number of headings that are known. 0 means not at all."""
MOST_ROWS_ABOVE = 200
UNIT = re.compile(
    r" ?[(\[] ?(?:[$€£#]|vps?|pts?\.?|points?|dollars?|hearts?|mins?|minutes|optional|y/n|yes/no) ?[)\]]$"
)


def find_header(rows: Sequence[Sequence[Any]], test: HeaderTest) -> int | None:
    """The first of the rows that look most like a header. Titles and notes may stand above it."""
    filled = (index for index, row in enumerate(rows) if not all(map(is_empty, row)))
    scores = {index: test(rows[index]) for index in islice(filled, MOST_ROWS_ABOVE)}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def plain_heading(cell: Any) -> str:
    """Without its case, spacing, unit and punctuation, so that `Cash ($):` is `cash`."""
    return _plain_heading(as_text(cell)[:100])


@lru_cache(maxsize=4096)
def _plain_heading(text: str) -> str:
    return key_name(UNIT.sub("", text.casefold().rstrip(":*?. ")).rstrip(". "))


def is_near_miss(heading: str, key: str) -> bool:
    """`pionts`, `point` and `points (old)` are all too like `points` to be skipped."""
    heading = re.sub(r"_?[(\[].*", "", heading).strip("#$_")
    return sorted(heading) == sorted(key) or SequenceMatcher(None, heading, key).ratio() >= 0.8
