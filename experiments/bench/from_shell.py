"""What is measured on whole commands. Peak memory and Ctrl-C need a POSIX system."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bench.in_process import seconds_for


def start(*words: object, **env: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "bigday_sim", "tournament", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | env)


def facts_of(process: "subprocess.Popen[bytes]") -> dict[str, Any]:
    return json.loads(process.communicate()[0])


def games_a_second(*words: object, copies: int = 1, **env: str) -> float:
    """Summed over copies of the command that run at once."""
    processes = [start(*words, "--json", **env) for _ in range(copies)]
    return sum(facts_of(process)["games_per_second"] for process in processes)


def seconds_for_1000_games(**env: str) -> float:
    return seconds_for(lambda: start("--games", 1000, **env).communicate())


def seconds_for_the_first_run() -> float:
    with TemporaryDirectory() as cache:
        return seconds_for_1000_games(BIGDAY_SIM_CACHE=cache)


def seconds_to_answer_ctrl_c() -> float:
    process = start("mcts:sims=1000000")
    time.sleep(2.5)
    process.send_signal(signal.SIGINT)
    return seconds_for(process.communicate)


class LargeRun(NamedTuple):
    seconds: float
    peak_megabytes: float
    bytes_a_game: float


def large_run(games: int) -> LargeRun:
    with TemporaryDirectory() as folder:
        process = start("--games", games, "--out", folder, "--json")
        assert process.stdout
        seconds = json.load(process.stdout)["seconds"]
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return LargeRun(seconds, peak / 1e6, size / games)
