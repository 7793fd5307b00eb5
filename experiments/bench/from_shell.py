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

TOURNAMENT = [sys.executable, "-m", "bigday_sim", "tournament"]
WITH_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
"""A child's peak starts at its parent's size, so the parent must be this small program and not the benchmark."""


def start(*words: object, **env: str) -> "subprocess.Popen[bytes]":
    command = [*TOURNAMENT, *map(str, words)]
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
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its child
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
        command = [sys.executable, "-c", WITH_PEAK_MEMORY, *TOURNAMENT, f"--games={games}", "--out", folder, "--json"]
        facts, peak = subprocess.check_output(command, stderr=subprocess.DEVNULL).strip().rsplit(b"\n", 1)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return LargeRun(json.loads(facts)["seconds"], int(peak) / 1e6, size / games)
