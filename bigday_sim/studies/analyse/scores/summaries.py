"""Rows that are not games, but sum up the games: totals, averages, wins and the like."""

import re
from collections.abc import Sequence

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.studies.analyse.scores.headings import Role, words_of
from bigday_sim.studies.analyse.scores.hints import TOTALS
from bigday_sim.studies.analyse.scores.table import Column, Row, Table, is_summary_label

FEWEST_SUMMED, MOST_AT_AN_END = 3, 12
ALSO_NAMES = ("max", "min", "best", "win", "low", "sd")
YES = ("1", "1.0", "y", "yes", "true", "x")
TOTAL = re.compile(r"(totals?|sum)( scores?| points)?|final (scores?|points)")
WHY = "a summary, and not a game"


def drop_labelled_summaries(table: Table) -> None:
    """A label is the first text in its row, or stands where a player, a seat or a game would."""
    keys = table.having(Role.GAME, Role.OCCASION)
    full_keys = [each for each in keys if _is_full(table, each)]

    def is_a_label(row: Row, column: Column) -> bool:
        if row.text(column).casefold() not in ALSO_NAMES or column in keys:
            return is_summary_label(row.text(column))
        if full_keys:
            return not any(row.text(each) for each in full_keys)
        return column.role not in (Role.PLAYER, Role.OTHER) and table.texts(column).count(row.text(column)) == 1

    def is_labelled(row: Row) -> bool:
        filled = [column for column in table.columns if row.text(column)]
        roles = Role.PLAYER, Role.GAME, Role.OCCASION, Role.SEAT
        says_total = any(TOTAL.fullmatch(words_of(row.text(each))) for each in filled if each.role is not Role.OTHER)
        return says_total or any(is_a_label(row, each) for each in filled if each is filled[0] or each.role in roles)

    summaries = [row for row in table.rows if is_labelled(row) and not table.is_kept(row)]
    table.totals = [row for row in summaries if any(TOTAL.fullmatch(words_of(cell)) for cell in row.cells)]
    if table.hints.games == TOTALS:
        table.rows = table.totals
        table.notices.append("Only the rows of totals were read as games.")
    else:
        _leave_out(table, summaries, WHY)


def drop_unfinished(table: Table) -> None:
    for column in table.having(Role.UNFINISHED):
        rows = [row for row in table.rows if row.cells[column.index].casefold() in YES and not table.is_kept(row)]
        table.leave_out(rows, f"marked as {column}")


def _leave_out(table: Table, summaries: list[Row], why: str) -> None:
    """The few rows between a summary and the end of the table are likely to be more of it."""
    for index in range(FEWEST_SUMMED, len(table.rows))[-MOST_AT_AN_END:]:
        above = table.rows[index - 1]
        if above in summaries or above.is_below_a_summary:
            table.rows[index] = table.rows[index]._replace(is_below_a_summary=True)
    table.leave_out(summaries, why)


def drop_unlabelled_summaries(table: Table, scores: Sequence[Column]) -> None:
    """From a table with a row for each game, in which a summary has the same shape as a game."""
    table.rows = [row for row in table.rows if any(map(row.text, scores)) and not row.is_a_note]
    _leave_out(table, _sums(table, scores), "the sum of other rows")
    labels = [column for column in table.having(Role.GAME, Role.OCCASION) if _is_full(table, column)]
    values, summaries, doubtful = _values(table.rows, scores), [], []
    has_label = np.array([any(_has_a_digit(row.text(each)) for each in labels) for row in table.rows], bool)
    is_game = has_label.copy() if labels else np.ones(len(values), bool)
    for index, row in enumerate(table.rows):
        is_at_an_end = index == 0 or index >= len(values) - MOST_AT_AN_END
        if has_label[index] or table.is_kept(row) or not (labels or is_at_an_end):
            continue
        others = values[:index][is_game[:index]] if index else values[1:][is_game[1:]]
        matches = _is_a_statistic(values[index], others)
        has_odd_fractions = (
            len(others) >= FEWEST_SUMMED and _has_fractions(values[index]) and not _has_fractions(others)
        )
        ends_the_table = bool(labels) and not has_label[index:].any()
        if (matches and (labels or has_odd_fractions)) or (ends_the_table and row.is_below_a_summary):
            summaries.append(row)
        elif matches or has_odd_fractions or ends_the_table:
            doubtful.append(row)
        else:
            continue
        is_game[index] = False
    if doubtful:
        raise table.doubt(doubtful, "this may be a summary of the games, and not a game", "it is a summary")
    table.leave_out(summaries, WHY)


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _has_fractions(values: Memory) -> bool:
    """Scores may have halves, but only an average has anything finer."""
    return bool(np.any(values % 0.5 > 0))


def _is_full(table: Table, column: Column) -> bool:
    """Whether it numbers or dates nearly every row."""
    marks = [_has_a_digit(row.text(column)) for row in table.rows]
    body = marks[: len(marks) - marks[::-1].index(True)] if any(marks) else []
    return len(body) >= FEWEST_SUMMED and sum(body) >= 0.8 * len(body)


def _values(rows: Sequence[Row], scores: Sequence[Column]) -> Memory:
    """By row and column, with NaN where there is no number."""
    cells = [[_figure(row, column) for column in scores] for row in rows]
    return np.array(cells, float).reshape(-1, len(scores))


def _figure(row: Row, column: Column) -> float | None:
    """A total may be shown as `1,140`. That is never taken for a score, but if it matches a sum, it is that sum."""
    if found := re.fullmatch(r"([1-9]\d{0,2})[.,\s'](\d{3})", row.text(column)):
        return float(found[1] + found[2])
    return row.number(column)


def _sums(table: Table, scores: Sequence[Column]) -> list[Row]:
    """A total of all the other rows, or a subtotal of those since the last."""
    values = np.nan_to_num(_values(table.rows, scores))
    found, since_last, games = [], 0, np.ones(len(values), bool)
    subtotal, total = np.zeros(len(scores)), np.zeros(len(scores))
    for index, (row, own) in enumerate(zip(table.rows, values, strict=True)):
        sums = [values[1:].sum(axis=0)] if index == 0 and len(values) > FEWEST_SUMMED else []
        if since_last >= 2:
            sums.append(subtotal)
        if index >= FEWEST_SUMMED:
            sums.append(total)
        is_sum = any(np.abs(own - each).max() < 0.01 for each in sums)
        # After a game that was not scored, a sum is no more than one game's scores.
        if is_sum and not table.is_kept(row) and (index == 0 or values[:index][games[:index]].any(axis=1).sum() >= 2):
            found.append(row)
            since_last, subtotal, games[index] = 0, np.zeros(len(scores)), False
        else:
            since_last, subtotal, total = since_last + bool(own.any()), subtotal + own, total + own
    return [row for row in found if any(_figure(row, column) for column in scores)]


def _is_a_statistic(own: Memory, games: Memory) -> bool:
    """Whether every number of this row is the same statistic of its column, however it was rounded."""
    shown = ~np.isnan(own) & ~np.isnan(games).all(axis=0)
    if len(games) < FEWEST_SUMMED or shown.sum() < 2:
        return False
    own, columns = own[shown], games[:, shown]
    if (columns == own).all(axis=1).any():
        return False
    wins = (columns == np.nan_to_num(columns, nan=-np.inf).max(axis=1, keepdims=True)).sum(axis=0)
    exact = [np.nanmax(columns, axis=0), np.nanmin(columns, axis=0), wins, (~np.isnan(columns)).sum(axis=0)]
    rounded = [np.nanmean(columns, axis=0), np.nanmedian(columns, axis=0)]
    reach = 0.051 if np.any(own % 1) else 0.5
    return any((own == each).all() for each in exact) or any(np.abs(own - each).max() <= reach for each in rounded)
