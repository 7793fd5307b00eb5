"""`rebalance`, `tune` and `train` go on after Ctrl-C, and end as if they had never stopped."""

import shutil
from pathlib import Path

import pytest

from bigday_agents.big_day.expert.training import Learner
from bigday_sim.runs.plan import Plan
from support import DATA, findings

TUNE = "tune balanced random --vary money=0..300 --trials 6 --games 8 --jobs 1 --json"
REBALANCE = "rebalance --vary options.start_money=0..9 --aim seats --trials 3 --games 8 --jobs 1 --no-check --json"
TRAIN = "train --players 2,3 --games 1024 --jobs 1 --out"


@pytest.fixture
def calls(monkeypatch):
    """Notes the calls of a method, and presses Ctrl-C in the one that is given."""

    originals = {Plan: Plan.play, Learner: Learner.study}

    def watch(owner, name, stop_at=None):
        seen = []

        def counted(self, *arguments):
            if len(seen) == stop_at:
                raise KeyboardInterrupt
            seen.append(arguments[0])
            return originals[owner](self, *arguments)

        monkeypatch.setattr(owner, name, counted)
        return seen

    return watch


@pytest.mark.parametrize("line", [TUNE, REBALANCE], ids=["tune", "rebalance"])
def test_a_search_goes_on(cli, calls, line):
    played = calls(Plan, "play")
    unbroken = cli(line).json
    before = calls(Plan, "play", stop_at=len(played) // 2)
    cli(f"{line} --out run", code=130)
    after = calls(Plan, "play")
    assert cli(f"{line} --out run").json == unbroken
    assert sum(map(len, after)) < sum(map(len, played)) - sum(map(len, before)) / 2


def test_a_stored_sample_of_a_search_goes_on(cli, calls):
    """After an upgrade, no experiment has the id that it had, so its trials are played once more."""
    shutil.copytree(DATA / "stopped-1" / "tune", "run")
    unbroken = cli(TUNE).json
    assert findings(cli(f"{TUNE} --out run").json) == findings(unbroken)
    again = calls(Plan, "play")
    assert findings(cli(f"{TUNE} --out run").json) == findings(unbroken) and not again


def test_a_training_goes_on(cli, calls):
    cli(f"{TRAIN} unbroken.json")
    calls(Learner, "study", stop_at=3)
    cli(f"{TRAIN} weights.json", code=130)
    assert "differs in its seed" in cli(f"{TRAIN} weights.json --seed 1", code=2).err
    rounds = calls(Learner, "study")
    cli(f"{TRAIN} weights.json")
    assert len(rounds) == 1 and Path("weights.json").read_bytes() == Path("unbroken.json").read_bytes()
    assert len(list(Path().iterdir())) == 2
    cli(f"{TRAIN} weights.json --seed 1 --overwrite")
    assert Path("weights.json").read_bytes() != Path("unbroken.json").read_bytes()


@pytest.mark.parametrize(("size", "left"), [(None, 1), (1000, 2)], ids=["whole", "damaged"])
def test_a_stored_sample_of_a_checkpoint_goes_on(cli, calls, size, left):
    Path("w.json.checkpoint").write_bytes((DATA / "stopped-1" / "weights.json.checkpoint").read_bytes()[:size])
    rounds = calls(Learner, "study")
    cli("train --players 2 --games 1024 --jobs 1 --out w.json")
    assert len(rounds) == left
