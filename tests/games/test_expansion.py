"""Formulas, objectives, nudges and variants, in every part of the harness."""

import io
from pathlib import Path

import numpy as np
import pytest

import bigday_sim
from bigday_sim import Batch, balance, compiled_bot, load_rules, numpy_bot, rebalance, sweep, tournament
from bigday_sim.big_day import DICE, UP
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.kernels import as_ints, is_legal, nth_legal, where
from bigday_sim.loading.registry import find_bot
from bigday_sim.rl import GymnasiumEnv
from bigday_sim.testing import check_game
from support import EXPANSION, next_move, position, write

CARDS = {card["name"]: card for card in load_rules(cards=EXPANSION).stored_values()["cards"]}
VARIANTS = {"options.draft": "snake", "options.first_player": "last_place", "options.ending": "equal_turns"}
WITH_NUDGES = """players 2
set cards = [{name = "Gift", measure = "round > 0", reward = 0, nudges = 1, copies = 2}]
card Gift
roll G1 G1 P1 P1 B6 B6
G1 money\nG1 money\nP1 chapel\nP1 chapel\nB6 chapel\nB6 pass\nB6 chapel
card Gift
"""


@pytest.fixture(scope="module")
def rules():
    return load_rules(cards=EXPANSION, changes=VARIANTS)


def rewards_per_game(bot, card, games=4000):
    """For the first of four seats' bots in turn, against three that take no notice of the card."""
    rules = load_rules(cards=[card])
    runner = BlockRunner(rules.for_players(4), [find_bot(each, rules.game) for each in (bot, "balanced:card=0")], 1)
    jobs = plain_jobs(games)
    seats = np.arange(len(jobs)) % 4
    jobs["seating"][:, :4] = np.arange(4) != seats[:, np.newaxis]
    runner.load(jobs, 1)
    runner.play()
    return runner.blocks["state"]["sheets"]["cards_won"][np.arange(len(jobs)), seats].ravel()


@pytest.mark.parametrize("name", CARDS)
def test_a_heuristic_wins_a_card_clearly_more_often_when_it_tries(name):
    trying, heedless = (rewards_per_game(bot, CARDS[name]) for bot in ("balanced", "balanced:card=0"))
    gains = trying - heedless
    assert gains.mean() > 5 * gains.std() / len(gains) ** 0.5 and trying.mean() > 1.1 * heedless.mean()


def test_a_heuristic_weighs_a_stake_that_is_a_formula():
    card = {"name": "Band", "when": "end", "measure": "round > 0", "points": "3 * dj"}
    points = tournament("balanced", "balanced:card=0", games=2000, cards=[card]).points
    assert points.cards_low.iloc[0] > 1.2 * points.cards_high.iloc[1]


def test_a_nudge_is_spent_where_it_gains():
    assert next_move("chapel-rusher", WITH_NUDGES + "roll G1 G1 P3 P1 B1 B1") == "P3 up"
    assert next_move("balanced:party=400,chapel=0", WITH_NUDGES + "roll G1 G1 P4 P4 B5 B5") == "P4 down"
    assert next_move("greedy-money", WITH_NUDGES + "roll G6 G1 P1 P1 B1 B1") == "G6 money"


def test_a_view_shows_nudges_objectives_and_what_each_card_does(rules):
    view = position(WITH_NUDGES + "roll G1 G1 P3 P1 B1 B1")
    nudged = view.after("P3 up")
    assert (view.me.nudges, nudged.me.nudges, str(nudged.held), nudged.to_move) == (1, 0, "P4", view.to_move)
    start = Batch(1, rules=rules).view(0)
    assert [card.name for card in start.objectives] == list(CARDS)[8:]
    assert "Objective: Head Start. At the end of any round" in str(start) and "Head Start" in start._repr_html_()
    assert max(map(len, str(start).splitlines())) <= 80


def test_the_contract_holds(rules):
    assert check_game("big-day", rules, games=20) is None


def test_every_style_of_bot_can_nudge(rules):
    def plain(view, rng):
        return next((move for move in view.moves if move.use == "up"), view.moves[0])

    @numpy_bot
    def arrays(positions, rng):
        ups = positions.legal & (np.arange(positions.legal.shape[1]) % 16 == UP)
        assert (positions.nudges[ups.any(axis=1), 0] > 0).all()
        return (positions.legal.astype(int) + ups).argmax(axis=1)

    @compiled_bot("big-day")
    def lanes(game, rules, mind):
        move = nth_legal(game, as_ints(0))
        for die in range(DICE - 1, -1, -1):
            move = where(is_legal(game, as_ints(16 * die + UP)), 16 * die + UP, move)
        return move

    def scores(bot):
        return tournament(bot, "balanced", games=200, rules=rules, jobs=1).bots.mean_score.tolist()

    assert scores(plain) == scores(arrays) == scores(lanes) != scores(lambda view, rng: view.moves[0])


def test_mcts_gains_from_the_heuristics_and_expert_says_what_it_cannot_see(rules):
    assert tournament("mcts:sims=64", "balanced", games=200, cards=EXPANSION).bots.win_rate_low.iloc[0] > 0.5
    with pytest.warns(UserWarning, match="takes no account of objectives, .*nudges"):
        assert tournament("expert", "random", games=50, rules=rules).bots.win_rate.iloc[0] > 0.9


def test_records_play_review_and_rl(rules, cli, monkeypatch):
    record = bigday_sim.replay(id=1, players=3, rules=rules)
    assert bigday_sim.replay(write("game.txt", record.to_text())).position.to_dict() == record.position.to_dict()
    last = bigday_sim.review("game.txt", playouts=8).chances.chance.unstack().iloc[-1]
    assert last.idxmax() == record.position.winners[0]
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 200))
    shown = cli("play", "--cards", EXPANSION, "--seed", 1).out
    assert "Game over" in shown and "Objective: Paired Off. When the game ends" in shown
    env = GymnasiumEnv(rules=rules)
    (seen, _), over = env.reset(seed=0), False
    while not over:
        seen, _, over, _, info = env.step(seen["action_mask"].argmax())
        assert seen in env.observation_space and not info["illegal"]


def test_balance_judges_objectives_like_any_card(without_plots):
    cards = [
        {"name": "Jackpot", "when": "end", "measure": "guests", "points": 60},
        {"name": "Sprint", "when": "first", "measure": "money >= 12", "points": 60, "reward": 0},
        {"name": "Trifle", "when": "first", "measure": "rows >= 1", "reward": 0},
        {"name": "Dream", "when": "first", "measure": "sixes >= 9", "points": 5},
        {"name": "Spare", "measure": "dj", "copies": 0},
    ]
    result = balance(add=cards, games=12_000, check=False)
    flags, swings = result.cards["flags"], result.cards.swing
    assert "swingy" in flags["Jackpot"] and swings["Sprint"] > 0.2 and "Spare" not in flags
    assert (flags["Trifle"], swings["Trifle"], flags["Dream"]) == ("dead", 0, "dead")
    assert result.cards.penalty_effect["Sprint"] < -0.1 and result.cards.resolutions["Jackpot"] == 4000
    result.save_report("report")
    assert "When the game ends, whoever has the most guests gains 60 points." in Path("report/report.html").read_text()


def test_a_variant_can_be_swept_and_searched(brief_learning):
    vary = {"options.draft": "left,snake", "options.ending": "at_once,equal_turns"}
    table = sweep(vary=vary, measures=["seats", "rounds"], games=2000).table
    rounds = table[table.measure == "rounds"].set_index([*vary]).value
    assert rounds["left", "equal_turns"] > rounds["left", "at_once"] + 1
    found = rebalance(vary={"options.start_points": "0..12:4"}, aims="seats=8", trials=30, games=2000)
    assert found.met and found.rules["options.start_points.3"] > found.rules["options.start_points.0"]


def test_dice_show_their_own_faces_as_often_as_they_have_them():
    table = Batch(20_000, changes={"dice.green": [2, 2, 2, 5, 5, 6]}).observe().table
    assert np.bincount(table[:, 4:].ravel(), minlength=7) / 40_000 == pytest.approx(
        [0, 0, 1 / 2, 0, 0, 1 / 3, 1 / 6], abs=0.01
    )
    steps = bigday_sim.replay(id=0, bots=["random"], changes={"dice.green": [2] * 6, "options.start_rerolls": 20}).steps
    assert {step.text[-1] for step in steps if step.text.startswith("G2 reroll")} == {"2"}


def test_objectives_are_dealt_evenly():
    dealt = Batch(20_000, rules=load_rules(cards=EXPANSION, changes={"options.objectives": 2})).observe().objectives
    assert (dealt.sum(axis=1) == 2).all() and dealt.mean(axis=0) == pytest.approx([0.5] * 4, abs=0.015)
