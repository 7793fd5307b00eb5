"""Where chunks are played. Compiled bots use threads; see `remote` for the rest."""

import time
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

from bigday_sim.engine.bot_instance import StopFlag
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.plan import Chunk, Plan
from bigday_sim.runs.watchdog import with_watchdog

Played: TypeAlias = tuple[Chunk, float]
"""A chunk, and the seconds that it took."""


@dataclass(frozen=True)
class Task:
    span: range
    keep_rows: bool
    move_timeout: float

    def play(self, plan: Plan, stop: StopFlag) -> Played:
        started, watch = time.perf_counter(), Watch(stop)

        def work() -> Chunk:
            return plan.play(self.span, watch, self.keep_rows)

        chunk = with_watchdog(work, watch, self.move_timeout) if plan.needs_python else work()
        return chunk, time.perf_counter() - started


class Workers(ABC):
    size: int

    @abstractmethod
    def submit(self, plan: Plan, task: Task) -> "Future[Played]": ...

    def check(self) -> None:  # noqa: B027 - local workers report their own deaths
        """Bring `size` up to date, and raise PlayError if no task will ever finish."""

    @abstractmethod
    def close(self) -> None:
        """Abandon whatever is being played."""


class Threads(Workers):
    def __init__(self, size: int) -> None:
        self.size, self._stop = size, StopFlag()
        self._executor = ThreadPoolExecutor(size)

    def submit(self, plan: Plan, task: Task) -> "Future[Played]":
        return self._executor.submit(task.play, plan, self._stop)

    def close(self) -> None:
        self._stop.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
