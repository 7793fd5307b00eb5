"""Everything that a function's behaviour rests on: the functions it calls and the constants it reads."""

import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from bigday_sim.core import lanes, pointers
from bigday_sim.core.layout import Struct, layout_of

PRIMITIVES = (lanes.__name__, pointers.__name__)
LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


class Sources:
    """Walks from a function through its globals, closure and defaults. Comments and line numbers do
    not count. Installed libraries are left out, apart from the packages that are being walked."""

    def __init__(self, root: Callable[..., Any]) -> None:
        self.functions: dict[FunctionType, None] = {}
        self._seen: set[int] = set()
        self._packages = {"bigday_sim", "bigday_agents", _package_of(root)}
        self._hash = sha256()
        self._add(root)
        self.digest = self._hash.hexdigest()

    def _add(self, value: Any, names: tuple[str, ...] = ()) -> None:
        if isinstance(value, bool | int | float | str | bytes | range | np.generic | None):
            self._note(repr(value))
        elif isinstance(value, np.ndarray):
            self._note(f"{value.dtype}{value.shape}")
            self._hash.update(b"" if value.dtype.hasobject else value.tobytes())
        elif isinstance(value, frozenset | set):
            self._note(repr(sorted(map(repr, value))))
        elif isinstance(value, tuple):
            self._add_all(value)
        elif isinstance(value, ModuleType):
            self._note(value.__name__)
            if self._is_ours(value.__name__):
                found = (vars(value).get(name) for name in names)
                self._add_all(each for each in found if not isinstance(each, ModuleType))
        else:
            self._note(getattr(value, "__qualname__", type(value).__qualname__))
            if id(value) not in self._seen:
                self._seen.add(id(value))
                self._add_parts(value)

    def _add_parts(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            if value.__module__ not in PRIMITIVES and self._is_ours(value.__module__):
                self._add_function(value)
        elif isinstance(value, type(Struct)):
            self._note(repr(layout_of(value)))
        elif isinstance(value, list):
            self._add_all(value)
        elif isinstance(value, dict):
            self._add_all(value.items())
        elif isinstance(value, partial):
            self._add_all((value.func, value.args, value.keywords))
        elif isinstance(value, MethodType):
            self._add_all((value.__func__, value.__self__))
        elif isinstance(value, type):
            self._add(getattr(value, "_fields", None))
            if self._is_ours(value.__module__) and not value.__module__.startswith("bigday_"):
                self._add_all(each for each in vars(value).values() if isinstance(each, FunctionType))
        elif hasattr(value, "py_func"):  # the user's own `numba.njit`
            self._add(value.py_func)
        elif self._is_ours(type(value).__module__):
            self._add_all((type(value), getattr(value, "__dict__", None)))

    def _add_function(self, function: FunctionType) -> None:
        self.functions[function] = None
        names: tuple[str, ...] = ()
        for code in _nested(function.__code__):
            self._hash.update(code.co_code)
            self._add_all(each for each in code.co_consts if each is not function.__doc__)
            names += code.co_names
        self._add(names)
        for name in names:
            self._add(function.__globals__.get(name), names)
        for cell in function.__closure__ or ():
            self._add(cell.cell_contents, names)
        self._add_all((function.__defaults__, function.__kwdefaults__))
        self._add_all(hint for hint in function.__annotations__.values() if isinstance(hint, type(Struct)))

    def _add_all(self, values: Any) -> None:
        for value in values:
            self._add(value)
        self._note("end")

    def _note(self, text: str) -> None:
        self._hash.update(text.encode(errors="replace") + b"\0")

    def _is_ours(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] in self._packages or not is_library(module)


def _package_of(function: Callable[..., Any]) -> str:
    return (getattr(function, "__module__", None) or "").partition(".")[0]


@cache
def is_library(name: str | None) -> bool:
    if name == "__main__" or name not in sys.modules:
        return False
    file = getattr(sys.modules[name], "__file__", None)
    return file is None or file.startswith(LIBRARY_FOLDERS)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
