from importlib import import_module

import pandas as pd
import pytest

from bench import in_process
from bigday_sim.present.style import as_png
from support import ROOT

ANSWERS = sorted((ROOT / "results").glob("*.csv"))


@pytest.mark.parametrize("stored", ANSWERS, ids=lambda path: path.stem)
def test_a_small_run_of_an_experiment_agrees_with_its_stored_figures(stored):
    (table, figure), published = import_module(stored.stem).answer(0.001), pd.read_csv(stored)
    assert list(table.columns) == list(published.columns)
    assert as_png(figure, dpi=30).startswith(b"\x89PNG") and stored.with_suffix(".png").exists()
    keys, value = list(table.columns[:2]), table.columns[2]
    both = table.astype(dict.fromkeys(keys, str)).merge(published.astype(dict.fromkeys(keys, str)), on=keys)
    assert len(both) == len(table)
    both = both[~both[keys].sum(axis=1).str.contains("trained")]  # a few games train a much weaker bot
    assert len(both) > 3
    # Twice the interval is about four standard errors. Each side is doubled, since a rare event's is lopsided.
    low, high = (2 * both[f"{value}_{end}_x"] - both[f"{value}_x"] for end in ("low", "high"))
    assert list(both[keys][(both[f"{value}_y"] < low) | (both[f"{value}_y"] > high)].values) == []


def test_the_benchmarks_meters_run():
    rates = in_process.playouts_a_second(4), *(in_process.batch_moves_a_second(masks, 64, 0.01) for masks in (0, 1))
    assert min(rates) > 0 and 0 < in_process.share_outside_kernels(100) < 1
