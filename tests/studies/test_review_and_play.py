import io
from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from support import DATA, ONE_MOVE_FROM_A_WIN, write


def test_a_review_finds_the_blunder_and_the_better_move():
    review = bigday_sim.review(write("game.txt", ONE_MOVE_FROM_A_WIN + "P1 party"))
    (mistake,) = review.mistakes.itertuples()
    assert (mistake.played, mistake.cost) == ("P1 party", 1) and mistake.better != "P1 party"
    assert review.chances.chance[1].tolist() == [0, 1]


def test_a_review_of_a_whole_typed_in_game(cli):
    shown = cli("replay", DATA / "vectors/default-3-players.txt", "--review", "--playouts", 200).out
    assert "Chance of winning" in shown and Path("review.png").read_bytes().startswith(b"\x89PNG")
    chances = bigday_sim.review(DATA / "vectors/default-3-players.txt", playouts=50).chances.chance.unstack()
    assert np.allclose(chances.sum(axis=1), 1) and chances.iloc[-1].tolist() == [0, 1, 0]


def test_a_review_for_one_seat_is_about_you_and_its_chart_shows_each_cost():
    review = bigday_sim.review(DATA / "vectors/default-3-players.txt", playouts=100, seat=2)
    mistakes, chances, axes = review.mistakes, review.chances.chance, review.plot().axes[0]
    assert set(mistakes.seat) == {2} and review.document().verdict[0].startswith("You began")
    marks = {line.get_xdata()[0]: line.get_ydata() for line in axes.lines if len(line.get_xdata()) == 2}
    for move, cost in mistakes.cost.items():
        assert marks[move] == pytest.approx([100 * chances[move, 2], 100 * (chances[move, 2] + cost)])
        assert chances[move, 2] + cost <= 1
    assert [text.get_text() for text in axes.texts] == list(map(str, mistakes.index))


@pytest.fixture
def play(cli, monkeypatch):
    def type_in(flags, *lines):
        monkeypatch.setenv("COLUMNS", "80")
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        return cli(f"play --seed 5 {flags}").out

    return type_in


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
def test_a_whole_game_fits_80_columns_and_is_saved_as_a_record(play, game):
    shown = play(f"--game {game}", *["1"] * 300)
    assert bigday_sim.replay("game.txt").position.over and "Game over" in shown
    assert max(len(line.removeprefix("> ")) for line in shown.splitlines()) <= 80


def test_undo_takes_back_a_move_and_keeps_the_dice(play):
    play("--save straight.txt", "1", "2", "quit")
    shown = play("--save undone.txt", "undo", "1", "1", "undo", "hint", "99", "G9 money", "2", "quit")
    assert Path("undone.txt").read_text() == Path("straight.txt").read_text()
    assert all(text in shown for text in ("no move of yours", "playouts of each", "Choose a number", "Legal moves"))


def test_an_earlier_record_is_never_overwritten(play, cli):
    write("game.txt", "mine")
    play("", "quit")
    assert Path("game.txt").read_text() == "mine" and Path("game-2.txt").exists()
    assert "exists already" in cli("play --save game.txt", code=2).err
