"""Rules are accepted whatever a score could come to, and a game in which one really overflows stops the run."""

import re

import pytest

import bigday_sim
from bigday_sim import Batch, PlayError, load_rules, tournament
from support import write

PER_HEAD = "name,measure,points\nPer Head,guests,3 * guests\n"


def every_round(rounds, **stakes):
    """One card, which every player passes unless it says otherwise, in a game that lasts all of its rounds."""
    card = {"name": "Gift", "measure": "round > 0", "reward": 0, "penalty": 0} | stakes
    return load_rules(changes={"cards": [card], "options.max_rounds": rounds, "happiness.cash": [0] * 60})


def test_a_prize_that_could_grow_large_only_in_theory_is_played(cli):
    rules = load_rules().with_more_cards(write("per-head.csv", PER_HEAD))
    assert 60 < tournament(rules=rules, games=2000).bots.mean_score.mean() < 200
    assert "equal to 3 times their guests" in " ".join(cli("rules per-head.csv").out.split())


@pytest.mark.parametrize("points", [1000, -1000])
def test_scores_are_exact_up_to_the_limit_and_then_stop_the_run(points):
    gift = every_round(31, points=f"if(round <= 15, {points}, 0)")
    assert (tournament(rules=gift, games=8).points.cards == 15 * points).all()
    with pytest.raises(PlayError, match=r"failed in game \d+, at 4 players\. A score left .* ±16,000"):
        tournament(rules=every_round(17, points=points), games=8)


def test_the_gap_between_two_scores_is_limited_too():
    rules = every_round(9, measure="score", points=1000, lose_points=1000)
    with pytest.raises(PlayError, match="within 16,000 of each other"):
        tournament(rules=rules, games=64)


def test_rows_alone_can_pass_the_limit():
    rows = [{"circles": 1, "points": 1000}] * 30
    changes = {"money.rows": rows, "happiness.cash": [0] * 60}
    for start_money in 0, 30:
        with pytest.raises(PlayError, match="±16,000"):
            tournament(games=8, changes=changes | {"options.start_money": start_money})


def test_a_formula_that_multiplies_the_score_lowers_the_limit_to_what_it_can_take():
    assert tournament(rules=every_round(5, measure="score * 100 > 0", points=40), games=8).games == 8
    with pytest.raises(PlayError, match=r"±320 with these rules, because a formula that uses `score`"):
        tournament(rules=every_round(9, measure="score * 100 >= 0", points=40), games=8)
    assert tournament(rules=every_round(9, measure="min(score, 300) * 100 >= 0", points=40), games=8).games == 8


def test_the_game_that_is_named_is_one_that_overflows():
    """Only a player who has exactly one guest after the first round wins the card every time."""
    rules = every_round(17, measure="round > 1 or guests = 1", points=1000).changed({"options.start_points": -1000})
    with pytest.raises(PlayError) as stopped:
        tournament(rules=rules, games=20_000, jobs=1)
    game = int(re.search(r"in game (\d+)", str(stopped.value))[1])
    assert game > 0 and bigday_sim.replay(id=0, rules=rules).position.over
    with pytest.raises(PlayError, match="A score left the engine's range"):
        bigday_sim.replay(id=game, rules=rules)


@pytest.mark.parametrize("bot", ["mcts:sims=8", "adept:learn=200", lambda view, rng: view.moves[0]])
def test_every_kind_of_bot_gets_the_same_message(bot):
    with pytest.raises(PlayError, match="A score left the engine's range"):
        tournament(bot, "random", rules=every_round(17, points=1000), games=2, jobs=1)


def test_a_batch_stops_too():
    batch = Batch(3, rules=every_round(17, points=1000))
    with pytest.raises(PlayError, match=r"in game 0, .* A score left the engine's range"):
        while not batch.done.all():
            batch.step(batch.nth_legal([0, 0, 0]))
