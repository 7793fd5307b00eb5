"""Going on from what is stored, and refusing a folder that holds something else."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import bigday_sim
from bigday_sim import InputError, tournament
from bigday_sim.runs.runner import Runner
from support import files_of, findings, rows_of, write

GAMES = 20_000


@pytest.fixture
def whole():
    result = tournament(games=GAMES, out="run")
    return findings(result), rows_of("run")


def test_a_larger_run_plays_only_the_new_games(whole):
    tournament(games=7001, out="grown")
    result = tournament(games=GAMES, out="grown")
    assert result.to_dict()["games_played_now"] == GAMES - 7000
    assert findings(result) == whole[0] and rows_of("grown").equals(whole[1])
    assert tournament(games=GAMES, out="grown").to_dict()["games_played_now"] == 0


def truncate(path):
    path.write_bytes(path.read_bytes()[:-40])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def damage_sums(*damages):
    """Each damage in turn is done to a chunk of sums, as if it were a file. The largest chunk is first."""
    scratch = Path("chunk")
    with closing(sqlite3.connect("run/sums.sqlite")) as database, database:
        chunks = database.execute("SELECT rowid, arrays FROM chunks ORDER BY length(arrays) DESC").fetchall()
        for (row, arrays), damage in zip(chunks, damages, strict=False):
            scratch.write_bytes(arrays)
            damage(scratch)
            if scratch.exists():
                database.execute("UPDATE chunks SET arrays = ? WHERE rowid = ?", (scratch.read_bytes(), row))
            else:
                database.execute("DELETE FROM chunks WHERE rowid = ?", (row,))


def damage_rows(damage):
    damage(max(Path("run").glob("games/*.parquet"), key=lambda path: path.stat().st_size))


@pytest.mark.parametrize("damage", [truncate, flip_a_bit, Path.unlink])
@pytest.mark.parametrize("harm", [damage_rows, damage_sums])
def test_a_damaged_chunk_is_noticed_and_played_again(whole, damage, harm):
    harm(damage)
    result = tournament(games=GAMES, out="run")
    assert 0 < result.to_dict()["games_played_now"] < GAMES
    assert findings(result) == whole[0] and rows_of("run").equals(whole[1])


def empty(path):
    path.write_bytes(b"")


def overwrite(path):
    path.write_text("This is no database.")


def cut_in_half(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("damage", [cut_in_half, empty, overwrite, Path.unlink])
def test_a_damaged_file_of_sums_is_noticed_and_its_games_are_played_again(whole, cli, damage):
    damage(Path("run/sums.sqlite"))
    assert "again, with this --out" in cli("report run", code=2).err
    assert findings(tournament(games=GAMES, out="run")) == whole[0] and rows_of("run").equals(whole[1])


def test_reading_a_damaged_run_says_how_to_mend_it(whole):
    truncate(next(Path("run").glob("games/*.parquet")))
    with pytest.raises(InputError, match="damaged or missing; run the command"):
        bigday_sim.load("run")


@pytest.mark.parametrize("line", ["balance --no-check", "sweep --vary cards.Cake.points=0,9"])
def test_balance_and_sweep_resume_extend_and_refuse(cli, line):
    unbroken = cli(f"{line} --games 2400 --json").json
    cli(f"{line} --games 1001 --out run")
    damage_sums(*[truncate, Path.unlink, str] * 1000)
    for path in Path("run").glob("findings.json"):  # a verdict is shown from these, and not from its sums
        truncate(path)
    assert "again, with this --out" in cli("report run", code=2).err
    assert cli(f"{line} --games 2400 --out run --json").json == unbroken
    assert "holds another run" in cli(f"{line} --games 2400 --out run --seed 1", code=2).err


def test_a_stopped_extension_does_not_show_the_shorter_runs_findings_as_its_own(cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    line = "balance --no-check --out run --games"
    cli(f"{line} 240")
    monkeypatch.setattr(Runner, "play", stop)
    cli(f"{line} 240", code=130)
    assert cli("report run --json").json["games"] == 240
    cli(f"{line} 480", code=130)
    assert "is unfinished" in cli("report run", code=2).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament --games 100 --seed 1", "--seed"),
        ("tournament --games 100 --set cards.Cake.points=1", "rules differ in cards"),
        ("tournament --games 100 random random", "its bots"),
        ("tournament --games 100 --players 3", "--players"),
        ("tournament --games 99", "at least as many --games"),
        ("balance --games 100", "its command"),
    ],
)
def test_a_folder_with_another_run_is_refused_and_left_as_it_was(cli, line, message):
    tournament(games=100, out="run")
    before = files_of("run")
    assert message in cli(f"{line} --out run", code=2).err
    assert files_of("run") == before


def test_a_folder_with_other_files_is_refused_and_left_as_it_was(cli):
    Path("notes").mkdir()
    write("notes/ideas.txt", "more cake")
    assert "holds other files" in cli("tournament --out notes", code=2).err
    assert "is a file" in cli("tournament --out notes/ideas.txt", code=2).err
    assert [path.name for path in Path("notes").iterdir()] == ["ideas.txt"]


def test_a_changed_bot_neither_resumes_nor_replays_but_its_rows_stay_readable(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("mine.py", "def bot(view, rng):\n    return view.moves[0]")
    line = "tournament mine.py:bot random --jobs 1 --out run --games"
    cli(f"{line} 20")
    write("mine.py", "# only a comment\n\ndef bot(view, rng):\n    return view.moves[0]")
    cli(f"{line} 30")
    assert cli("replay run --id 25 --bot mine.py:bot --json").json[0]["over"]
    write("mine.py", "def bot(view, rng):\n    return view.moves[-1]")
    assert "code of mine.py:bot has changed" in cli(f"{line} 40", code=2).err
    assert "has changed" in cli("replay run --id 3 --bot mine.py:bot", code=2).err
    assert len(bigday_sim.load("run").rows()) == 60


def test_a_change_of_behaviour_is_noticed_when_the_code_is_the_same():
    def bot(view, rng):
        return view.moves[int(Path("place.txt").read_text())]

    write("place.txt", "0")
    tournament(bot, "random", games=6, jobs=1, out="run")
    write("place.txt", "-1")
    with pytest.raises(InputError, match="no longer replay the same"):
        tournament(bot, "random", games=8, jobs=1, out="run")
    with pytest.raises(InputError, match="no longer replays as it was stored"):
        bigday_sim.replay("run", 3, bots=[bot])


@pytest.mark.parametrize("name", ["evil.py:bot", "evil:bot", "mcts:playout=evil.py:bot"])
def test_opening_a_run_never_runs_code_from_it(cli, name):
    tournament("random", "balanced", games=10, out="run")
    write("evil.py", "open('ran', 'w')\ndef bot(view, rng): pass")
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["bots"][0]["name"] = name
    Path("run/run.json").write_text(json.dumps(manifest))
    cli("report run")
    assert "evil" in cli("replay run --id 1", code=2).err
    assert not Path("ran").exists()


@pytest.mark.parametrize(("content", "message"), [("", "damaged"), ('{"format": 3}', "upgrade"), ("[]", "damaged")])
def test_a_manifest_that_cannot_be_read_is_never_overwritten(cli, content, message):
    tournament(games=10, out="run")
    Path("run/run.json").write_text(content)
    assert message in cli("tournament --games 10 --out run", code=2).err
    assert Path("run/run.json").read_text() == content


def test_a_four_player_game_takes_under_25_bytes():
    tournament(games="300k", out="run")
    stored = [*Path("run").rglob("*.parquet"), Path("run/sums.sqlite")]
    assert sum(path.stat().st_size for path in stored) / 300_000 < 25
