"""Finds where a game's compiled rules failed, by taking the same step in plain Python."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bigday_sim.compiler.interpreted import Interpreted
from bigday_sim.compiler.layout import Memory, address, allocate, duplicate, layout_of
from bigday_sim.core.scalar.rules import MAX_SCORE, ScalarRules
from bigday_sim.core.scalar.state import Faces

HARNESS = Path(__file__).parents[2]


class Broken(Exception):
    """`args` are the function that left the game wrong, and how."""


def explain(scalar: ScalarRules, rules: Memory, players: int, block: Memory | None, event: Memory | None) -> str | None:
    """With no `block`, it tries the start. With no `event`, it tries the moves and the scores as they stand."""
    packed = Interpreted(layout_of(scalar.rules), address(rules), "rules")
    games = allocate(scalar.state) if block is None else duplicate(block["games"][0])
    games["players"] = players
    for lane in (
        np.flatnonzero(block["moving"][0]).tolist() if block is not None and event is not None else range(len(games))
    ):
        game = Interpreted(layout_of(scalar.state), address(games[lane:]), "game")
        values = None if event is None else event["values"][0, :, lane].tolist()
        for step in _steps(scalar, game, packed, block is None, values):
            try:
                step()
            except Broken as broken:
                code = getattr(broken.args[0], "stands_for", broken.args[0]).__code__
                return f"{code.co_filename}, line {code.co_firstlineno}, in {code.co_name}: {broken.args[1]}."
            except Exception as error:
                return located(error)
    return None


def explain_bot(
    scalar: ScalarRules, choose: Callable[[Any, Any], Any], rules: Memory, block: Memory, lane: int
) -> str | None:
    """Other errors than these may come only from running the bot as plain Python."""
    packed = Interpreted(layout_of(scalar.rules), address(rules), "rules")
    game = Interpreted(layout_of(scalar.state), address(block["games"][0, lane:]), "game")
    if scalar.secrecy:
        scalar.secrecy.guard(game, packed)
    with suppress(Exception):
        try:
            choose(game, packed)
        except (ValueError, IndexError) as error:
            return located(error)
    return None


def located(error: BaseException) -> str:
    """The last line of the user's own that led to an error, and its cause."""
    frames, cause = traceback.extract_tb(error.__traceback__), str(error).rstrip(".") or type(error).__name__
    with suppress(IndexError):
        frame = [each for each in frames if not Path(each.filename).is_relative_to(HARNESS)][-1]
        return f"{frame.filename}, line {frame.lineno}, in {frame.name}: {cause}.\n    {frame.line}".rstrip()
    return f"The cause: {cause}."


def _steps(
    scalar: ScalarRules, game: Any, rules: Any, is_start: bool, values: list[int] | None
) -> Iterator[Callable[[], Any]]:
    function = scalar.start if is_start else scalar.play
    if is_start:
        yield partial(function, game, rules)
    elif values and game.draws_due:
        yield partial(function := scalar.take_card, game, rules, values[0])
    elif values and game.dice_due:
        faces, game.dice_due = allocate(Faces), 0
        faces["values"] = values
        yield partial(
            function := scalar.rolled, game, rules, Interpreted(layout_of(Faces), address(faces), "faces").values
        )
    elif values:
        yield partial(function, game, rules, values[0])
    yield partial(scalar.settle, game, rules)
    if not (game.over or game.draws_due or game.dice_due):
        yield partial(_check_turn, scalar, function, game, rules)
    if not (is_start or values):
        yield from (partial(_check_score, scalar, game, rules, seat) for seat in range(game.players))


def _check_turn(scalar: ScalarRules, last: Callable[..., Any], game: Any, rules: Any) -> None:
    if not 0 <= game.seat < game.players:
        raise Broken(last, f"it left game.seat at {game.seat}, but the seats are 0 to {game.players - 1}")
    legal = [move for move in range(scalar.moves_in_use(game, rules)) if scalar.legal(game, rules, move)]
    if not legal:
        raise Broken(scalar.legal, f"seat {game.seat} has no legal move, and the game is not over; add a move to pass")


def _check_score(scalar: ScalarRules, game: Any, rules: Any, seat: int) -> None:
    points = scalar.score(game, rules, seat)
    if abs(points) > MAX_SCORE or points != int(points):
        raise Broken(scalar.score, f"it gave {points}, but a score must be a whole number within ±{MAX_SCORE:,}")
