"""A run's folder: opening it, claiming it, and refusing one that holds something else."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import UNFINISHED, read_bytes, write_atomically, write_error, writing
from bigday_sim.runs.summary import Summary
from bigday_sim.store import migrations
from bigday_sim.store.manifest import MANIFEST, RUN_FORMAT, Manifest
from bigday_sim.store.sums import ROWS, ROWS_FILE, SUMS_FILE, Sums

LOCK, FINDINGS = ".lock", "findings.json"
LITTER = (LOCK, ".DS_Store", "Thumbs.db", "desktop.ini")
LARGEST_FILE = 200_000_000


def is_litter(path: Path) -> bool:
    """On a disk of another system, macOS puts a `._NAME` beside every file."""
    return path.name in LITTER or path.name.startswith("._")


def folder_for(out: Path, players: int) -> Path:
    """Within a tournament at several table sizes."""
    return out / f"{players}-players"


@dataclass(frozen=True)
class RunFolder:
    """A run of any format, as today's format has it."""

    path: Path
    manifest: Manifest
    sums: Sums

    def finished(self, label: str, games: int) -> Summary:
        """The sums of an experiment. Raises LookupError unless all its games are stored."""
        summary = self.sums.labelled(label)
        if summary.sums["games"] != games:
            raise LookupError(label)
        return summary

    def findings(self) -> Any:
        """What the study found that its sums alone do not tell. Raises LookupError if it has not got that far."""
        if (self.path / FINDINGS).exists():
            return json.loads(read_bytes(self.path / FINDINGS, LARGEST_FILE))
        if (values := _manifest_values(self.path))["format"] != RUN_FORMAT:
            return migrations.findings(values, self.sums)
        raise LookupError(FINDINGS)

    def write_findings(self, findings: object) -> None:
        """Records are written field by field."""
        with writing(self.path):
            write_atomically(self.path / FINDINGS, json.dumps(findings, default=vars).encode())

    def write_manifest(self) -> None:
        with writing(self.path):
            write_atomically(self.path / MANIFEST, self.manifest.model_dump_json(indent=1).encode())


def open_run(path: Path) -> RunFolder:
    """For reading. It changes nothing in the folder."""
    manifest = read_manifest(path)
    is_current = _manifest_values(path)["format"] == RUN_FORMAT
    return RunFolder(path, manifest, Sums(path / SUMS_FILE, path) if is_current else migrations.CopyOfSums(path))


def read_manifest(folder: Path) -> Manifest:
    values = _manifest_values(folder)
    try:
        return Manifest.model_validate(values if values["format"] == RUN_FORMAT else migrations.manifest(values))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _damaged(folder) from None


def _manifest_values(folder: Path) -> dict[str, Any]:
    if not (path := folder / MANIFEST).exists():
        raise InputError(f"{folder} is not a run: it has no {MANIFEST}. Name a folder that --out made.")
    content = read_bytes(path, LARGEST_FILE)
    try:
        values = json.loads(content)
        version = values["format"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _damaged(folder) from None
    if version not in (1, RUN_FORMAT):
        raise InputError(f"{path} has format {version!r}, and this bigday-sim reads up to {RUN_FORMAT}; upgrade it.")
    return values


def _damaged(folder: Path) -> InputError:
    return InputError(f"{folder / MANIFEST} is damaged, or is not a run's; restore it, or use another folder.")


@contextmanager
def claimed(path: Path, manifest: Manifest) -> Iterator[RunFolder | None]:
    """Hold the folder for this run, and give the run that it has already. It changes nothing that is stored."""
    from filelock import FileLock, Timeout

    lock = FileLock(path / LOCK, timeout=0)
    try:
        check_folder(path, manifest)
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"--out {path} is in use by a live run; wait for it, or use another.") from None
    except OSError as error:
        raise write_error(f"--out {path}", error) from None
    try:
        check_folder(path, manifest)  # another run may have come and gone before the lock was ours
        yield open_run(path) if (path / MANIFEST).exists() else None
    finally:
        lock.release()


def take_over(path: Path, manifest: Manifest) -> RunFolder:
    """Make a claimed folder ready for writing, in today's format."""
    run = RunFolder(path, manifest, Sums(path / SUMS_FILE, path))
    stored = _manifest_values(path) if (path / MANIFEST).exists() else {}
    with writing(path):
        if stored and stored["format"] != RUN_FORMAT:
            migrations.import_sums(run.sums)
            with suppress(LookupError):  # an unfinished run has no findings yet
                run.write_findings(migrations.findings(stored, run.sums))
        if stored.get("command") != manifest.command:  # if this run stops, those findings must not pass for its own
            (path / FINDINGS).unlink(missing_ok=True)
        run.write_manifest()
        run.sums.make_writable()
        migrations.remove_old_sums(path)
    return run


def check_folder(path: Path, manifest: Manifest) -> None:
    """Refuse a folder in which this run cannot go on."""
    if not path.exists():
        return
    if not path.is_dir():
        raise InputError(f"--out {path} is a file; name a folder.")
    if not (path / MANIFEST).exists():
        strangers = list(path.iterdir())
    elif conflict := manifest.conflict_with(read_manifest(path)):
        raise InputError(f"--out {path} holds another run ({conflict}); use another folder.")
    else:
        strangers = [file for file in (path / ROWS).glob("*") if not ROWS_FILE.fullmatch(file.name)]
    for file in strangers:
        if not (file.name.startswith(UNFINISHED) or is_litter(file)):
            raise InputError(f"--out {path} holds other files, such as {file}; move them, or use another.")
