"""`check_game`, on the four games and on some that break the contract."""

from dataclasses import replace

import pig
import pytest

from bigday_sim import InputError, PlayError, balance, compare, review, sweep, tournament, tune
from bigday_sim.core.luck import Luck
from bigday_sim.core.turn import Event
from bigday_sim.game_kit import simple_game
from bigday_sim.games.big_day import rounds
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.games.big_day.state import BigDay, PackedRules
from bigday_sim.kernels import as_ints
from bigday_sim.testing import check_game
from support import write


@pytest.mark.parametrize("game", ["big-day", "ship-captain-crew", "dice-duel", pig.pig])
def test_a_game_keeps_the_contract(game):
    assert check_game(game, games=40) is None


def pig_with(**functions):
    rules = {name: getattr(pig, name) for name in ("start", "play", "rolled", "score")} | functions
    return simple_game(
        "pig", players=range(2, 3), moves=["a", "b"], options={"goal": (9, 1, 9)}, state=pig.Pig, **rules
    )


def test_a_position_with_no_legal_move_is_caught():
    stuck = pig_with(legal=lambda game, rules, move: game.at_stake < 5)
    with pytest.raises(AssertionError, match="no legal move"):
        check_game(stuck)
    with pytest.raises(PlayError):
        tournament("random", game=stuck, games=100)


def test_a_game_that_never_ends_is_caught():
    def play(game, rules, move):
        game.seat = move

    with pytest.raises(AssertionError, match="does not end"):
        check_game(pig_with(play=play), games=1)


def test_a_leak_of_the_future_is_caught():
    def draw(game: BigDay, rules: PackedRules, luck: Luck, event: Event):
        game.sheets[4].card_points = as_ints(luck.key[0] & 7)
        rounds.draw(game, rules, luck, event)

    leaky = replace(BIG_DAY, players=range(2, 3), mechanics=replace(BIG_DAY.mechanics, draw=draw))
    with pytest.raises(AssertionError, match="changes what bots can see"):
        check_game(leaky, games=3)


def test_the_studies_work_on_a_users_game():
    assert compare("mcts:sims=32", "random", game=pig.pig, changes={"options.goal": 30}).verdict == "first"
    lengths = sweep(pig.hold_at, vary={"options.goal": "20,100"}, measures="rounds", game=pig.pig, games=500)
    assert lengths.table.value.is_monotonic_increasing
    short = {"game": pig.pig, "changes": {"options.goal": 30}}
    verdict = balance(pig.hold_at, games=4000, check=False, **short)
    assert verdict.to_dict()["flags"] == ["favours-seat"] and verdict.seats.win_rate.idxmax() == 0
    timid = pig.hold_at.using(points=2)
    assert tune(timid, pig.hold_at, vary={"points": (2, 30)}, trials=9, games=500, **short).improved
    record = write("game.txt", "game pig\nplayers 2\nset options.goal = 6\nroll\ndice 6\nroll\ndice 1")
    assert review(record, bot=pig.hold_at, game=pig.pig).mistakes.better.tolist() == ["hold"]
    with pytest.raises(InputError, match="goal must be at most 1,000"):
        tournament(game=pig.pig, changes={"options.goal": 1001})
