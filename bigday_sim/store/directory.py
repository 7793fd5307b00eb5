"""A run's folder: claiming it, and refusing one that holds something else."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import UNFINISHED, write_atomically, write_error
from bigday_sim.store.chunk_store import CHUNK_NAME, ChunkStore
from bigday_sim.store.manifest import MANIFEST, Manifest, read_manifest

LOCK = ".lock"
WITH_ROWS = "games"
"""The part of a run that has rows, and their folder."""
LITTER = (LOCK, ".DS_Store", "Thumbs.db", "desktop.ini")


def is_litter(path: Path) -> bool:
    """On a disk of another system, macOS puts a `._NAME` beside every file."""
    return path.name in LITTER or path.name.startswith("._")


class RunDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path

    def store(self, part: str) -> ChunkStore:
        return ChunkStore(self.path / "summaries" / part, self.path / WITH_ROWS if part == WITH_ROWS else None)

    def write_manifest(self, manifest: Manifest) -> None:
        write_atomically(self.path / MANIFEST, manifest.model_dump_json(indent=1).encode())

    @contextmanager
    def claimed(self, manifest: Manifest) -> Iterator[Manifest | None]:
        """Hold the folder for this run, and give the manifest that it had. A refusal changes nothing."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / LOCK, timeout=0)
        try:
            self.stored_run(manifest)
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"--out {self.path} is in use by a live run; wait for it, or use another.") from None
        except OSError as error:
            raise write_error(f"--out {self.path}", error) from None
        try:
            yield self.stored_run(manifest)  # again: another run may have come and gone
        finally:
            lock.release()

    def stored_run(self, manifest: Manifest) -> Manifest | None:
        """Refuses a folder in which this run cannot go on."""
        if not self.path.exists():
            return None
        if not self.path.is_dir():
            raise InputError(f"--out {self.path} is a file; name a folder.")
        if not (self.path / MANIFEST).exists():
            self._refuse_other_files(self.path)
            return None
        stored = read_manifest(self.path)
        if conflict := manifest.conflict_with(stored):
            raise InputError(f"--out {self.path} holds another run ({conflict}); use another folder.")
        if (self.path / WITH_ROWS).is_dir():
            self._refuse_other_files(self.path / WITH_ROWS)
        return stored

    def _refuse_other_files(self, folder: Path) -> None:
        for path in folder.iterdir():
            ours = path.name.startswith(UNFINISHED) or (folder != self.path and CHUNK_NAME.fullmatch(path.name))
            if not ours and not is_litter(path):
                raise InputError(f"--out {self.path} holds other files, such as {path}; move them, or use another.")


def folder_for(out: Path, players: int) -> Path:
    """Within a tournament at several table sizes."""
    return out / f"{players}-players"
