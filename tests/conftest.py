import gc
import json
import os
import signal
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from bigday_sim.cli.main import run

# A background job ignores Ctrl-C, and so would the commands that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform == "win32":
    os.environ["PYTHONUTF8"] = "1"  # The tests read their own files as UTF-8, and the workers start after this.
gc.set_threshold(50_000)  # a worker holds all that Numba has made, so each search of it is slow
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def without_plots(monkeypatch):
    monkeypatch.setattr("bigday_sim.present.style.as_png", lambda figure: b"")


@pytest.fixture
def brief_learning(monkeypatch, tmp_path_factory):
    """For tests that need `adept` to play other rules, but not to play them well. It takes every game for a very long
    one, and so plays few. All else runs as it does for a user, and the weak weights stay out of the shared cache."""
    folder = tmp_path_factory.mktemp("weights")
    monkeypatch.setattr("bigday_agents.learning.training.USUAL_DECISIONS", 2)
    monkeypatch.setattr("bigday_agents.learning.learning_bot.cache_folder", lambda: folder)
    monkeypatch.setattr("bigday_agents.any_game.course.MOST_SECONDS", 0.5)
    monkeypatch.setattr("bigday_agents.any_game.lessons.cache_folder", lambda: folder)


@pytest.fixture
def cli(capsys):
    """Runs `bigday-sim` in this process. A single argument is split at its spaces."""

    def call(*words, code=0):
        capsys.readouterr()
        exit_code = run(words[0].split() if len(words) == 1 else [str(word) for word in words])
        ran = Ran(exit_code, *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return call
