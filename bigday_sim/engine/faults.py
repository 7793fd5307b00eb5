"""The report of a bot that failed, and the search for the step at which rules do."""

import traceback
from pathlib import Path

import numpy as np

from bigday_sim.base.errors import PlayError
from bigday_sim.compiler.layout import Memory, duplicate
from bigday_sim.compiler.native import KernelError, native
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.positions import Positions
from bigday_sim.core.view import View
from bigday_sim.engine import loop
from bigday_sim.engine.blocks import ANSWERED, FINISHED, ILLEGAL, PAUSED, RESUMED, WAITING

ENGINE_FOLDER = str(Path(__file__).parent)
MOST_STEPS = 5000


class BotFault(PlayError):
    """`args` are the report and the game's id, so that it survives the trip from a worker."""

    @classmethod
    def at(cls, bot: Bot, game: int, view: View, what: str, details: str = "") -> "BotFault":
        legal = ", ".join(map(str, view.moves))
        parts = [f"The bot {bot.label} {what} in game {game}.", str(view), f"Legal moves: {legal}", details]
        return cls("\n\n".join(part.rstrip() for part in parts if part), game)

    @property
    def game(self) -> int:
        return self.args[1]

    def __str__(self) -> str:
        return self.args[0]


def first_failure(setup: Setup, context: Memory, blocks: Memory) -> str | None:
    """Play loaded blocks a step at a time, at random where no bot sits, and explain the first step that fails."""
    explain, rng, status = setup.explain_failure, np.random.default_rng(0), blocks["status"]
    if cause := explain():
        return cause
    context["single_step"] = context["pause_at_start"] = True
    for _ in range(MOST_STEPS):
        before = duplicate(blocks["state"])
        try:
            native(loop.play_blocks)(context)
        except KernelError:
            block = slice(context["current"][0], context["current"][0] + 1)
            return None if context["in_bot"][0] else explain(before[block], blocks["event"][block])
        status[status == PAUSED] = RESUMED
        if (status == FINISHED).all():
            break
        waiting, lanes = np.nonzero(blocks["state"]["moving"] * np.isin(status, [WAITING, ILLEGAL])[:, None])
        legal = Positions(setup, blocks["state"], waiting, lanes).legal
        if not (can_move := legal.any(axis=1)).all():
            return explain(blocks["state"][waiting[~can_move][0] :][:1], None)
        blocks["event"]["values"][waiting, 0, lanes] = (legal * (1 + rng.random(legal.shape))).argmax(axis=1)
        status[waiting] = ANSWERED
    ends = (explain(blocks["state"][block : block + 1], None) for block in range(min(len(blocks), 4)))
    return next(filter(None, ends), None)


def own_traceback(error: BaseException) -> str:
    """The traceback from where the user's code was entered."""
    trace = error.__traceback__
    while trace and _is_harness(trace.tb_frame.f_code.co_filename):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, trace))


def own_stack(stack: traceback.StackSummary) -> str:
    """The part of a running thread's stack that is below the harness."""
    last = max((i for i, frame in enumerate(stack) if _is_harness(frame.filename)), default=-1)
    return "It was here:\n" + "".join(traceback.format_list(stack[last + 1 :]))


def _is_harness(filename: str) -> bool:
    return filename.startswith((ENGINE_FOLDER, "<frozen importlib"))
