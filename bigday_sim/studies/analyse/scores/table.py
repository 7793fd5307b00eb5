"""A header with its rows, and finding such tables on a sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.rules.spreadsheets.cells import Sheet, as_text, column_letters, has_failed, is_empty, number_in
from bigday_sim.rules.spreadsheets.headers import find_header
from bigday_sim.studies.analyse.scores.headings import Heading, Role, heading_of, is_date, like_a_header, words_of
from bigday_sim.studies.analyse.scores.hints import Ambiguity, Choice, Hints, items, row_labels
from bigday_sim.studies.analyse.scores.reading import named

MAX_ROWS, MAX_COLUMNS, MOST_PLAYERS = 100_000, 1000, 8
NO_VALUE = ("n/a", "na", "nan", "null", "none", "dnp", "absent", "x", "--")
UNIT = re.compile(r"^'| ?(?:pts?\.?|points?|vps?)$", re.IGNORECASE)
LIKE_A_NUMBER = re.compile(r"\W{0,2}\d[^:%]{0,11}")
SUMMARY = re.compile(
    r"((grand|sub|overall|running) ?)?(totals?|sums?|averages?|avg|means?|median|max(imum)?|min(imum)?|best|worst"
    r"|high(est)?|low(est)?|wins?|count|st(an)?d?(ard)? ?dev(iation)?|sd|range|games( played| won)?)"
    r"( (scores?|points|rate|wins))?"
)


class NoScores(InputError):
    """A table is not one of games at all, as another sheet of a workbook may well not be."""


class Row(NamedTuple):
    label: str
    """As the user finds it: `4`, or `Spring!4`, or a letter where each game has a column."""
    cells: list[str]
    follows_a_gap: bool = False
    is_below_a_summary: bool = False

    def text(self, column: "Column") -> str:
        """Empty for any way of writing that there is nothing. `X` may be a player's name, though."""
        cell = self.cells[column.index]
        has_no_value = column.role is not Role.PLAYER and cell.casefold() in NO_VALUE
        return "" if has_no_value or is_empty(cell) else cell

    @property
    def is_a_note(self) -> bool:
        """A remark or a section's title, alone at the start of its row."""
        return value_of(self.cells[0]) is None and not any(self.cells[1:])

    def number(self, column: "Column") -> float | None:
        return value_of(self.cells[column.index])


@dataclass(eq=False)
class Column:
    index: int
    text: str
    heading: Heading
    name: str
    """What `--read-as` calls it: its heading, or its letter if that would not do."""

    @property
    def role(self) -> Role:
        return self.heading.role

    def take_for(self, role: Role) -> None:
        self.heading = self.heading._replace(role=role)

    def __str__(self) -> str:
        return self.text if self.name == self.text else f"{self.text or 'no heading'} ({self.name})"


@dataclass
class Table:
    source: str
    columns: list[Column]
    rows: list[Row]
    hints: Hints
    noun: str = "row"
    """What its rows are on the sheet."""
    notices: list[str] = field(default_factory=list)
    totals: list[Row] = field(default_factory=list)
    """The rows labelled as totals, which are no longer among `rows`."""

    def having(self, *roles: Role) -> list[Column]:
        """The columns that are of no one player, and are not empty."""
        return [
            each for each in self.columns if each.role in roles and each.heading.number is None and self.texts(each)
        ]

    def texts(self, column: Column) -> list[str]:
        return [text for row in self.rows if (text := row.text(column))]

    def has_numbers(self, column: Column) -> bool:
        """A third is enough, because a column of badly typed numbers must be refused and not skipped."""
        texts = self.texts(column)
        numbers = sum(has_failed(text) or bool(LIKE_A_NUMBER.fullmatch(text) and not is_date(text)) for text in texts)
        return 3 * max(numbers, sum(value_of(text) is not None for text in texts)) >= len(texts) > 0

    def hinted(self, key: str, names: str) -> list[Column]:
        """The columns that a hint names, by heading or by letter."""
        found = []
        for name in items(names):
            matches = [each for each in self.columns if plain(each.text) == plain(name)]
            matches = matches or [each for each in self.columns if plain(name) == self._letter(each)]
            if not matches:
                advice = suggest(name, (each.text for each in self.columns if each.text))
                raise NoScores(f"{self.source} has no column {name!r} for --read-as {key}; {advice}")
            found += matches
        return list(dict.fromkeys(found))

    def _letter(self, column: Column) -> str:
        return column_letters(column.index).casefold() if self.noun == "row" else column.name

    def is_kept(self, row: Row) -> bool:
        return bool(self.hints.keep) and row.label.casefold() in row_labels(self.hints.keep)

    def where(self, rows: Sequence[Row]) -> str:
        return named(self.noun, [row.label for row in rows])

    def leave_out(self, rows: Sequence[Row], why: str) -> None:
        if rows:
            self.notices.append(f"Left out {self.where(rows)}: {why}.")
            labels = {row.label for row in rows}
            self.rows = [row for row in self.rows if row.label not in labels]

    def doubt(self, rows: Sequence[Row], why: str, if_skipped: str) -> Ambiguity:
        labels = ",".join(row.label for row in rows)
        choices = [Choice(if_skipped, "skip", labels), Choice("these are real scores", "keep", labels)]
        return Ambiguity(f"{self.source}, {self.where(rows)}: {why}.", choices)


@lru_cache(maxsize=4096)
def value_of(cell: str) -> float | None:
    number = number_in(UNIT.sub("", cell))
    return None if number is None else float(number)


def is_summary_label(cell: str) -> bool:
    return bool(SUMMARY.fullmatch(words_of(cell)))


def tables_on(sheet: Sheet, source: str, prefix: str, hints: Hints) -> Iterator[Table]:
    """A sheet has several if its header comes again, perhaps with other players. `prefix` leads each row's label."""
    if len(sheet.rows) > MAX_ROWS:
        raise InputError(f"{source} has over {MAX_ROWS:,} rows; keep fewer games.")
    grid = [[as_text(cell) for cell in row] for row in sheet.rows]
    width = max((index + 1 for row in grid for index, cell in enumerate(row) if cell), default=0)
    if width > MAX_COLUMNS:
        raise InputError(f"{source} has over {MAX_COLUMNS:,} columns; give each game a row.")
    grid = [(row + [""] * width)[:width] for row in grid]
    top = find_header(grid, like_a_header)
    if top is None:
        raise NoScores(f"{source} has no scores under headings; give it a first row such as Date,P1,P2,P3.")
    starts = [index for index, row in enumerate(grid) if index == top or _is_header_again(row, grid[top])]
    rows = [Row(f"{prefix}{index + 1}", row, not any(grid[index - 1])) for index, row in enumerate(grid)]
    skipped = row_labels(hints.skip)

    if strays := [row for row in rows[: starts[0]] if _is_like_a_game(row) and row.label.casefold() not in skipped]:
        raise Ambiguity(
            f"{source} has numbers in {named('row', [row.label for row in strays])}, above the headings in row "
            f"{starts[0] + 1}.",
            [Choice("they are not games", "skip", ",".join(row.label for row in strays))],
            "If they are games, move the headings above them.",
        )
    for start, end in pairwise([*starts, len(rows)]):
        header = _with_owners(grid[start], grid[start - 1]) if start else grid[start]
        table = Table(source, _columns(header), [row for row in rows[start + 1 : end] if any(row.cells)], hints)
        if _has_a_column_for_each_game(table):
            table = _turned(table, prefix)
        table.leave_out([row for row in table.rows if row.label.casefold() in skipped], "as asked")
        _drop_side_table(table)
        if table.rows:
            yield table


def _is_header_again(row: list[str], header: list[str]) -> bool:
    shared = sum(
        bool(cell) and cell.casefold() == heading.casefold() for cell, heading in zip(row, header, strict=True)
    )
    is_reordered = set(row) == set(header)
    is_alike = shared >= 2 or is_reordered or (shared == 1 and sum(map(bool, row)) > 2)
    return is_alike and not any(map(_is_a_value, set(row) - set(header))) and like_a_header(row) > 0


def _with_owners(header: list[str], above: list[str]) -> list[str]:
    """Headings that repeat may stand under their players' names, as `Score, Seat` under `Ann` and then under `Bob`."""
    repeats = [bool(cell) and header.count(cell) > 1 for cell in header]
    if sum(bool(name) for name, is_repeated in zip(above, repeats, strict=True) if is_repeated) < 2:
        return header
    if not like_a_header(above):
        return header
    joined, owner = [], ""
    for cell, name, is_repeated in zip(header, above, repeats, strict=True):
        owner = (name or owner) if is_repeated else ""
        joined.append(f"{owner} {cell}".strip())
    return joined


def _is_a_value(cell: str) -> bool:
    return is_date(cell) or value_of(cell) is not None


def _is_like_a_game(row: Row) -> bool:
    numbers = [number for cell in row.cells if (number := value_of(cell)) is not None]
    return len(numbers) > 1 and not any(map(is_summary_label, row.cells)) and not like_a_header(row.cells)


def _columns(header: list[str], letters: Sequence[str] = ()) -> list[Column]:
    columns = []
    for index, cell in enumerate(header):
        text = " ".join(cell.split())
        is_usable = text and "," not in text and sum(plain(other) == plain(text) for other in header) == 1
        name = text if is_usable else letters[index] if letters else column_letters(index)
        columns.append(Column(index, text, heading_of(text), name))
    return columns


def _has_a_column_for_each_game(table: Table) -> bool:
    """As in `Player, Game 1, Game 2`, or with dates or bare numbers for headings."""
    filled = [column for column in table.columns if table.texts(column)]
    if not filled or any(column.heading.is_final_score and column.heading.number for column in filled):
        return False
    first, rest = filled[0], filled[1:]
    games = [
        each for each in rest if is_date(each.text) or (each.role is Role.GAME and each.heading.number is not None)
    ]
    numbered = [each for each in rest if each.text.isdecimal()]
    lists_players = not table.has_numbers(first) and not any(map(is_date, table.texts(first)))
    if len(numbered) > 1 and (
        first.role in (Role.PLAYER, Role.SEAT) or (lists_players and len(numbered) > len(table.rows))
    ):
        return True
    return len(games) > 1


def _turned(table: Table, prefix: str) -> Table:
    """The same table with a row for each game."""
    first, *rest = (column for column in table.columns if table.texts(column))
    lead = "Seat " if first.role is Role.SEAT else ""
    header = ["Game", *(lead + row.cells[first.index] for row in table.rows)]
    rows = [
        Row(f"{prefix}{column_letters(each.index)}", [each.text, *(row.cells[each.index] for row in table.rows)])
        for each in rest
    ]
    columns = _columns(header, ["game", *(row.label.casefold() for row in table.rows)])
    columns[0].take_for(Role.OCCASION)
    return Table(table.source, columns, rows, table.hints, noun="column")


def _drop_side_table(table: Table) -> None:
    """People keep a small table of labels and figures beside their games, after an empty column."""
    for gap, labels in pairwise(table.columns[2:]):
        if gap.text or table.texts(gap) or not table.texts(labels) or table.has_numbers(labels):
            continue
        is_short = 2 * len(table.texts(labels)) <= len(table.rows) or any(map(is_summary_label, table.texts(labels)))
        if is_short and labels.heading.number is None and any(map(table.has_numbers, table.columns[labels.index :])):
            table.notices.append(f"Left out the columns from {column_letters(labels.index)} on: a table of their own.")
            table.columns = table.columns[: gap.index]
            table.rows = [row for row in table.rows if any(row.cells[: gap.index])]
            return
