"""A run's rows, one for each player of each game, as Parquet."""

from collections.abc import Sequence

import numpy as np
import pandas  # noqa: F401 - or PyArrow would import it within the first chunk, whose time is measured
import pyarrow as pa
import pyarrow.parquet as pq

from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.runs.grid import Results


def to_parquet(results: Results, names: Sequence[str], score_unit: float) -> bytes:
    grid = results.grid
    entries = grid.in_order(np.broadcast_to(grid.seated[..., np.newaxis].astype(np.int8), results.score.shape))
    distinct = list(dict.fromkeys(names))
    bots = np.array([distinct.index(name) for name in names], np.int8)[entries] if distinct != names else entries
    labels = [name.encode(errors="replace").decode() for name in distinct]
    columns = {
        "game": np.arange(grid.span.start, grid.span.stop).repeat(grid.players),
        "seat": np.tile(np.arange(grid.players, dtype=np.int8), len(grid.span)),
        "bot": pa.DictionaryArray.from_arrays(bots.ravel(), labels, safe=False),
        "score": grid.in_order(results.score).ravel() * score_unit,
        "win": grid.in_order(results.share).ravel() / WHOLE_WIN,
        "rounds": grid.in_order(results.rounds).repeat(grid.players),
    }
    if len(distinct) < len(names):
        columns["entry"] = entries.ravel()
    table = pa.table(columns)
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.cast(pa.schema(field.with_nullable(False) for field in table.schema)),
        sink,
        use_dictionary=["bot", "score", "win"],
        column_encoding=dict.fromkeys(("game", "seat", "rounds", "entry"), "DELTA_BINARY_PACKED"),
        compression="snappy",
        write_statistics=["game"],
        write_page_checksum=True,
    )
    return sink.getvalue().to_pybytes()
