"""Planted cards get their flags, and the verdict keeps its promises on random ones."""

import random

import pytest

from bigday_sim import balance, load_rules
from bigday_sim.studies.verdict.request import Limits
from support import DATA

LEVEL = {"options.start_money": [2, 2, 4, 5]}
TOO_MUCH = {"swingy", "must-chase", "kills-area"}
MEASURES = ["dj", "guests", "money", "pink_dice", "best_men", "boxes", "cake + dress", "gained(spent)", "chapel_rows"]


def cards_of(result):
    return {card["name"]: card for card in result.to_dict()["cards"]}


@pytest.fixture(scope="module")
def planted():
    files = [DATA / f"verdicts/{name}.csv" for name in ("everyone-chases", "long-shots", "four-copies")]
    once = {"name": "Once", "measure": "pink_dice", "points": 30}
    plain = {"name": "Plain", "measure": "photo", "points": 2}
    return balance(add=[*files, once, plain], fixes=False, changes=LEVEL)


def test_a_prize_that_everyone_takes_must_be_chased_and_kills_an_area(planted):
    card = cards_of(planted)["Window Shopping"]
    assert {"must-chase", "kills-area"} <= set(card["flags"]) and "dead" not in card["flags"]
    assert 0.12 < card["ignoring_cost"] < 0.24 and card["holder_win_rate"] is None


def test_long_shots_are_swingy_and_not_dead(planted):
    for name in "Something Blue", "Snake Eyes":
        assert "swingy" in cards_of(planted)[name]["flags"] and "dead" not in cards_of(planted)[name]["flags"]


def test_four_copies_are_no_better_than_one(planted):
    four, one = cards_of(planted)["Think Pink"], cards_of(planted)["Once"]
    assert {"swingy", "must-chase"} <= set(four["flags"]) and "swingy" in one["flags"]


def test_the_first_screen_has_a_line_for_each_fault_and_one_for_the_rest(planted):
    starts = ["Think Pink", "Window Shopping", "Something Blue", "Snake Eyes", "Once", "In line: Plain"]
    assert all(sum(line.startswith(start) for line in planted.verdict) == 1 for start in starts)
    assert len(planted.verdict) <= len(starts) + 3 and planted.to_dict()["sound"] is False
    assert not any(card["undecided"] for card in cards_of(planted).values())


def test_the_limits_follow_the_table_size():
    assert [round(100 * Limits.at(players, {}).swingy) for players in range(2, 6)] == [70, 47, 35, 28]
    assert Limits.at(2, {"swingy": 30}).swingy == 0.3 and Limits.at(4, {}).must_chase == 0.125


def random_card(seed):
    rng = random.Random(seed)
    card = {"name": "Card", "measure": rng.choice(MEASURES), "wants": rng.choice(["most", "most", "least"])}
    return card | {"points": rng.randrange(16, 30), "reward": rng.randrange(2), "penalty": rng.randrange(2)}


@pytest.mark.parametrize("seed", range(6))
def test_a_larger_prize_or_more_copies_never_make_a_card_pass(seed):
    card = random_card(seed)
    larger = [card | {"name": "Richer", "points": 3 * card["points"]}, card | {"name": "Commoner", "copies": 5}]
    found = cards_of(balance(add=[card, *larger], check=False, changes=LEVEL, seed=seed))
    assert all(TOO_MUCH & set(found[name]["flags"]) for name in ("Card", "Richer", "Commoner"))


@pytest.mark.parametrize("seed", range(6))
def test_a_card_that_does_nothing_is_dead_and_twins_get_one_verdict(seed):
    card = random_card(seed) | {"points": [0, 2, 30][seed % 3], "reward": 1}
    nothing = card | {"name": "Nothing", "points": 0, "reward": 0, "penalty": 0}
    result = balance(add=[card, card | {"name": "Twin"}, nothing], check=False, changes=LEVEL, seed=seed)
    found, table = cards_of(result), result.findings.verdict.tables[0]
    assert found["Nothing"]["flags"] == ["dead"]
    judgements = [*table.judgements("Card"), *table.judgements("Twin")]
    near = {f for each in judgements for f in (*each.near_limit, *(x.flag for x in each.faults if x.is_near_limit))}
    assert set(found["Card"]["flags"]) ^ set(found["Twin"]["flags"]) <= near


@pytest.mark.filterwarnings("ignore:adept has not learned")
@pytest.mark.parametrize("seed", range(3))
def test_in_line_means_one_thing_in_the_sentence_the_table_and_the_json(seed):
    cards = [random_card(10 * seed + n) | {"name": f"Card {n}", "points": 4 * n} for n in range(5)]
    result = balance(add=cards, players="3-4", games=3000, check="adept:learn=0", fixes=False, seed=seed)
    in_json = {
        name for name, card in cards_of(result).items() if card["candidate"] and not card["flags"] + card["undecided"]
    }
    sentence = next((line for line in result.verdict if line.startswith("In line")), "")
    rows = [row for row in result.document().opening.rows if row[0].startswith("Card ")]
    assert in_json == {card["name"] for card in cards if card["name"] in sentence}
    assert in_json == {name for name, *cells in rows if all(cell.startswith("in line") for cell in cells)}
    assert len(in_json) < len(cards)


def test_a_judge_that_a_named_bot_beats_passes_no_card():
    result = balance("balanced", cards=load_rules()["cards"][:2], check="service-hoarder", players=2, games=8000)
    facts = result.to_dict()
    assert facts["judge"] == {"bot": "service-hoarder", "trusted": False} and facts["sound"] is not True
    assert all(card["flags"] or card["undecided"] for card in facts["cards"]) and "In line" not in repr(result)
    assert "balanced beats service-hoarder" in repr(result)


def test_a_judge_that_is_no_better_than_random_passes_no_card():
    facts = balance(cards=load_rules()["cards"][:2], check="random", games=4000, fixes=False).to_dict()
    assert not facts["judge"]["trusted"] and all(card["undecided"] for card in facts["cards"])
