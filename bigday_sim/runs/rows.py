"""A run's rows, one for each player of each game, as Parquet."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.runs.grid import Results


def to_parquet(results: Results, names: Sequence[str], score_unit: float) -> bytes:
    grid = results.grid
    entries = grid.in_order(np.broadcast_to(grid.seated[..., np.newaxis].astype(np.int8), results.score.shape))
    distinct = list(dict.fromkeys(names))
    bots = np.array([distinct.index(name) for name in names], np.int8)[entries] if distinct != names else entries
    columns = {
        "game": _arrow(np.arange(grid.span.start, grid.span.stop).repeat(grid.players)),
        "seat": _arrow(np.tile(np.arange(grid.players, dtype=np.int8), len(grid.span))),
        "bot": pa.DictionaryArray.from_arrays(_arrow(bots), _text(distinct), safe=False),
        "score": _arrow(grid.in_order(results.score) * score_unit),
        "win": _arrow(grid.in_order(results.share) / WHOLE_WIN),
        "rounds": _arrow(grid.in_order(results.rounds).repeat(grid.players)),
    }
    if len(distinct) < len(names):
        columns["entry"] = _arrow(entries)
    schema = pa.schema([pa.field(name, column.type, nullable=False) for name, column in columns.items()])
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays(list(columns.values()), schema=schema),
        sink,
        use_dictionary=["bot", "score", "win"],
        column_encoding=dict.fromkeys(("game", "seat", "rounds", "entry"), "DELTA_BINARY_PACKED"),
        compression="snappy",
        write_statistics=["game"],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()


def _arrow(values: Memory) -> pa.Array:
    """`pyarrow.array` would import pandas."""
    flat = np.ascontiguousarray(values).ravel()
    return pa.Array.from_buffers(pa.from_numpy_dtype(flat.dtype), len(flat), [None, pa.py_buffer(flat)])


def _text(names: Sequence[str]) -> pa.Array:
    encoded = [name.encode(errors="replace") for name in names]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.Array.from_buffers(pa.string(), len(names), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))])
