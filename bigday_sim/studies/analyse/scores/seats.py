"""Whether the order that a file gives is the order of play, or only the order of finishing."""

from collections.abc import Sequence
from statistics import NormalDist

from bigday_sim.studies.analyse.scores.columns import names
from bigday_sim.studies.analyse.scores.drafts import Draft, Faults, Layout, Order
from bigday_sim.studies.analyse.scores.hints import LISTED, UNKNOWN, Ambiguity, Choice
from bigday_sim.studies.analyse.scores.table import Table

NEARLY_ALL, BY_CHANCE, FEWEST_GAMES = 0.85, 0.005, 5


def scores_by_seat(table: Table, layout: Layout, games: Sequence[Draft]) -> list[list[float] | None]:
    """For each game, its scores from the first seat on, or None if its seats are unknown."""
    unknown: list[list[float] | None] = [None] * len(games)
    seated = [game for game in games if any(entry.seat is not None for entry in game.entries)]
    if layout.order is Order.NOTHING or not seated:
        return unknown
    if not table.hints.seats:
        columns = names(layout.seat_columns or layout.score_columns)
        orders = [_in_order(game) for game in seated]
        in_places = sum(scores == sorted(scores, reverse=True) for scores in orders)
        if layout.order is Order.SEATS_OR_PLACES and in_places >= NEARLY_ALL * len(orders):
            table.notices.append(f"The order of {columns} follows the scores, so it gives finishing places, not seats.")
            return unknown
        _check_that_it_is_not_places(table, layout, orders)
        if not layout.seat_columns and len(games) >= FEWEST_GAMES and _has_one_person_first(games):
            table.notices.append(
                f"{games[0].entries[0].name} is listed first in every game, so the columns are not taken for seats. "
                f"If they are seats, add --read-as seats={LISTED}."
            )
            return unknown
    _check_seats(table, seated)
    return [_in_order(game) if game.entries[0].seat is not None else None for game in games]


def _in_order(game: Draft) -> list[float]:
    return [entry.score or 0 for entry in sorted(game.entries, key=lambda entry: entry.seat or 0)]


def _has_one_person_first(games: Sequence[Draft]) -> bool:
    """Apps list their owner first, wherever they sat."""
    people = {game.entries[0].name.casefold() for game in games}
    return len(people) == 1 and "" not in people


def _check_that_it_is_not_places(table: Table, layout: Layout, orders: list[list[float]]) -> None:
    """One seat that wins nearly every game is either a great find, or a list that was sorted by score."""
    for end, word in (0, "first"), (-1, "last"):
        wins = sum(scores[end] == max(scores) for scores in orders)
        chances = [scores.count(max(scores)) / len(scores) for scores in orders]
        spread = sum(chance * (1 - chance) for chance in chances) ** 0.5
        if spread and wins >= NEARLY_ALL * len(orders) and NormalDist(sum(chances), spread).cdf(wins) > 1 - BY_CHANCE:
            raise Ambiguity(
                f"{table.source}: in the order of {names(layout.seat_columns or layout.score_columns)}, the {word} has "
                f"the top score in {wins:,} of {len(orders):,} games, so these may be finishing places and not seats.",
                [
                    Choice("they are finishing places", "seats", UNKNOWN),
                    Choice("they are seats", "seats", ",".join(each.name for each in layout.seat_columns) or LISTED),
                ],
            )


def _check_seats(table: Table, games: Sequence[Draft]) -> None:
    faults = Faults(table)
    for game in games:
        seats = sorted(-1 if entry.seat is None else entry.seat for entry in game.entries)
        if seats not in (list(range(len(seats))), list(range(1, len(seats) + 1))):
            advice = f"or add --read-as seats={UNKNOWN}"
            faults.add(game.rows[0], f"this game's seats must count up from 1, each once; correct them, {advice}.")
    faults.refuse()
