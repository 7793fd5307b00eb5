"""Cards from a spreadsheet, a DataFrame, a list of dicts, or a TOML file of `[[cards]]`."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from bigday_sim.base.errors import InputError, plain, warn
from bigday_sim.base.files import read_text
from bigday_sim.core.game import Game
from bigday_sim.rules import table_sizes
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.faults import Fault, RulesError, faults_in
from bigday_sim.rules.keys import plain_python
from bigday_sim.rules.model import Columns, key_name
from bigday_sim.rules.spreadsheets import Sheet, as_text, read_sheets, split_rows
from bigday_sim.rules.toml_text import parse_toml

Card: TypeAlias = dict[str, Any]
Cards: TypeAlias = str | PathLike[str] | Iterable[Mapping[str, Any]]
"""A DataFrame will do too."""
REMARKS = {"note", "notes", "comment", "comments", "remarks", "description"}
EMPTY = ("", "-", "–", "—")
TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum)( cards)?:?", re.IGNORECASE)
MAX_ROWS = 5000
WHOLE_NUMBER = re.compile(r"([+-]?) ?\$?(\d{1,9})(?:[.,]0{1,2})?")


def source_name(cards: Cards) -> str:
    return str(cards) if isinstance(cards, str | PathLike) else "the cards given"


def read_cards(cards: Cards, game: Game | Columns) -> list[Card]:
    """Each card's keys and values. Every faulty row is named in one error."""
    source, columns = source_name(cards), game.model.card_columns if isinstance(game, Game) else game
    if isinstance(game, Game) and not columns:
        raise InputError(f"{game.title} has no cards, so it cannot take {source}.")
    if not isinstance(cards, str | PathLike):
        return _CardTable(source, _from_python(cards), columns, first_row=0).cards()
    if Path(cards).suffix.casefold() == ".toml":
        return _from_toml(Path(cards), columns)
    decks = _decks_in(Path(cards), columns)
    if not decks:
        raise InputError(f"{source} has no header row; add one with the columns `{'` and `'.join(columns.needed)}`.")
    if others := [sheet.name for sheet in decks[1:]]:
        also = f"{', '.join(others)} also has cards: name it as {source}:{others[0]}."
        warn(f"{source}: the sheet {decks[0].name} was read. {also}")
    return _CardTable(source, decks[0], columns).cards()


def is_deck(path: Path, game: Game) -> bool:
    with suppress(InputError):
        return bool(game.model.card_columns and _decks_in(path, game.model.card_columns))
    return False


def _decks_in(path: Path, columns: Columns) -> list[Sheet]:
    heading = columns.needed[-1]
    spellings = [heading, *(other for other, key in columns.other_headings.items() if key == heading)]
    return [sheet for sheet in read_sheets(path, spellings) if any(_is_header(row, columns) for row in sheet.rows)]


def _is_header(row: list[Any], columns: Columns) -> bool:
    return {columns.other_headings.get(key, key) for key in map(key_name, map(str, row))} >= set(columns.needed)


def _from_toml(path: Path, columns: Columns) -> list[Card]:
    values = {key_name(key): value for key, value in parse_toml(read_text(path), str(path)).unwrap().items()}
    cards = values.get("cards")
    if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
        raise InputError(f"{path} has no cards; write each as [[cards]], with its {' and '.join(columns.needed)}.")
    return [{key_name(key): value for key, value in card.items()} for card in cards]


def _from_python(cards: Any) -> Sheet:
    if hasattr(cards, "reset_index"):
        frame = cards.reset_index(drop=cards.index.name is None).astype(object)
        cards = frame.where(frame.notna(), None).to_dict("records")
    given = list(cards) if isinstance(cards, Iterable) else [cards]
    if not all(isinstance(card, Mapping) for card in given):
        raise InputError('cards must be a file, a DataFrame or a list of dicts, as in cards=[{"name": "Feast", ...}].')
    keys = list(dict.fromkeys(key for card in given for key in card))
    return Sheet(
        [keys, *(["" if card.get(key) is None else plain_python(card[key]) for key in keys] for card in given)]
    )


class _CardTable:
    """The rows under a sheet's header. Columns that mean nothing to the game are for the card printer."""

    def __init__(self, source: str, sheet: Sheet, columns: Columns, first_row: int = 1) -> None:
        self._source, self._separator, self._columns = source, sheet.separator, columns
        top = next((index for index, row in enumerate(sheet.rows) if _is_header(row, columns)), 0)
        self._header = [str(cell).strip() for cell in sheet.rows[top]]
        self._rows = list(enumerate(sheet.rows, first_row))[top + 1 :]
        self._errors: list[Fault] = []
        self._keys = self._find_keys()

    def cards(self) -> list[Card]:
        found: dict[str, tuple[int, Card, Card]] = {}
        skipped = []
        for number, row in self._rows:
            card = self._card(row)
            if _is_header(row, self._columns) or not any(as_text(cell) not in EMPTY for cell in row):
                continue
            if number > MAX_ROWS:
                raise InputError(f"{self._source} has more rows than the limit of {MAX_ROWS:,}.")
            if faults := self._slips(row, card):
                self._errors += [Fault((), fault, f"row {number}") for fault in faults]
            elif self._is_title_or_total(card):
                skipped += [f"{number} ({card['name']})"] if card else []
            elif faults := self._faults(card):
                self._errors += [Fault((), fault, f"row {number}") for fault in faults]
            elif (name := same_name(card["name"])) not in found:
                found[name] = number, dict(card), card
            elif found[name][1] == card and not isinstance(card.get("copies"), dict):
                found[name][2]["copies"] = found[name][2].get("copies", 1) + card.get("copies", 1)
            else:
                self._errors.append(
                    Fault((), f"row {found[name][0]} is also named {card['name']!r}; rename one.", f"row {number}")
                )
        self._report(skipped, bool(found))
        return [card for _, _, card in found.values()]

    def _find_keys(self) -> dict[int, str]:
        known, written = self._columns.card.model_fields, list(map(key_name, self._header))
        keys: dict[int, str] = {}
        for column, heading in enumerate(written):
            key = self._columns.other_headings.get(heading, heading)
            if key in keys.values() and (key == heading or key not in written):
                self._errors.append(Fault((), f"the header has the column {key!r} twice; remove one."))
            elif key in known and (key == heading or key not in written):
                keys[column] = key
        for column, heading in enumerate(written):
            meant = [key for key in known if key not in keys.values() and _is_slip_for(heading, key)]
            if meant and column not in keys and heading not in REMARKS:
                advice = "If not, give it a name that is less alike."
                self._errors.append(
                    Fault((), f"the header has {self._header[column]!r}; did you mean {meant[0]!r}? {advice}")
                )
        return keys

    def _card(self, row: list[Any]) -> Card:
        cells = {key: row[column] for column, key in self._keys.items() if column < len(row)}
        return {key: self._value(key, cell) for key, cell in cells.items() if as_text(cell) not in EMPTY}

    def _value(self, key: str, cell: Any) -> Any:
        if isinstance(cell, list | dict):
            return cell
        text = re.sub(r"\s*\n\s*", " ", as_text(cell)) if key == "name" else as_text(cell)
        if key == "copies" and (table := table_sizes.read_cell(text)):
            return table
        if (special := self._columns.read_cell(key, text)) is not None:
            return special
        number = WHOLE_NUMBER.fullmatch(text.replace("−", "-"))
        return int(number[1] + number[2]) if number else text

    def _is_title_or_total(self, card: Card) -> bool:
        is_total = TOTAL.fullmatch(card.get("name", "")) and card.keys().isdisjoint(self._columns.needed[1:])
        is_title = card.keys() <= {"name"} and (not card or self._columns.needed[1:] or len(self._keys) > 1)
        return bool(is_total or is_title)

    def _slips(self, row: list[Any], card: Card) -> list[str]:
        """Faults of the file, which would otherwise lose a card or a value without a word."""
        for column, key in self._keys.items() if self._separator else ():
            if key not in ("name", "text") and (whole := _cut_formula(row[column:], self._separator)):
                return [f"the formula {whole[:60]!r} holds a {self._separator!r}; put it in double quotes."]
        if stray := [cell for cell in row[len(self._header) :] if cell.strip()]:
            return [f"{stray[0].strip()!r} is under no heading; name its column, or quote it."]
        first = 1 if self._columns.needed[-1] in card else 0
        inside = (line for cell in row if self._separator for line in cell.split("\n")[first:])
        if swallowed := next(filter(self._is_a_row, inside), None):
            return [f'a " here is not closed, and takes in the row {swallowed[:40]!r}; close it, or remove it.']
        return []

    def _is_a_row(self, line: str) -> bool:
        (cells,) = split_rows(line.replace('"', ""), self._separator) or [[]]
        is_full = len(cells) == len(self._header) > 2 and f"{self._separator} " not in line
        return is_full or (len(cells) > 1 and not self._faults(self._card(cells)))

    def _faults(self, card: Card) -> list[str]:
        if missing := [key for key in self._columns.needed if key not in card]:
            return [f"the card has no {missing[0]}; fill it in, or remove the row."]
        copies = card.get("copies", 1)
        try:
            for each in copies.values() if isinstance(copies, dict) else [copies]:
                self._columns.card.model_validate(card | {"copies": each})
        except ValidationError as error:
            return list(map(str, faults_in(error, card, ("cards", str(card["name"])))))
        return []

    def _report(self, skipped_rows: list[str], has_cards: bool) -> None:
        if self._errors:
            raise RulesError(self._source, self._errors)
        lacking = self._columns.needed[-1] if self._columns.needed[1:] else "values, or with totals,"
        without = f"Rows with no {lacking} were skipped: {', '.join(skipped_rows)}."
        if not has_cards:
            advice = without if skipped_rows else "Add a row for each under its header."
            raise InputError(f"{self._source} has no cards. {advice}")
        unused = [
            heading or f"number {column + 1}, which has no heading"
            for column, heading in enumerate(self._header)
            if column not in self._keys and plain(heading) not in REMARKS
            if heading or any(as_text(cell) for _, row in self._rows for cell in row[column : column + 1])
        ]
        if notes := [f"These columns were skipped: {', '.join(unused)}."] * bool(unused) + [without] * bool(
            skipped_rows
        ):
            warn(f"{self._source}: {' '.join(notes)}")


def _cut_formula(cells: list[str], separator: str) -> str | None:
    """A formula that starts in the first cell, if its brackets close only in a later one."""
    depths = list(accumulate(cell.count("(") - cell.count(")") for cell in cells))
    return separator.join(cells[: depths.index(0) + 1]) if depths and depths[0] > 0 and 0 in depths else None


def _is_slip_for(heading: str, key: str) -> bool:
    heading = re.sub(r"_?[(\[].*", "", heading)
    return sorted(heading) == sorted(key) or SequenceMatcher(None, heading, key).ratio() >= 0.8
