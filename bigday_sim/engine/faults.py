"""The report of a bot that failed."""

import traceback
from pathlib import Path

from bigday_sim.base.errors import PlayError
from bigday_sim.core.bot import Bot
from bigday_sim.core.view import View

ENGINE_FOLDER = str(Path(__file__).parent)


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
