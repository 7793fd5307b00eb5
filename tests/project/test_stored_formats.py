"""Samples that earlier releases stored. Never edit one: add a folder for each new format."""

import json
import shutil

import pytest

import bigday_sim
from support import DATA, findings, rows_of

FORMAT_1 = DATA / "format-1"


def assert_has_all_of(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_has_all_of(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_has_all_of(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)


@pytest.mark.parametrize("run", ["tournament", "league", "balance", "sweep", "roster"])
def test_a_run_opens_whole(run):
    expected = findings(json.loads((FORMAT_1 / run / "summary.json").read_text()))
    assert_has_all_of(bigday_sim.load(FORMAT_1 / run).to_dict(), expected)


def test_a_tournament_replays_and_goes_on(cli):
    shutil.copytree(FORMAT_1 / "tournament", "run")
    rows = rows_of("run")
    assert list(bigday_sim.replay("run", 7).position.scores) == rows[rows.game == 7].score.tolist()
    assert cli("tournament random balanced --games 24 --out run --json").json["games_played_now"] == 12
    assert rows_of("run").head(len(rows)).equals(rows)


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
def test_rules_and_records_open_whole(game):
    expected = json.loads((FORMAT_1 / f"{game}.json").read_text())
    assert_has_all_of(bigday_sim.load_rules(FORMAT_1 / f"{game}.toml").to_dict(), expected["rules"])
    assert_has_all_of(bigday_sim.replay(FORMAT_1 / f"{game}.txt").position.to_dict(), expected["position"])


def test_weights_open_and_play():
    result = bigday_sim.tournament(f"expert:weights={FORMAT_1 / 'weights.json'}", "random", games=100)
    assert result.bots.win_rate.iloc[0] > 0.9
