"""A copy of a designer's own spreadsheet, in which only the cells that must change are different."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.base.files import encoding_of
from bigday_sim.core.game import Game
from bigday_sim.rules.card_cells import as_cell
from bigday_sim.rules.card_files import Card, columns_of, decks_in
from bigday_sim.rules.card_table import CardRows, CardTable
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.checking import checked_card
from bigday_sim.rules.keys import plain_python
from bigday_sim.rules.model import key_name
from bigday_sim.rules.spreadsheets.cells import Place, as_text, is_empty, unguarded
from bigday_sim.rules.spreadsheets.csv_edits import edited_csv
from bigday_sim.rules.spreadsheets.edits import Edits, NewRow, Value
from bigday_sim.rules.spreadsheets.files import SheetFile
from bigday_sim.rules.spreadsheets.workbooks import Format, format_of, read_workbook
from bigday_sim.rules.spreadsheets.xlsx_edits import edited_xlsx, values_as_xlsx


@dataclass(frozen=True)
class SheetCard:
    """A card as a spreadsheet has it, or should have it."""

    card: Card
    """Its keys, with or without those that are at their defaults."""
    was: str | None = None
    """Its name in the spreadsheet, if it has been renamed since."""
    own: Mapping[str, str] = field(default_factory=dict)
    """The cells of the designer's own columns, such as art and notes, by heading. Any that are left out are kept."""


class EditedSheet(NamedTuple):
    content: bytes
    suffix: str
    """For the copy's name. It is the original's, except that an .ods or .xls file gives `.xlsx`."""
    notes: list[str]
    """Sentences for the user, about anything that is not just as it was."""


def read_sheet_cards(path: str | PathLike[str], game: Game) -> list[SheetCard]:
    """Each card with a cell for every one of the designer's own columns, in their order. It gives no warnings."""
    table = _table(SheetFile.read(Path(path)), game)
    return [SheetCard(entry.card, entry.card["name"], _own_cells(table, entry)) for entry in table.entries.values()]


def with_likely_renames(path: str | PathLike[str], game: Game, cards: list[Card]) -> list[SheetCard]:
    """For a caller that has not followed each card: a new name in the place of one that is gone is a rename."""
    before = [each.card["name"] for each in read_sheet_cards(path, game)]
    after = [card["name"] for card in cards]
    was: dict[str, str] = {}
    matcher = SequenceMatcher(None, list(map(same_name, before)), list(map(same_name, after)), autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        gone = [name for name in before[old_start:old_end] if same_name(name) not in map(same_name, after)]
        new = [name for name in after[start:end] if same_name(name) not in map(same_name, before)]
        was |= dict(zip(new, gone, strict=False))
    return [SheetCard(card, was.get(card["name"])) for card in cards]


def edited_sheet(path: str | PathLike[str], game: Game, cards: Iterable[SheetCard | Card]) -> EditedSheet:
    """The spreadsheet at `path`, which may be `FILE:SHEET`, with these cards as its deck, in this order.

    A card of the sheet that is not among them loses its row. Nothing is written to disk."""
    if Path(path).suffix.casefold() == ".toml":
        raise InputError(f"{path} is not a spreadsheet; name a .csv, .tsv or .xlsx file.")
    file = SheetFile.read(Path(path))
    wanted = [each if isinstance(each, SheetCard) else SheetCard(each) for each in cards]
    if not wanted:
        raise InputError(f"The deck is empty, and {path} must have a card; add one.")
    table = _table(file, game)
    edits = _Planner(table, game).edits_for(wanted)
    if not edits:
        return EditedSheet(file.content, file.path.suffix, [])
    deck = _deck([each.card for each in wanted], game)
    for edited in _attempts(file, table, edits):
        with suppress(InputError):
            if _deck(_table(file._replace(content=edited.content), game).cards, game) == deck:
                return edited
    raise InputError(f"These cards cannot be written into {path} so that they read back the same; keep them as TOML.")


def _table(file: SheetFile, game: Game) -> CardTable:
    """A value that is refused does not stop the reading, since the copy may be about to correct it."""
    columns = columns_of(game, str(file.path))
    return CardTable(str(file.path), decks_in(file, columns)[0], columns, checks_values=False)


def _deck(cards: list[Card], game: Game) -> list[Card]:
    return [_meaning(card, game) for card in cards]


def _meaning(card: Card, game: Game) -> Card:
    """The same however the card is written. A cell keeps no spaces at its ends."""
    trimmed = {
        key_name(key): as_text(each) if isinstance(each, str) else each for key, each in plain_python(card).items()
    }
    return checked_card(trimmed, game, "the cards given")


def _own_cells(table: CardTable, entry: CardRows) -> dict[str, str]:
    row = min(entry.rows)
    return {heading: unguarded(as_text(table.sheet.cell(row, column))) for heading, column in table.own_columns.items()}


def _attempts(file: SheetFile, table: CardTable, edits: Edits) -> Iterable[EditedSheet]:
    """The copy that is most like the original comes first."""
    kind, sheet = format_of(file.content), table.sheet
    if kind is None:
        encoding = encoding_of(file.content, file.path)
        with suppress(UnicodeEncodeError):
            yield EditedSheet(edited_csv(file.content, encoding, sheet.separator, edits), file.path.suffix, [])
        content = edited_csv(file.content, encoding, sheet.separator, edits, new_encoding="utf-8-sig")
        yield EditedSheet(content, file.path.suffix, ["The copy is in UTF-8, since the new text needs that."])
    elif kind is Format.XLSX:
        yield EditedSheet(edited_xlsx(file.content, sheet.name, edits), file.path.suffix, _formula_notes(table, edits))
    else:
        others = read_workbook(file.path, file.content, None)
        values = values_as_xlsx(others if sheet.name in [each.name for each in others] else [sheet, *others])
        note = (
            f"An {kind.value} file cannot be changed cell by cell, so the copy is an .xlsx file of its values, with no "
            "formatting or formulas. To keep those, save the original as .xlsx, and use that."
        )
        yield EditedSheet(edited_xlsx(values, sheet.name, edits), Format.XLSX.value, [note])


def _formula_notes(table: CardTable, edits: Edits) -> list[str]:
    card_rows = {row for entry in table.entries.values() for row in entry.rows} - edits.removed_rows
    in_cards = sorted(place for place in table.sheet.formulas if place.row in card_rows)
    replaced = [str(place) for place in in_cards if place in edits.cells]
    kept = [str(place) for place in in_cards if place not in edits.cells and place.column in table.keys]
    notes = []
    if replaced:
        notes.append(f"A plain value has taken the place of the spreadsheet's formula in {', '.join(replaced)}.")
    if kept:
        cells = ", ".join(kept[:5]) + (" and others" if kept[5:] else "")
        notes.append(f"The spreadsheet works out {cells}. If those use a cell that changed, their cards change too.")
    return notes


class _Planner:
    """Works out which cells and rows must change."""

    def __init__(self, table: CardTable, game: Game) -> None:
        self._table, self._sheet, self._game = table, table.sheet, game
        self._columns = {key: column for column, key in table.keys.items()}
        self._own_columns = table.own_columns
        used = [column for row in self._sheet.rows for column, cell in enumerate(row) if as_text(cell)]
        self._free_column = max(used) + 1
        self._edits = Edits()

    def edits_for(self, wanted: list[SheetCard]) -> Edits:
        originals = self._originals(wanted)
        staying = self._in_order(originals)
        first_card = min(min(entry.rows) for entry in self._table.entries.values())
        above, like = first_card - 1, first_card
        for index, (each, entry) in enumerate(zip(wanted, originals, strict=True)):
            if entry and index in staying:
                self._change(entry, each)
                above = like = max(above, min(entry.rows))
            else:
                self._add(each, entry, above, like)
        kept = [originals[index] for index in staying]
        for entry in self._table.entries.values():
            if not any(entry is each for each in kept):
                self._edits.removed_rows |= entry.rows.keys()
        self._split_merged_cells()
        return self._edits

    def _originals(self, wanted: list[SheetCard]) -> list[CardRows | None]:
        """Each card's rows in the sheet. A card that says what it `was` has the first claim on that name."""
        unclaimed = dict(self._table.entries)
        originals: list[CardRows | None] = [None] * len(wanted)
        for index, each in enumerate(wanted):
            if each.was is not None:
                if same_name(each.was) not in self._table.entries:
                    names = [card["name"] for card in self._table.cards]
                    raise InputError(f"{self._table.source} has no card {each.was!r}; {suggest(each.was, names)}")
                originals[index] = unclaimed.pop(same_name(each.was), None)
        for index, each in enumerate(wanted):
            if each.was is None:
                originals[index] = unclaimed.pop(same_name(self._meaning(each.card)["name"]), None)
        return originals

    def _in_order(self, originals: list[CardRows | None]) -> set[int]:
        """The cards that can stay in their rows. Order matters to objectives, so any other card is moved."""
        before = [min(entry.rows) for entry in self._table.entries.values()]
        after = [min(entry.rows) if entry else -1 for entry in originals]
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        return {index for block in blocks for index in range(block.b, block.b + block.size)}

    def _meaning(self, card: Card) -> Card:
        return _meaning(card, self._game)

    def _to_write(self, written: Card, card: Card) -> Card:
        """What a row must say to mean this card. It keeps its own words where they are right, and its empty cells."""
        before, after = {}, self._meaning(card)
        with suppress(InputError):
            before = self._meaning(written)
        if before == after:
            return written
        kept = {key: value for key, value in written.items() if before and before.get(key) == after.get(key)}
        kept |= {key: value for key, value in written.items() if value == card.get(key)}
        cells = {key: value for key, value in after.items() if value is not None} | kept
        for key in [key for key in cells if key not in kept and not (key in written and key in card)]:
            fewer = {other: value for other, value in cells.items() if other != key}
            with suppress(InputError):
                if self._meaning(fewer) == after:
                    cells = fewer
        # A name alone could be taken for a section's title.
        return cells if len(cells) > 1 else cells | {"copies": 1}

    def _change(self, entry: CardRows, wanted: SheetCard) -> None:
        cells = self._to_write(entry.card, wanted.card)
        shares = _shares([row.get("copies", 1) for row in entry.rows.values()], cells.get("copies", 1))
        for (row, written), share in zip(entry.rows.items(), shares, strict=True):
            now = dict(cells)
            if len(entry.rows) > 1:
                now["copies"] = share if share != written.get("copies", 1) else written.get("copies")
            for key in dict.fromkeys([*now, *written]):
                if now.get(key) != written.get(key):
                    place = Place(row, self._column(key))
                    self._edits.cells[place] = "" if now.get(key) is None else self._cell(place.column, now[key])
        own = _own_cells(self._table, entry)
        for heading, text in wanted.own.items():
            if text != own.get(heading, ""):
                self._edits.cells[Place(min(entry.rows), self._own_column(heading))] = text

    def _add(self, wanted: SheetCard, moved_from: CardRows | None, above: int, like: int) -> None:
        cards_cells = self._to_write(moved_from.card if moved_from else {}, wanted.card)
        own = (_own_cells(self._table, moved_from) if moved_from else {}) | dict(wanted.own)
        cells = {self._column(key): self._cell(self._column(key), value) for key, value in cards_cells.items()}
        cells |= {self._own_column(heading): text for heading, text in own.items() if text}
        self._edits.new_rows.append(NewRow(above, min(moved_from.rows) if moved_from else like, cells))

    def _cell(self, column: int, value: Any) -> Value:
        """Yes and no are written as the column already writes them."""
        if not isinstance(value, bool):
            return as_cell(value)
        key = self._table.keys.get(column)
        rows = {row: card for entry in self._table.entries.values() for row, card in entry.rows.items()}
        alike = (as_text(self._sheet.cell(row, column)) for row, card in rows.items() if card.get(key or "") is value)
        word = next(alike, "yes" if value else "no")
        if word in ("True", "False") and not self._sheet.separator:
            return value
        return int(word) if word.isdecimal() else word

    def _column(self, key: str) -> int:
        if key not in self._columns:
            headings = [self._table.header[column] for column in self._table.keys]
            if all(heading.isupper() for heading in headings):
                heading = key.upper()
            else:
                heading = key.replace("_", " ").capitalize() if headings[0][0].isupper() else key
            self._columns[key] = self._new_column(heading)
        return self._columns[key]

    def _own_column(self, heading: str) -> int:
        if heading not in self._own_columns:
            self._own_columns[heading] = self._new_column(heading)
        return self._own_columns[heading]

    def _new_column(self, heading: str) -> int:
        """A header that is repeated further down gets the heading too."""
        column, self._free_column = self._free_column, self._free_column + 1
        for row in [self._table.header_row, *self._table.repeated_headers]:
            self._edits.cells[Place(row, column)] = heading
        return column

    def _split_merged_cells(self) -> None:
        """A merged cell speaks for several cards. If an edit touches it, each of them gets a cell of its own."""
        edits = self._edits
        for merge in self._sheet.merges:
            rows = range(merge.first_row, min(merge.last_row + 1, len(self._sheet.rows)))
            is_changed = any(Place(row, merge.column) in edits.cells or row in edits.removed_rows for row in rows)
            if is_changed or any(new.after in rows[:-1] for new in edits.new_rows):
                edits.unmerged.append(merge)
                for row in rows[1:]:
                    if not is_empty(text := self._sheet.cell(row, merge.column)):
                        value = int(text) if text.removeprefix("-").isdecimal() else str(text)
                        edits.cells.setdefault(Place(row, merge.column), value)


def _shares(before: list[Any], total: Any) -> list[Any]:
    """How many copies each of a card's rows should have. The last rows take the change."""
    if any(isinstance(each, dict) for each in [total, *before]):
        return [total] + [0] * (len(before) - 1)
    shares: list[int] = []
    for copies in before[:-1]:
        shares.append(min(copies, total - sum(shares)))
    return [*shares, total - sum(shares)]
