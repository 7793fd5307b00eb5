"""After an edit to a game or a bot, no old result is shown, and none is mixed with new games."""

import json
import sys
from pathlib import Path

import pytest

from bigday_sim import InputError, load, replay, tournament
from support import DATA, files_of, finish, start, write

DOORS = (DATA / "games" / "doors.py").read_text()
BOTS = "def left(view, rng):\n    return view.moves[0]\n"
GAME = "doors.py:doors"


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("left.py", BOTS)


def in_its_code(prize):
    write("doors.py", DOORS.replace("(10 if", f"({prize} if"))


def in_a_module(prize):
    write("doors.py", DOORS.replace("(10 if", "(prizes.left() if") + "\nimport prizes")
    write("prizes.py", f"def left():\n    return {prize}")


def in_a_data_file(prize):
    write("doors.py", DOORS.replace("(10 if", "(PRIZE if") + "\nPRIZE = int(open('prize.txt').read())")
    write("prize.txt", str(prize))


def prize_seen(facts):
    """The first seat scores it, and a die."""
    return round(facts["seats"][0]["mean_score"] - 3.5, -1)


def play(game=GAME, games=40, **more):
    return tournament("left.py:left", game=game, games=games, jobs=1, **more).to_dict()


@pytest.mark.parametrize("set_prize", [in_its_code, in_a_module, in_a_data_file])
def test_an_edited_game_is_refused_in_its_old_folder_and_played_as_it_is_now_in_another(set_prize):
    line = f"tournament left.py:left --game {GAME} --games 40 --jobs 1 --json --out"
    set_prize(10)
    assert prize_seen(play(out="run")) == 10
    assert json.loads(finish(start(f"{line} run"))[0])["games_played_now"] == 0
    before = files_of("run")
    set_prize(20)
    assert "the code of doors" in finish(start(f"{line} run"), code=2)[1]
    for games in 40, 80:
        with pytest.raises(InputError, match="the code of doors"):
            play(games=games, out="run")
    with pytest.raises(InputError, match="the code of doors has changed"):
        replay("run", 3, game=GAME, bots=["left.py:left"])
    assert files_of("run") == before and prize_seen(load("run").to_dict()) == 10
    assert prize_seen(play(out="other")) == 20


@pytest.mark.parametrize("study", ["compare random left.py:left --games 800", "sweep random --vary options.bonus=0,1"])
def test_other_studies_refuse_an_edited_game_too(cli, study):
    def set_prize(prize):
        in_its_code(prize)
        write("doors.py", Path("doors.py").read_text().replace("aim=", "options={'bonus': (0, 0, 1)}, aim="))

    line = f"{study} --game {GAME} --jobs 1 --out run"
    set_prize(10)
    cli(line)
    set_prize(20)
    assert "the code of doors" in cli(line, code=2).err


def test_a_comment_is_no_edit():
    in_its_code(10)
    play(out="run")
    write("doors.py", "# Two doors.\n\n" + DOORS)
    assert play(games=60, out="run")["games_played_now"] == 20


def test_a_notebook_must_make_its_game_again_after_it_changes_a_helper():
    cell = DOORS.replace("(10 if", "(prize() if")
    notebook = {"__name__": "__main__"}
    exec("def prize():\n    return 10\n" + cell, notebook)
    assert prize_seen(play(notebook["doors"], out="run")) == 10
    exec("door = rounds = 3", notebook)  # these are also the names of the game's fields
    assert play(notebook["doors"], games=60, out="run")["games_played_now"] == 20

    exec("def prize():\n    return 30", notebook)
    with pytest.raises(InputError, match="run the code that calls simple_game again"):
        play(notebook["doors"])
    exec(cell[cell.index("doors = simple_game") :], notebook)
    with pytest.raises(InputError, match="the code of doors"):
        play(notebook["doors"], games=60, out="run")
    assert prize_seen(play(notebook["doors"])) == 30


def test_a_notebook_must_define_its_compiled_bot_again_after_it_changes_a_constant():
    in_its_code(10)
    cell = "from bigday_sim import compiled_bot\n@compiled_bot('doors')\ndef bot(game, rules, mind):\n    return door()"
    notebook = {"__name__": "__main__"}
    exec("DOOR = 0\ndef door():\n    return DOOR\n" + cell, notebook)

    def prize():
        return prize_seen(tournament(notebook["bot"], game=GAME, games=40, jobs=1).to_dict())

    assert prize() == 10
    notebook["DOOR"] = 1
    with pytest.raises(InputError, match="run the code that defines it again"):
        prize()
    exec(cell, notebook)
    assert prize() == 0


READERS = {
    "a table, at import": ("import pandas\nTABLE = pandas.read_csv('door.txt', header=None)", "TABLE[0][0]"),
    "a file, in each move": ("", "int(open('door.txt').read())"),
    "a file, in its first move": (
        "import functools\n@functools.cache\ndef door():\n    return int(open('door.txt').read())",
        "door()",
    ),
    "a module, in a move": ("def door():\n    from late import DOOR\n    return DOOR", "door()"),
}


@pytest.mark.parametrize("study", ["tournament", "compare random"])
@pytest.mark.parametrize("reads", READERS)
def test_an_edit_to_what_a_bot_reads_is_refused(cli, reads, study):
    def set_door(door):
        write("door.txt", str(door))
        write("late.py", f"DOOR = {door}")

    head, door = READERS[reads]
    in_its_code(10)
    write("reader.py", f"{head}\ndef bot(view, rng):\n    return view.moves[{door}]")
    line = f"{study} reader.py:bot --game {GAME} --games 800 --jobs 1 --out run"
    set_door(0)
    cli(line)
    cli(line)
    set_door(1)
    assert "holds another run" in cli(line, code=2).err
    assert prize_seen(tournament("reader.py:bot", game=GAME, games=40, jobs=1).to_dict()) == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_edit_to_a_bots_file_is_noticed_though_it_changes_no_stored_game(jobs):
    in_its_code(10)
    write("rare.py", "def bot(view, rng):\n    return view.moves[int(rng.random() < float(open('odds.txt').read()))]")
    write("odds.txt", "0")
    for games in 40, 80:
        tournament("rare.py:bot", game=GAME, games=games, jobs=jobs, out="run")
    write("odds.txt", "1e-12")
    with pytest.raises(InputError, match=r"\(odds.txt, which a bot read, has changed since"):
        tournament("rare.py:bot", game=GAME, games=120, jobs=jobs, out="run")


def test_a_change_that_shows_in_few_games_is_noticed_though_the_first_replay_is_slow(monkeypatch):
    in_its_code(10)
    write(
        "rare.py", "import os\ndef bot(view, rng):\n    return view.moves[int(rng.random() < float(os.getenv('ODDS')))]"
    )
    monkeypatch.setenv("ODDS", "0")
    tournament("rare.py:bot", game=GAME, games=400, jobs=1, out="run")
    monkeypatch.setenv("ODDS", "0.05")
    monkeypatch.setattr("bigday_sim.sampling.lab.PROBE_SECONDS", 0)
    with pytest.raises(InputError, match="no longer replay the same"):
        tournament("rare.py:bot", game=GAME, games=400, jobs=1, out="run")
