"""The modules that a bot imports inside a move. No pickle or fingerprint reaches them, so their files go with it."""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from bigday_sim.compiler.fingerprint import Fingerprint, names_used
from bigday_sim.loading.user_folders import UserFolder, importing_from, user_folder


class Source(NamedTuple):
    path: str
    """Within the bot's folder."""
    content: bytes


@dataclass(frozen=True)
class BotImports:
    """What a bot is called inside, so that it finds the modules beside its file."""

    folder: str
    sources: tuple[Source, ...]

    @classmethod
    def of(cls, function: Callable[..., Any], folder: str) -> Self:
        waiting: list[str] = []
        for each in Fingerprint(function, own_code=True).functions:
            if names := names_used(each.__code__, "IMPORT_NAME"):
                waiting += [*names, each.__globals__.get("__package__") or ""]  # an import may be relative
        finder = UserFolder(folder)
        contents: dict[Path, bytes] = {}
        while waiting:
            for file in finder.source_files(waiting.pop().partition(".")[0]):
                if file not in contents:
                    contents[file] = file.read_bytes()
                    with suppress(SyntaxError, ValueError):  # the bot's own import will tell of it
                        waiting += names_used(compile(contents[file], file, "exec"), "IMPORT_NAME")
        sources = (Source(file.relative_to(folder).as_posix(), content) for file, content in contents.items())
        return cls(folder, tuple(sorted(sources)))

    def __call__(self) -> AbstractContextManager[None]:
        return importing_from(self.folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_arrival, (self.folder, self.sources)


def home_of(function: Callable[..., Any]) -> str:
    """The folder from which a function's module or package was imported. A notebook's is the current one."""
    names = getattr(function, "__globals__", {})
    if not names.get("__file__"):
        return str(Path.cwd().resolve())
    depth = len(names["__package__"].split(".")) if names.get("__package__") else 0
    return str(Path(names["__file__"]).resolve().parents[depth])


def _on_arrival(folder: str, sources: tuple[Source, ...]) -> BotImports:
    """A worker on another machine does not have the folder, and gets a copy of these files."""
    files = {Path(folder, source.path): source.content for source in sources}
    if not all(file.is_file() and file.read_bytes() == content for file, content in files.items()):
        folder = _copy_of(sources)
    user_folder(folder).refresh()
    return BotImports(folder, sources)


@cache
def _copy_of(sources: tuple[Source, ...]) -> str:
    folder = Path(tempfile.mkdtemp(prefix="bigday-sim-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for source in sources:
        (folder / source.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / source.path).write_bytes(source.content)
    return str(folder)
