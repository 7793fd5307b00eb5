"""Compiles a kernel in another process, since Numba uses one core however many threads call it."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib import import_module

PACKAGE = __name__.partition(".")[0]


def can_send(function: Callable[..., None]) -> bool:
    """It goes by name. Importing a user's module again might do anything, so only our own are sent."""
    module = function.__module__ or ""
    return module.startswith(f"{PACKAGE}.") and getattr(import_module(module), function.__name__, None) is function


class CompilerProcess:
    def __init__(self, function: Callable[..., None], symbol: str) -> None:
        script = f"from {__name__} import leave_with_parent\nleave_with_parent()\n"
        script += f"from {function.__module__} import {function.__name__} as kernel\n"
        script += f"from {__package__}.native import print_compiled\nprint_compiled(kernel, {symbol!r})"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )

    def output(self) -> bytes:
        with self._process as process:
            assert process.stdout
            return process.stdout.read()


def leave_with_parent() -> None:
    """However the parent ends, its end of this process's input is closed."""
    # On Windows, loading a library waits for any read of standard input, so the pipe moves to another descriptor.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
