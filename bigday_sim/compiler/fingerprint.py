"""Everything that a function's behaviour rests on: the functions it calls and the constants it reads."""

import dis
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from bigday_sim.base.plugins import plugins
from bigday_sim.compiler import lanes, pointers
from bigday_sim.compiler.layout import Struct, layout_of

PRIMITIVES = (lanes.__name__, pointers.__name__)
CACHED_FUNCTION = type(cache(int))
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
"""By name, since there may be several: the environment's, the user's and the system's."""


class Fingerprint:
    """Walks from a function through its globals, closure and defaults. Comments and line numbers do
    not count. Installed libraries are left out, apart from the root's package and those that offer a game
    or a bot. With `own_code`, only the root's is walked, so that upgrading the others changes nothing."""

    def __init__(self, root: Callable[..., Any], own_code: bool = False) -> None:
        self.functions: dict[FunctionType, None] = {}
        self._seen: dict[int, Any] = {}
        self._packages = {entry.module.partition(".")[0]: not own_code for entry in plugins()}
        self._packages[_package_of(root)] = True
        self._hash = sha256()
        waiting: list[Any] = [root]
        while waiting:  # a user's data may be nested more deeply than Python recurses
            parts = self._visit(waiting.pop())
            self._note(str(len(parts)))
            waiting += reversed(parts)
        self.digest = self._hash.hexdigest()

    def _visit(self, value: Any) -> Sequence[Any]:
        """Hash the value itself, and return what it holds."""
        if isinstance(value, bool | int | float | str | bytes | range | np.generic | frozenset | set | None):
            self._note(_same_in_any_process(value))
        elif isinstance(value, np.ndarray):
            self._note(f"{value.dtype}{value.shape}")
            self._hash.update(b"" if value.dtype.hasobject else value.tobytes())
        elif isinstance(value, tuple):
            return value
        elif isinstance(value, ModuleType):
            self._note(value.__name__)
        else:
            self._note(str(getattr(value, "__qualname__", type(value).__qualname__)))
            if id(value) not in self._seen:
                self._seen[id(value)] = value
                return self._parts_of(value)
        return ()

    def _parts_of(self, value: Any) -> Sequence[Any]:
        if isinstance(value, FunctionType):
            walked = value.__module__ not in PRIMITIVES and self._is_ours(value.__module__)
            return self._visit_function(value) if walked else ()
        if isinstance(value, type(Struct)):
            return [repr(layout_of(value))] if self._packages.get(_package_of(value), True) else ()
        if isinstance(value, list | dict):
            return list(value.items()) if isinstance(value, dict) else value
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, type):
            walked = self._is_ours(value.__module__) and not value.__module__.startswith("bigday_")
            members = vars(value).items() if walked else ()
            kept = [each for name, each in members if isinstance(each, FunctionType) or not name.startswith("_")]
            return [getattr(value, "_fields", None), *kept]
        if hasattr(value, "py_func"):  # the user's own `numba.njit`
            return [value.py_func]
        if _package_of(type(value)) == "pandas" and hasattr(value, "to_dict"):  # a table that a bot has read
            return [value.to_dict()]
        if isinstance(value, CACHED_FUNCTION):
            return [value.__wrapped__]
        return (type(value), getattr(value, "__dict__", None)) if self._is_ours(type(value).__module__) else ()

    def _visit_function(self, function: FunctionType) -> Sequence[Any]:
        self.functions[function] = None
        codes = list(_nested(function.__code__))
        for code in codes:
            self._hash.update(code.co_code)
        constants = [each for code in codes for each in code.co_consts]
        if function.__doc__ and constants[:1] == [function.__doc__]:
            del constants[0]
        names = tuple(name for code in codes for name in code.co_names)
        # In `game.players`, the last word is no global, though a notebook may well have one of that name.
        read = [function.__globals__.get(name) for name in names_used(function.__code__, "LOAD_GLOBAL", "LOAD_NAME")]
        read += map(_contents, function.__closure__ or ())
        opened = set()
        for each in read:  # it grows, so that `package.module.NAME` is reached too
            if isinstance(each, ModuleType) and each not in opened and self._is_ours(each.__name__):
                opened.add(each)
                read += map(vars(each).get, names)
        structs = tuple(hint for hint in function.__annotations__.values() if isinstance(hint, type(Struct)))
        return constants, names, read, function.__defaults__, function.__kwdefaults__, structs

    def _note(self, text: str) -> None:
        self._hash.update(text.encode(errors="replace") + b"\0")

    def _is_ours(self, module: str | None) -> bool:
        return self._packages.get((module or "").partition(".")[0], not is_library(module))


def _same_in_any_process(value: Any) -> str:
    """A `repr` with no addresses, and with sets in a fixed order."""
    if isinstance(value, frozenset | set):
        return repr(sorted(map(_same_in_any_process, value)))
    return repr(value) if isinstance(value, str | bytes) else re.sub(r" at 0x\w+", "", repr(value))


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _package_of(function: Callable[..., Any]) -> str:
    return (getattr(function, "__module__", None) or "").partition(".")[0]


@cache
def is_library(name: str | None) -> bool:
    if name == "__main__" or name not in sys.modules:
        return False
    file = getattr(sys.modules[name], "__file__", None)
    return file is None or is_among_libraries(file)


def is_among_libraries(path: str) -> bool:
    return Path(path).is_relative_to(STANDARD_LIBRARY) or not PACKAGE_FOLDERS.isdisjoint(Path(path).parts)


@cache
def names_used(code: CodeType, *operations: str) -> tuple[str, ...]:
    """The names on which these operations work, here and in the functions that are defined here."""
    instructions = (each for inner in _nested(code) for each in dis.get_instructions(inner))
    return tuple(dict.fromkeys(each.argval for each in instructions if each.opname in operations))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
