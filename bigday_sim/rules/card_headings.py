"""What the headings of a sheet of cards mean."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from bigday_sim.rules.model import Columns
from bigday_sim.rules.spreadsheets.cells import as_text
from bigday_sim.rules.spreadsheets.headers import is_near_miss, plain_heading

REMARKS = {"note", "notes", "comment", "comments", "remarks", "description"}
NUMBER_OF = re.compile(r"^(?:#|no\.?_|number_|num_)_?(?:of_)?|_?#$")
"""`#count`, `# of copies` and `No. of copies` all count something."""


class Headings(NamedTuple):
    keys: dict[int, str]
    """The card's key in each column that has one. The other columns are the designer's own."""
    faults: list[str]


def key_of(cell: Any, columns: Columns) -> str | None:
    known, heading = columns.card.model_fields, plain_heading(cell)
    counted = NUMBER_OF.sub("", heading)
    for spelling in heading, columns.other_headings.get(heading):
        if spelling in known:
            return spelling
    if counted != heading and counted in ("cards", "in_deck"):
        return "copies"
    # `Card #` numbers the cards, and does not name them.
    key = columns.other_headings.get(counted, counted)
    return key if key in known and key not in ("name", "text") else None


def known_headings(columns: Columns, row: Sequence[Any]) -> int:
    """For finding the header: how many keys the row names, if it names those that every card needs."""
    keys = {key_of(cell, columns) for cell in row} - {None}
    lacking = [key for key in columns.needed if key not in keys]
    if lacking and not (keys and all(any(is_near_miss(plain_heading(cell), key) for cell in row) for key in lacking)):
        return 0
    return len(keys)


def read_headings(header: Sequence[Any], columns: Columns) -> Headings:
    """A key's own name beats another word for it, so `Title` beside `Name` is one of the designer's columns."""
    written = list(map(plain_heading, header))
    keys: dict[int, str] = {}
    faults = []
    for column, cell in enumerate(header):
        key = key_of(cell, columns)
        if key is None or (key != written[column] and key in written):
            continue
        if key in keys.values():
            faults.append(f"the header has the column {key!r} twice; remove one.")
        else:
            keys[column] = key
    absent = [key for key in columns.card.model_fields if key not in keys.values()]
    for column, heading in enumerate(written):
        meant = [key for key in absent if is_near_miss(heading, key)]
        if meant and column not in keys and heading not in REMARKS:
            advice = "If not, give it a name that is less alike."
            faults.append(f"the header has {as_text(header[column])!r}; did you mean {meant[0]!r}? {advice}")
    return Headings(keys, faults)
