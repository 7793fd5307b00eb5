"""Each way for a run to stop, made to happen to a real process."""

import os
import signal
import subprocess
import sys
import textwrap
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import bigday_sim
from support import PATIENCE, ROOT, finish, rows_of, start, wait_until, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals and limits")

BOT = """
    import os, pathlib, time

    def bot(view, rng):
        while pathlib.Path("slow").exists() and len(os.listdir("run/games")) > 1:
            pathlib.Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.02)
        return view.moves[rng.integers(len(view.moves))]
"""
LINE = "tournament mine.py:bot random --games 300 --jobs 2 --move-timeout 100 --out"


@pytest.fixture
def held_run():
    """A run in two worker processes, which has stored a little and is now held up by its bot."""
    write("mine.py", BOT)
    Path("slow").touch()
    process = start(f"{LINE} run", start_new_session=True)
    wait_until(lambda: len(list(Path().glob("waiting-*"))) == 2)
    yield process, psutil.Process(process.pid).children(recursive=True)
    process.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def kill_a_worker(process):
    os.kill(int(next(Path().glob("waiting-*")).name.removeprefix("waiting-")), signal.SIGKILL)


@pytest.mark.parametrize(
    ("stop", "code", "message"),
    [(ctrl_c, 130, "goes on from"), (lambda process: process.kill(), -9, ""), (kill_a_worker, 1, "A worker failed")],
    ids=["Ctrl-C", "kill -9", "a dead worker"],
)
def test_no_worker_is_left_and_the_same_command_ends_with_the_same_rows(held_run, cli, stop, code, message):
    process, workers = held_run
    assert "in use by a live run" in cli(f"{LINE} run", code=2).err
    stop(process)
    _, error = finish(process, code)
    assert message in error and "Traceback" not in error
    wait_until(lambda: all(map(is_gone, workers)))
    Path("slow").unlink()
    assert 0 < cli(f"{LINE} run --jobs 1 --json").json["games_played_now"] < 300
    cli(f"{LINE} unbroken --jobs 1")
    assert rows_of("run").equals(rows_of("unbroken"))


def test_ctrl_c_is_answered_inside_a_search_that_would_take_hours():
    process = start("tournament mcts:sims=1000000,playout=expert --games 1k --out run", start_new_session=True)
    wait_until(Path("run/games").exists)
    busy = psutil.Process(process.pid)
    so_far = busy.cpu_times().user
    wait_until(lambda: busy.cpu_times().user > so_far + 1)
    ctrl_c(process)
    assert "Stopped" in finish(process, 130)[1]


def children_of(process, word):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if word in " ".join(child.cmdline()):
                found.append(child)
    return found


@pytest.mark.parametrize("starting", ["resource_tracker", "popen_loky_posix"])
def test_ctrl_c_while_the_workers_start_prints_no_traceback(starting):
    write("mine.py", BOT)
    process = start("tournament mine.py:bot random --games 1M --jobs 2", start_new_session=True)
    wait_until(lambda: children_of(process, starting))
    children = children_of(process, "")
    ctrl_c(process)
    out, error = finish(process, 130)
    assert error.endswith("Stopped.\n") and "Traceback" not in out + error
    wait_until(lambda: all(map(is_gone, children)))


def test_ctrl_c_waits_until_a_worker_has_been_sent_what_it_needs():
    """The progress bar's thread may get the signal, though the main thread has blocked it."""
    script = """
        import os, signal, threading, time
        from joblib.externals.loky.backend import fork_exec
        from bigday_sim.cli.main import main

        def interrupted(*arguments, start=fork_exec.fork_exec, **keywords):
            worker = start(*arguments, **keywords)
            if "popen_loky_posix" in " ".join(map(os.fsdecode, arguments[0])):
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(0.2)
            return worker

        fork_exec.fork_exec = interrupted
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        main()
    """
    write("mine.py", BOT)
    line = [sys.executable, "-c", textwrap.dedent(script), "tournament", "mine.py:bot", "--jobs", "2"]
    out, error = finish(subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True), 130)
    assert error.endswith("Stopped.\n") and "Traceback" not in out + error


def test_a_process_that_compiles_ends_with_its_parent():
    """The kernel's module never finishes loading in that process, so it cannot end because its work is done."""
    write("stuck.py", "import os, time\nwhile 'PARENT' in os.environ:\n    time.sleep(1)\ndef kernel(): pass")
    script = """
        import os, stuck, time
        from bigday_sim.compiler.processes import CompilerProcess
        os.environ["PARENT"] = "yes"
        compiler = CompilerProcess(stuck.kernel, "kernel")
        open("started", "w")
        time.sleep(1000)
    """
    process = subprocess.Popen([sys.executable, write("script.py", script)], stderr=subprocess.DEVNULL)
    try:
        wait_until(Path("started").exists)
        (compiler,) = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)  # to the parent alone, as a notebook or a job runner sends it
        wait_until(lambda: is_gone(compiler))
    finally:
        process.kill()
        process.wait()


def test_ctrl_c_in_play_saves_a_game_with_its_secrets():
    game = f"{ROOT / 'docs/examples/kuhn.py'}:kuhn"
    process = start(f"play random --game {game} --seed 1", stdin=subprocess.PIPE, start_new_session=True)
    assert any("1)" in line for line in process.stdout)  # the menu of moves
    assert "hand 1" not in Path("game.txt").read_text()
    ctrl_c(process)
    process.wait(PATIENCE)
    assert "Traceback" not in finish(process, 130)[1]
    assert [len(hand) for hand in bigday_sim.replay("game.txt", game=game).position.hand] == [1, 1]


def test_a_disk_that_takes_no_more_stops_the_run_and_loses_nothing(cli):
    import resource

    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    cli("tournament --games 100k --out unbroken")
    _, error = finish(start("tournament --games 100k --out run", preexec_fn=small_files_only), code=1)
    assert "Make room" in error and "Traceback" not in error
    assert "unfinished" in repr(bigday_sim.load("run")) and len(rows_of("run"))
    assert cli("tournament --games 100k --out run --json").json["games_played_now"] < 100_000
    assert rows_of("run").equals(rows_of("unbroken"))
