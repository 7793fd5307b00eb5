"""Runs a few long jobs at once, each of which keeps only one core busy."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from bigday_sim.present.progress import listener, progress_bar

Done = TypeVar("Done")
SECONDS_BETWEEN_LOOKS = 0.2


class _Abandoned(Exception):
    pass


def side_by_side(first: Callable[[], Done], others: Sequence[Callable[[], Done]], label: str) -> list[Done]:
    """The first runs in this thread, and shows its progress. If it is stopped, the others stop as they next report
    theirs."""
    abandoned = Event()

    def stop_if_abandoned(label: str, done: int, total: int) -> None:
        if abandoned.is_set():
            raise _Abandoned

    with ThreadPoolExecutor(len(others), initializer=listener.set, initargs=(stop_if_abandoned,)) as pool:
        try:
            futures = [pool.submit(job) for job in others]
            results = [first()]
            with progress_bar(label, len(futures), wanted=False) as advance:
                while wait(futures, SECONDS_BETWEEN_LOOKS).not_done:
                    advance(0, True)  # This lets a listener stop the wait.
            return results + [future.result() for future in futures]
        finally:
            abandoned.set()
