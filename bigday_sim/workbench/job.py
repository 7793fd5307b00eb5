"""Work on a thread of its own, which reports its progress and can be cancelled."""

import logging
from collections.abc import Callable
from threading import Thread
from typing import Generic, TypeVar

from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.present.progress import listener

Value = TypeVar("Value")


class Cancelled(BaseException):
    """Not an Exception, so that nothing on the way out takes it for a bot's fault."""


class Job(Generic[Value]):
    """It starts at once. Once it is no longer `running`, it has a `result` or an `error`, or was cancelled."""

    def __init__(self, work: Callable[[], Value], label: str = "Starting") -> None:
        self.label, self.share, self.cancelled = label, 0.0, False
        self.result: Value | None = None
        self.error = ""
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self.cancelled

    def cancel(self) -> None:
        """The work stops at its next report of progress, which is after the games in hand."""
        self.cancelled = True

    def wait(self, seconds: float | None = None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, work: Callable[[], Value]) -> None:
        listener.set(self._note)
        try:
            self.result = work()
        except Cancelled:
            pass
        except (InputError, PlayError) as error:
            self.error = str(error)
        except Exception as error:
            if self.cancelled:  # What it was using may have been taken away, as at Ctrl-C.
                return
            logging.exception("The workbench met a fault of its own.")
            self.error = f"The workbench met a fault of its own ({error!r}). The terminal has the details."

    def _note(self, label: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.label, self.share = label, min(done / max(total, 1), 1)
