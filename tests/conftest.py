import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from bigday_sim.cli.main import run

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
def cli(capsys):
    """Runs `bigday-sim` in this process. A single argument is split at its spaces."""

    def call(*words, code=0):
        capsys.readouterr()
        exit_code = run(words[0].split() if len(words) == 1 else [str(word) for word in words])
        ran = Ran(exit_code, *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return call
