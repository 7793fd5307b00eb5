"""Plays in a thread of its own, so that the caller can answer Ctrl-C and notice a bot that hangs."""

import ctypes
import faulthandler
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from bigday_sim.base.errors import may_end_process
from bigday_sim.engine.bot_instance import Stopped
from bigday_sim.engine.faults import own_stack
from bigday_sim.engine.python_bots import Watch

Value = TypeVar("Value")
POLL_SECONDS = 0.05
GRACE_SECONDS = 2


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


def with_watchdog(work: Callable[[], Value], watch: Watch, move_timeout: float) -> Value:
    """`work()`, unless a Python bot takes over `move_timeout` seconds for a move."""
    _put_off_last_resort(move_timeout)
    thread, future = in_thread(work)
    thinking, since = watch.thinking, time.monotonic()
    try:
        while not wait([future], POLL_SECONDS).done:
            watch.stop.check()
            _put_off_last_resort(move_timeout)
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
    finally:
        if may_end_process.is_set():
            faulthandler.cancel_dump_traceback_later()
    return future.result()


def _put_off_last_resort(move_timeout: float) -> None:
    if may_end_process.is_set():
        faulthandler.dump_traceback_later(min(move_timeout, 1e6) + GRACE_SECONDS, exit=True)
