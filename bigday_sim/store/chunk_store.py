"""The stored chunks of one plan.

A chunk is stored once its summary file is. That file comes last, and holds the size and the checksum of
the chunk's rows, so whatever a crash leaves behind is either whole or noticed.
"""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import UNFINISHED, write_atomically
from bigday_sim.runs.plan import Chunk
from bigday_sim.runs.summary import Summary

CHUNK_NAME = re.compile(r"(\d{10})-(\d{10})\.(npz|parquet)")
DAMAGE = (OSError, ValueError, KeyError, EOFError, BadZipFile, NotImplementedError, RuntimeError, zlib.error)


class ChunkStore:
    def __init__(self, summaries: Path, rows: Path | None) -> None:
        self.summaries, self.rows = summaries, rows

    def spans(self) -> list[range]:
        """By their files' names alone, in order."""
        names = (CHUNK_NAME.fullmatch(path.name) for path in sorted(self.summaries.glob("*.npz")))
        return [range(int(name[1]), int(name[2])) for name in names if name]

    def rows_file(self, span: range) -> Path:
        assert self.rows
        return self.rows / f"{_stem(span)}.parquet"

    def put(self, chunk: Chunk) -> None:
        arrays = {f"sums.{name}": sums for name, sums in chunk.summary.sums.items()}
        arrays |= {f"counts.{name}": counts for name, counts in chunk.summary.counts.items()}
        arrays["traces"], arrays["span"] = chunk.traces, np.array([chunk.span.start, chunk.span.stop])
        if chunk.rows is not None:
            arrays["rows"] = np.array([len(chunk.rows), zlib.crc32(chunk.rows)])
            write_atomically(self.rows_file(chunk.span), chunk.rows)
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        write_atomically(self._summary_file(chunk.span), content.getvalue())

    def get(self, span: range, check_rows: bool) -> Chunk | None:
        """None if it is damaged. Without `check_rows`, only the size of its rows is looked at."""
        try:
            with np.load(self._summary_file(span), allow_pickle=False) as file:
                arrays = dict(file)
            summary = Summary()
            for key, values in arrays.items():
                kind, _, name = key.partition(".")
                if name:
                    {"sums": summary.sums, "counts": summary.counts}[kind][name] = values
            whole = arrays["span"].tolist() == [span.start, span.stop] and summary.sums["games"] == len(span)
            if self.rows:
                size, checksum = arrays["rows"].tolist()
                whole &= self.rows_file(span).stat().st_size == size
                whole &= not check_rows or zlib.crc32(self.rows_file(span).read_bytes()) == checksum
            return Chunk(span, summary, arrays["traces"]) if whole else None
        except DAMAGE:
            return None

    def sound_chunks(self, wanted: range, players: int, needed: Sequence[str] = ()) -> Iterator[Chunk]:
        """The stored chunks within `wanted`. Those that must be played again are removed: damaged ones,
        those without the `needed` sums, and one that stops inside a deal which is now to be finished."""
        for folder in filter(None, (self.summaries, self.rows)):
            folder.mkdir(parents=True, exist_ok=True)
        reached = wanted.start
        for span in self.spans():
            if span.start in wanted:
                fits = reached <= span.start and span.stop <= wanted.stop
                whole_deals = span.stop % players == 0 or span.stop == wanted.stop
                chunk = self.get(span, check_rows=True) if fits and whole_deals else None
                if chunk and all(name in chunk.summary.sums for name in needed):
                    reached = span.stop
                    yield chunk
                else:
                    self._summary_file(span).unlink()
        self._sweep()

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
            f"{self.summaries.parent.parent}: games {span.start:,} to {span.stop - 1:,} are damaged or missing; "
            "run the command in its run.json again, with this --out, to replay them."
        )

    def _summary_file(self, span: range) -> Path:
        return self.summaries / f"{_stem(span)}.npz"

    def _sweep(self) -> None:
        """Remove half-written files, and rows whose summary never came."""
        stored = {_stem(span) for span in self.spans()}
        for folder in filter(None, (self.summaries, self.rows)):
            for path in folder.iterdir():
                if path.name.startswith(UNFINISHED) or (CHUNK_NAME.fullmatch(path.name) and path.stem not in stored):
                    path.unlink(missing_ok=True)


def _stem(span: range) -> str:
    return f"{span.start:010}-{span.stop:010}"
