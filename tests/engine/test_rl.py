import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from bigday_sim import InputError
from bigday_sim.rl import GymnasiumEnv, PettingZooEnv

GAMES = ["big-day", "ship-captain-crew", "dice-duel"]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice on taste


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_checks(game):
    api_test(PettingZooEnv(game=game), num_cycles=200)
    seed_test(lambda: PettingZooEnv(game=game), num_cycles=50)


@pytest.mark.parametrize("game", GAMES)
def test_gymnasiums_own_check(game):
    check_env(GymnasiumEnv(game=game))


def test_a_random_learner_wins_its_share_against_random_bots_and_little_against_good_ones():
    def mean_reward(opponent, games):
        env, rng, total = GymnasiumEnv(opponent), np.random.default_rng(0), 0
        for seed in range(games):
            (seen, _), over = env.reset(seed=seed), False
            while not over:
                seen, reward, over, _, info = env.step(rng.choice(np.flatnonzero(seen["action_mask"])))
                assert not info["illegal"]
                total += reward
        return total / games

    assert 0.3 < mean_reward("random", 50) < 0.7 and mean_reward("expert", 10) < 0.2


def test_an_illegal_action_never_changes_the_game():
    env = PettingZooEnv()
    env.reset(seed=0)
    with pytest.raises(InputError, match="action_mask"):
        env.step(15)
    env = GymnasiumEnv()
    before, _ = env.reset(seed=0)
    after, *_, info = env.step(15)
    assert info["illegal"] and (after["observation"] == before["observation"]).all()


@pytest.mark.parametrize("mode", ["human", "ansi"])
def test_an_environment_for_a_human_prints_each_position_by_itself(mode, capsys):
    def check(position):
        assert capsys.readouterr().out == (f"{position}\n" if mode == "human" else "")

    env, twin = GymnasiumEnv(render_mode=mode), GymnasiumEnv(render_mode="ansi")
    for each in env, twin:
        each.reset(seed=0)
    check(twin.render())
    for each in env, twin:
        each.step(each.action_masks().argmax())
    check(twin.render())

    env, twin = PettingZooEnv(render_mode=mode), PettingZooEnv(render_mode="ansi")
    for each in env, twin:
        each.reset(seed=0)
    check(twin.render())
    for each in env, twin:
        each.step(each.last()[0]["action_mask"].argmax())
    check(twin.render())
