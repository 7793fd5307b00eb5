"""A plan means the same to a worker whose processor has another number of lanes."""

import subprocess
import sys
from pathlib import Path

from bigday_sim import load_rules
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.loading.pickling import dumps
from bigday_sim.runs.plan import Plan
from support import ROOT

OTHER_WIDTH = 48 - WIDTH
WORKER = f"""
import pickle
from bigday_sim.compiler import cpu
cpu.WIDTH = {OTHER_WIDTH}
from bigday_sim.compiler.layout import allocate
mechanics = pickle.load(open("plan", "rb")).rules.game.mechanics
print(allocate(mechanics.state)["games"].shape[1], mechanics.start.__globals__["WIDTH"])
"""


def test_a_users_game_is_laid_out_again_for_the_workers_lanes():
    game = f"{ROOT / 'docs/examples/pig.py'}:pig"
    Path("plan").write_bytes(dumps(Plan(load_rules(game=game), (), 2, 0)))
    worker = subprocess.run([sys.executable, "-c", WORKER], capture_output=True, text=True, check=True)
    assert worker.stdout.split() == [str(OTHER_WIDTH)] * 2
