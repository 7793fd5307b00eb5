import pytest

from bigday_sim.report import style
from bigday_sim.studies.tournament.result import TournamentResult


@pytest.fixture(autouse=True)
def without_rendering_plots(monkeypatch):
    """These tests are about stored games, and rendering would take most of their time."""
    monkeypatch.setattr(style, "as_png", lambda figure: b"")
    monkeypatch.setattr(TournamentResult, "_add_to_page", lambda result, document: None)
