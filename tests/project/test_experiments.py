from importlib import import_module

import pandas as pd
import pytest

from bench import in_process
from bigday_sim.report.style import as_png
from support import ROOT

ANSWERS = sorted((ROOT / "results").glob("*.csv"))


@pytest.mark.parametrize("stored", ANSWERS, ids=lambda path: path.stem)
def test_an_experiment_gives_a_table_like_its_stored_one(stored):
    table, figure = import_module(stored.stem).answer(0.001)
    assert list(table.columns) == list(pd.read_csv(stored).columns) and len(table) > 3
    assert as_png(figure, dpi=30).startswith(b"\x89PNG") and stored.with_suffix(".png").exists()


def test_the_benchmarks_meters_run():
    rates = in_process.playouts_a_second(4), *(in_process.batch_moves_a_second(masks, 64, 0.01) for masks in (0, 1))
    assert min(rates) > 0 and 0 < in_process.share_outside_kernels(100) < 1
