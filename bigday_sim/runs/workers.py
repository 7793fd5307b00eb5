"""Where chunks are played. Compiled bots use threads; see `remote` for the rest."""

import os
import time
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

from bigday_sim.engine.adapters import Watch
from bigday_sim.engine.seated import StopFlag
from bigday_sim.runs.guard import guarded
from bigday_sim.runs.plan import Chunk, Plan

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

        chunk = guarded(work, watch, self.move_timeout) if plan.needs_python else work()
        return chunk, time.perf_counter() - started


class Workers(ABC):
    size: int

    @abstractmethod
    def submit(self, plan: Plan, task: Task) -> "Future[Played]": ...

    def check(self) -> None:  # noqa: B027 - local workers report their own deaths
        """Raise PlayError if no task will ever finish."""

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


def usable_cores() -> int:
    """Those that this process may use, within any container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores <= 2:  # not worth importing joblib for
        return cores
    from joblib import cpu_count

    return min(cores, cpu_count())
