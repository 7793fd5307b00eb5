"""Checks of a layout's games against themselves."""

from collections import Counter
from itertools import pairwise

import numpy as np

from bigday_sim.studies.analyse.scores.columns import as_scores, names
from bigday_sim.studies.analyse.scores.drafts import Draft, Faults, Layout
from bigday_sim.studies.analyse.scores.headings import Role
from bigday_sim.studies.analyse.scores.hints import EACH_ROW, Ambiguity, Choice, Zeros
from bigday_sim.studies.analyse.scores.reading import counted
from bigday_sim.studies.analyse.scores.table import Column, Row, Table

FEWEST_GAMES = 5


def scored_games(table: Table, layout: Layout) -> list[Draft]:
    """Leaves out the games that have no scores, and refuses those that cannot be trusted."""
    games = _without_unscored(table, layout.games)
    _check_players(table, games)
    if not table.hints.scores:
        _check_that_they_are_scores(table, layout, games)
    _check_for_strays(table, games)
    _check_for_averages(table, games)
    return games


def rounds_of(table: Table, games: list[Draft]) -> tuple[Column | None, list[int | None]]:
    """The column that gives each game's length, and those lengths. A `Round` that counts up is not a length."""
    column = next(iter(table.having(Role.ROUNDS)), None)
    if column is None:
        return None, [None] * len(games)
    faults = Faults(table)
    rounds = [round(max(faults.number(row, column) or 0 for row in game.rows)) or None for game in games]
    faults.refuse()
    steps = list(pairwise(filter(None, rounds)))
    counts_up = (1, 2) in steps and all(after in (1, before + 1) for before, after in steps)
    if not counts_up:
        return column, rounds
    if not table.hints.games:
        keys = [each.name for each in (*table.having(Role.GAME, Role.OCCASION), column)]
        raise Ambiguity(
            f"{table.source}: {column} counts up from 1, so these may be the rounds of a game and not whole games.",
            [Choice("each is a whole game", "games", ",".join(keys) if games[0].rows[1:] else EACH_ROW)],
            "If they are rounds, keep only the final scores of each game.",
        )
    return None, [None] * len(games)


def _rows(games: list[Draft]) -> list[Row]:
    return [row for game in games for row in game.rows]


def _without_unscored(table: Table, games: list[Draft]) -> list[Draft]:
    """Apps write 0 for a game that nobody scored, and people write it for a player who was away."""
    scored = [game for game in games if any(game.scores)]
    with_a_zero = [game for game in scored if 0 in game.scores]
    all_zeros = [game for game in games if game.scores and not any(game.scores)]
    if with_a_zero and not table.hints.zeros:
        others = np.array([score for game in scored for score in game.scores if score])
        if all_zeros or others.mean() > 2.5 * others.std():
            where = table.where(_rows(with_a_zero + all_zeros))
            raise Ambiguity(
                f"{table.source}, {where}: a 0 may be a score, or stand for none.",
                [
                    Choice("0 is a real score", "zeros", Zeros.SCORES),
                    Choice("0 means that someone did not play", "zeros", Zeros.ABSENT),
                ],
            )
    if table.hints.zeros == Zeros.ABSENT:
        for game in with_a_zero:
            game.entries = [entry for entry in game.entries if entry.score != 0]

    def counts(game: Draft) -> bool:
        zeros_count = table.hints.zeros == Zeros.SCORES or table.is_kept(game.rows[0])
        return any(game.scores) or (zeros_count and bool(game.scores))

    if unscored := [game for game in games if not counts(game)]:
        table.notices.append(
            f"Left out {counted(len(unscored), 'game')} in which every score is 0 or empty: "
            f"{table.where(_rows(unscored))}."
        )
    return list(filter(counts, games))


def _check_players(table: Table, games: list[Draft]) -> None:
    faults, stated = Faults(table), table.having(Role.PLAYER_COUNT)
    for game in games:
        row, people = game.rows[0], Counter(entry.name.casefold() for entry in game.entries if entry.name)
        if len(game.scores) < len(game.entries):
            faults.add(row, "a player of this game has no score; fill it in, or remove the game.")
        elif stated and row.number(stated[0]) not in (None, len(game.scores)):
            faults.add(
                row, f"{stated[0]} is {row.text(stated[0])}, but the game has {counted(len(game.scores), 'score')}."
            )
        elif twice := [entry.name for entry in game.entries if people[entry.name.casefold()] > 1]:
            faults.add(row, f"{twice[0]} is in this game twice; give each player a name of their own.")
    faults.refuse()
    alone = [game for game in games if len(game.scores) == 1 and not table.is_kept(game.rows[0])]
    if 0 < len(alone) < len(games):
        why = "this would be a game of one player, so the others' scores may be missing or under another game"
        raise table.doubt(_rows(alone), why, "you would leave it out")


def _check_that_they_are_scores(table: Table, layout: Layout, games: list[Draft]) -> None:
    def are_places(scores: list[float]) -> bool:
        return all(score == 1 + sum(other < score for other in scores) for score in scores)

    def grow(before: Draft, after: Draft) -> bool:
        return len(before.scores) == len(after.scores) and bool(np.all(np.greater(after.scores, before.scores)))

    if len(games) < FEWEST_GAMES:
        return
    if all(are_places(game.scores) for game in games):
        instead = "finishing places or seats"
    elif all(sorted(set(game.scores)) == [0, 1] for game in games):
        instead = "marks for who won"
    elif all(grow(before, after) for before, after in pairwise(games)):
        instead = "running totals"
    else:
        return
    raise Ambiguity(
        f"{table.source}: the numbers under {names(layout.score_columns)} look like {instead}.",
        [as_scores("they are the scores of single games", layout.score_columns)],
        "If not, put each game's final scores in their place.",
    )


def _check_for_strays(table: Table, games: list[Draft]) -> None:
    """A summary that has gone stale, a slip such as 610 for 61, or a game of another title."""
    if len(games) < FEWEST_GAMES:
        return
    scores = np.array([score for game in games for score in game.scores])
    usual = np.median(scores)
    spread = 1.5 * np.median(np.abs(scores - usual))  # This is about one standard deviation.
    if not 0 < spread < usual / 2:
        return
    high, low = max(2.5 * usual, usual + 6 * spread), min(usual / 3, usual - 3.5 * spread)
    strays = [game for game in games if max(game.scores) > high or 0 != max(game.scores) < low]
    if strays := [game for game in strays if not table.is_kept(game.rows[0])]:
        why = f"the scores are far from those of the other games, which are near {usual:g}"
        raise table.doubt(_rows(strays), why, "that is a summary, a slip or another game")


def _check_for_averages(table: Table, games: list[Draft]) -> None:
    """Scores may have halves, but if only a few have anything finer, then those are averages."""
    finer = [game for game in games if any(score % 0.5 for score in game.scores) and not table.is_kept(game.rows[0])]
    if 0 < len(finer) <= len(games) / FEWEST_GAMES:
        raise table.doubt(_rows(finer), "these numbers have fractions that no other game has", "they are averages")
