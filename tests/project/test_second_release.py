"""Samples that the second release stored. Never edit the archive: add another for each new format."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

import bigday_sim
from bigday_sim.present.progress import listener
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.user_files import UserFiles
from support import DATA, assert_has_all_of, assert_keeps_the_verdict, findings

pytestmark = pytest.mark.usefixtures("without_plots")

RUNS = ["adept", "sizes", "slips", "sweep", "analyse", "pig-tournament", "bouquet-tournament"]
BALANCES = ["balance-fixes", "balance-against", "bouquet-balance"]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("second-release")
    with tarfile.open(DATA / "second-release.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(autouse=True)
def samples(in_an_empty_folder, unpacked, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(unpacked, ".", dirs_exist_ok=True)


def printed(path):
    return findings(json.loads(Path(path).read_text()))


@pytest.mark.parametrize("run", RUNS)
def test_a_run_opens_whole(cli, run):
    expected = printed(f"{run}/summary.json")
    Path(run, "summary.json").unlink()
    assert_has_all_of(cli(f"report {run} --json").json, expected)
    assert expected["game"] in Path(run, "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("run", BALANCES)
def test_a_verdict_opens_with_its_figures_flags_and_fixes(cli, run):
    expected = printed(f"{run}/summary.json")
    Path(run, "summary.json").unlink()
    assert_keeps_the_verdict(cli(f"report {run} --json").json, expected)
    assert "An earlier version judged this run" in Path(run, "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("run", "record", "flags"),
    [("adept", "adept", ""), ("slips", "slips", ""), ("bouquet-tournament", "bouquet", " --game bouquet.py:bouquet")],
)
def test_a_stored_game_is_still_the_same_game(cli, run, record, flags):
    text = Path(f"{record}-game-3.txt").read_text()
    assert cli(f"replay {run} --id 3 --record{flags}").out == text
    assert cli(f"replay {record}-game-3.txt --record{flags}").out.splitlines()[-1] == text.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("adept-weights", "balanced --players 3 --set options.in_law_pays=false"),
        ("bouquet-weights", "random --game bouquet.py:bouquet"),
    ],
)
def test_stored_weights_make_the_same_moves(cli, name, rest):
    played = cli(f"tournament adept:weights={name}.json,learn=0 {rest} --games 300 --json").json
    assert_has_all_of(played, printed(f"{name}-play.json"))


def test_a_stopped_training_goes_on_from_its_checkpoint():
    done = []
    token = listener.set(lambda label, count, total: done.append(count))
    try:
        bot = bigday_sim.train(
            "stopped.json", bot="adept", games=30_000, players=2, changes={"options.in_law_pays": False}
        )
    finally:
        listener.reset(token)
    assert next(count for count in done if count) == 3932  # the games that the checkpoint had played
    result = bigday_sim.tournament(bot, "balanced", games=2000, changes={"options.in_law_pays": False})
    assert result.bots.win_rate.iloc[0] > 0.6


def test_a_workbench_folder_opens_whole():
    with Project.opened(UserFiles(Path("workbench/house.toml"), Path("workbench/deck.csv"))) as project:
        assert list(project.state.versions) == ["Start", "Quieter band"]
        assert project.pinned["cards.Live Band.points"] == 5
        assert project.draft.rules["options.start_money"] == [2, 3, 4, 5, 6]
        project.redo()
        assert project.draft.rows[1]["measure"] == "mony"
        for _ in range(3):
            project.undo()
        assert project.draft.rules["cards.Live Band.points"] == 20
