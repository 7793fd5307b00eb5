"""No file of the user's is lost, and one that cannot be used gets a sentence."""

import errno
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bigday_sim
from bigday_sim import InputError, load, load_rules, tournament
from bigday_sim.runs.plan import Plan
from bigday_sim.store import export
from support import DATA, ROOT, files_of, finish, start, write

REBALANCE = "rebalance --vary options.start_money=0..2 --aim seats --trials 2 --games 40"
LONG = "x" * 300


@pytest.fixture
def run(monkeypatch):
    """Its rows need three files."""
    monkeypatch.setattr(export, "SPREADSHEET_ROWS", 101)
    return tournament(games=60, out="run")


def fail_to_write(monkeypatch, number):
    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:5])
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(Path, "write_bytes", half)


def test_an_export_does_not_overwrite_a_file_that_was_not_named(run, cli):
    tournament(games=4, out="small").export("rows.csv")
    older = Path("rows.csv").read_text()
    write("rows-2.csv", "my notes")
    ran = cli("report run --export rows.csv", code=2)
    assert "would overwrite rows-2.csv" in ran.err and "greedy-money" in ran.out
    assert [path.read_text() for path in sorted(Path().glob("*.csv"))] == ["my notes", older]


def test_an_export_takes_the_place_of_all_its_earlier_parts_and_of_nothing_else(run):
    assert run.export("rows.csv") == run.export("rows.csv") == list(map(Path, ["rows.csv", "rows-2.csv", "rows-3.csv"]))
    small = tournament(games=4, players=2, out="small")
    small.export("rows-4.csv")
    pd.read_csv("rows-3.csv").to_csv("rows-3.csv", index=False, encoding="utf-8-sig")
    small.export("rows.csv")
    assert sorted(map(str, Path().glob("*.csv"))) == ["rows-3.csv", "rows-4.csv", "rows.csv"]


def test_a_failed_export_leaves_the_good_files(run):
    run.export("rows.csv")
    last = max(Path("run/games").iterdir())
    last.write_bytes(bytes(last.stat().st_size))
    before = files_of(".")
    with pytest.raises(InputError, match="damaged"):
        run.export("rows.csv")
    assert files_of(".") == before


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.ods", "rules.toml"])
def test_an_export_does_not_overwrite_another_kind_of_file(run, name):
    write(name, "mine")
    with pytest.raises(InputError, match=r"ends in \.csv"):
        run.export(name)
    assert Path(name).read_text() == "mine"


@pytest.fixture
def no_games(monkeypatch):
    def play(*_):
        raise AssertionError("a game was played")

    monkeypatch.setattr(Plan, "play", play)


@pytest.mark.parametrize(
    "line",
    [
        f"balance random --game {ROOT / 'docs/examples/bouquet.py'}:bouquet --no-check --cards",
        "tournament --cards",
        "sweep --vary options.start_money=0,1 --cards",
        "balance --add",
        "analyse --playtests",
    ],
    ids=lambda line: f"{line.split()[0]} {line.split()[-1]}",
)
@pytest.mark.parametrize("is_an_export", [False, True], ids=["the user's", "an earlier export"])
def test_an_export_over_an_input_is_refused_before_any_game(cli, no_games, line, is_an_export):
    shutil.copy(ROOT / "docs/examples/bouquet.csv", "input.csv")
    if is_an_export:
        with export.exporting(Path("input.csv")) as files:
            files[Path("input.csv")].write_text("name,measure\nFeast,food")
    before = files_of(".")
    error = cli(f"{line} input.csv --export {Path('input.csv').resolve()}", code=2).err
    assert "would overwrite a file that this command reads" in error and files_of(".") == before


def test_an_export_over_any_other_file_of_the_users_is_refused_before_any_game(cli, no_games):
    write("notes.csv", "my,notes")
    assert "which bigday-sim did not write" in cli("tournament --export notes.csv", code=2).err
    assert files_of(".") == {Path("notes.csv"): b"my,notes"}


def test_an_export_does_not_overwrite_one_that_a_bot_reads(run, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    run.export("rows.csv")
    write("mine.py", "ROWS = open('rows.csv').read()\ndef bot(view, rng):\n    return view.moves[0]")
    with pytest.raises(InputError, match="a file that this command reads"):
        tournament("mine.py:bot", games=2, jobs=1, out="other").export("rows.csv")


def test_a_report_does_not_overwrite_the_users_files(run):
    run.save_report(".")
    run.save_report(".")
    write("summary.json", "mine")
    before = files_of(".")
    with pytest.raises(InputError, match=r"would overwrite summary\.json"):
        run.save_report(".")
    assert files_of(".") == before


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--rules rules.toml --out rules.toml", "a file that this command reads"),
        ("--bot expert:weights=weights.json --out weights.json", "a file that this command reads"),
        ("--out rules.toml", "holds no weights"),
        ("--out text.json", "text.json.checkpoint is not a checkpoint"),
        ("--out arrays.json", "arrays.json.checkpoint is not a checkpoint"),
    ],
)
def test_training_overwrites_neither_its_input_nor_a_file_that_is_not_its_own(cli, flags, told):
    bigday_sim.load_rules().save("rules.toml")
    shutil.copy(DATA / "format-1" / "weights.json", "weights.json")
    write("text.json.checkpoint", "Remember to save about.npy.")
    with Path("arrays.json.checkpoint").open("wb") as file:
        np.savez(file, about="my own model", layer=np.ones(3))
    before = files_of(".")
    assert told in cli(f"train --games 512 --overwrite {flags}", code=2).err
    assert files_of(".") == before


@pytest.mark.parametrize(("flags", "folder"), [("", "."), (" --out run", "run")])
def test_rebalance_keeps_rules_that_were_edited_by_hand(cli, flags, folder):
    first, second = Path(folder, "rebalanced.toml"), Path(folder, "rebalanced-2.toml")
    cli(REBALANCE + flags)
    found = first.read_bytes()
    assert f"rules are in {first}" in cli(REBALANCE + flags).out
    first.write_text("# mine")
    assert f"rules are in {second}" in cli(REBALANCE + flags).out
    assert first.read_text() == "# mine" and second.read_bytes() == found


def test_a_failed_new_bot_leaves_no_file(cli, monkeypatch):
    fail_to_write(monkeypatch, errno.ENOSPC)
    assert "mine.py cannot be written" in cli("new-bot mine", code=1).err and not list(Path().iterdir())


def test_report_shows_a_run_that_is_read_only(run, cli, monkeypatch):
    fail_to_write(monkeypatch, errno.EROFS)
    ran = cli("report run")
    assert "greedy-money" in ran.out and "not rebuilt" in ran.err


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize("line", ["--version", "tournament --games 8"])
def test_output_to_a_full_disk(line):
    process = start(line, preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
    _, error = finish(process, code=1)
    assert error.startswith("Error: The output cannot be written") and error.count("\n") == 1


@pytest.mark.parametrize(
    "line",
    [
        f"tournament --out {LONG}",
        f"tournament --out new/{LONG}/run",
        f"tournament --export {LONG}.csv",
        f"tournament --rules {LONG}",
        f"tournament {LONG}.py:bot",
        *(f"{command} {LONG}" for command in ("report", "replay", "new-bot", "train --out", "play --save")),
    ],
    ids=lambda line: line.replace(LONG, "LONG"),
)
def test_a_name_that_is_too_long(cli, line):
    assert "is too long" in cli(line, code=2).err and not list(Path().iterdir())


def test_a_path_may_start_with_a_tilde(cli, monkeypatch):
    Path("home").mkdir()
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(Path("home").resolve()))
    monkeypatch.setattr(sys, "path", list(sys.path))
    bigday_sim.load_rules().save("~/rules.toml")
    write("home/deck.csv", "name,measure\nFeast,food")
    cli("new-bot ~/mine")
    cli("tournament ~/mine.py:mine random --games 4 --jobs 1 --rules=~/rules.toml --cards=~/deck.csv --out=~/run")
    cli("report ~/run --export=~/rows.csv")
    load("~/run").save_report("~/report")
    tournament(games=4, out="~/other").export("~/other.csv")
    write("home/game.txt", bigday_sim.replay("~/other", 1).to_text())
    cli("replay ~/game.txt")
    assert list(Path().iterdir()) == [Path("home")]
    assert all(Path("home", name).exists() for name in ("rows.csv", "report", "other.csv"))


def test_a_run_goes_on_among_the_files_that_macos_adds(run):
    for path in list(Path("run").rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
    assert tournament(games=80, out="run").to_dict()["games_played_now"] == 20
    assert len(load("run").rows()) == 320


def test_rows_are_chosen_by_any_collection(run):
    for games in np.arange(3), pd.Series([0, 1, 2]), (game for game in range(3)), np.arange(3.0), {2, 1, 0}:
        assert run.rows(game=games).equals(run.rows(game=range(3)))
    assert len(run.rows(game=np.int64(59), bot=np.array(["balanced"]))) == 1
    assert run.rows(game=[]).empty and run.rows(seat=[300]).empty and len(run.rows(win=1, game=range(0, 9, 2))) > 0
    for wrong, told in ({"game": "3"}, "holds numbers"), ({"bot": ["balanced", "balancd"]}, "did you mean"):
        with pytest.raises(InputError, match=told):
            run.rows(**wrong)


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_another_program_holds_is_waited_for_or_left_as_it_was(refusals, monkeypatch):
    load_rules().save("rules.toml")
    before, replace, left = Path("rules.toml").read_text(), Path.replace, iter(range(refusals))

    def as_on_windows(path, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    changed = load_rules(changes={"options.start_money": 2})
    if refusals == 2:
        changed.save("rules.toml")
    else:
        with pytest.raises(InputError, match=r"rules.toml cannot be written: .* such as Excel has it open. Close it"):
            changed.save("rules.toml")
    assert Path("rules.toml").read_text() == (changed.text if refusals == 2 else before)
    assert [path.name for path in Path().iterdir()] == ["rules.toml"]


def test_a_held_file_in_a_runs_folder_is_named(cli, monkeypatch):
    replace = Path.replace

    def as_on_windows(path, target):
        if Path(target).name == "report.html":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert f"{Path('run/report.html')} cannot be written" in cli("tournament --games 96 --out run", code=2).err
