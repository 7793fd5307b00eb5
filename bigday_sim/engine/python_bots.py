"""Asks plain-Python and NumPy bots for their moves."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.positions import Positions
from bigday_sim.core.view import Move
from bigday_sim.engine.bot_instance import StopFlag, Stopped
from bigday_sim.engine.faults import BotFault, own_traceback
from bigday_sim.engine.row_random import RowRandom


@dataclass
class Question:
    bot: Bot
    positions: Positions
    keys: Memory
    """(positions, 2): the seed of the bot's random numbers for this move."""
    games: Memory

    def fault(self, index: int, what: str, details: str = "") -> BotFault:
        return BotFault.at(self.bot, int(self.games[index]), self.positions[index], what, details)

    def only(self, rows: slice) -> "Question":
        whole = self.positions
        part = Positions(whole.game_setup, whole.block_states, whole.block_indices[rows], whole.block_lanes[rows])
        return Question(self.bot, part, self.keys[rows], self.games[rows])


@dataclass
class Watch:
    """What another thread needs in order to stop play, or to notice a bot that hangs."""

    stop: StopFlag = field(default_factory=StopFlag)
    thinking: tuple[Question, int] | None = None
    """The position that a bot is thinking about: a new tuple for each move."""


def ask(question: Question, watch: Watch) -> Memory:
    """The id of a legal move for each position."""
    try:
        with question.bot.imports():
            return (_ask_one_by_one if question.bot.style is Style.PYTHON else _ask_all_at_once)(question, watch)
    finally:
        watch.thinking = None


def _ask_one_by_one(question: Question, watch: Watch) -> Memory:
    choose, settings, positions = question.bot.function, question.bot.settings, question.positions
    seeds = RowRandom(question.keys).words(2).astype(np.uint64)
    bits = np.random.PCG64(0)
    rng, rng_state = np.random.Generator(bits), bits.state
    chosen = []
    for index, (view, seed) in enumerate(zip(positions, (seeds[:, 0] << 32 | seeds[:, 1]).tolist(), strict=True)):
        watch.stop.check()
        watch.thinking = question, index
        legal = view.moves
        rng_state["state"]["state"] = seed * 0x9E3779B97F4A7C15
        bits.state = rng_state
        try:
            answer = choose(view, rng, **settings)
        except (Exception, SystemExit) as error:
            watch.stop.check()
            raise question.fault(index, "raised an exception", own_traceback(error)) from None
        move = _among(legal, answer)
        if move is None:
            raise question.fault(index, f"returned {answer!r}, which is not one of view.moves,")
        chosen.append(move.id)
    return np.array(chosen)


def _among(legal: tuple[Move, ...], answer: Any) -> Move | None:
    for move in legal:
        if move is answer:
            return move
    text = str(answer) if isinstance(answer, Move | str) else None
    return next((move for move in legal if move.text == text), None)


def _ask_all_at_once(question: Question, watch: Watch) -> Memory:
    try:
        return _checked_answer(question, watch)
    except BotFault:
        raise
    except (Exception, SystemExit) as error:
        watch.stop.check()
        culprit = _first_to_raise(question, watch)
        raise question.fault(culprit, "raised an exception", own_traceback(error)) from None


def _checked_answer(question: Question, watch: Watch) -> Memory:
    watch.stop.check()
    count, legal = len(question.positions), question.positions.legal.copy()
    watch.thinking = question, 0
    answer = question.bot.function(question.positions, RowRandom(question.keys), **question.bot.settings)
    moves = np.asarray(answer)
    if moves.shape != (count,) or moves.dtype.kind not in "iu":
        wanted = f"It must return one integer for each position: here, an array of shape ({count},)."
        raise question.fault(0, f"returned {moves.dtype} of shape {moves.shape}", wanted)
    known = (moves >= 0) & (moves < legal.shape[1])
    wrong = np.flatnonzero(~(known & legal[np.arange(count), np.where(known, moves, 0)]))
    if len(wrong):
        raise question.fault(wrong[0], f"chose illegal move {moves[wrong[0]]}")
    return moves


def _first_to_raise(question: Question, watch: Watch) -> int:
    """Halve the positions until one is left that makes the bot raise."""
    low, high = 0, len(question.positions)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _checked_answer(question.only(slice(low, middle)), watch)
            low = middle
        except Stopped:
            raise
        except (Exception, SystemExit):
            high = middle
    return low
