"""The folders that users' code comes from. Each has its own modules, so two may each hold a `helper.py`.

Python has one table of modules for a process. So while a folder's code is loaded or called, its modules take the
place of any others with their names.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from bigday_sim.compiler.fingerprint import is_among_libraries

_lock = threading.RLock()
_folders: dict[str, "UserFolder"] = {}
_entered: list["UserFolder"] = []
_thread = threading.local()
"""While a thread runs a user's code, its `opened` is the set of files that it has read."""


class _FreshLoader(SourceFileLoader):
    """Python's cache of bytecode misses an edit that keeps the file's size, within a second of the last."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError


class UserFolder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.files: dict[str, ModuleType] = {}
        """Those that were named as `FILE.py:NAME`, under names of their own."""
        self._modules: dict[str, ModuleType] = {}
        self._displaced: dict[str, ModuleType] = {}
        self._contents: dict[str, bytes | None] = {}
        """The hash of each module and data file, as its code was run with it."""
        self._names: set[str] = set()
        self.refresh()

    def refresh(self) -> None:
        """After an edit to any of its modules or their data, all are run again, as they may hold values from it."""
        invalidate_caches()
        with suppress(OSError):  # a worker may not have the folder
            self._names = {entry.name.partition(".")[0] for entry in Path(self.path).iterdir()}
        if any(hash_of_file(file) != before for file, before in list(self._contents.items())):
            for name, module in self._modules.items():
                if sys.modules.get(name) is module:
                    del sys.modules[name]
            self.files, self._modules, self._contents = {}, {}, {}

    def note_data(self, opened: set[str]) -> None:
        """Its code may keep what it has read from these files, so `refresh` must see an edit to any of them."""
        for file in opened.difference(self._contents):
            if not is_among_libraries(file) and (Path(file).is_file() or not Path(file).exists()):
                self._contents[file] = hash_of_file(file)

    def source_files(self, name: str) -> list[Path]:
        """Those of its module or package of this name, if it has one."""
        if not (spec := self.find_spec(name)):
            return []
        if spec.submodule_search_locations:
            return list(Path(self.path, name).rglob("*.py"))
        return [Path(spec.loader.path)] if isinstance(spec.loader, SourceFileLoader) else []

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """As a finder on `sys.meta_path`. A file beside a bot never hides a library."""
        if name not in self._names or _is_library(name) or not (spec := PathFinder.find_spec(name, [self.path])):
            return None
        if spec.origin is None:  # with no __init__.py, Python would merge it with its namesakes
            spec.submodule_search_locations = [str(Path(self.path, name))]
            return spec if any(Path(self.path, name).rglob("*.py")) else None
        if isinstance(spec.loader, SourceFileLoader):
            spec.loader = _FreshLoader(name, spec.origin)
        return spec

    def module_names(self) -> set[str]:
        """Another folder's code may have imported some."""
        present = (name for name in self._names & sys.modules.keys() if self._holds(name))
        return {*self.files, *self._modules, *(member for name in present for member in _family(name))}

    def files_read(self) -> list[Path]:
        return list(map(Path, self._contents))

    def data_read(self) -> dict[str, str]:
        """The hash of each data file, as its code read it. Those that the system keeps changing have no size."""
        with _lock:
            data = {Path(file): content for file, content in self._contents.items() if not file.endswith(".py")}
        return {str(file): content.hex() for file, content in data.items() if content and _has_size(file)}

    def move_in(self) -> None:
        for name in self._names & sys.modules.keys():
            if not self._holds(name) and (name in self._modules or self.find_spec(name)):
                self._displaced |= {member: sys.modules.pop(member) for member in _family(name)}
        for name, module in self._modules.items():
            sys.modules.setdefault(name, module)
        sys.meta_path.insert(0, self)

    def move_out(self) -> None:
        sys.meta_path.remove(self)
        for name in filter(self._holds, self._names & sys.modules.keys()):
            for member in _family(name):
                self._modules[member] = module = (
                    sys.modules.pop(member) if name in self._displaced else sys.modules[member]
                )
                if (file := getattr(module, "__file__", None)) and file not in self._contents:
                    self._contents[file] = hash_of_file(file)
        sys.modules.update(self._displaced)
        self._displaced = {}

    def _holds(self, name: str) -> bool:
        module = sys.modules[name]
        place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
        return bool(place) and _parent(place) == self.path and not _is_library(name)


def user_folder(path: str) -> UserFolder:
    with _lock:
        if path not in _folders:
            _folders[path] = UserFolder(path)
        return _folders[path]


def user_module_names() -> set[str]:
    """Workers may not have these, so they are sent whole."""
    return {name for folder in list(_folders.values()) for name in folder.module_names()}


def files_read_by_users_code() -> list[Path]:
    return [file for folder in list(_folders.values()) for file in folder.files_read()]


@cache
def _listen_for_opened_files() -> None:
    def listen(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and getattr(_thread, "opened", None) is not None:
            file, _, flags = arguments
            is_read = not isinstance(file, int) and not flags & os.O_WRONLY
            if is_read and not (name := os.fsdecode(file)).endswith((".py", ".pyc")):
                _thread.opened.add(str(Path(name).absolute()))

    sys.addaudithook(listen)


@contextmanager
def importing_from(path: str) -> Iterator[None]:
    """Threads may enter and leave in any order. The last folder to be entered is the one in place."""
    _listen_for_opened_files()
    folder, outer = user_folder(path), getattr(_thread, "opened", None)
    with _changing_places():
        _entered.append(folder)
    _thread.opened = set()
    try:
        yield
    finally:
        opened, _thread.opened = _thread.opened, outer
        with _changing_places():
            folder.note_data(opened)
            _entered.reverse()
            _entered.remove(folder)
            _entered.reverse()


@contextmanager
def _changing_places() -> Iterator[None]:
    with _lock:
        before = _entered[-1:]
        yield
        if before != _entered[-1:]:
            for folder in before:
                folder.move_out()
            for folder in _entered[-1:]:
                folder.move_in()


def _family(name: str) -> list[str]:
    is_package = hasattr(sys.modules[name], "__path__")
    return [name, *(member for member in (list(sys.modules) if is_package else ()) if member.startswith(f"{name}."))]


@cache
def _parent(place: str) -> str:
    return str(Path(place).parent.resolve())


@cache
def _is_library(name: str) -> bool:
    if name in (*sys.stdlib_module_names, "__main__", "bigday_sim", "bigday_agents"):
        return True
    return PathFinder.find_spec(name, [place for place in sys.path if is_among_libraries(place)]) is not None


def _has_size(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def hash_of_file(file: str) -> bytes | None:
    with suppress(OSError):
        return sha256(Path(file).read_bytes()).digest()
    return None
