"""From a file to its games: each sheet, each table on it, its layout, and the checks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.core.game import Game
from bigday_sim.rules.spreadsheets.cells import Sheet
from bigday_sim.rules.spreadsheets.files import SheetFile, text_sheet
from bigday_sim.studies.analyse.scores.by_game import by_game, numbered_groups
from bigday_sim.studies.analyse.scores.by_player import by_player
from bigday_sim.studies.analyse.scores.checks import rounds_of, scored_games
from bigday_sim.studies.analyse.scores.headings import NUMBER_WORDS, Role, is_date, like_a_header, words_of
from bigday_sim.studies.analyse.scores.hints import EACH_ROW, TOTALS, Hints, row_labels
from bigday_sim.studies.analyse.scores.reading import Playtest, Reading, named
from bigday_sim.studies.analyse.scores.seats import scores_by_seat
from bigday_sim.studies.analyse.scores.summaries import drop_labelled_summaries, drop_unfinished
from bigday_sim.studies.analyse.scores.table import Column, NoScores, Table, tables_on
from bigday_sim.studies.analyse.scores.titles import keep_one_title, title_key


class Subject(NamedTuple):
    """What is known of the game that was played."""

    title: str
    parts: Sequence[str] = ()
    """The names of the parts of a score, which are not the names of people."""

    @classmethod
    def of(cls, game: Game) -> "Subject":
        return cls(game.title, game.scoring.parts)


def read_scores(path: Path, subject: Subject, hints: Hints) -> Reading:
    file = SheetFile.read(path)
    return _read_sheets(file.sheets(like_a_header), str(path), subject, hints)


def read_pasted_scores(text: str, source: str, subject: Subject, hints: Hints) -> Reading:
    return _read_sheets([text_sheet(text, like_a_header, source)], source, subject, hints)


def _read_sheets(sheets: list[Sheet], source: str, subject: Subject, hints: Hints) -> Reading:
    sheets = [sheet for sheet in sheets if any(map(any, sheet.rows))]
    if not sheets:
        raise InputError(f"{source} has no scores; give it a first row such as Date,P1,P2,P3, and a row for each game.")
    _check_hinted_rows(sheets, source, hints)
    if len(sheets) == 1:
        return _read_sheet(sheets[0], source, "", subject, hints)
    readings, refusals = {}, {}
    for sheet in sheets:
        try:
            readings[sheet.name] = _read_sheet(sheet, f"{source}:{sheet.name}", f"{sheet.name}!", subject, hints)
        except NoScores as refusal:
            refusals[sheet.name] = str(refusal)
    if not readings:
        raise InputError("\n  ".join([f"No sheet of {source} can be read:", *refusals.values()]))
    for pair in combinations(readings, 2):
        if difference := _why_not_one_log({name: readings[name] for name in pair}, subject):
            raise InputError(
                f"{source}: the {named('sheet', pair)} {difference}. Name the one to read, as in --playtests "
                f'"{source}:{pair[0]}", or put the games to read on one sheet.'
            )
    reading = _joined(list(readings.values()))
    reading.sheets = list(readings)
    if refusals:
        reading.notices.append(f"Left out {named('sheet', list(refusals))}: no table of games was found there.")
    return reading


def _check_hinted_rows(sheets: list[Sheet], source: str, hints: Hints) -> None:
    heights = {sheet.name.casefold() if sheets[1:] else "": len(sheet.rows) for sheet in sheets}
    for label in sorted(row_labels(hints.skip) | row_labels(hints.keep)):
        name, _, row = label.rpartition("!")
        if name not in heights or (row.isdecimal() and not 0 < int(row) <= heights[name]):
            example = f"{sheets[0].name}!4" if sheets[1:] else "4"
            raise InputError(f"{source} has no row {label} for --read-as; write a row as in skip={example}.")


def _why_not_one_log(pair: dict[str, Reading], subject: Subject) -> str:
    """Two sheets are added together only if they seem to go on from each other."""
    first, second = (Counter(tuple(sorted(game.scores)) for game in each.games) for each in pair.values())
    low, high = sorted(
        abs(median(score for scores in games.elements() for score in scores)) for games in (first, second)
    )
    if (first & second).total() >= max(2, 0.8 * min(first.total(), second.total())):
        return "hold the same games"
    if low < 0.6 * high:
        return "have scores of quite different sizes, so they may not be of one game"
    if sum(title_key(name) == title_key(subject.title) for name in pair) == 1:
        return "may be of different games"
    return ""


def _read_sheet(sheet: Sheet, source: str, prefix: str, subject: Subject, hints: Hints) -> Reading:
    readings = [_read_table(table, subject) for table in tables_on(sheet, source, prefix, hints)]
    if not any(reading.games for reading in readings):
        notices = [notice for reading in readings for notice in reading.notices]
        raise NoScores(" ".join([f"{source} has no scores under its headings; add a row for each game.", *notices]))
    return _joined(readings)


def _read_table(table: Table, subject: Subject) -> Reading:
    drop_labelled_summaries(table)
    drop_unfinished(table)
    if not table.rows:
        return Reading(games=[], notices=table.notices)
    _look_at_unknown_columns(table, subject)
    keep_one_title(table, subject.title)
    layout = by_player(table) if _has_a_row_for_each_player(table) else by_game(table)
    drafts = scored_games(table, layout)
    round_column, rounds = rounds_of(table, drafts)
    by_seat = scores_by_seat(table, layout, drafts)
    return Reading(
        games=[
            Playtest(scores=in_order or draft.scores, in_seat_order=in_order is not None, rounds=length)
            for draft, in_order, length in zip(drafts, by_seat, rounds, strict=True)
        ],
        score_columns=[str(column) for column in layout.score_columns],
        seat_columns=[str(column) for column in layout.seat_columns if any(by_seat) and table.texts(column)],
        round_columns=[str(round_column)] if round_column else [],
        notices=table.notices,
    )


def _look_at_unknown_columns(table: Table, subject: Subject) -> None:
    parts = {words_of(part).split()[0].rstrip("s") for part in subject.parts if words_of(part)}
    for column in table.having(Role.UNKNOWN, Role.SCORE):
        texts, first_word = table.texts(column), column.heading.words.partition(" ")[0]
        if column.role is Role.UNKNOWN and 2 * sum(map(is_date, texts)) > len(texts):
            column.take_for(Role.OCCASION)
        elif first_word.rstrip("s") in parts and not column.heading.is_final_score:
            column.take_for(Role.PART)


def _has_a_row_for_each_player(table: Table) -> bool:
    if table.hints.games:
        return table.hints.games not in (EACH_ROW, TOTALS)
    hinted = table.hinted("scores", table.hints.scores)
    if len(hinted) == 1:
        return True
    finals = [each for each in table.having(Role.SCORE) if each.heading.is_final_score]
    if max(Counter(each.heading.words for each in finals).values(), default=0) > 1:
        return False
    if len(numbered_groups(table)) > 1 and not (finals and table.having(Role.PLAYER)):
        return False
    numbers = [each for each in table.having(Role.UNKNOWN, Role.SCORE) if each not in finals]
    people = list(filter(table.has_numbers, numbers))
    players = [each for each in table.having(Role.PLAYER, Role.SEAT) if _tells_whose_row_it_is(table, each)]
    if len(people) > 1 and len(players) == len(people) and not finals:  # As in `Ann, Seat, Bob, Seat`.
        return False
    if finals and players:
        return True
    if len(people) + sum(map(table.has_numbers, table.having(Role.PLAYER))) < 2 and not hinted:
        return bool(finals or players or table.having(Role.PART))
    if finals:  # They may be the sum of several people's scores, or of the parts of one person's.
        return any(_repeats(table.texts(each)) for each in table.having(Role.GAME))
    return any(each.heading.words == "player" or _repeats(table.texts(each)) for each in players)


def _tells_whose_row_it_is(table: Table, column: Column) -> bool:
    """Numbers under `Player ID` do, but those under `Player A` are that player's scores."""
    if column.role is Role.SEAT or not table.has_numbers(column):
        return True
    return bool(re.fullmatch(rf"\w+( ({NUMBER_WORDS}))?", column.heading.words))


def _repeats(texts: list[str]) -> bool:
    return 1 < len(set(texts)) <= len(texts) / 2


def _joined(readings: list[Reading]) -> Reading:
    def once(lists: Iterable[list[str]]) -> list[str]:
        return list(dict.fromkeys(item for each in lists for item in each))

    return Reading(
        games=[game for each in readings for game in each.games],
        score_columns=once(each.score_columns for each in readings),
        seat_columns=once(each.seat_columns for each in readings),
        round_columns=once(each.round_columns for each in readings),
        notices=once(each.notices for each in readings),
    )
