"""Plots stay readable, whatever the cards are called."""

import pytest

from bigday_sim import balance, sweep
from bigday_sim.present.style import as_png
from support import DATA

DECK = DATA / "odd-names.csv"


def test_long_names_leave_the_axes_their_room_and_a_missing_glyph_is_told():
    result = balance("random", "balanced", cards=DECK, games=80, check=False)
    for name in "swings", "effects":
        figure = result.plot(name)
        with pytest.warns(UserWarning, match="font has no 婚 礼 糕 蛋 🎂") as caught:
            as_png(figure, dpi=40)
        assert len(caught) == 1 and sum(axes.get_position().width for axes in figure.axes) > 0.45


def test_a_long_key_stays_inside_a_sweeps_plot():
    figure = sweep(cards=DECK, vary={f"cards.{'W' * 100}.points": [0, 9]}, games=8, measures="seats").plot()
    as_png(figure, dpi=figure.dpi)
    words = figure.axes[0].xaxis.label.get_window_extent()
    assert 0 < words.x0 < words.x1 < figure.bbox.width
