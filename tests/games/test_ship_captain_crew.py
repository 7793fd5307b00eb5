from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

import bigday_sim
from bigday_sim import compare, solve, sweep, tournament
from bigday_sim.games.ship_captain_crew.solution import variants_of
from bigday_sim.games.ship_captain_crew.turn_odds import SCORES, Variants, arrivals, best_turn
from bigday_sim.loading.registry import find_bot
from bigday_sim.runs.plan import Plan
from bigday_sim.sampling.standings import Standings
from bigday_sim.studies.common.study import Study
from support import legal, next_move, position

GAME = "ship-captain-crew"
FAILED_TURN = "roll 1 1 2 2 3\n" * 3
COMBINATIONS = list(product([False, True], repeat=5))


def after(lines, players=2, **options):
    sets = "".join(f"set options.{key} = {str(value).lower()}\n" for key, value in options.items())
    return position(f"game {GAME}\nplayers {players}\n{sets}{lines}")


def scoring(cargo):
    return f"roll 6 5 4 {cargo}\nstop\n"


def test_a_captain_counts_only_once_there_is_a_ship():
    assert after("roll 6 4 2 2 1").roles == 1
    assert after("roll 5 4 2 2 1\nroll 6 1 1 1 1\nroll 4 5 3 2").to_beat == 5
    assert after("roll 6 4 2 2 1\nroll 4 4 4 4\nroll 5 1 1 1").to_beat == 0


def test_shifting_cargo():
    assert legal(after("roll 6 5 4 5 3")) == ["reroll", "stop"]
    assert legal(after("roll 6 5 4 5 3", shifting_cargo=True)) == ["keep 3", "keep 5", "reroll", "stop"]
    assert after("roll 6 5 4 5 3\nkeep 5\nroll 6\nkeep 6\nroll 6", shifting_cargo=True).to_beat == 12


def test_dropping_anchor():
    assert after("roll 6 5 4 4 2\nreroll\nroll 5 3\nstop", dropping_anchor=True).to_beat == 9
    assert after(FAILED_TURN, dropping_anchor=True).to_beat == 0


def test_bow_to_stern():
    assert after("roll 1 2 3 6 6\nstop", bow_to_stern=True).to_beat == 12


def test_a_tie_is_rolled_off_among_the_tied():
    tie = scoring("5 5") + scoring("1 1") + scoring("5 5")
    view = after(tie + FAILED_TURN + scoring("1 1"), players=3)
    assert (view.winners, view.scores) == ((2,), (-1, -1, 2))
    assert not after(FAILED_TURN * 2).over


def test_long_voyage_carries_the_pot_past_the_last_round():
    view = after(FAILED_TURN * 2 + scoring("6 6") + FAILED_TURN, long_voyage=True)
    assert (view.rounds, view.scores) == (2, (-2, 2))


def test_who_starts_the_next_round():
    first = scoring("6 6") + FAILED_TURN * 2
    assert after(first, 3, rounds=2).seat == 1 and after(first, 3, rounds=2, admirals_choice=True).seat == 0
    assert after(FAILED_TURN * 2, long_voyage=True, admirals_choice=True).seat == 0


def test_the_exact_values(cli):
    facts = cli(f"solve --game {GAME} --json").json
    assert facts["qualify"] == pytest.approx(42314697971 / 78364164096, abs=1e-12)
    assert facts["best_mean_score"] == pytest.approx(4.08457962, abs=5e-9)
    assert facts["seats"][0]["win_rate"] == pytest.approx(0.49251397, abs=5e-9)
    first_roll = arrivals(False)[2]
    cargo = sum((a + b + 2) * first_roll[a, b] for a in range(6) for b in range(6)) / first_roll.sum()
    assert cargo == pytest.approx(6.05, abs=0.005)
    assert "Stop or roll" in cli(f"solve --game {GAME} --players 8").out
    assert f"try --game {GAME}" in cli("solve", code=2).err


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("variants", COMBINATIONS, ids=lambda each: "".join("01"[on] for on in each))
def test_simulated_win_rates_agree_with_the_solver(variants, players):
    changes = {f"options.{name}": on for name, on in zip(Variants._fields, variants, strict=True)}
    study = Study("tournament", {"game": GAME, "changes": changes, "jobs": 1})
    plan = Plan(study.rules, (find_bot("optimal", study.game),), players, seed=COMBINATIONS.index(variants))
    simulated = Standings(study.lab.play(plan, 40_000 * players), alpha=0.05 / (len(COMBINATIONS) * (2 + 5)))
    study.lab.runner.close()
    exact = solve(game=GAME, changes=changes, players=players).seats.win_rate
    for rate, truth in zip(simulated.seat_rates, exact, strict=True):
        assert rate.low < truth < rate.high


@pytest.mark.parametrize("variants", list(product([False, True], repeat=3)), ids=str)
def test_simulated_turns_agree_with_the_solver(variants):
    """The first turn of each game, played for the best mean score. Other variants do not touch a turn."""
    changes = dict(zip(("shifting_cargo", "bow_to_stern", "dropping_anchor"), variants, strict=True))
    rules = bigday_sim.load_rules(game=GAME, changes={f"options.{name}": on for name, on in changes.items()})
    best = best_turn(np.arange(SCORES, dtype=float)[None], variants_of(rules.model))[0][0]
    games, rng = 1000, np.random.default_rng(sum(on << n for n, on in enumerate(variants)))
    scores = np.array([first_turn(rules, best, rng) for _ in range(games)])
    exact, reach = solve(rules=rules).figures, norm.isf(0.025 / 16) / games**0.5
    assert abs(np.mean(scores > 0) - exact["qualify"]) < reach * np.std(scores > 0)
    assert abs(scores.mean() - exact["best_mean_score"]) < reach * scores.std()


def first_turn(rules, best, rng):
    view = rules.game.view.at_start(rules.for_players(2))
    while not view.turns_taken:
        if view.to_move is None:
            view = view.after_event(rng.integers(1, 7, 5))
        else:
            view = view.after_event([best[view.rolls_left, view.cargo[0] - 1, view.cargo[1] - 1]])
    return view.to_beat


def test_the_bots():
    assert next_move("threshold:at=8", after("roll 6 5 4 4 4")) == "stop"
    assert next_move("threshold:at=9", after("roll 6 5 4 4 4")) == "reroll"
    assert next_move("optimal", after(FAILED_TURN + "roll 6 5 4 1 1")) == "stop"
    assert next_move("optimal", after(scoring("6 6") + "roll 6 5 4 6 5")) == "reroll"
    assert compare("optimal", "threshold", game=GAME, margin=0).verdict == "first"


def test_mcts_approaches_optimal_as_sims_grows():
    bots = (f"mcts:sims={sims},playout=random" for sims in (2, 32, 512))
    few, more, many = (tournament(bot, "optimal", game=GAME, games="30k").bots.iloc[0] for bot in bots)
    assert few.win_rate_high < more.win_rate_low and more.win_rate < many.win_rate
    assert many.win_rate == pytest.approx(0.5, abs=0.004)


def test_the_studies_work_on_it():
    lengths = sweep(vary={"options.rounds": "1..3"}, measures="rounds", game=GAME, games=300).table.value
    assert lengths.tolist() == [1, 2, 3]
    assert tournament(game=GAME, players=8, games=999).bots.win_rate.idxmin() == "random"
