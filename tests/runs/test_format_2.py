"""Samples of runs in format 2. Never edit one: add a folder for each new format."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import bigday_sim
from support import DATA, assert_has_all_of, files_of, findings, rows_of

FORMAT_2 = DATA / "format-2"
RUNS = ["tournament", "sweep"]


@pytest.mark.parametrize("run", RUNS)
def test_a_run_opens_whole_and_is_left_as_it_was(run):
    shutil.copytree(FORMAT_2 / run, "run")
    before, expected = files_of("run"), findings(json.loads(Path("run/summary.json").read_text()))
    assert_has_all_of(bigday_sim.load("run").to_dict(), expected)
    assert files_of("run") == before


def test_a_tournament_has_its_rows_and_its_games():
    shutil.copytree(FORMAT_2 / "tournament", "run")
    assert bigday_sim.load("run").rows().game.tolist() == [game for game in range(12) for _ in range(2)]
    assert bigday_sim.replay("run", 7).to_text() == (FORMAT_2 / "tournament-game-7.txt").read_text()


@pytest.mark.parametrize("run", RUNS)
def test_a_run_is_extended_as_if_it_had_never_stopped(cli, run):
    shutil.copytree(FORMAT_2 / run, "run")
    manifest = json.loads(Path("run/run.json").read_text())
    longer = [*shlex.split(manifest["command"])[1:], "--games", 2 * manifest["games"], "--json"]
    extended = cli(*longer, "--out", "run").json
    assert findings(extended) == findings(cli(*longer).json)
    if run == "tournament":
        assert extended["games_played_now"] == 12 and rows_of("run").head(24).equals(rows_of(FORMAT_2 / run))
