"""Entry points: functions compiled once, kept on disk as object files, and called through C.

Numba's own cache misses a change in a callee, breaks when two processes write it, and needs Numba
loaded. A file here is named for a hash of all that went into it, and is written atomically.
"""

import ctypes
import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import llvmlite.binding as llvm
from platformdirs import user_cache_path

from bigday_sim.base.errors import PlayError
from bigday_sim.base.files import write_atomically
from bigday_sim.compiler import cpu
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.compiler.layout import Address, Memory, address
from bigday_sim.compiler.processes import CompilerProcess, can_send

_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
_CHECKSUM_SIZE = 32
_lock = threading.RLock()
_loaded: dict[str, "Native"] = {}
_ahead: dict[str, CompilerProcess] = {}


class Native:
    """A loaded entry point. Calling it releases the GIL."""

    def __init__(self, code: bytes, symbol: str) -> None:
        (self.address,) = _link(code, [symbol])
        self._function = _C_FUNCTION(self.address)

    def __call__(self, *arguments: Memory | int) -> None:
        values = [each if isinstance(each, int) else address(each) for each in arguments]
        if self._function(*values, *[0] * (4 - len(values))):
            raise KernelError("Compiled code raised an exception, or used an index outside its array.")


def load_module(text: str, symbols: list[str]) -> list[Address]:
    """Turn LLVM's IR into machine code as it stands, which is quick enough to need no cache."""
    with _lock:
        return _link(_target().emit_object(llvm.parse_assembly(text)), symbols)


def _link(code: bytes, symbols: list[str]) -> list[Address]:
    _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
    _engine().finalize_object()
    return [_engine().get_function_address(symbol) for symbol in symbols]


_target = cache(cpu.target_machine)


@cache
def _engine() -> llvm.ExecutionEngine:
    """It owns all the machine code of this process."""
    if sys.platform == "win32":  # where a function with a large frame calls a stack probe, which Numba supplies
        _load_numbas_helpers()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), cpu.target_machine())


class KernelError(PlayError):
    """Compiled code has no traceback to give, so the caller adds what was being played."""


@cache
def native(function: Callable[..., None]) -> Native:
    """Compile, or load, a function of up to four arguments, each annotated as a Struct or an int."""
    with _lock:
        symbol = _symbol(function)
        if symbol not in _loaded:
            _loaded[symbol] = _load(function, symbol)
        return _loaded[symbol]


@cache
def compile_ahead(*functions: Callable[..., None]) -> None:
    """Give each spare core one of these, which should start with the largest. `native` collects them."""
    with _lock:
        symbols = {_symbol(function): function for function in functions if can_send(function)}
        missing = [each for each in symbols if each not in _loaded and each not in _ahead and not _read(each)]
        if missing:
            from joblib import cpu_count

            _announce()
            with suppress(OSError):  # `native` compiles whatever no process does
                for symbol in missing[: max(cpu_count() - 1 - len(_ahead), 0)]:
                    _ahead[symbol] = CompilerProcess(symbols[symbol], symbol)


def print_compiled(function: Callable[..., None], symbol: str) -> None:
    """In a `CompilerProcess`. It prints nothing if the code here is not what the parent has."""
    if _symbol(function) == symbol:
        sys.stdout.buffer.write(_with_checksum(_compile(function, symbol)))
        sys.stdout.flush()
    os._exit(0)  # taking Numba down in good order is slow


@cache
def _symbol(function: Callable[..., None]) -> str:
    return "kernel_" + sha256((_toolchain() + Fingerprint(function).digest).encode()).hexdigest()[:32]


def _load(function: Callable[..., None], symbol: str) -> Native:
    stored = _checked(_ahead.pop(symbol).output()) if symbol in _ahead else None
    stored = stored or _read(symbol) or _compile(function, symbol)
    needs_numba, code = stored[0], stored[1:]
    if needs_numba:
        _load_numbas_helpers()
    return Native(code, symbol)


def _load_numbas_helpers() -> None:
    from bigday_sim.compiler.backend.build import load_runtime_helpers

    load_runtime_helpers()


def _compile(function: Callable[..., None], symbol: str) -> bytes:
    _announce()
    with _no_garbage_collection():
        from bigday_sim.compiler.backend.build import build

        code, needs_numba = build(function, symbol)
    stored = bytes([needs_numba]) + code
    with suppress(OSError, RuntimeError):  # with nowhere to write, each run compiles again
        cache_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(cache_folder() / symbol, _with_checksum(stored))
    return stored


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Numba keeps most of what it makes, so searching it again and again only takes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _read(symbol: str) -> bytes | None:
    with suppress(OSError, RuntimeError):
        return _checked((cache_folder() / symbol).read_bytes())
    return None


def _with_checksum(stored: bytes) -> bytes:
    return sha256(stored).digest() + stored


def _checked(content: bytes) -> bytes | None:
    return content[_CHECKSUM_SIZE:] if content == _with_checksum(content[_CHECKSUM_SIZE:]) else None


def cache_folder() -> Path:
    return Path(os.environ.get("BIGDAY_SIM_CACHE") or user_cache_path("bigday-sim")).expanduser()


@cache
def _toolchain() -> str:
    files = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = [sys.implementation.cache_tag, version("numba"), llvm.llvm_version_info]
    return repr([*versions, llvm.get_process_triple(), cpu.NAME, cpu.FEATURES, sha256(b"".join(files)).digest()])


@cache
def _announce() -> None:
    print("Compiling for this machine. It takes some seconds, and is kept for later runs.", file=sys.stderr)
