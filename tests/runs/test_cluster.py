"""A real Dask scheduler and worker processes, on loopback, in a folder of their own."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

from bigday_sim import load_rules, tournament
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs import cluster as cluster_module
from support import DATA, findings, finish, rows_of, start, wait_until, write

BOTS = """
    import pathlib, time
    from bigday_sim import compiled_bot
    from bigday_sim.kernels import count_legal, nth_legal
    from neighbour import pick

    def plain(view, rng):
        while pathlib.Path("hold").exists():
            pathlib.Path("held").touch()
            time.sleep(0.02)
        return pick(view.moves, rng)

    @compiled_bot("big-day")
    def last(game, rules, mind):
        return nth_legal(game, count_legal(game) - 1)
"""


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.launch("scheduler", "scheduler", "--port", "0", "--scheduler-file", "../scheduler.json")
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def launch(self, name, *words):
        (self.folder / name).mkdir(exist_ok=True)
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        command = [sys.executable, "-m", "dask", *words, *loopback]
        self.processes.append(subprocess.Popen(command, cwd=self.folder / name, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, *names):
        workers = [self.launch(name, "worker", self.address, "--nthreads", "1", "--no-nanny") for name in names]
        with Client(self.address) as client:
            client.wait_for_workers(len(names), timeout=60)
        return workers


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_cluster_gives_the_rows_of_a_local_run_though_a_worker_is_killed(cluster, cli):
    doomed, _ = cluster.add_workers("doomed", "spared")
    (cluster.folder / "doomed" / "hold").touch()
    write("bots.py", BOTS)
    write("neighbour.py", "def pick(moves, rng):\n    return moves[rng.integers(len(moves))]")
    line = "tournament bots.py:plain bots.py:last balanced --games 400 --move-timeout 100 --json"
    run = start(f"{line} --out remote --cluster {cluster.address}")
    wait_until((cluster.folder / "doomed" / "held").exists)
    doomed.kill()
    remote, local = json.loads(finish(run)[0]), json.loads(finish(start(f"{line} --out local --jobs 1"))[0])
    assert findings(remote) == findings(local) and rows_of("remote").equals(rows_of("local"))

    shutil.copytree(DATA / "bots", "bots")
    line = "compare bots/v1/bot.py:bot bots/v2/bot.py:bot --json"
    assert cli(f"{line} --cluster {cluster.address}").json == cli(f"{line} --jobs 1").json

    line = "balance --games 480 --no-check --json"
    assert cli(f"{line} --cluster {cluster.address}").json == cli(line).json


def test_a_cluster_that_grows_is_used_whole(cluster):
    cluster.add_workers("first")
    (cluster.folder / "first" / "hold").touch()
    write("bots.py", BOTS)
    write("neighbour.py", "def pick(moves, rng):\n    return moves[0]")
    run = start(f"tournament bots.py:plain balanced --games 400 --move-timeout 100 --cluster {cluster.address}")
    wait_until((cluster.folder / "first" / "held").exists)
    later = [cluster.folder / name for name in ("second", "third")]  # one worker is given only two tasks
    for folder in later:
        folder.mkdir()
        (folder / "hold").touch()
    cluster.add_workers(*(folder.name for folder in later))
    try:
        wait_until(lambda: all((folder / "held").exists() for folder in later))
    finally:
        for hold in list(cluster.folder.glob("*/hold")):
            hold.unlink()
        finish(run)


def test_a_module_that_a_bot_imports_inside_a_move_is_sent_to_the_cluster(cluster, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    cluster.add_workers("elsewhere")
    Path("mine/parts").mkdir(parents=True)
    write("mine/late.py", "def bot(view, rng):\n    from parts.choice import pick\n    return pick(view.moves)")
    write("mine/parts/choice.py", "from .places import LAST\ndef pick(moves):\n    return moves[LAST]")
    write("mine/parts/places.py", "from far import LAST")
    write("mine/far.py", "LAST = -1")
    bot = find_bot("mine/late.py:bot", load_rules().game)
    expected = tournament(lambda view, rng: view.moves[-1], "random", games=8, jobs=1).bots.mean_score.tolist()
    shutil.rmtree("mine")  # the worker is on this machine, and would otherwise find the folder
    assert tournament(bot, "random", games=8, cluster=cluster.address).bots.mean_score.tolist() == expected

    monkeypatch.syspath_prepend(".")
    write("beside_the_notebook.py", "LAST = -1")
    notebook = {"__name__": "__main__"}
    exec("def bot(view, rng):\n    from beside_the_notebook import LAST\n    return view.moves[LAST]", notebook)
    assert tournament(notebook["bot"], "random", games=8, cluster=cluster.address).bots.mean_score.tolist() == expected


def test_workers_of_another_version_are_refused(cluster, cli, monkeypatch):
    (cluster.folder / "old" / "bigday_sim").mkdir(parents=True)
    (cluster.folder / "old" / "bigday_sim" / "__init__.py").write_text("__version__ = '0.0.1'")
    cluster.add_workers("old")
    assert "has bigday-sim 0.0.1; install" in cli(f"tournament --cluster {cluster.address} --out run", code=2).err
    monkeypatch.setattr(cluster_module, "PYTHON", "3.99")
    assert "; use Python 3.99 on every worker" in cli(f"tournament --cluster {cluster.address} --out run", code=2).err
    assert not Path("run").exists()


def test_a_scheduler_that_does_not_answer():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        _, error = finish(start(f"tournament --cluster tcp://127.0.0.1:{deaf.getsockname()[1]}"), code=2)
    assert "no Dask scheduler answers" in error and "Traceback" not in error
