"""A run's sums, in one SQLite file. Each chunk is stored whole or not at all, under the id of its experiment.

A tournament also keeps its rows, as a Parquet file for each chunk. That file is written first, and the chunk holds its
size and checksum, so whatever a crash leaves behind is either whole or noticed.
"""

import errno
import io
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import UNFINISHED, write_atomically
from bigday_sim.runs.plan import Chunk
from bigday_sim.runs.summary import Summary

SUMS_FILE = "sums.sqlite"
ROWS = "games"
"""The folder of a tournament's rows, and the id of its games."""
ROWS_FILE = re.compile(r"\d{10}-\d{10}\.parquet")
DAMAGE = (OSError, ValueError, KeyError, EOFError, BadZipFile, NotImplementedError, RuntimeError, zlib.error)
"""What NumPy may raise for a damaged `.npz` file."""
TABLES = """
    CREATE TABLE IF NOT EXISTS chunks (experiment TEXT, start INT, stop INT, arrays BLOB, UNIQUE (experiment, start));
    CREATE TABLE IF NOT EXISTS labels (label TEXT PRIMARY KEY, experiment TEXT);
"""


class Sums:
    """It holds no connection between calls, so any thread may use it and a result that has one can be pickled."""

    def __init__(self, file: Path, run: Path) -> None:
        self.file, self.run = file, run

    def is_sound(self) -> bool:
        """A busy file or a failing disk raises an OSError, since that is no reason to drop what is stored."""
        if not self.file.exists():
            return False
        try:
            with closing(sqlite3.connect(self.file)) as database:
                tables = database.execute("SELECT name FROM sqlite_master WHERE name IN ('chunks', 'labels')")
                return len(tables.fetchall()) == 2 and database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
        except sqlite3.OperationalError as error:
            raise _as_os_error(error) from None
        except sqlite3.DatabaseError:
            return False

    def make_writable(self) -> None:
        """Create the file if there is none. One that is damaged is started again, since its games can be replayed."""
        if not self.is_sound():
            self.file.unlink(missing_ok=True)
        with self.transaction() as database:
            database.executescript(TABLES)

    def of(self, experiment: str) -> "StoredChunks":
        return StoredChunks(self, experiment)

    def label(self, label: str, experiment: str) -> None:
        """An id depends on code that opening a run must not load, so a study also names what it will read back."""
        with self.transaction() as database:
            database.execute("REPLACE INTO labels VALUES (?, ?)", (label, experiment))

    def labelled(self, label: str) -> Summary:
        """Raises LookupError if no experiment has that label."""
        (experiment,) = self.query("SELECT experiment FROM labels WHERE label = ?", label)[0]
        return self.of(experiment).total()

    def query(self, statement: str, *values: object) -> list[Any]:
        if not self.file.exists():
            return []
        try:
            with closing(sqlite3.connect(self.file)) as database:
                return database.execute(statement, values).fetchall()
        except sqlite3.Error:
            raise InputError(
                f"{self.file} is damaged; run the command in the folder's run.json again, with this --out."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A failure is raised as an OSError, like that of any other file."""
        try:
            with closing(sqlite3.connect(self.file)) as database, database:
                # The journal still makes a write whole if the process dies. After a power cut, games are replayed.
                database.execute("PRAGMA synchronous = OFF")
                yield database
        except sqlite3.Error as error:
            raise _as_os_error(error) from None


class StoredChunks:
    """Those of one experiment."""

    def __init__(self, sums: Sums, experiment: str) -> None:
        self._sums, self._experiment = sums, experiment
        self.run, self.keeps_rows = sums.run, experiment == ROWS

    def spans(self) -> list[range]:
        statement = "SELECT start, stop FROM chunks WHERE experiment = ? ORDER BY start"
        return [range(start, stop) for start, stop in self._sums.query(statement, self._experiment)]

    def rows_file(self, span: range) -> Path:
        return self._sums.run / ROWS / f"{span.start:010}-{span.stop:010}.parquet"

    def put(self, chunk: Chunk) -> None:
        arrays = {f"sums.{name}": sums for name, sums in chunk.summary.sums.items()}
        arrays |= {f"counts.{name}": counts for name, counts in chunk.summary.counts.items()}
        # A tournament's games can be shown again. Elsewhere the first checksums are enough to notice a changed bot.
        arrays["traces"] = chunk.traces if self.keeps_rows or chunk.span.start == 0 else chunk.traces[:0]
        if chunk.rows is not None:
            arrays["rows"] = np.array([len(chunk.rows), zlib.crc32(chunk.rows)])
            write_atomically(self.rows_file(chunk.span), chunk.rows)
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        with self._sums.transaction() as database:
            row = self._experiment, chunk.span.start, chunk.span.stop, content.getvalue()
            database.execute("REPLACE INTO chunks VALUES (?, ?, ?, ?)", row)

    def get(self, span: range, check_rows: bool) -> Chunk | None:
        """None if it is damaged. Without `check_rows`, only the size of its rows is looked at."""
        statement = "SELECT arrays FROM chunks WHERE experiment = ? AND start = ?"
        ((content,),) = self._sums.query(statement, self._experiment, span.start)
        try:
            with np.load(io.BytesIO(content), allow_pickle=False) as file:
                arrays = dict(file)
            summary = Summary(_named("sums.", arrays), _named("counts.", arrays))
            is_whole = summary.sums["games"] == len(span)
            if self.keeps_rows:
                size, checksum = arrays["rows"].tolist()
                is_whole &= self.rows_file(span).stat().st_size == size
                is_whole &= not check_rows or zlib.crc32(self.rows_file(span).read_bytes()) == checksum
            return Chunk(span, summary, arrays["traces"]) if is_whole else None
        except DAMAGE:
            return None

    def sound_chunks(self, wanted: range, players: int) -> Iterator[Chunk]:
        """The stored chunks within `wanted`. Those that must be played again are removed: damaged ones, and one that
        stops inside a deal which is now to be finished."""
        reached = wanted.start
        for span in self.spans():
            if span.start not in wanted:
                continue
            fits = reached <= span.start and span.stop <= wanted.stop
            has_whole_deals = span.stop % players == 0 or span.stop == wanted.stop
            if fits and has_whole_deals and (chunk := self.get(span, check_rows=True)):
                reached = span.stop
                yield chunk
            else:
                with self._sums.transaction() as database:
                    statement = "DELETE FROM chunks WHERE experiment = ? AND start = ?"
                    database.execute(statement, (self._experiment, span.start))
        if self.keeps_rows:
            self._remove_stray_rows()

    def total(self) -> Summary:
        """All that is stored, for reading."""
        total = Summary()
        for span in self.spans():
            if not (chunk := self.get(span, check_rows=False)):
                raise self.damaged(span)
            total.add(chunk.summary)
        return total

    def damaged(self, span: range) -> InputError:
        return InputError(
            f"{self._sums.run}: games {span.start:,} to {span.stop - 1:,} are damaged or missing; "
            "run the command in its run.json again, with this --out, to replay them."
        )

    def _remove_stray_rows(self) -> None:
        """A crash may leave a half-written file, or rows whose sums never came."""
        folder, stored = self._sums.run / ROWS, set(map(self.rows_file, self.spans()))
        folder.mkdir(exist_ok=True)
        for path in folder.iterdir():
            if path.name.startswith(UNFINISHED) or (ROWS_FILE.fullmatch(path.name) and path not in stored):
                path.unlink(missing_ok=True)


def _as_os_error(error: sqlite3.Error) -> OSError:
    is_disk = error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    return OSError(errno.EIO if is_disk else errno.EACCES, str(error))


def _named(prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(prefix): values for key, values in arrays.items() if key.startswith(prefix)}
