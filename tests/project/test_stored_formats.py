"""Samples that earlier releases stored. Never edit one: add a folder for each new format."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import bigday_sim
from bigday_sim import load_rules
from support import DATA, assert_has_all_of, assert_keeps_the_verdict, findings, rows_of

pytestmark = pytest.mark.usefixtures("without_plots")

FORMAT_1 = DATA / "format-1"
TOURNAMENTS = ["strong", "interrupted", "compiled-bot", "trained"]


@pytest.fixture
def stored(monkeypatch):
    """Copies a run here, beside the files that its bots need, and gives the command that made it."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def copy(run):
        shutil.copytree(FORMAT_1 / run, "run")
        for name in "miser.py", "weights.json":
            shutil.copy(FORMAT_1 / name, name)
        return shlex.split(json.loads(Path("run/run.json").read_text())["command"])[1:]

    return copy


@pytest.mark.parametrize("run", [*TOURNAMENTS, "tournament", "league", "sweep", "roster"])
def test_a_run_opens_whole(run):
    expected = findings(json.loads((FORMAT_1 / run / "summary.json").read_text()))
    assert_has_all_of(bigday_sim.load(FORMAT_1 / run).to_dict(), expected)


def test_a_verdict_opens_with_its_figures_and_flags():
    expected = findings(json.loads((FORMAT_1 / "balance/summary.json").read_text()))
    assert_keeps_the_verdict(bigday_sim.load(FORMAT_1 / "balance").to_dict(), expected)


def test_a_tournament_replays_and_goes_on(cli):
    shutil.copytree(FORMAT_1 / "tournament", "run")
    rows = rows_of("run")
    assert list(bigday_sim.replay("run", 7).position.scores) == rows[rows.game == 7].score.tolist()
    assert cli("tournament random balanced --games 24 --out run --json").json["games_played_now"] == 12
    assert rows_of("run").head(len(rows)).equals(rows)


@pytest.mark.parametrize("run", TOURNAMENTS)
def test_a_game_of_a_run_is_still_the_same_game(cli, stored, run):
    stored(run)
    own_bot = " --bot miser.py:miser" if run == "compiled-bot" else ""
    assert cli(f"replay run --id 3 --record{own_bot}").out == (FORMAT_1 / f"{run}-game-3.txt").read_text()


@pytest.mark.parametrize("run", [*TOURNAMENTS, "league"])
def test_a_tournament_is_finished_and_extended_as_if_it_had_never_stopped(cli, stored, run):
    command, before = stored(run), rows_of("run")
    games = json.loads(Path("run/run.json").read_text())["games"] + 12
    longer = cli(*command, "--games", games, "--out", "run", "--json").json
    assert longer["games_played_now"] == games - before.game.nunique()
    assert rows_of("run").head(len(before)).equals(before)
    assert findings(longer) == findings(cli(*command, "--games", games, "--json").json)


@pytest.mark.filterwarnings("ignore:expert's weights")
@pytest.mark.parametrize("run", ["balance", "sweep", "roster"])
def test_a_study_is_extended_as_if_it_had_never_stopped(cli, stored, run):
    command, manifest = stored(run), json.loads(Path("run/run.json").read_text())
    for card in manifest["settings"].get("candidates", ()):
        load_rules(changes={"cards": [card]}).save(command[command.index("--add") + 1])
    longer = [*command, "--games", 2 * manifest["games"], "--json"]
    assert findings(cli(*longer, "--out", "run").json) == findings(cli(*longer).json)


def test_a_rebalance_runs_again_in_its_folder(cli, stored):
    expected = json.loads((FORMAT_1 / "rebalance/summary.json").read_text())
    assert_has_all_of(cli(*stored("rebalance"), "--out", "run", "--json").json, findings(expected))


def test_a_compiled_bot_that_plays_differently_since_is_refused(cli, stored):
    command = stored("compiled-bot")
    Path("miser.py").write_text(Path("miser.py").read_text().replace("money < enough", "money > enough"))
    assert "has changed" in cli(*command, "--games", 80, "--out", "run", code=2).err


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
def test_rules_and_records_open_whole(game):
    expected = json.loads((FORMAT_1 / f"{game}.json").read_text())
    assert_has_all_of(bigday_sim.load_rules(FORMAT_1 / f"{game}.toml").to_dict(), expected["rules"])
    assert_has_all_of(bigday_sim.replay(FORMAT_1 / f"{game}.txt").position.to_dict(), expected["position"])


def test_weights_open_and_play():
    result = bigday_sim.tournament(f"expert:weights={FORMAT_1 / 'weights.json'}", "random", games=100)
    assert result.bots.win_rate.iloc[0] > 0.9
