"""Playing in other processes, which Python bots need in order to use more than one core."""

import io
import marshal
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

import cloudpickle
from joblib.externals.loky import ProcessPoolExecutor

from bigday_sim.base.errors import InputError, may_end_process
from bigday_sim.compiler.fingerprint import is_library
from bigday_sim.engine.bot_instance import StopFlag
from bigday_sim.engine.registry import user_modules
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.workers import Played, Task, Workers

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class PickledPlans:
    """Plans as bytes, with users' code inside, since a worker may not have their files."""

    def __init__(self) -> None:
        self._last: tuple[Plan, bytes] | None = None

    def of(self, plan: Plan) -> bytes:
        if not self._last or self._last[0] is not plan:
            self._last = plan, _pack(plan)
        return self._last[1]


class _NamingFiles(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle drops the name of the file that code came from, which a bot's traceback needs."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _pack(plan: Plan) -> bytes:
    homes = {getattr(bot.function, "__module__", None) or "" for bot in plan.bots}
    theirs = {name for name in homes if not is_library(name) and not name.startswith(("bigday_", "__main__"))}
    modules = [sys.modules[name] for name in theirs | set(user_modules) if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        _NamingFiles(pickled := io.BytesIO()).dump(plan)
        return pickled.getvalue()
    except Exception as error:
        raise InputError(
            f"A bot cannot be sent to other processes ({error}); open files and locks inside it, or use --jobs 1."
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=2)
def _unpack(pickled: bytes) -> Plan:
    plan: Plan = cloudpickle.loads(pickled)
    plan.prepare()
    return plan


def play_pickled(pickled: bytes, task: Task) -> Played:
    return task.play(_unpack(pickled), StopFlag())


class Processes(Workers):
    def __init__(self, size: int) -> None:
        self.size, self._plans = size, PickledPlans()
        self._executor = ProcessPoolExecutor(size, initializer=_start_worker, initargs=(os.getpid(),), env=ONE_THREAD)

    def submit(self, plan: Plan, task: Task) -> "Future[Played]":
        with _ctrl_c_held():
            return self._executor.submit(play_pickled, self._plans.of(plan), task)

    def close(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C reaches only the parent, even while they start."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    may_end_process.set()
    sys.stdout = sys.stderr  # a bot's prints must not spoil --json
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A parent that is killed cannot dismiss its workers."""
    import psutil

    try:
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    finally:
        os._exit(1)
