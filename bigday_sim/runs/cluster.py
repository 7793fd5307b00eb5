"""Playing on a Dask cluster. Plans go out and chunks come back as bytes, so no file is shared."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import cloudpickle

from bigday_sim._version import __version__
from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.remote import PickledPlans, play_pickled
from bigday_sim.runs.workers import Played, Task, Workers

CONNECT_SECONDS = 3
WORKER_SECONDS = 10
ASK_VERSION = (
    "__import__('importlib.util').util.find_spec('bigday_sim') "
    "and __import__('importlib').import_module('bigday_sim').__version__"
)
"""Text, so that a worker without this package, or with another version, can still answer."""
ASK_PYTHON = "'%d.%d' % __import__('sys').version_info[:2]"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""Bots travel as bytecode, which would crash any other Python."""


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--cluster needs Dask; in a clone of the project, `pip install ".[dask]"`.') from None
        self._address, self._plans = address, PickledPlans()
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise InputError(
                f"--cluster {address}: no Dask scheduler answers there; give its address, as in tcp://HOST:8786."
            ) from None
        try:
            self.size = self._check_workers()
        except BaseException:
            self._client.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def _check_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"--cluster {self._address} has no workers; start some with `dask worker`.") from None
        for worker, theirs in self._client.run(eval, f"({ASK_VERSION}, {ASK_PYTHON})", {}).items():
            if wrong := _mismatch(theirs, (__version__, PYTHON)):
                raise InputError(f"--cluster {self._address}: worker {worker} has {wrong}")
        return sum(self._client.nthreads().values())

    def submit(self, plan: Plan, task: Task) -> "Future[Played]":
        if self._client.status != "running":
            raise PlayError(f"The scheduler at {self._address} has gone.")
        return self._executor.submit(
            _play_on_worker, (__version__, PYTHON), self._plans.of(plan), cloudpickle.dumps(task)
        )

    def check(self) -> None:
        """A cluster may grow. If it loses all its workers, Dask would wait for ever for one to come back."""
        try:
            self._client.wait_for_workers(1, timeout=3 * WORKER_SECONDS)
            self.size = max(sum(self._client.nthreads().values()), 1)
        except Exception:
            raise PlayError(f"The cluster at {self._address} has lost its scheduler, or all its workers.") from None

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)


def _mismatch(theirs: Sequence[str | None], ours: Sequence[str]) -> str | None:
    """Each is the package's version, and Python's."""
    if theirs[1] != ours[1]:
        return f"Python {theirs[1]}; use Python {ours[1]} on every worker, as here."
    if theirs[0] != ours[0]:
        return f"{f'bigday-sim {theirs[0]}' if theirs[0] else 'no bigday-sim'}; install {ours[0]} on every worker."
    return None


def _play_on_worker(versions: Sequence[str], pickled: bytes, task: bytes) -> Played:
    if wrong := _mismatch((__version__, PYTHON), versions):  # it joined after the first check
        raise InputError(f"--cluster: a worker has {wrong}")
    return play_pickled(pickled, cloudpickle.loads(task))
