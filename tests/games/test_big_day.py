import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import bigday_sim
import plain_rules
from bigday_sim import Batch, load_rules
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs.grid import Grid
from bigday_sim.runs.plan import Plan
from random_rules import ability_rules, designer_rules, valid_rules
from support import DATA, HEURISTICS, position, rows_of

EXPECTED = json.loads((DATA / "vectors" / "expected.json").read_text())
players = st.integers(2, 5)
seeds = st.integers(0, 2**63 - 1)


@pytest.mark.filterwarnings("ignore:Nobody can pass", "ignore:The card")
@pytest.mark.parametrize("name", EXPECTED)
def test_a_vector_gives_its_expected_result(cli, name):
    expected = EXPECTED[name]
    (entry,) = cli("replay", DATA / "vectors" / name, "--json", code=2 if "line" in expected else 0).json
    for player in expected.get("players", ()):
        player.setdefault("nudges", 0)
    assert {key: entry[key] for key in expected} == expected


def agree_on_a_random_game(rules, players, seed):
    plain = plain_rules.Game(rules.to_dict(), players, random.Random(seed))
    Path("game.txt").write_text("\n".join(plain.lines))
    record = bigday_sim.replay("game.txt", rules=rules)
    moves = [(step.before.to_move, sorted(map(str, step.before.moves))) for step in record.steps if step.move]
    assert moves == plain.choices
    assert record.position.to_dict() == plain.result()


@settings(max_examples=200)
@given(valid_rules(), players, seeds)
def test_the_engine_agrees_with_a_plain_statement_of_the_rules(rules, players, seed):
    agree_on_a_random_game(rules, players, seed)


@settings(max_examples=150)
@given(designer_rules(), players, seeds)
def test_random_formulas_and_variants_agree_with_the_plain_statement(rules, players, seed):
    agree_on_a_random_game(rules, players, seed)


@settings(max_examples=200)
@given(ability_rules(), players, seeds)
def test_random_abilities_agree_with_the_plain_statement(rules, players, seed):
    agree_on_a_random_game(rules, players, seed)


@pytest.mark.parametrize("sign", [1, -1])
def test_no_number_overflows_at_the_limits(sign):
    rich = {"circles": 100, "points": 200 * sign, "cash": 100}
    everything = ["money", "total_money", "rerolls", "guests", "pink_guests", "blue_guests", "hearts"]
    card = {"name": "All", "measure": everything, "copies": 120, "reward": 0, "penalty": 0, "points": 7 * sign}
    rules = load_rules().with_values(
        options={"max_rounds": 1000, "reroll_every": 30, "money_rounding": "exact"},
        happiness={"cash": [100] * 60},
        chapel={"rows": [{"pink": 100, "blue": 100, "points": 0}] * 15},
        money={"rows": [rich] * 30},
        cards=[card],
    )
    agree_on_a_random_game(rules, 2, 1)


@settings(max_examples=40)
@given(valid_rules(), players, seeds)
def test_money_and_hearts_add_up_and_every_game_ends(rules, players, seed):
    batch, rng = Batch(70, players, seed=seed, rules=rules), np.random.default_rng(seed)
    while not batch.done.all():
        batch.step(batch.nth_legal(rng.integers(np.maximum(batch.legal_counts, 1))))
    seen, hearts = batch.observe(), len(rules["happiness.cash"])
    assert (seen.money >= 0).all() and (seen.rerolls >= 0).all()
    assert (seen.money + seen.paid.sum(axis=2) == seen.total_money).all()
    assert (seen.empty_hearts >= 0).all() and (seen.hearts + seen.empty_hearts <= hearts).all()
    assert ((seen.empty_hearts == 0).any(axis=1) | (seen.round == rules["options.max_rounds"])).all()
    assert np.allclose(batch.wins.sum(axis=1), 1)


@settings(max_examples=90)
@given(valid_rules() | designer_rules() | ability_rules(), players, seeds, st.integers(0, 399))
def test_a_game_is_the_same_alone_and_in_any_lane_of_a_block(rules, players, seed, game):
    bots = tuple(find_bot(name, rules.game) for name in ("balanced", "random"))
    plan = Plan(rules, bots, players, seed)
    grid = Grid(plan.orders, 2, range(400))
    in_block = grid.in_order(plan.results(grid, Watch()).score)[game] / 2
    assert list(plan.match(game).play_on().scores) == in_block.tolist()


def test_games_of_a_run_replay_from_their_records(cli):
    bigday_sim.tournament(games=500, seed=3, changes={"options.money_rounding": "exact"}, out="run")
    rows = rows_of("run")
    for game in 0, 77, 499:
        Path("game.txt").write_text(cli(f"replay run --id {game} --record").out)
        assert list(bigday_sim.replay("game.txt").position.scores) == rows[rows.game == game].score.tolist()


def test_dice_and_cards_do_not_depend_on_the_bots():
    def luck(bots):
        return [step.text for step in bigday_sim.replay(id=9, bots=bots, players=4, seed=5).steps if not step.move]

    slow, quick = luck(["random"]), luck(HEURISTICS)
    shared = min(len(slow), len(quick))
    assert shared >= 12 and slow[:shared] == quick[:shared]


def test_dice_and_cards_are_fair():
    seen = Batch(200_000, seed=1).observe()
    assert chisquare(seen.card.sum(axis=0)).pvalue > 0.001
    pairs = np.unique(6 * seen.table[:, 0::2] + seen.table[:, 1::2], return_counts=True)
    chances = np.where((pairs[0] - 1) // 6 == (pairs[0] - 1) % 6 + 1, 1, 2) / 36
    assert chisquare(pairs[1], 600_000 * chances).pvalue > 0.001


def test_two_decks_turn_up_their_shared_cards_in_one_order():
    def cards(deck):
        changes = {"cards": deck, "happiness.cash": [0] * 60, "options.max_rounds": len(deck)}
        steps = bigday_sim.replay(id=4, bots=["random"], changes=changes).steps
        return [step.text for step in steps if step.text.startswith("card")]

    deck = load_rules()["cards"]
    assert cards(deck[1:]) == [line for line in cards(deck) if line != "card Cake"]


def test_a_view_reads_like_the_table():
    view = position("players 3\ncard Nest Egg\nroll G3 G5 P1 P6 B2 B4\nG5 money\nP6 chapel\n")
    assert (view.to_move, view.card.name, len(view.cards_left)) == (2, "Nest Egg", 9)
    assert sorted(map(str, view.dice)) == ["B2", "B4", "G3", "P1"]
    assert [(rival.money, rival.rerolls, rival.pink_guests) for rival in view.rivals] == [(5, 1, 0), (0, 0, 6)]
    assert view.after("G3 money").me.money == 3 and view.me.money == 0
    assert max(map(len, str(view).splitlines())) <= 80


@pytest.mark.parametrize(("score", "shown"), [(1, "1 point"), (-1, "-1 point"), (2, "2 points")])
def test_a_sheet_says_point_or_points(score, shown, monkeypatch):
    view = position("players 2\ncard Nest Egg\nroll G3 G5 P1 P6 B2 B4\n")
    monkeypatch.setattr(type(view.me), "score", score)
    assert f" {shown}  " in str(view) and f"Seat 0: {shown}</b>" in view._repr_html_()
