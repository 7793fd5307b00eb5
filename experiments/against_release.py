"""Times the same commands here and in another checkout, such as the last release, one right after the other.

Each checkout has a cache of its own, with its kernels compiled. No learned weights are kept between timings.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark import with_range
from findings import EXPANSION, expanded

HERE = Path(__file__).parents[1]
ONE_CARD = "name,measure,points\nLive Band,dj + best_men,12\n"
WITH_THE_EXPANSION = "--rules expanded.toml"
ADEPTS = "tournament adept --players 4 --jobs 1"
RATES = {
    "four `adept`, with the expansion": f"{ADEPTS} --games 120k {WITH_THE_EXPANSION}",
    "four heuristics, with the expansion": f"tournament --jobs 1 --games 400k {WITH_THE_EXPANSION}",
    "four heuristics": "tournament --jobs 1 --games 2M",
    "four `adept`": f"{ADEPTS} --games 600k",
    "four heuristics, `last_place`": "tournament --jobs 1 --games 1M --set options.first_player=last_place",
}
VERDICTS = {
    "verdict on one new card": "balance --add band.csv",
    "verdict on the expansion at 2 to 5 players": "balance --add expansion.csv --players 2-5",
}
WARM_UP = "balance --add expansion.csv --games 64 --check-games 64 --check adept:learn=64"


@dataclass(frozen=True)
class Checkout:
    code: Path
    folder: Path

    def prepare(self) -> None:
        (self.folder / "band.csv").write_text(ONE_CARD, encoding="utf-8")
        shutil.copy(EXPANSION, self.folder)
        expanded().save(self.folder / "expanded.toml")
        self._run(WARM_UP)

    def games_a_second(self, command: str) -> float:
        return float(json.loads(self._run(command))["games_per_second"])

    def seconds(self, command: str) -> float:
        for weights in (self.folder / "cache").rglob("*.json"):
            weights.unlink()
        started = time.perf_counter()
        self._run(command)
        return time.perf_counter() - started

    def _run(self, command: str) -> bytes:
        paths = os.pathsep.join([str(self.code), str(self.code / "agents")])
        settings = os.environ | {"PYTHONPATH": paths, "BIGDAY_SIM_CACHE": str(self.folder / "cache")}
        words = [sys.executable, "-m", "bigday_sim", *command.split(), "--json"]
        return subprocess.check_output(words, cwd=self.folder, env=settings, stderr=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other checkout, as `git worktree add` makes it")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the rows whose name matches this pattern")
    parser.add_argument("--repeats", type=int, default=3)
    flags = parser.parse_args()
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        here, other = Checkout(HERE, Path(ours)), Checkout(flags.other.resolve(), Path(theirs))
        here.prepare()
        other.prepare()
        print("| what | here | the other | ratio |\n|---|---|---|---|")
        for commands, measure in (RATES, Checkout.games_a_second), (VERDICTS, Checkout.seconds):
            for name in filter(re.compile(flags.only).search, commands):
                pairs = [(measure(here, commands[name]), measure(other, commands[name])) for _ in range(flags.repeats)]
                now, then = map(list, zip(*pairs, strict=True))
                ratios = [first / second for first, second in pairs]
                print(f"| {name} | {with_range(now)} | {with_range(then)} | {with_range(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
