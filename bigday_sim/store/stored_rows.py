"""Reading a run's rows, a chunk at a time, so that memory stays flat."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.store import export
from bigday_sim.store.csv_text import as_text
from bigday_sim.store.sums import StoredChunks


class StoredRows:
    def __init__(self, store: StoredChunks, players: int) -> None:
        self._store, self._players = store, players

    def tables(self, games: range | None = None, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The parts of each chunk that has any of `games`, and always the first, so that there are columns."""
        for index, span in enumerate(self._store.spans()):
            if index == 0 or games is None or (span.start < games.stop and games.start < span.stop):
                try:
                    with pq.ParquetFile(self._store.rows_file(span), page_checksum_verification=True) as file:
                        for part in range(file.num_row_groups):
                            yield file.read_row_group(part, columns, use_threads=False)
                except (OSError, pa.ArrowException):
                    raise self._store.damaged(span) from None

    def matching(self, wanted: Mapping[str, Any]) -> pa.Table:
        wanted = {name: choices(value) for name, value in wanted.items()}
        games = wanted.get("game")
        if isinstance(games, list) and games and all(isinstance(game, int) for game in games):
            games = range(min(games), max(games) + 1)
        near = games if isinstance(games, range) and games.step == 1 else None
        return pa.concat_tables(_filtered(table, wanted) for table in self.tables(near))

    def notable(self, count: int) -> list[dict[str, Any]]:
        """Among equally close games, those with the higher scores come first."""
        best = np.empty((0, 4))
        for table in self.tables(columns=["game", "score", "rounds"]):
            games, scores, rounds = (column.to_numpy() for column in table.columns)
            ranked = np.sort(scores.reshape(-1, self._players), axis=1)
            margins = ranked[:, -1] - ranked[:, -min(2, self._players)]
            facts = games[:: self._players], rounds[:: self._players], ranked[:, -1], margins
            best = np.vstack([best, np.column_stack(facts)])
            best = best[np.unique(np.concatenate(list(_leaders(best, count).values())))]
        return [
            {"kind": kind, "game": int(game), "rounds": int(rounds), "top_score": top, "margin": margin}
            for kind, rows in _leaders(best, count).items()
            if kind != "closest" or self._players > 1
            for game, rounds, top, margin in best[rows].tolist()
        ]

    def export(self, path: Path) -> list[Path]:
        """`games.csv`, then `games-2.csv` and so on. A game's rows stay in one file."""
        per_file, room = export.SPREADSHEET_ROWS // self._players * self._players, 0
        rows = sum(map(len, self._store.spans())) * self._players
        with export.exporting(path, -(-rows // per_file)) as files:
            waiting = iter(files.values())
            for table in map(_inert, self.tables()):
                while len(table):
                    if not room:
                        part, room = next(waiting), per_file
                        part.write_text(",".join(table.column_names) + "\n", "utf-8-sig", newline="")
                    with part.open("ab") as file:
                        pyarrow.csv.write_csv(table[:room], file, pyarrow.csv.WriteOptions(include_header=False))
                    table, room = table[room:], max(room - len(table), 0)
        return list(files)


def release_idle_memory() -> None:
    """Hands back to the system what this whole process has freed, which it would otherwise keep."""
    gc.collect()
    pa.system_memory_pool().release_unused()


def choices(value: Any) -> range | list[Any]:
    """A filter's values: one, or any collection of them, such as an array or a column of a DataFrame."""
    if isinstance(value, range) and value.step == 1:
        return value
    values = value.tolist() if isinstance(value, np.ndarray) else value
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return [each.item() if isinstance(each, np.generic) else each for each in listed]


def _inert(table: pa.Table) -> pa.Table:
    bots = table["bot"].combine_chunks()
    names = pa.array([as_text(name) for name in bots.dictionary.to_pylist()])
    return table.set_column(table.column_names.index("bot"), "bot", names.take(bots.indices))


def _filtered(table: pa.Table, wanted: Mapping[str, Any]) -> pa.Table:
    for name, value in wanted.items():
        if name not in table.column_names:
            raise InputError(f"Rows have no column {name!r}; {suggest(name, table.column_names)}")
        column, kind = table[name], str if name == "bot" else int | float
        if wrong := [each for each in (value[:1] if isinstance(value, range) else value) if not isinstance(each, kind)]:
            raise InputError(f"The column {name!r} holds {'names' if kind is str else 'numbers'}, not {wrong[0]!r}.")
        if not value:
            table = table[:0]
        elif isinstance(value, range):
            table = table.filter(pc.and_(pc.greater_equal(column, value.start), pc.less(column, value.stop)))
        else:
            like = pa.string() if kind is str else pa.float64()
            table = table.filter(
                pc.is_in(column.cast(like), pa.array(value if kind is str else map(float, value), like))
            )
    return table


def _leaders(facts: Any, count: int) -> dict[str, Any]:
    _, rounds, top, margin = facts.T
    merits = {"closest": top - 1e6 * margin, "longest": rounds, "highest score": top}
    return {kind: np.argsort(-merit, kind="stable")[:count] for kind, merit in merits.items()}
