from pathlib import Path

import numpy as np
import pytest

import bigday_sim
import reference
from bigday_sim import InputError, load_rules, tournament
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.engine.blocks import FINISHED
from bigday_sim.loading.registry import installed_bots
from support import DATA, ONE_MOVE_FROM_A_WIN, next_move, position, write


def against_the_reference_field(bot, games, **options):
    return tournament(bot, *reference.FIELD, games=games, seed=21, **options).bots.iloc[0]


@pytest.mark.parametrize("bot", ["mcts:sims=32", "mcts", "mcts:playout=random"])
def test_mcts_takes_a_win_that_is_one_move_away(bot):
    assert {next_move(bot, ONE_MOVE_FROM_A_WIN, seed) for seed in range(10)} == {"B1 party"}


def test_mcts_beats_the_reference_field_and_gains_from_more_sims():
    few, usual = against_the_reference_field("mcts:sims=32", 2000), against_the_reference_field("mcts", 1000)
    assert usual.win_rate_low > max(few.win_rate_high, 0.4)


def test_expert_beats_the_reference_field():
    assert against_the_reference_field("expert", 5000).win_rate_low > 0.55


@pytest.mark.parametrize("players", [2, 3, 5])
def test_expert_has_weights_for_every_table(players):
    expert, balanced = tournament("expert", "balanced", players=players, games=1500).bots.itertuples()
    assert expert.win_rate_low > balanced.win_rate_high


def test_mcts_can_play_out_with_expert():
    assert (
        next_move("mcts:sims=32,playout=expert", ONE_MOVE_FROM_A_WIN.replace("cash = [0]", "cash = [1]")) == "B1 party"
    )


def test_expert_warns_of_other_rules_and_can_learn_them(cli):
    rules = DATA / "chapel-town.toml"
    with pytest.warns(UserWarning, match="weights are for other rules") as warned:
        before = against_the_reference_field("expert", 3000, rules=rules)
    assert warned[0].filename == __file__
    bot = cli("train", "--rules", rules, "--games", "15k", "--jobs", 1, "--json").json["bot"]
    result = tournament(bot, *reference.FIELD, games=3000, seed=21, rules=rules)
    assert result.to_dict()["caveats"] == []
    assert result.bots.win_rate_low.iloc[0] > max(before.win_rate_high, 0.4)
    assert "exists already" in cli("train", code=2).err
    with pytest.raises(InputError, match="train it with --players 2"):
        tournament(bot, "random", rules=rules)


@pytest.mark.parametrize("content", ["", "{}", '{"format": 1, "rules": {}, "networks": {"2": {"inputs": [1]}}}'])
def test_a_file_that_holds_no_weights_is_refused(content):
    with pytest.raises(InputError, match=r"w\.json is not a weights file"):
        tournament(f"expert:weights={write('w.json', content)}")


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel"])
def test_changing_the_hidden_future_changes_no_built_in_bots_move(game):
    setup = load_rules(game=game).for_players(2)
    for bot in installed_bots(setup.game):
        quick = bot.using(**{"mcts": {"sims": 40}, "adept": {"learn": 100}}.get(bot.name, {}))
        runner, moves_compared = BlockRunner(setup, [quick], 7), 0
        runner.load(plain_jobs(8), 1)
        runner.context["single_step"] = True
        runner.play()
        while runner.blocks["status"][0] != FINISHED and moves_compared < 40:
            other, state = runner.fork(), runner.blocks["state"]
            other.blocks["luck"]["key"] ^= np.uint32(0xDEADBEEF)
            choosing = (state["moving"][0] != 0) & (state["seat"][0] >= 0)
            runner.play()
            other.play()
            real, imagined = (each.blocks["event"]["values"][0, 0, choosing] for each in (runner, other))
            assert (real == imagined).all(), bot.name
            moves_compared += choosing.any()
        assert moves_compared


def test_a_view_holds_neither_the_dice_to_come_nor_the_order_of_the_deck():
    played = bigday_sim.replay(id=3, bots=["balanced"], seed=8)
    Path("game.txt").write_text(played.to_text())
    lines = played.to_text().splitlines()
    for count in 2, 20, 40:
        typed_in = position("\n".join(lines[: len(lines) - len(played.steps) + count]))
        assert typed_in.block_state.tobytes() == played.steps[count].before.block_state.tobytes()
