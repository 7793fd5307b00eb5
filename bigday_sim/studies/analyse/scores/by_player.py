"""A table with a row for each player of each game."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from unicodedata import normalize

from bigday_sim.base.errors import InputError
from bigday_sim.studies.analyse.scores.columns import names, one_players_score
from bigday_sim.studies.analyse.scores.drafts import Draft, Entry, Faults, Layout, Order, seat_in
from bigday_sim.studies.analyse.scores.headings import Role
from bigday_sim.studies.analyse.scores.hints import LISTED, UNKNOWN, Ambiguity, Choice
from bigday_sim.studies.analyse.scores.table import MOST_PLAYERS, Column, NoScores, Row, Table


def by_player(table: Table) -> Layout:
    hinted = table.hinted("scores", table.hints.scores)
    scores = hinted or one_players_score(table, table.columns) or table.having(Role.SCORE)[:1]
    if not scores:
        raise NoScores(f"{table.source} has no column of scores; head it `score`, or name it with --read-as scores.")
    seat = _seat_column(table)
    name = max(table.having(Role.PLAYER), key=lambda each: len(set(table.texts(each))), default=None)
    table.rows = [row for row in table.rows if _is_of_a_player(row, scores, name)]
    if not name and not seat and _names_another_winner_in_each_row(table):
        raise NoScores(f"{table.source} has only one score for each game; add a column for each player's score.")
    if name and 2 * len(table.texts(name)) > len(table.rows):
        _refuse_rows_of_nobody(table, name)
    faults = Faults(table)

    def entry(row: Row, place: int) -> Entry:
        return Entry(
            faults.score(row, scores), faults.seat(row, seat) if seat else place, row.text(name) if name else ""
        )

    groups = _Grouping(table, scores, name, seat).games()
    games = [Draft(rows, [entry(row, place) for place, row in enumerate(rows, 1)]) for rows in groups]
    faults.refuse()
    if seat is None:
        return Layout(games, scores, Order.SEATS if table.hints.seats == LISTED else Order.NOTHING, [])
    return Layout(games, scores, Order.SEATS_OR_PLACES if seat.role is Role.POSITION else Order.SEATS, [seat])


def _is_of_a_player(row: Row, scores: Sequence[Column], name: Column | None) -> bool:
    return not row.is_a_note and any(map(row.text, [*scores, name] if name else scores))


def _names_another_winner_in_each_row(table: Table) -> bool:
    winners = [each for each in table.having(Role.OTHER) if each.heading.words == "winner"]
    runs = [len(list(run)) for each in winners for _, run in groupby(table.texts(each))]
    is_of_names = any(len(set(table.texts(each))) > 2 and not table.has_numbers(each) for each in winners)
    return is_of_names and runs.count(1) > 0 and sum(runs) == len(table.rows)


def _seat_column(table: Table) -> Column | None:
    if table.hints.seats in (LISTED, UNKNOWN):
        return None
    columns = table.hinted("seats", table.hints.seats) or table.having(Role.SEAT) or table.having(Role.POSITION)
    if len({tuple(map(seat_in, table.texts(each))) for each in columns}) > 1:
        choices = [Choice(f"{each} is the order of play", "seats", each.name) for each in columns]
        raise Ambiguity(f"{table.source} has several columns that could give the seats: {names(columns)}.", choices)
    return next(iter(columns), None)


def _refuse_rows_of_nobody(table: Table, name: Column) -> None:
    others = [each for each in table.having(Role.PLAYER, Role.SEAT, Role.POSITION, Role.PLACE) if each is not name]
    rows = [row for row in table.rows if not any(row.text(each) for each in (name, *others)) and not table.is_kept(row)]
    if rows:
        raise table.doubt(rows, f"there is a score, but nobody under {name}", "that is a total or an average")


class _Grouping:
    """Which rows belong to one game. No game may have a name, a seat or a place twice."""

    def __init__(self, table: Table, scores: Sequence[Column], name: Column | None, seat: Column | None) -> None:
        self._table, self._scores = table, scores
        self._marks = [each for each in (name, seat) if each and each.role is not Role.POSITION]
        self._places = table.having(Role.PLACE, Role.POSITION)

    def games(self) -> list[list[Row]]:
        table = self._table
        keys = table.hinted("games", table.hints.games) or self._keys()
        is_numbered = any(each.role is Role.GAME and len(set(table.texts(each))) > 1 for each in keys)
        games = []
        for rows in self._grouped(keys):
            if clash := self._clash(rows):
                parts = [] if is_numbered or table.hints.games else self._in_turns(rows)
                if not parts:
                    raise self._doubt(rows, clash, keys)
                games += parts
            else:
                games.append(rows)
        if not keys and (len(games) < 2 or min(map(len, games)) < 2):
            raise NoScores(
                f"{table.source} has a row for each player, so add a `game` column that says which game it is, or "
                "name that column with --read-as games."
            )
        return games

    def _keys(self) -> list[Column]:
        """A column that differs in every row numbers the rows. A game's number may start again on another date."""
        table = self._table
        keys = [
            each for each in table.having(Role.GAME, Role.OCCASION) if len(set(table.texts(each))) < len(table.rows)
        ]
        if not keys and not self._marks:
            return table.having(Role.GAME, Role.OCCASION)
        if len(keys) > 1 and max(map(len, self._grouped(keys))) == 1:  # One of them numbers each game's players.
            keys = [each for each in keys if any(last == text for last, text in pairwise(table.texts(each)))]
        numbers = [each for each in keys if each.role is Role.GAME]
        if numbers and min(map(len, self._grouped(keys))) == 1 and not any(map(self._clash, self._grouped(numbers))):
            return numbers  # The dates are the times at which the rows were typed.
        return keys

    def _grouped(self, keys: Sequence[Column]) -> list[list[Row]]:
        """A key need only be in the first of its rows. Without keys, an empty row ends a game."""
        groups: dict[object, list[Row]] = {}
        key, gaps = [""] * len(keys), 0
        for row in self._table.rows:
            key = [_label(row, each) or last for each, last in zip(keys, key, strict=True)]
            gaps += row.follows_a_gap
            groups.setdefault(tuple(key) or gaps, []).append(row)
        return list(groups.values())

    def _clash(self, rows: Sequence[Row]) -> str:
        """What these rows have twice, if anything. Only players with the same score can share a place."""
        for column in self._marks:
            counts = Counter(label for row in rows if (label := _label(row, column)))
            for row in rows:
                if counts[_label(row, column)] > 1:
                    return f"{row.text(column)} more than once under {column}"
        for column in self._places:
            winners = [row for row in rows if seat_in(row.text(column)) == 1]
            if len({tuple(row.number(each) for each in self._scores) for row in winners}) > 1:
                return f"1 more than once under {column}"
        return ""

    def _in_turns(self, rows: list[Row]) -> list[list[Row]]:
        """One evening's games, if the same people played each, or if the seats count up in each. Otherwise none."""
        for column in [*self._marks, *self._places]:
            parts: list[list[Row]] = [[]]
            for row in rows:
                if _label(row, column) in (_label(other, column) for other in parts[-1]):
                    parts.append([])
                parts[-1].append(row)
            is_same_table = len({frozenset(_label(row, column) for row in part) for part in parts}) == 1
            seats = [[seat_in(row.text(column)) for row in part] for part in parts]
            counts_up = column.role is not Role.PLAYER and all(each == list(range(1, len(each) + 1)) for each in seats)
            if (is_same_table or counts_up) and min(map(len, parts)) > 1 and not any(map(self._clash, parts)):
                return parts
        return []

    def _doubt(self, rows: list[Row], clash: str, keys: list[Column]) -> InputError:
        table, choices = self._table, []
        for column in table.having(Role.UNKNOWN, Role.OTHER, Role.ROUNDS, Role.TITLE):
            groups = self._grouped([*keys, column])
            if column not in self._scores and min(map(len, groups)) > 1 and not any(map(self._clash, groups)):
                value = ",".join(each.name for each in (*keys, column))
                choices.append(Choice(f"{column} tells the games apart", "games", value))
        if len(rows) <= 2 * MOST_PLAYERS:
            choices.append(Choice("you would leave it out", "skip", ",".join(row.label for row in rows)))
        return Ambiguity(
            f"{table.source}, {table.where(rows)}: one game has {clash}, so this may be several games, or a slip.",
            choices,
            "Otherwise give each game its own number in a `game` column, and each player one row in it.",
        )


def _label(row: Row, column: Column) -> str:
    """`1`, `1.0` and `01` are one number, and `Ana` and `ana` are one person. Games 1.1 and 1.10 are two."""
    text = " ".join(normalize("NFKC", row.text(column)).casefold().rstrip(".").split())
    number = row.number(column)
    return str(int(number)) if number is not None and number.is_integer() else text
