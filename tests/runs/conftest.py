import pytest

from bigday_sim.report import style


@pytest.fixture(autouse=True)
def without_rendering_plots(monkeypatch):
    """These tests are about stored games, and rendering would take most of their time."""
    monkeypatch.setattr(style, "as_png", lambda figure: b"")
