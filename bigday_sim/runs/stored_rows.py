"""Reading a run's rows, a chunk at a time, so that memory stays flat."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from bigday_sim.base.errors import InputError, suggest
from bigday_sim.base.files import numbered_names, writing
from bigday_sim.runs.chunk_store import ChunkStore
from bigday_sim.runs.csv_text import as_text

SPREADSHEET_ROWS = 1_048_575


class StoredRows:
    def __init__(self, store: ChunkStore, players: int) -> None:
        self._store, self._players = store, players

    def tables(self, games: range | None = None) -> Iterator[pa.Table]:
        """Each chunk that has any of `games`, and always the first, so that there are columns."""
        for index, span in enumerate(self._store.spans()):
            if index == 0 or games is None or (span.start < games.stop and games.start < span.stop):
                try:
                    with pq.ParquetFile(self._store.rows_file(span), page_checksum_verification=True) as file:
                        yield file.read()
                except (OSError, pa.ArrowException):
                    raise self._store.damaged(span) from None

    def matching(self, wanted: Mapping[str, Any]) -> pa.Table:
        games = wanted.get("game")
        games = range(games, games + 1) if isinstance(games, int) else games
        near = games if isinstance(games, range) and games.step == 1 else None
        return pa.concat_tables(_filtered(table, wanted) for table in self.tables(near))

    def notable(self, count: int) -> list[dict[str, Any]]:
        """Among equally close games, those with the higher scores come first."""
        best = np.empty((0, 4))
        for table in self.tables():
            games, scores, rounds = (table[name].to_numpy() for name in ("game", "score", "rounds"))
            ranked = np.sort(scores.reshape(-1, self._players), axis=1)
            facts = (games[:: self._players], rounds[:: self._players], ranked[:, -1], ranked[:, -1] - ranked[:, -2])
            best = np.vstack([best, np.column_stack(facts)])
            best = best[np.unique(np.concatenate(list(_leaders(best, count).values())))]
        return [
            {"kind": kind, "game": int(game), "rounds": int(rounds), "top_score": top, "margin": margin}
            for kind, rows in _leaders(best, count).items()
            for game, rounds, top, margin in best[rows].tolist()
        ]

    def export(self, path: Path) -> list[Path]:
        """`games.csv`, then `games-2.csv` and so on. A game's rows stay in one file."""
        per_file = SPREADSHEET_ROWS // self._players * self._players
        names = numbered_names(path)
        written: list[Path] = []
        room = 0
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            for table in map(_inert, self.tables()):
                while len(table):
                    if not room:
                        written.append(next(names))
                        written[-1].write_text(",".join(table.column_names) + "\n", "utf-8-sig", newline="")
                        room = per_file
                    with written[-1].open("ab") as file:
                        pyarrow.csv.write_csv(table[:room], file, pyarrow.csv.WriteOptions(include_header=False))
                    table, room = table[room:], max(room - len(table), 0)
        return written


def _inert(table: pa.Table) -> pa.Table:
    bots = table["bot"].combine_chunks()
    names = pa.array([as_text(name) for name in bots.dictionary.to_pylist()])
    return table.set_column(table.column_names.index("bot"), "bot", names.take(bots.indices))


def _filtered(table: pa.Table, wanted: Mapping[str, Any]) -> pa.Table:
    for name, value in wanted.items():
        if name not in table.column_names:
            raise InputError(f"Rows have no column {name!r}; {suggest(name, table.column_names)}")
        column = pc.field(name)
        if isinstance(value, range) and value.step == 1:
            table = table.filter((column >= value.start) & (column < value.stop))
        else:
            table = table.filter(column.isin(list(value) if isinstance(value, list | tuple | set | range) else [value]))
    return table


def _leaders(facts: Any, count: int) -> dict[str, Any]:
    _, rounds, top, margin = facts.T
    merits = {"closest": top - 1e6 * margin, "longest": rounds, "highest score": top}
    return {kind: np.argsort(-merit, kind="stable")[:count] for kind, merit in merits.items()}
