"""The rows of a sheet of cards: which are cards, which are titles and totals, and which are faulty."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

from pydantic import ValidationError

from bigday_sim.base.errors import InputError
from bigday_sim.rules.card_cells import value_of
from bigday_sim.rules.card_headings import REMARKS, key_of, known_headings, read_headings
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.faults import Fault, RulesError, faults_in
from bigday_sim.rules.model import Columns
from bigday_sim.rules.spreadsheets.cells import Place, Sheet, as_text, column_letters, is_empty, number_in
from bigday_sim.rules.spreadsheets.files import split_rows
from bigday_sim.rules.spreadsheets.headers import find_header, plain_heading

Card: TypeAlias = dict[str, Any]
MAX_ROWS = 5000
TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum)( cards| copies)?:?|(card|deck) total:?|average:?", re.IGNORECASE)
TITLE = re.compile(r"[-–—=*#\[/_~`].*|.*(:|\b(cards|deck|expansion|game|set|section))", re.IGNORECASE)
"""How people mark a section: `— Chapel —`, `Chapel:` or `Chapel cards`."""
LIKE_A_TOTAL = re.compile(r"\b(total\w*|totaal|sum|summ?[ae]|somm[ae]|gesamt\w*|razem|all|deck|cards)\b", re.IGNORECASE)
"""A card may have such a name too, so the row is a total only if it also adds up the copies above it."""
LIKE_A_NOTE = re.compile(r": |\.$|( \S+){5}")
NUMBERING = ("#", "no", "nr", "num", "number")


@dataclass
class CardRows:
    """A card, and where it is written."""

    card: Card
    rows: dict[int, Card]
    """What each of its rows says. A card that is written twice has the copies of both rows."""


class CardTable:
    """A sheet that has been read as cards. Every faulty row is named in one error."""

    def __init__(
        self, source: str, sheet: Sheet, columns: Columns, *, is_a_list: bool = False, checks_values: bool = True
    ) -> None:
        """A list of dicts has no titles, totals or cell addresses."""
        self.source, self.sheet, self._columns, self._is_a_list = source, sheet, columns, is_a_list
        self._checks_values = checks_values
        self.header_row = 0 if is_a_list else find_header(sheet.rows, partial(known_headings, columns)) or 0
        self.header = list(map(as_text, sheet.rows[self.header_row]))
        self.keys, header_faults = read_headings(self.header, columns)
        self.entries: dict[str, CardRows] = {}
        """In the order of the sheet, by each card's name without its case and spacing."""
        self.skipped: dict[int, str] = {}
        """The rows that have a name but are not cards, with that name."""
        self.repeated_headers: list[int] = []
        self._bare_names: list[str] = []
        self._body = [
            index for index in range(self.header_row + 1, len(sheet.rows)) if not all(map(is_empty, sheet.rows[index]))
        ]
        if len(self._body) > MAX_ROWS:
            raise InputError(f"{source} has more rows than the limit of {MAX_ROWS:,}.")

        faults = [Fault((), fault) for fault in header_faults + self._doubts_about_copies()]
        for index in self._body:
            faults += [fault._replace(where=f"row {self._number(index)}") for fault in self._read_row(index)]
        if faults:
            raise RulesError(source, faults)
        if not self.entries:
            raise InputError(f"{source} has no cards. {self._skipped_rows() or 'Add a row for each under its header.'}")

    @property
    def cards(self) -> list[Card]:
        return [entry.card for entry in self.entries.values()]

    @property
    def own_columns(self) -> dict[str, int]:
        """The designer's own, by heading. One with no heading, or with that of another, also has its letter."""
        found: dict[str, int] = {}
        for column, heading in enumerate(self.header):
            if column not in self.keys and (heading or any(self._cells_in(column))):
                letter = f"column {column_letters(column)}"
                found[f"{heading} ({letter})" if heading in found else heading or letter] = column
        return found

    def notice(self) -> str:
        """What was passed over or taken for granted, so that nothing goes without a word."""
        unused = [
            self.header[column] or f"number {column + 1}, which has no heading"
            for column in self.own_columns.values()
            if plain_heading(self.header[column]) not in REMARKS
        ]
        sentences = [f"These columns were skipped: {', '.join(unused)}."] if unused else []
        if self.skipped:
            sentences.append(self._skipped_rows())
        if self._bare_names:
            sentences.append(
                f"These rows have only a name, and are cards with every default: {', '.join(self._bare_names)}. "
                "Mark a section's title with dashes, as in — Treasures —."
            )
        return " ".join(sentences)

    def _skipped_rows(self) -> str:
        rows = ", ".join(f"{self._number(index)} ({name})" for index, name in self.skipped.items())
        which = f"Rows with no {self._columns.needed[-1]}" if self._columns.needed[1:] else "Titles and totals"
        return f"{which} were skipped: {rows}." if rows else ""

    def _number(self, index: int) -> int:
        return index if self._is_a_list else index + 1

    def _cells_in(self, column: int) -> list[str]:
        return [as_text(self.sheet.cell(index, column)) for index in self._body]

    def _doubts_about_copies(self) -> list[str]:
        """A column headed `#` numbers the cards if its numbers rise. If they do not, it may well count them."""
        for column, heading in enumerate(self.header):
            if plain_heading(heading) in NUMBERING and column not in self.keys and "copies" not in self.keys.values():
                numbers = [number for cell in self._cells_in(column) if (number := number_in(cell)) is not None]
                if any(later <= earlier for earlier, later in pairwise(numbers)):
                    return [f"the column {heading!r} could number the cards or count them; head it `id` or `copies`."]
        return []

    def _read_row(self, index: int) -> list[Fault]:
        row = self.sheet.rows[index]
        if self._is_a_header(row):
            named = {column: key_of(cell, self._columns) for column, cell in enumerate(row)}
            if all(named.get(column) == key for column, key in self.keys.items()):
                self.repeated_headers.append(index)
                return []
            return [Fault((), "this header has other columns than the first; give every card the same columns.")]
        card, faults = self._card(row, None if self._is_a_list else index)
        if slip := self._slip(row, card):
            return [Fault((), slip)]
        if self._is_title_or_total(card, faults):
            if card:
                self.skipped[index] = card["name"]
            return []
        faults = faults or self._lacks(card) or (self._wrong_values(card) if self._checks_values else [])
        return faults or self._doubts_about_a_title(index, card) or self._add(index, card)

    def _is_a_header(self, row: list[Any]) -> bool:
        """In a game that needs only names, a card may well be called `Title`."""
        if self._is_a_list:
            return False
        return list(map(as_text, row)) == self.header or known_headings(self._columns, row) > 1

    def _card(self, row: list[Any], index: int | None = None) -> tuple[Card, list[Fault]]:
        card: Card = {}
        complaints = {}
        for column, key in self.keys.items():
            if column < len(row) and not is_empty(row[column]):
                place = "" if index is None else f" in cell {Place(index, column)}"
                try:
                    card[key] = value_of(key, row[column], self._columns, place)
                except ValueError as error:
                    card[key], complaints[key] = as_text(row[column]), str(error)
        return card, [Fault(("cards", str(card.get("name", "?")), key), text) for key, text in complaints.items()]

    def _is_title_or_total(self, card: Card, faults: list[Fault]) -> bool:
        name, needs_more = str(card.get("name", "")), bool(self._columns.needed[1:])
        if not card:
            return True
        if any(fault.path[-1] == "name" for fault in faults) or (self._is_a_list and not needs_more):
            return False
        is_total = TOTAL.fullmatch(name) or (LIKE_A_TOTAL.search(name) and self._adds_up_the_copies(card))
        if is_total and card.keys().isdisjoint(self._columns.needed[1:]):
            return True
        if card.keys() != {"name"}:
            return False
        if needs_more:
            return True
        shouts = name.isupper() and not all(each.isupper() for each in self._names() if not TOTAL.fullmatch(each))
        return len(self.keys) > 1 and bool(TITLE.fullmatch(name) or shouts)

    def _adds_up_the_copies(self, card: Card) -> bool:
        above = [each.get("copies", 1) for each in self.cards]
        return len(above) > 1 and card.get("copies") == sum(each for each in above if isinstance(each, int))

    def _names(self) -> list[str]:
        return [name for column, key in self.keys.items() if key == "name" for name in self._cells_in(column) if name]

    def _doubts_about_a_title(self, index: int, card: Card) -> list[Fault]:
        """Where a game needs only names, a name alone is a card, unless it looks like a title or a note."""
        if card.keys() != {"name"} or len(self.keys) == 1 or self._is_a_list:
            return []
        name, is_last = card["name"], index == self._body[-1]
        is_plural = name.endswith("s") and not name.endswith(("ss", "us"))
        opens_a_block = index - 1 not in (self.header_row, *self._body) and index + 1 in self._body
        if LIKE_A_NOTE.search(name) or (not is_last and (is_plural or opens_a_block)):
            advice = f"For a card, fill in one more cell, such as its copies. Otherwise write — {name} —."
            return [Fault((), f"{name!r} could be a card with every default, or a title or a note. {advice}")]
        self._bare_names.append(name)
        return []

    def _add(self, index: int, card: Card) -> list[Fault]:
        entry = self.entries.setdefault(same_name(card["name"]), CardRows(dict(card), {}))
        if entry.rows:
            before, more = entry.card.get("copies", 1), card.get("copies", 1)
            first = f"row {self._number(min(entry.rows))}"
            if entry.card | {"copies": 1} != card | {"copies": 1}:
                return [Fault((), f"{first} is also named {card['name']!r}; rename one.")]
            if more and not (isinstance(before, int) and isinstance(more, int)):
                return [Fault((), f"{first} has the same card; give its copies for each number of players in one row.")]
            if more:
                entry.card["copies"] = before + more
        entry.rows[index] = card
        return []

    def _slip(self, row: list[Any], card: Card) -> str | None:
        """A fault of the file, which would otherwise lose a card or a value without a word."""
        separator = self.sheet.separator
        if not separator:
            return None
        for column, key in self.keys.items():
            if key not in ("name", "text") and (whole := _cut_formula(row[column:], separator)):
                return f"the formula {whole[:60]!r} holds a {separator!r}; put it in double quotes."
        if stray := [cell for cell in row[len(self.header) :] if cell.strip()]:
            return f"{stray[0].strip()!r} is under no heading; name its column, or quote it."
        first = 1 if self._columns.needed[-1] in card else 0
        inside = (line for cell in row if "\n" in cell or not first for line in cell.split("\n")[first:])
        if swallowed := next(filter(self._is_a_row, inside), None):
            return f'a " here is not closed, and takes in the row {swallowed[:40]!r}; close it, or remove it.'
        return None

    def _is_a_row(self, line: str) -> bool:
        (cells,) = split_rows(line.replace('"', ""), self.sheet.separator) or [[]]
        # A sentence has a space after its commas, and a row does not.
        if f"{self.sheet.separator} " in line and not self._columns.needed[1:]:
            return False
        if len(cells) == len(self.header) > 2 and f"{self.sheet.separator} " not in line:
            return True
        card, faults = self._card(cells)
        return len(cells) > 1 and not (faults or self._lacks(card) or self._wrong_values(card))

    def _lacks(self, card: Card) -> list[Fault]:
        if missing := [key for key in self._columns.needed if key not in card]:
            return [Fault((), f"the card has no {missing[0]}; fill it in, or remove the row.")]
        return []

    def _wrong_values(self, card: Card) -> list[Fault]:
        copies = card.get("copies", 1)
        try:
            for each in copies.values() if isinstance(copies, dict) else [copies]:
                self._columns.card.model_validate(card | {"copies": each})
        except ValidationError as error:
            return faults_in(error, card, ("cards", str(card["name"])))
        return []


def _cut_formula(cells: list[str], separator: str) -> str | None:
    """A formula that starts in the first cell, if its brackets close only in a later one."""
    depths = list(accumulate(cell.count("(") - cell.count(")") for cell in cells))
    return separator.join(cells[: depths.index(0) + 1]) if depths and depths[0] > 0 and 0 in depths else None
