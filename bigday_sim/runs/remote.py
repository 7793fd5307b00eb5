"""Playing in other processes, which Python bots need in order to use more than one core."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing import resource_tracker

from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend import resource_tracker as loky_tracker

from bigday_sim.base.errors import InputError, may_end_process
from bigday_sim.engine.bot_instance import StopFlag
from bigday_sim.loading.pickling import dumps
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.workers import Played, Task, Workers

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class PickledPlans:
    """Plans as bytes. The last is kept, as its chunks follow one another."""

    def __init__(self) -> None:
        self._last: tuple[Plan, bytes] | None = None

    def of(self, plan: Plan) -> bytes:
        if not self._last or self._last[0] is not plan:
            self._last = plan, _pack(plan)
        return self._last[1]


def _pack(plan: Plan) -> bytes:
    try:
        return dumps(plan)
    except Exception as error:
        raise InputError(
            f"A bot cannot be sent to other processes ({error}); open files and locks inside it, or use --jobs 1."
        ) from None


@lru_cache(maxsize=2)
def _unpack(pickled: bytes) -> Plan:
    plan: Plan = pickle.loads(pickled)
    plan.prepare()
    return plan


def play_pickled(pickled: bytes, task: Task) -> Played:
    return task.play(_unpack(pickled), StopFlag())


class Processes(Workers):
    def __init__(self, size: int) -> None:
        self.size, self._plans = size, PickledPlans()
        if sys.platform != "win32":
            _start_resource_trackers()
        self._executor = ProcessPoolExecutor(size, initializer=_start_worker, initargs=(os.getpid(),), env=ONE_THREAD)

    def submit(self, plan: Plan, task: Task) -> "Future[Played]":
        with _ctrl_c_put_off(), _ctrl_c_held():
            return self._executor.submit(play_pickled, self._plans.of(plan), task)

    def close(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


def _start_resource_trackers() -> None:
    """Starting one unblocks Ctrl-C, so that must be over before any worker starts."""
    sys.warnoptions.append("ignore")  # they inherit this, and so clean up after Ctrl-C without reporting a leak
    try:
        resource_tracker.ensure_running()
        loky_tracker.ensure_running()
    finally:
        sys.warnoptions.pop()


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """A worker that is left half started prints a traceback. A mask is not enough, as any thread may get the signal."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if pressed.is_set():
            signal.raise_signal(signal.SIGINT)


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
