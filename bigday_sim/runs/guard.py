"""Plays in a thread of its own, so that the caller can answer Ctrl-C and notice a bot that hangs."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from bigday_sim.engine.adapters import Watch
from bigday_sim.engine.faults import own_stack
from bigday_sim.engine.seated import Stopped

Value = TypeVar("Value")
POLL_SECONDS = 0.05


def in_thread(work: Callable[[], Value]) -> tuple[threading.Thread, "Future[Value]"]:
    """A daemon thread, so that a bot which never returns cannot keep the process alive."""
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread, future


def guarded(
    work: Callable[[], Value], watch: Watch, move_timeout: float, heartbeat: Callable[[], None] | None = None
) -> Value:
    """`work()`, unless a Python bot takes over `move_timeout` seconds for a move."""
    thread, future = in_thread(work)
    thinking, since = watch.thinking, time.monotonic()
    try:
        while not wait([future], POLL_SECONDS).done:
            watch.stop.check()
            if heartbeat:
                heartbeat()
            if watch.thinking is not thinking:
                thinking, since = watch.thinking, time.monotonic()
            elif thinking and time.monotonic() - since > move_timeout:
                stack = traceback.extract_stack(sys._current_frames().get(thread.ident or 0))
                question, index = thinking
                raise question.fault(index, f"took over {move_timeout:g} s (--move-timeout)", own_stack(stack))
    except BaseException:
        watch.stop.set()
        if watch.thinking:  # only an exception gets a thread out of a bot's own loop
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Stopped))
        raise
    return future.result()
