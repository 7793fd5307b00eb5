"""A run's rows, one for each player of each game, as Parquet."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas  # noqa: F401 - or PyArrow would import it within the first chunk, whose time is measured
import pyarrow as pa
import pyarrow.parquet as pq

from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.runs.grid import Results

GAMES_AT_A_TIME = 1 << 14
"""As a table, games take many times the room of their results, so a chunk is written and read in such parts."""


def to_parquet(results: Results, names: Sequence[str], score_unit: float) -> bytes:
    tables, sink = _tables(results, names, score_unit), pa.BufferOutputStream()
    first = next(tables)
    with pq.ParquetWriter(
        sink,
        first.schema,
        use_dictionary=["bot", "score", "win"],
        column_encoding=dict.fromkeys(("game", "seat", "rounds", "entry"), "DELTA_BINARY_PACKED"),
        compression="snappy",
        write_statistics=["game"],
        write_page_checksum=True,
    ) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
    return sink.getvalue().to_pybytes()


def _tables(results: Results, names: Sequence[str], score_unit: float) -> Iterator[pa.Table]:
    grid = results.grid
    entries = grid.in_order(np.broadcast_to(grid.seated[..., np.newaxis].astype(np.int8), results.score.shape))
    distinct = list(dict.fromkeys(names))
    bots = np.array([distinct.index(name) for name in names], np.int8)[entries] if distinct != names else entries
    labels = [name.encode(errors="replace").decode() for name in distinct]
    scores, shares, rounds = map(grid.in_order, (results.score, results.share, results.rounds))
    for start in range(0, len(grid.span), GAMES_AT_A_TIME):
        part = slice(start, start + GAMES_AT_A_TIME)
        games = grid.span[part]
        columns = {
            "game": np.arange(games.start, games.stop).repeat(grid.players),
            "seat": np.tile(np.arange(grid.players, dtype=np.int8), len(games)),
            "bot": pa.DictionaryArray.from_arrays(bots[part].ravel(), labels, safe=False),
            "score": scores[part].ravel() * score_unit,
            "win": shares[part].ravel() / WHOLE_WIN,
            "rounds": rounds[part].repeat(grid.players),
        }
        if len(distinct) < len(names):
            columns["entry"] = entries[part].ravel()
        table = pa.table(columns)
        yield table.cast(pa.schema(field.with_nullable(False) for field in table.schema))
