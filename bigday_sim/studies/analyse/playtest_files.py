"""The scores of real games, from a spreadsheet with a row for each player or for each game."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict

from bigday_sim.base.errors import InputError, warn
from bigday_sim.present.document import ORDINALS, listed
from bigday_sim.rules.model import key_name
from bigday_sim.rules.spreadsheets.files import SheetFile

HEADINGS = {
    "score": ("score", "points", "total", "final_score", "total_score", "vp", "result"),
    "game": (
        "game",
        "game_id",
        "game_no",
        "game_no.",
        "game_number",
        "game_#",
        "#",
        "no",
        "no.",
        "id",
        "match",
        "play",
        "session",
    ),
    "seat": ("seat", "order", "turn_order", "position", "start_position", "player_order", "seat_number"),
    "rounds": ("rounds", "round", "number_of_rounds", "rounds_played"),
    "player": ("player", "name", "player_name", "who"),
    "date": ("date", "day", "when"),
    "skip": (
        "players",
        "player_count",
        "number_of_players",
        "winner",
        "win",
        "won",
        "rank",
        "place",
        "notes",
        "note",
        "comments",
        "minutes",
        "time",
        "duration",
        "length",
        "margin",
        "table",
    ),
}
MEANING = {heading: key for key, headings in HEADINGS.items() for heading in headings}
SEAT = re.compile(
    rf"(?:score_?)?(?:(?:p|player|seat|score)_?(\d)|(\d)(?:st|nd|rd|th)|({'|'.join(ORDINALS)}))(?:_?(?:player|seat))?(?:_?(?:score|points))?"
)
NUMBER = re.compile(r"[+-]?\d{1,5}(?:[.,]\d{1,2})?")
LIKE_A_NUMBER = re.compile(r"\W{0,2}\d")
EMPTY, SUMMARY = ("", "-", "–", "—"), re.compile(r"(?i)(totals?|sum|average|avg|mean):?")
MAX_ROWS, MOST_FAULTS = 100_000, 8


class Playtest(TypedDict):
    scores: list[float]
    in_seat_order: bool
    rounds: int | None


def read_playtests(path: Path) -> list[Playtest]:
    for sheet in SheetFile.read(path).sheets(lambda row: sum(map(bool, row)) > 1):
        rows = [(number, [str(cell).strip() for cell in row]) for number, row in enumerate(sheet.rows, 1)]
        rows = [(number, row) for number, row in rows if sum(cell not in EMPTY for cell in row) > 1]
        if len(rows) > MAX_ROWS:
            raise InputError(f"{path} has over {MAX_ROWS:,} rows; keep fewer games.")
        if rows[1:]:
            return _ScoreTable(path, rows[0][1], [row for row in rows[1:] if row[1] != rows[0][1]]).games()
    raise InputError(
        f"{path} has no scores; give it a header row, such as game,seat,score,rounds, and a row for each player."
    )


class _ScoreTable:
    def __init__(self, path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> None:
        self._path, self._header, self._keys = path, header, [key_name(heading) for heading in header]
        self._columns = {
            MEANING[key]: column for column, key in reversed(list(enumerate(self._keys))) if key in MEANING
        }
        self._rows = [
            (number, row + [""] * (len(header) - len(row))) for number, row in rows if not SUMMARY.fullmatch(row[0])
        ]
        self._faults: list[str] = []

    def games(self) -> list[Playtest]:
        seats = {column: found for column, key in enumerate(self._keys) if (found := SEAT.fullmatch(key))}
        games = list(self._by_player() if "score" in self._columns and len(seats) < 2 else self._by_game(seats))
        if self._faults:
            more = [f"and {len(self._faults) - MOST_FAULTS} more."] * (len(self._faults) > MOST_FAULTS)
            raise InputError(
                "\n  ".join([f"{self._path} has scores that cannot be read:", *self._faults[:MOST_FAULTS], *more])
            )
        return games

    def _by_player(self) -> Iterator[Playtest]:
        """A game's number need only be in its first row, and may start again on another date."""
        columns = [self._columns[key] for key in ("date", "game") if key in self._columns]
        if not columns:
            raise InputError(
                f"{self._path} has a row for each player, so add a `game` column that says which game it is."
            )
        games: dict[tuple[str, ...], list[tuple[int, list[str]]]] = {}
        key = ("",) * len(columns)
        for number, row in self._rows:
            key = tuple(row[column] or last for column, last in zip(columns, key, strict=True))
            games.setdefault(key, []).append((number, row))
        for rows in games.values():
            if "seat" in self._columns and any(row[self._columns["seat"]] not in EMPTY for _, row in rows):
                seats = [self._seat(number, row[self._columns["seat"]]) for number, row in rows]
                if sorted(seats) not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
                    self._faults.append(f"Row {rows[0][0]}: this game's seats must count up from 1, each once.")
                rows, in_order = [row for _, row in sorted(zip(seats, rows, strict=True))], True
            else:
                in_order = False
            scores = [self._number(number, row, self._columns["score"]) for number, row in rows]
            yield Playtest(
                scores=scores,
                in_seat_order=in_order,
                rounds=next(filter(None, (self._rounds(*row) for row in rows)), None),
            )

    def _by_game(self, seats: dict[int, Any]) -> Iterator[Playtest]:
        """Columns are seats if their headings say so. Otherwise any column of numbers is a person, in no known seat."""

        def has_numbers(column: int) -> bool:
            """`Player 1` may hold names, beside `Score 1`. A column of badly typed numbers must not be skipped."""
            cells = [row[column] for _, row in self._rows if row[column] not in EMPTY]
            return 2 * sum(bool(LIKE_A_NUMBER.match(cell)) for cell in cells) > len(cells)

        def place(column: int) -> int:
            digit, rank, word = seats[column].groups()
            return ORDINALS.index(word) + 1 if word else int(digit or rank)

        columns = sorted(filter(has_numbers, seats), key=place)
        if not (in_order := bool(columns[1:])):
            columns = [
                column for column, key in enumerate(self._keys) if key and key not in MEANING and has_numbers(column)
            ]
            if not columns[1:]:
                raise InputError(
                    f"{self._path} needs a `score` column, or a column of scores for each seat, such as P1, P2 and P3."
                )
            warn(f"{self._path}: {listed([self._header[column] for column in columns])} are taken for players' scores.")
        elif [place(column) - place(columns[0]) for column in columns] != list(range(len(columns))) or place(
            columns[0]
        ) > 1:
            found = listed([self._header[column] for column in columns])
            raise InputError(f"{self._path} needs one column of scores for each seat, from the first; it has {found}.")
        for number, row in self._rows:
            filled = [column for column in columns if row[column] not in EMPTY]
            if in_order and filled != columns[: len(filled)]:
                self._faults.append(f"Row {number}: a seat has no score; fill it in, or remove the game.")
            if filled:
                scores = [self._number(number, row, column) for column in filled]
                yield Playtest(scores=scores, in_seat_order=in_order, rounds=self._rounds(number, row))

    def _seat(self, number: int, text: str) -> int:
        if key_name(text) in ORDINALS:
            return ORDINALS.index(key_name(text))
        return (
            int(found[1]) if (found := re.fullmatch(r"(?i)(?:p|player|seat)? ?(\d)(?:st|nd|rd|th|\.0)?", text)) else -1
        )

    def _rounds(self, number: int, row: list[str]) -> int | None:
        column = self._columns.get("rounds")
        return None if column is None or row[column] in EMPTY else round(self._number(number, row, column))

    def _number(self, number: int, row: list[str], column: int) -> float:
        if NUMBER.fullmatch(text := row[column].replace("−", "-")):
            return float(text.replace(",", "."))
        self._faults.append(f"Row {number}: {self._header[column]} must be a number, not {row[column][:40]!r}.")
        return 0
