"""The workbench's verdicts, results and games, with no browser."""

import os
import shutil
from pathlib import Path
from threading import Event

import pytest

from bigday_sim import InputError, balance, tournament
from bigday_sim.workbench.job import Job
from bigday_sim.workbench.verdicts import Colour, Judging, Stage
from bigday_sim.workbench.workbench import Task, Workbench
from support import EXPANSION, PATIENCE, ROOT, write
from workbench.editing import opened, with_cell

JUDGING = Judging([2, 3], 24, "adept:learn=200")


def started(project, judging):
    bench = Workbench(project, judging)
    bench.start()
    return bench


def finished(bench):
    for job in filter(None, [bench.verdicts.job, bench.game_job, *bench.jobs.values()]):
        assert job.wait(PATIENCE)
    bench.look()
    return bench


@pytest.fixture
def judged(monkeypatch):
    """The number of players of each run of `balance`."""
    runs = []
    monkeypatch.setattr(
        "bigday_sim.workbench.verdicts.balance", lambda **given: runs.append(given["players"]) or balance(**given)
    )
    return runs


@pytest.fixture
def no_verdicts(monkeypatch):
    monkeypatch.setattr("bigday_sim.workbench.verdicts.Verdicts._judge", lambda *given: None)


def test_a_cancelled_job_stops_playing():
    has_begun = Event()
    job = Job(lambda: has_begun.set() or tournament(games="1000M"))
    assert has_begun.wait(PATIENCE)
    job.cancel()
    assert job.wait(PATIENCE) and job.result is None and not job.error


def test_a_verdict_is_of_the_rules_as_they_stand_and_only_what_an_edit_touches_is_played_again(judged):
    deck = write("deck.csv", "name,measure,copies\nCake,cake,\nBand,dj,\nOld,food,0\n")
    project = opened(cards=deck)
    verdicts = finished(started(project, JUDGING)).verdicts
    first = {players: verdicts.at(players) for players in (2, 3)}
    assert first[3].run.stage.is_strong and sorted(judged) == [2, 2, 3, 3]

    judged.clear()
    project.edit(with_cell(with_cell(project.draft, 0, text="Most cake wins."), 2, points="9"))
    assert verdicts.job.wait(PATIENCE) and not judged and verdicts.at(3) is first[3]
    project.edit(with_cell(project.draft, 1, copies="2p: 2"))
    assert verdicts.at(2) is None and verdicts.at(3) is first[3]
    assert verdicts.job.wait(PATIENCE) and judged == [2, 2]

    project.edit(project.draft.edited(typed={"options.start_money": "0, 1"}))
    running = verdicts.job
    project.edit(with_cell(project.draft, 0, points="?"))
    assert running.cancelled and verdicts.at(2) is None
    project.undo()
    assert verdicts.job.wait(PATIENCE) and "options.start_money" in verdicts.refusal_at(3)

    project.restore("Start")
    assert verdicts.job.wait(PATIENCE)
    judged.clear()
    again = finished(started(opened(cards=deck), JUDGING)).verdicts
    assert (
        not judged and again.at(3).cards == first[3].cards and again.at(3).document.verdict == first[3].document.verdict
    )


def test_no_light_is_green_before_strong_play_and_a_report_plays_nothing_again(monkeypatch):
    monkeypatch.setattr("bigday_sim.workbench.verdicts.Stage", lambda games, is_strong: Stage(8000, False))
    verdicts = finished(
        started(opened(cards=write("deck.csv", "name,measure\nCake,cake\nDJ,dj\nFood,food\n")), Judging([2]))
    ).verdicts
    assert verdicts.at(2).light("Cake")[:2] == (Colour.GREY, "no flag yet")
    monkeypatch.setattr("bigday_sim.runs.workers.Task.play", None)
    assert b"Cake" in verdicts.report(verdicts.at(2))


@pytest.mark.parametrize(
    ("deck_file", "runs", "shown_meanwhile"),
    [
        (None, ["3p 24", "2p 24", "3p 24 strong", "2p 24 strong"], [None, None, "3p 24", "2p 24"]),
        (
            EXPANSION,
            ["3p 12", "2p 12", "3p 24", "3p 24 strong", "2p 24", "2p 24 strong"],
            [None, None, "3p 12", "3p 24", "2p 12", "2p 24"],
        ),
    ],
    ids=["quick", "slow"],
)
def test_only_a_slow_deck_is_first_judged_on_fewer_games(monkeypatch, deck_file, runs, shown_meanwhile):
    def named(run):
        return f"{run.players}p {run.stage.games}" + (" strong" if run.stage.is_strong else "")

    def noting(verdicts, run):
        asked.append(named(run))
        shown.append((so_far := verdicts.at(run.players)) and named(so_far.run))
        return result

    asked, shown, result = [], [], balance(games=12, players=2, check=False)
    monkeypatch.setattr("bigday_sim.workbench.verdicts.FIRST_GAMES", 12)
    monkeypatch.setattr("bigday_sim.workbench.verdicts.Verdicts._balance", noting)
    finished(started(opened(cards=shutil.copy(deck_file, "deck.csv")) if deck_file else opened(), JUDGING))
    assert (asked, shown) == (runs, shown_meanwhile)


@pytest.mark.usefixtures("no_verdicts")
def test_the_last_result_outlasts_a_stop_a_typo_and_a_restart():
    bench = started(opened(), JUDGING)
    bench.run_tournament(["balanced", "random"], 2, "200", "0")
    first = finished(bench).answers[Task.TOURNAMENT]
    bench.run_tournament(["balanced"], 2, "lots", "0")
    assert "'lots'" in finished(bench).jobs[Task.TOURNAMENT].error
    bench.run_tournament(["balanced"], 2, "1000M", "0")
    bench.jobs[Task.TOURNAMENT].cancel()
    assert finished(bench).answers[Task.TOURNAMENT] is first

    bench = started(opened(), JUDGING)
    again = bench.answers[Task.TOURNAMENT]
    assert again.shown.pictures == first.shown.pictures and bench.is_current(again.shown.rules)
    assert first.shown.document.tables[0].rows[0][1] in again.report().decode()
    write("mine.py", "open('ran', 'w')\ndef bot(view, rng):\n    return view.moves[0]\n")
    with pytest.raises(InputError, match="not an installed bot"):
        bench.run_tournament(["mine.py:bot"], 2, "10", "0")
    assert not Path("ran").exists()


@pytest.mark.usefixtures("no_verdicts")
def test_a_users_game_is_loaded_again_with_the_edits_kept():
    def rewrite(old, new):
        code.write_text(code.read_text().replace(old, new))
        os.utime(code, ns=(0, code.stat().st_mtime_ns + 1))
        bench.look_at_files()

    for name in "bouquet.py", "bouquet.csv":
        shutil.copy(ROOT / "docs/examples" / name, name)
    code, project = Path("bouquet.py"), opened(game="bouquet.py:bouquet")
    bench = started(project, Judging([], game="bouquet.py:bouquet"))
    project.edit(with_cell(project.draft, 0, points="5").edited(typed={"options.deals": "3"}))
    digest = bench.digest
    rewrite("points += cards.points[flower]", "points += 2 * cards.points[flower]")
    assert not bench.is_current(digest)
    rewrite('"hand_size": (5, 2, 10)', '"hand_size": (6, 2, 10), "vases": (1, 1, 2)')
    assert project.draft.fields == {"options.hand_size": "6", "options.vases": "1", "options.deals": "3"}
    rewrite('"deals": (2, 1, 5)', '"deals": (2, 1, 2)')
    assert project.draft.faults == ["options.deals must be at most 2, not 3."]
    rewrite("def score(", "def score((")
    assert "SyntaxError" in bench.code.error and project.draft.rows[0].cells["points"] == "5"
