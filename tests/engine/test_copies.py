"""A copy or a pickle is a game of its own, which goes on as the original does."""

import copy
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import bigday_sim
from bigday_sim import Batch, InputError
from bigday_sim.rl import GymnasiumEnv, PettingZooEnv
from support import ROOT, write

GO_ON = """
    import numpy as np
    from bigday_sim import Batch
    from bigday_sim.rl import GymnasiumEnv

    def step(game):
        '''Makes the last legal move, starts again after the end, and gives what is then seen.'''
        if isinstance(game, Batch):
            game.reset() if game.done.all() else game.step(game.nth_legal(np.maximum(game.legal_counts - 1, 0)))
            return game.observe().features.tolist(), game.seat.tolist(), game.wins.tolist()
        if isinstance(game, GymnasiumEnv):
            seen, _, over, _, _ = game.step(np.flatnonzero(game.action_masks())[-1])
        else:
            game.step(np.flatnonzero(game.last()[0]["action_mask"])[-1])
            seen, _, over, _, _ = game.last()
        if over:
            game.reset()
        return seen["observation"].tolist()

    def go_on(game, steps=80):
        return [step(game) for _ in range(steps)]
"""
script = {}
exec(textwrap.dedent(GO_ON), script)
go_on = script["go_on"]


def under_way():
    def wary(view, rng):
        return view.moves[rng.integers(len(view.moves))]

    envs = [PettingZooEnv(2), GymnasiumEnv(["random", wary, "mcts:sims=8"]), GymnasiumEnv(game="dice-duel")]
    for env in envs:
        env.reset(seed=3)
    games = [Batch(40, 2, seed=2**62 + 5), Batch(3, game="dice-duel", seed=1), *envs]
    for game in games:
        go_on(game, 3)
    return games


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_goes_on_alike_and_leaves_the_original_alone(duplicate):
    for game in under_way():
        game.mine = "kept"
        other = duplicate(game)
        assert go_on(other, 12) == go_on(game, 12) and other.mine == "kept"


def test_all_that_users_hold_goes_on_in_another_process():
    games, record = under_way(), bigday_sim.replay(id=3, bots=["random", "balanced"])
    rules = bigday_sim.load_rules(game=f"{ROOT / 'docs/examples/pig.py'}:pig", changes={"options.goal": 9})
    games.append(Batch(2, rules=rules))
    tuning = bigday_sim.tune("balanced", trials=1, games=8)
    held = {
        "record": record,
        "view": record.steps[2].before,
        "positions": games[1].observe(),
        "rules": record.rules,
        "tournament": bigday_sim.tournament(games=8),
        "tuning": tuning,
    }
    look = """[
        record.to_text(), str(view.after(view.moves[0])), view.scores, positions.features.tolist(),
        positions[1].scores, Batch(2, rules=rules).scores.tolist(), tournament.to_dict(),
        bigday_sim.tournament(tuning.bot, "random", games=8).bots.to_dict(),
    ]"""
    Path("sent").write_bytes(pickle.dumps((games, held)))
    write("other.py", GO_ON)
    with Path("other.py").open("a") as file:
        file.write("import pickle, bigday_sim\ngames, held = pickle.load(open('sent', 'rb'))\nglobals().update(held)\n")
        file.write(f"pickle.dump((list(map(go_on, games)), {look}), open('back', 'wb'))\n")
    subprocess.run([sys.executable, "other.py"], check=True)
    expected = list(map(go_on, games)), eval(look, globals() | held)
    assert pickle.loads(Path("back").read_bytes()) == expected


def test_a_pickle_with_another_number_of_lanes_is_refused():
    batch, positions = Batch(1), Batch(1).observe()
    batch._runner.blocks = batch._runner.blocks[["status", "minds"]]
    positions.block_states = positions.block_states[["seat"]]
    for held in batch, positions:
        with pytest.raises(InputError, match="another vector width"):
            pickle.loads(pickle.dumps(held))


def test_unseeded_environments_deal_different_games():
    def first_sight():
        env = PettingZooEnv()
        env.reset()
        return env.last()[0]["observation"].tobytes()

    assert len({first_sight() for _ in range(4)}) > 1


@pytest.mark.filterwarnings("ignore:An illegal action")
def test_gymnasium_makes_it_by_its_id_and_truncates_an_episode_that_is_stuck():
    env = gymnasium.make("bigday_sim.rl:bigday_sim/BigDay-v0", opponents=["random"])
    seen, _ = env.reset(seed=0)
    assert not any(env.step(15)[3] for _ in range(499))
    env.step(np.flatnonzero(seen["action_mask"])[0])
    assert [env.step(15)[2:4] for _ in range(500)] == [(False, False)] * 499 + [(False, True)]
