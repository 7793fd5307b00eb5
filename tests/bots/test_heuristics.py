import pytest

import reference
from bigday_sim import tournament
from support import HEURISTICS, next_move

REFERENCE = [*reference.FIELD, reference.balanced]
YARDSTICK = [0.2806, 0.2665, 0.2482, 0.2048]
"""From `experiments/yardstick/run.py --games 2000000`."""
FIRST_ROLL = "players 2\ncard Photo\nroll G5 G1 P5 P1 B2 B1\n"


@pytest.fixture(scope="module")
def reference_rates():
    return tournament(REFERENCE, games="400k", seed=11).bots


def test_the_reference_bots_win_as_in_the_yardstick(reference_rates):
    assert reference_rates.win_rate.tolist() == pytest.approx(YARDSTICK, abs=0.01)


@pytest.mark.parametrize("seat", range(4))
def test_a_heuristic_wins_more_than_its_namesake(reference_rates, seat):
    table = [*REFERENCE[:seat], HEURISTICS[seat], *REFERENCE[seat + 1 :]]
    assert tournament(table, games="400k", seed=11).bots.win_rate_low.iloc[seat] > reference_rates.win_rate.iloc[seat]


def test_each_plays_its_own_plan():
    points = tournament(games="20k").points
    leaders = points[["unspent", "chapel", "services"]].idxmax().tolist()
    assert leaders == ["greedy-money", "chapel-rusher", "service-hoarder"]
    assert (points.loc["balanced", ["unspent", "chapel", "services"]] > 10).all()


def test_the_plans_differ_on_one_roll():
    assert next_move("greedy-money", FIRST_ROLL) == "G5 money"
    assert next_move("chapel-rusher", FIRST_ROLL) == "P5 chapel"


def test_a_poor_die_is_rerolled():
    record = "players 2\nset options.start_money = 5\ncard Photo\nroll G1 G1 P1 P1 B1 B1\n"
    assert next_move("greedy-money", record) == "G1 reroll"
    assert next_move("greedy-money:poor=0", record) == "G1 money"


def test_a_service_that_is_begun_is_carried_on():
    record = "players 2\nset options.start_money = 19\ncard Nest Egg\nroll G1 G1 P5 P4 B4 B4\nP5 dress\nG1 money\n"
    assert {next_move("service-hoarder:poor=0", record, seed) for seed in range(8)} == {"P4 dress"}


def test_a_card_is_weighed_by_its_stakes():
    record = "players 2\nset cards.Wedding Party.points = {}\ncard Wedding Party\nroll G5 G1 P5 P1 B6 B5\n"
    assert next_move("greedy-money", record.format(0)) == "G5 money"
    assert next_move("greedy-money", record.format(25)) == "P1 party"


def test_the_sheet_is_read_from_the_rules():
    rich_chapel = "players 2\nset chapel.rows = [{pink = 5, blue = 5, points = 200}]\n"
    assert next_move("greedy-money", FIRST_ROLL.replace("players 2\n", rich_chapel)) == "P5 chapel"


def test_like_services_are_chosen_by_a_seeded_preference():
    record = "players 2\nset options.start_money = 9\ncard Full Chapel\nroll G1 G1 P6 P6 B1 B1\n"
    assert {next_move("service-hoarder", record, seed) for seed in range(30)} == {"P6 cake", "P6 dress", "P6 photo"}


def test_pink_is_not_preferred_to_blue():
    record = "players 2\ncard Cake\nroll G1 G1 P6 P6 B6 B6\n"
    assert {next_move("chapel-rusher", record, seed) for seed in range(12)} == {"P6 chapel", "B6 chapel"}
