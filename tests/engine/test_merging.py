"""Blocks that have lost games are merged, and no game can tell."""

import numpy as np
import pytest

from bigday_sim import PlayError, compiled_bot, load_rules
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.kernels import count_legal, nth_legal, random_below, where
from bigday_sim.loading.registry import find_bot

GAMES = 1500
GAINS = {"name": "Spurt", "measure": "gained(guests)", "points": 2}
INCOME = {"name": "Allowance", "measure": "guests", "nudges": 1, "each_round": True}
OBJECTIVE = {"name": "Run", "when": "first", "measure": "longest_run >= 3", "points": 3}
POWER = {"name": "Thrift", "measure": "money", "does": "each round: cash 1"}
LAST_PLACE = {"options.first_player": "last_place"}
ENDLESS = {"cards": [], "happiness.cash": [0] * 60, "options.max_rounds": 40}
"""With a group for each first player, it has more rounds than there are spare blocks for."""


def loaded(setup, bots, results=None):
    runner, jobs = BlockRunner(setup, bots, seed=3), plain_jobs(GAMES)
    jobs["seating"][:, : setup.players] = (np.arange(setup.players) + jobs["column"][:, np.newaxis] // 640) % len(bots)
    runner.load(jobs, 1, results)
    return runner


@pytest.mark.parametrize(
    ("players", "changes"),
    [
        (4, {}),
        (2, LAST_PLACE),
        (5, {"cards": []}),
        (3, {"cards": [GAINS]}),
        (4, LAST_PLACE | {"cards": [GAINS, INCOME, OBJECTIVE, POWER]}),
        (5, LAST_PLACE | ENDLESS),
    ],
)
def test_merged_games_end_as_they_do_on_blocks_of_their_own(players, changes):
    setup = load_rules(changes=changes).for_players(players)
    bots = [find_bot(name, setup.game) for name in ("balanced", "random", "adept:learn=0,noise=5")]
    (merged, _), (apart, _) = plain_results(setup, GAMES), plain_results(setup, GAMES)
    merging, alone = loaded(setup, bots, merged), loaded(setup, bots)
    merging.play()
    alone.play()
    alone.record_standings(apart)
    assert merging.blocks["is_merged"].all() and not alone.blocks["is_merged"].any()
    assert (merged == apart).all() and merging.decisions == alone.decisions


def test_a_fault_in_a_merged_block_names_its_own_game():
    @compiled_bot("big-day")
    def late_cheat(game, rules, mind):
        is_chosen = mind.habits[0] & 63 == 0
        return where(is_chosen & (game.rolls > 11), 95, nth_legal(game, random_below(mind, count_legal(game))))

    setup, reports = load_rules().for_players(4), []
    for results in plain_results(setup, GAMES)[0], None:
        with pytest.raises(PlayError, match="illegal move 95") as fault:
            loaded(setup, [late_cheat], results).play()
        reports.append(str(fault.value))
    assert reports[0] == reports[1]
