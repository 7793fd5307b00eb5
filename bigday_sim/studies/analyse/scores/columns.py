"""Which columns of numbers are final scores, judged by how they relate to each other."""

from collections.abc import Sequence

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.present.document import listed
from bigday_sim.studies.analyse.scores.headings import Role
from bigday_sim.studies.analyse.scores.hints import Ambiguity, Choice
from bigday_sim.studies.analyse.scores.table import MOST_PLAYERS, Column, Table

FEWEST_ROWS, MOST_ROWS = 3, 500
NEARLY_ALL = 0.85
"""A relation that holds in this share of the rows is taken to hold, since sheets have slips."""


def names(columns: Sequence[Column]) -> str:
    return listed([str(column) for column in columns])


def as_scores(meaning: str, columns: Sequence[Column]) -> Choice:
    return Choice(meaning, "scores", ",".join(column.name for column in columns))


def one_players_score(table: Table, columns: Sequence[Column]) -> list[Column]:
    """Of the numbers that are kept for one player, the final score. Empty if none of them could be."""
    numbers = [each for each in columns if each.role in (Role.SCORE, Role.PART, Role.UNKNOWN)]
    numbers = [each for each in numbers if table.has_numbers(each) and not _counts_rows(table, each)]
    if any(each.heading.words != "result" and each.heading.is_final_score for each in numbers):
        numbers = [each for each in numbers if not _is_a_placing(table, each)]
    if len(numbers) <= 1:
        return numbers
    finals = [each for each in numbers if each.heading.is_final_score]
    parts = {each: _summed_in(table, each, numbers) for each in numbers}
    sums = [each for each in numbers if parts[each] and set(finals) <= {each, *parts[each]}]
    # If Total is Points and Bonus, then Points is also Total less Bonus. The heading or the size tells which it is.
    largest = [each for each in sums if _is_largest(table, each, parts[each])]
    totals = [each for each in sums if each in finals and each.heading.says_total]
    totals = totals or [each for each in largest if each in finals or not finals]
    if len(totals) == 1:
        return totals

    rivals = [each for each in largest if each not in finals]
    bonuses = [each for each in numbers if each.heading.words.startswith("bonus")]
    if len(finals) == 1 and not rivals and (not bonuses or finals[0].heading.says_total):
        return finals
    candidates = [*finals, *rivals] or numbers
    choices = [as_scores(f"{each} is the final score", [each]) for each in candidates]
    if not rivals and len(finals) < 2:
        candidates = [*finals, *bonuses] if finals else numbers
        choices.append(as_scores(f"the final score is the sum of {names(candidates)}", candidates))
    doubt = f"{table.source} has several columns that could give the final score: {names(candidates)}."
    if len(columns) < len(table.columns):
        raise Ambiguity(doubt, [], "Name one for each player, as in --read-as scores=B,D,F.")
    raise Ambiguity(doubt, choices)


def peoples_scores(table: Table, columns: Sequence[Column]) -> list[Column]:
    """Of columns of numbers that seem to be headed by names, those that are players."""
    people = [each for each in columns if not _counts_rows(table, each)]
    worked_out = [each for each in people if _is_worked_out(table, each, people)]
    people = [each for each in people if each not in worked_out]
    if worked_out:
        table.notices.append(f"Left out {names(worked_out)}: worked out from the other columns.")
    odd = [each for each in people if len(people) > 1 and _is_unlike_the_rest(table, each, people)]
    if not odd:
        return people
    rest = [each for each in people if each not in odd]
    choices = [as_scores(f"the players are {names(each)}", each) for each in (rest, people) if len(each) > 1]
    raise Ambiguity(
        f"{table.source}: the numbers under {names(odd)} are unlike the others, so they may not be a player's scores.",
        choices,
        "" if len(rest) > 1 else "If not, give the file a column of scores for each player.",
    )


def _values(table: Table, columns: Sequence[Column]) -> Memory:
    """By row and column, with NaN where there is no number."""
    rows = [[row.number(column) for column in columns] for row in table.rows[:MOST_ROWS]]
    return np.array(rows, float).reshape(-1, len(columns))


def _is_a_placing(table: Table, column: Column) -> bool:
    """`Result` may be a score, but beside a score it is more often a place or a mark for a win."""
    return column.heading.words == "result" and not np.any(_values(table, [column]) > MOST_PLAYERS)


def _counts_rows(table: Table, column: Column) -> bool:
    steps = np.diff(_values(table, [column])[:, 0])
    return len(steps) >= FEWEST_ROWS - 1 and max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.7


def _summed_in(table: Table, total: Column, columns: Sequence[Column]) -> list[Column]:
    """The two or more columns that are added or taken away to give this one, if there are any."""
    others = [each for each in columns if each is not total]
    if len(others) < 2:
        return []
    own, terms = np.nan_to_num(_values(table, [total])[:, 0]), np.nan_to_num(_values(table, others))
    for signs in np.ones(len(others)), np.linalg.lstsq(terms, own)[0].round().clip(-1, 1):
        if np.count_nonzero(signs) > 1 and np.mean(np.abs(terms @ signs - own) < 0.01) >= NEARLY_ALL:
            return [each for each, sign in zip(others, signs, strict=True) if sign]
    return []


def _is_largest(table: Table, total: Column, parts: Sequence[Column]) -> bool:
    sums = np.nansum(_values(table, [total, *parts]), axis=0)
    return bool(sums[0] > sums[1:].max())


def _is_worked_out(table: Table, column: Column, people: Sequence[Column]) -> bool:
    """Whether it is the sum, mean, best, worst, spread, margin or number of the columns on one side of it."""
    place = people.index(column)
    runs = [people[:end] for end in range(2, place + 1)]
    runs += [people[start:] for start in range(place + 1, len(people) - 1)]
    for run in runs:
        values = _values(table, [column, *run])
        values = values[~np.isnan(values[:, 0]) & ((~np.isnan(values[:, 1:])).sum(axis=1) > 1)]
        if len(values) < FEWEST_ROWS:
            continue
        own, others = values[:, 0], values[:, 1:]
        ranked = np.sort(np.nan_to_num(others, nan=-np.inf), axis=1)
        best, worst = ranked[:, -1], np.nanmin(others, axis=1)
        figures = [np.nansum(others, axis=1), np.nanmean(others, axis=1), best, worst, best - worst]
        figures += [best - ranked[:, -2], (~np.isnan(others)).sum(axis=1)]
        if any(np.mean(np.abs(own - figure) <= 0.5) >= NEARLY_ALL for figure in figures):
            return True
    return False


def _is_unlike_the_rest(table: Table, column: Column, people: Sequence[Column]) -> bool:
    """Minutes, a rating or a year would be on a scale of their own, or constant, or round numbers."""
    if column.heading.words in ("", "min"):
        return True
    values = _values(table, [column, *(each for each in people if each is not column)])
    values = values[~np.isnan(values[:, 0]) & (values[:, 0] != 0) & ~np.isnan(values[:, 1:]).all(axis=1)]
    if len(values) < FEWEST_ROWS:
        return False
    own, others = values[:, 0], values[:, 1:]
    rest = others[~np.isnan(others)]
    usual = np.nanmedian(_values(table, people))
    lowest, highest = np.mean(own < np.nanmin(others, axis=1)), np.mean(own > np.nanmax(others, axis=1))
    stands_apart = max(lowest, highest) >= NEARLY_ALL
    if stands_apart and not 0.7 * abs(usual) <= abs(np.median(own)) <= abs(usual) / 0.7:
        return True
    if len(own) < 2 * FEWEST_ROWS:
        return False
    is_round = not np.any(own % 5) and np.mean(rest % 5 == 0) < 0.6
    rises_alone = np.all(np.diff(own) > 0) and not np.all(np.diff(others, axis=0) > 0)
    spreads = [np.nanstd(each) for each in others.T if not np.isnan(each).all()]
    return bool(is_round or rises_alone or own.std() < np.median(spreads) / 6)
