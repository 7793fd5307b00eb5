"""What a user starts from: `new-game`, and the example deck builder."""

import runpy
from pathlib import Path

import pytest
from caravan import caravan, merchant

from bigday_sim import tournament
from support import write


def test_a_new_game_passes_its_own_tests(cli):
    made = cli("new-game my-tricks --json").json
    assert made["files"] == ["my-tricks.py", "my-tricks.csv", "test_my-tricks.py"]
    tests = [each for name, each in runpy.run_path("test_my-tricks.py").items() if name.startswith("test_")]
    assert [test() for test in tests] == [None, None]
    assert "Goose" in cli(f"rules --game {made['game']}").out


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("mine", "mine.csv exists already"),
        ("random", "would hide"),
        ("2p", "use letters"),
        ("big-day", "installed game"),
    ],
)
def test_a_new_game_writes_nothing_under_a_bad_name(cli, name, told):
    write("mine.csv", "my own")
    assert told in cli(f"new-game {name}", code=2).err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.csv", "my own")]


@pytest.mark.parametrize("players", [1, 2])
def test_a_report_shows_the_games_of_a_deck_builder(without_plots, players):
    result = tournament(merchant, "random", game=caravan, players=players, games=200, out="run", jobs=1)
    assert result.bots.mean_score.iloc[0] > 2 * result.bots.mean_score.iloc[1]
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert 'class="viewer"' in page and "buy Mule" in page and "discards 0: " in page
