"""Every result can be kept with `pickle`, and opened in another process."""

import pickle
import subprocess
import sys

import pytest

from bigday_sim import analyse, balance, compare, load, rebalance, review, solve, sweep, tournament, tune
from support import DATA, ONE_MOVE_FROM_A_WIN, write

pytestmark = pytest.mark.usefixtures("without_plots")

MONEY = {"options.start_money": [0, 1]}
STUDIES = {
    "tournament": lambda: tournament(lambda view, rng: view.moves[0], "random", games=4, jobs=1, out="run"),
    "several tables": lambda: tournament(games=12, players="2-3"),
    "compare": lambda: compare("balanced", "random"),
    "balance": lambda: balance(games=240, check=False, out="balance"),
    "roster": lambda: balance("random", game="dice-duel", games=240, check=False),
    "sweep": lambda: sweep(vary=MONEY, games=48),
    "rebalance": lambda: rebalance(vary=MONEY, aims=["seats"], trials=2, games=48, check=False),
    "tune": lambda: tune("balanced", "random", vary={"money": "0..300"}, trials=2, games=8),
    "analyse": lambda: analyse("balanced", "random", games=48, players=2),
    "review": lambda: review(write("game.txt", ONE_MOVE_FROM_A_WIN + "P1 party"), playouts=20),
    "solve": lambda: solve(game="ship-captain-crew"),
}


@pytest.mark.parametrize("study", STUDIES)
def test_a_result_is_the_same_after_pickling(study):
    result = STUDIES[study]()
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_dict() == result.to_dict() and repr(copy) == repr(result)


def test_a_pickled_run_of_format_1_outlasts_the_process_that_opened_it():
    script = "import bigday_sim, pickle, sys; sys.stdout.buffer.write(pickle.dumps(bigday_sim.load(sys.argv[1])))"
    folder = DATA / "format-1" / "tournament"
    pickled = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, check=True).stdout
    assert pickle.loads(pickled).rows().equals(load(folder).rows())
