"""A record in words, for people: what each line led to, and how the game came out."""

from collections.abc import Sequence
from typing import NamedTuple

from bigday_sim.core.view import View


class Score(NamedTuple):
    area: str
    by_seat: list[str]


def seat_names(players: int, you: int | None = None) -> list[str]:
    return ["You" if seat == you else f"Seat {seat}" for seat in range(players)]


def outcome(view: View, names: Sequence[str]) -> list[str]:
    """For a game that is over: who won, and why if the scores do not show it."""
    game = view.game_setup.game
    ending = game.scoring.endings[view.block_outcome["ending"][0, view.block_lane]]
    how = [] if ending == "finished" else [f"What ended the game: {ending}."]
    if view.players == 1:
        return [f"{names[0]} scored {view.scores[0]}.", *how]
    winners, score = " and ".join(names[seat] for seat in view.winners), view.scores[view.winners[0]]
    verb = "shared the win" if view.winners[1:] else "won"
    return [f"{winners} {verb}, with a score of {score}.", *game.notation.tell_tie_break(view, names), *how]


def scores_by_area(view: View) -> list[Score]:
    """The total comes last."""
    scoring = view.game_setup.game.scoring
    parts = view.block_outcome["parts"][0, : view.players, : len(scoring.parts), view.block_lane] * scoring.unit
    rows = [Score(name, [f"{points:g}" for points in parts[:, place]]) for place, name in enumerate(scoring.parts)]
    return [*rows, Score("total", list(map(str, view.scores)))]
