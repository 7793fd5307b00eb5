"""What several tests share."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pandas as pd
import pytest

import bigday_sim
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.engine.stepping import Stepper
from bigday_sim.loading.registry import find_bot

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
EXPANSION = ROOT / "docs/examples/expansion.csv"
ABILITIES = ROOT / "docs/examples/abilities.csv"
HEURISTICS = ("greedy-money", "chapel-rusher", "service-hoarder", "balanced")
COMMAND = [sys.executable, "-m", "bigday_sim"]
ONE_MOVE_FROM_A_WIN = """
    players 2
    set happiness.cash = [0]
    set party.best_men = {circles = 1, points = 1}
    set party.bridesmaids = {circles = 1, points = -5}
    card Cake
    roll G6 G6 P1 P6 B1 B6
"""
PATIENCE = 90
"""Seconds to wait for something that must happen. It catches a hang, and is no measure of speed."""


def write(name, text):
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8", newline="\n")
    return str(name)


def start(line, env=None, **more):
    """`bigday-sim` as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *line.split()], env=os.environ | (env or {}), **pipes, **more)


def finish(process, code=0):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == code, err
    return out, err


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def rows_of(folder):
    return pd.read_parquet(Path(folder, "games")).astype({"bot": str})


def files_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"}


def findings(result):
    """A result's JSON without what depends on the clock, or on how it was asked for."""
    facts = result if isinstance(result, dict) else result.to_dict()
    kept = {k: v for k, v in facts.items() if k not in ("seconds", "games_per_second", "games_played_now", "command")}
    if "by_players" in kept:
        kept["by_players"] = [findings(each) for each in kept["by_players"]]
    return kept


def assert_has_all_of(new, old):
    """Later releases may add keys, and reword a sentence."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_has_all_of(new[key], new[key] if key in ("sentence", "aim") else value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_has_all_of(*pair)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old)


def assert_keeps_the_verdict(new, old):
    """Every figure, flag and fix of a format 1 verdict. Outer flags now hold strong play's and each size's too."""
    worked_out_again = ("flags", "undecided", "findings", "caveats", "fixes", "cards", "strong", "by_players")
    assert_has_all_of(new, {key: old[key] for key in old if key not in (*worked_out_again, "comparisons")})
    assert set(old["flags"]) <= set(new["flags"]) and set(old["undecided"]) <= {*new["flags"], *new["undecided"]}
    assert {(each["card"], each["flag"]) for each in old["findings"]} <= {
        (f["card"], f["flag"]) for f in new["findings"]
    }
    strong_cards = {card["name"]: card["flags"] for card in (old.get("strong") or {}).get("cards", ())}
    for card, before in zip(new["cards"], old["cards"], strict=True):
        assert_has_all_of(
            card, {key: before[key] for key in before if key not in (*worked_out_again, "swing_corrected_ci")}
        )
        if "by_players" not in old:
            assert set(card["flags"]) == {*before["flags"], *strong_cards.get(card["name"], ())}
    for fix, before in zip(new.get("fixes") or (), old.get("fixes") or (), strict=True):
        assert_has_all_of(fix, {key: before[key] for key in ("card", "flag", "set", "confirmed")})
    for pair in zip(new.get("by_players", ()), old.get("by_players", ()), strict=True):
        assert_keeps_the_verdict(*pair)
    if old.get("strong"):
        assert_keeps_the_verdict(new["strong"], old["strong"])


def position(text):
    return bigday_sim.replay(write("position.txt", text)).position


def legal(view):
    return sorted(map(str, view.moves))


def next_move(bot, record, seed=0):
    """What a bot does in the position that a record, or a view, has reached."""
    view = position(record) if isinstance(record, str) else record
    runner = BlockRunner(view.game_setup, [find_bot(bot, view.game_setup.game)], seed)
    runner.start_from(view)
    runner.load(plain_jobs(1), 1)
    (stepper := Stepper(runner)).step()
    return next(move.text for move in view.moves if move.id == stepper.last_moves[0, 0])
