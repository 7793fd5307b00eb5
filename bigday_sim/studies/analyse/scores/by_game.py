"""A table with a row for each game, and a column of scores for each seat, place or person."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.studies.analyse.scores.columns import as_scores, names, one_players_score, peoples_scores
from bigday_sim.studies.analyse.scores.drafts import Draft, Entry, Faults, Layout, Order, seat_in
from bigday_sim.studies.analyse.scores.headings import PLAYER_WORDS, ROLES, Role
from bigday_sim.studies.analyse.scores.hints import EACH_ROW, LISTED, TOTALS, UNKNOWN, Ambiguity, Choice
from bigday_sim.studies.analyse.scores.summaries import drop_unlabelled_summaries
from bigday_sim.studies.analyse.scores.table import Column, NoScores, Row, Table

WINNER = re.compile(r"(winner|winning)( s)?( score| points| pts)?")
RUNNER_UP = re.compile(r"(runner up|loser|losing)( s)?( score| points| pts)?")
LAST = re.compile(r"(last|loser|losing)( place| s)?( score| points| pts)?")
SURNAME = re.compile(r"\w+ (low|best|day|new|high|win)|new \w+")
LONGEST_SCORE_PAD = 12


class Slot(NamedTuple):
    """The columns of one player."""

    score: Column
    seat: Column | None = None
    name: Column | None = None


def by_game(table: Table) -> Layout:
    _number_the_places(table)
    slots = _slots(table)
    scores = [slot.score for slot in slots]
    _check_that_rows_are_games(table)
    drop_unlabelled_summaries(table, scores)
    order, faults = _order(table, slots), Faults(table)
    seat_columns = [slot.seat for slot in slots if slot.seat and table.hints.seats not in (LISTED, UNKNOWN)]

    def entries(row: Row) -> list[Entry]:
        found = []
        for place, slot in enumerate(slots, 1):
            score, name = faults.number(row, slot.score), row.text(slot.name) if slot.name else ""
            seat = place if not seat_columns else faults.seat(row, slot.seat) if slot.seat else None
            if score is not None or name:
                found.append(Entry(score, seat, name))
        if order is not Order.NOTHING and not seat_columns and found and found[-1].seat != len(found):
            faults.add(row, "a seat has no score; fill it in, or remove the game.")
        return found

    games = [Draft([row], entries(row)) for row in table.rows]
    faults.refuse()
    return Layout(games, scores, order, seat_columns)


def numbered_groups(table: Table) -> dict[int, list[Column]]:
    """The columns of `P1`, those of `P2`, and so on. A lone `First player` says who began."""
    ordinals = {each.heading.number for each in table.columns if each.heading.is_ordinal}
    groups = defaultdict(list)
    for column in table.columns:
        if column.heading.is_ordinal and ordinals == {1}:
            column.heading = column.heading._replace(role=Role.STARTER, number=None, is_ordinal=False)
        if column.heading.number is not None and column.role is not Role.GAME and table.texts(column):
            groups[column.heading.number].append(column)
    return dict(sorted(groups.items()))


def _number_the_places(table: Table) -> None:
    """`Winner, Runner-up` and `Winner, 2nd, Last` are places too, if they hold numbers."""
    numbers = [each for each in table.columns if table.has_numbers(each)]
    taken = {each.heading.number for each in numbers}

    def headed(pattern: re.Pattern[str]) -> Column | None:
        return next((each for each in numbers if pattern.fullmatch(each.heading.words)), None)

    def give(column: Column | None, place: int) -> None:
        if column and place not in taken and column.heading.number is None:
            column.heading = column.heading._replace(role=Role.PLACE, words="place", number=place, is_ordinal=True)
            taken.add(place)

    if 2 in taken:
        for column in (each for each in numbers if each.role is Role.STARTER and 1 not in taken):
            column.heading = column.heading._replace(role=Role.PLAYER, words="player", number=1)
    if headed(WINNER):
        give(headed(RUNNER_UP), 2)
    if places := [each.heading.number or 0 for each in numbers if each.heading.is_ordinal]:
        give(headed(WINNER), 1)
        give(headed(LAST), max(places) + 1)


def _slots(table: Table) -> list[Slot]:
    groups = numbered_groups(table)
    if table.hints.scores:
        scores = table.hinted("scores", table.hints.scores)
    elif _has_numbered_scores(table, groups):
        scores = _numbered_scores(table, groups)
    else:
        scores = _named_scores(table)
    if len(scores) < 2:
        raise NoScores(
            f"{table.source} needs a `score` column, or a column of scores for each seat or person, such as P1, P2 and "
            "P3. If it has them under other headings, name them with --read-as scores=A,B,C."
        )
    slots = [_slot(table, score, scores) for score in scores]
    if table.hints.seats not in ("", LISTED, UNKNOWN):
        seats = table.hinted("seats", table.hints.seats)
        if len(seats) != len(slots):
            raise InputError(f"--read-as seats needs a column for each of {names(scores)}, or `listed`, or `unknown`.")
        slots = [slot._replace(seat=seat) for slot, seat in zip(slots, seats, strict=True)]
    return slots


def _has_numbered_scores(table: Table, groups: dict[int, list[Column]]) -> bool:
    """`Ann, Player 2, Player 3` are people, since the numbers do not start from the first."""
    if len(groups) < 2 or (min(groups) > 1 and any(map(table.has_numbers, table.having(Role.UNKNOWN)))):
        return False
    return any(table.has_numbers(column) for group in groups.values() for column in group)


def _numbered_scores(table: Table, groups: dict[int, list[Column]]) -> list[Column]:
    scores = {}
    for number, group in groups.items():
        bare = [each for each in group if each.role in (Role.PLAYER, Role.SEAT, Role.PLACE, Role.POSITION)]
        bare = [each for each in bare if table.has_numbers(each)]
        found = one_players_score(table, group) or [each for each in bare if each.role is Role.PLAYER] or bare
        if len(found) > 1:
            raise Ambiguity(
                f"{table.source} has several columns that could be one player's score: {names(found)}.",
                [],
                "Name one for each player, as in --read-as scores=B,D,F.",
            )
        if found:
            scores[number] = found[0]
    columns, first = list(scores.values()), min(groups)
    if first > 1 or list(scores) != list(range(first, max(groups) + 1)):
        raise InputError(
            f"{table.source} needs one column of scores for each seat, from the first; it has numbers only under "
            f"{names(columns)}. If those are all the players, name them with --read-as scores."
        )
    _check_the_next_column(table, columns)
    return columns


def _check_the_next_column(table: Table, seats: list[Column]) -> None:
    """The one after the last seat's may be another seat, whose heading is missing or mistyped."""
    column = next(iter(table.columns[seats[-1].index + 1 :]), None)
    if column is None or column.role is not Role.UNKNOWN or not table.has_numbers(column):
        return
    is_like_a_seat = not column.text or column.text.endswith(str(len(seats) + 1))
    if is_like_a_seat and column not in seats and column in peoples_scores(table, [*seats, column]):
        choices = [as_scores(f"the players are {names(each)}", each) for each in (seats, [*seats, column])]
        raise Ambiguity(f"{table.source}: {column} may be another player, or something else.", choices)


def _named_scores(table: Table) -> list[Column]:
    numbers = [each for each in table.columns if table.has_numbers(each)]
    finals = [each for each in numbers if each.heading.is_final_score]
    if len(finals) > 1 and len({each.heading.words for each in finals}) == 1:  # As in `Name, Score, Name, Score`.
        return finals
    theirs = [each for each in numbers if each.role is Role.SCORE and each not in finals]
    totals = [each for each in theirs if each.heading.says_total]
    if len(theirs) > 1:  # As in `Ann's score, Bob's score`.
        return peoples_scores(table, totals if len(totals) > 1 else theirs)
    return peoples_scores(table, [each for each in numbers if _may_be_a_person(each)])


def _may_be_a_person(column: Column) -> bool:
    """`Cy Low` and `New player` have words that would otherwise say what a column holds."""
    words = column.heading.words
    return column.role in (Role.UNKNOWN, Role.PLAYER) or (bool(SURNAME.fullmatch(words)) and "score" not in words)


def _slot(table: Table, score: Column, scores: Sequence[Column]) -> Slot:
    """A seat or a name goes with the score that shares its number or its person, or else its turn among equals."""

    def beside(*roles: Role) -> Column | None:
        columns = [each for each in table.columns if each.role in roles and each not in scores]
        if score.heading.number is not None:
            own = [each for each in columns if each.heading.number == score.heading.number]
        elif person := _person(score):
            own = [each for each in columns if _person(each) == person]
        else:
            own = [columns[scores.index(score)]] if len(columns) == len(scores) else []
        if Role.SEAT in roles:  # `Seat 1` may hold the name of whoever sat there.
            own = [
                each
                for each in own
                if not table.texts(each) or any(seat_in(text) is not None for text in table.texts(each))
            ]
        return max(own, key=lambda each: len(table.texts(each)), default=None)

    return Slot(score, beside(Role.SEAT) or beside(Role.POSITION, Role.SEAT), beside(Role.PLAYER))


def _person(column: Column) -> str:
    """`ann`, from `Ann's score` or `Ann seat`."""
    words = ROLES[column.role].sub("", column.heading.words) if column.role in ROLES else column.heading.words
    return " ".join(word for word in words.split() if word != "s")


def _order(table: Table, slots: Sequence[Slot]) -> Order:
    if table.hints.seats:
        return Order.NOTHING if table.hints.seats == UNKNOWN else Order.SEATS
    if seats := [slot.seat for slot in slots if slot.seat]:
        return Order.SEATS if seats[0].role is Role.SEAT else Order.SEATS_OR_PLACES
    headings = [slot.score.heading for slot in slots]
    numbers = [heading.number for heading in headings]
    if numbers not in (list(range(len(slots))), list(range(1, len(slots) + 1))):
        return Order.NOTHING
    if any("place" in heading.words.split() for heading in headings):
        return Order.NOTHING
    if starters := table.having(Role.STARTER, Role.SEAT):
        table.notices.append(f"{starters[0]} says who began, so the columns are not taken for seats.")
        return Order.NOTHING
    names_seats = re.search(rf"\b({PLAYER_WORDS}|seat)\b", headings[0].words)
    return Order.SEATS_OR_PLACES if headings[0].is_ordinal and not names_seats else Order.SEATS


def _check_that_rows_are_games(table: Table) -> None:
    """Rows that share a game's number may be its rounds, its players or its kinds of points."""
    keys = table.having(Role.GAME, Role.OCCASION)
    if max(Counter(each.heading.words for each in keys).values(), default=0) > 1:
        raise InputError(f"{table.source} has tables side by side; put them one below the other.")
    if table.hints.games:
        return
    each_row = Choice("each row of scores is a whole game", "games", EACH_ROW)
    has_labels = any(character.isdigit() for each in keys for text in table.texts(each) for character in text)
    if len(table.totals) > 2 or (table.totals and not has_labels and len(table.rows) <= LONGEST_SCORE_PAD):
        raise Ambiguity(
            f"{table.source}, {table.where(table.totals)}: a total may sum up several games, or the parts of one game.",
            [each_row, Choice("each total gives one game's final scores", "games", TOTALS)],
        )
    numbers = [each for each in table.having(Role.GAME) if len(set(table.texts(each))) > 1]
    labels = [[row.text(each) for each in keys] for row in table.rows if not row.is_below_a_summary]
    repeats = sum(label == before or not any(label) for before, label in pairwise(labels))
    if numbers and repeats >= max(2, len(labels) / 2):
        raise Ambiguity(
            f"{table.source} has several rows for each number under {names(numbers)}.",
            [each_row],
            "If they are parts of one game, keep only the row with its final scores.",
        )
