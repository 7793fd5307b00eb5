"""The verdict on cards that are held, and their mending."""

import pytest

from bigday_sim import balance, load_rules, rebalance
from bigday_sim.games.big_day.remedies import InLawRemedies
from bigday_sim.sampling.versions import deck_of
from support import ABILITIES

pytestmark = pytest.mark.usefixtures("without_plots")
ONLY_CARDS = {"whole_game": 100, "favours_seat": 100, "favours_strategy": 100}
FEW_CARDS = {"cards": load_rules()["cards"][6:9], "options.start_money": [2, 2, 4, 5]}
QUICK = {"check": "adept:learn=1000", "thresholds": ONLY_CARDS, "changes": FEW_CARDS}


def card(name, when, does, price=0):
    return {"name": name, "when": when, "does": does, "price": price}


HEIR = card("Heir", "power", "at once: points 15")
POWERS = [HEIR, *(card(name, "power", "at once: points 3") for name in ("Aunt", "Uncle"))]
GOLDMINE = card("Goldmine", "market", "each round: points 3", price=1)


@pytest.fixture(scope="module")
def planted():
    others = [
        GOLDMINE,
        card("Trinket", "market", "at the end: points 1", price=12),
        card("Whisper", "secret", "at the end if sixes > 15: points 9"),
        card("Breeze", "round", "each round if money > 70: points 1"),
        card("Storm", "round", "each round: pay 5"),
    ]
    result = balance(add=POWERS + others, fixes=False, games=16_000, **QUICK)
    return result, {each["name"]: each for each in result.to_dict()["cards"]}


def test_a_power_is_judged_by_its_holders_wins_beside_the_others(planted):
    result, cards = planted
    assert "too-strong" in cards["Heir"]["flags"]
    assert cards["Heir"]["holder_win_rate"] > cards["Aunt"]["holder_win_rate"] + 0.0625
    assert cards["Heir"]["swing"] is None
    assert any(
        line.startswith("Heir is too strong: its holder wins") and "another power" in line for line in result.verdict
    )


def test_powers_beside_a_much_better_one_are_too_weak():
    cards = balance(add=POWERS, check=False, games=16_000, changes=FEW_CARDS).cards
    assert list(cards["flags"][["Heir", "Aunt", "Uncle"]]) == ["too-strong", "too-weak", "too-weak"]


def test_a_card_on_sale_is_judged_by_the_cost_of_doing_without(planted):
    _, cards = planted
    assert "must-chase" in cards["Goldmine"]["flags"] and cards["Goldmine"]["ignoring_cost"] > 0.12
    assert cards["Trinket"]["flags"] == ["dead"] and cards["Trinket"]["holder_win_rate"] is None


def test_an_event_or_a_secret_that_changes_nothing_is_dead(planted):
    _, cards = planted
    assert cards["Breeze"]["flags"] == cards["Whisper"]["flags"] == ["dead"]
    assert cards["Storm"]["flags"] == cards["Storm"]["undecided"] == []


def test_a_lone_power_is_set_against_a_blank():
    result = balance(add=HEIR, check=False, games=4000, changes=FEW_CARDS)
    assert any("Heir is too strong" in line and "with a blank" in line for line in result.verdict)


@pytest.mark.filterwarnings("error:The card Collector")  # Lucky Penny gives the nudges that it counts.
def test_pairs_finds_two_cards_that_are_strong_only_in_the_same_hands():
    cards = [
        card("Lucky Penny", "market", "each round: nudges 2", price=4),
        card("Collector", "market", "each round: points 2 * min(nudges, 2)", price=4),
        card("Tip Jar", "market", "each round: points 1", price=4),
    ]
    pairs = balance(add=cards, check=False, pairs=True, games=4000, changes=FEW_CARDS).to_dict()["pairs"]
    (held,) = (pair for pair in pairs if pair["on"] == "a player who is given both")
    assert held["cards"] == ["Lucky Penny", "Collector"] and held["interaction"] > 0.2


def test_a_card_that_needs_another_new_card_is_not_called_dead():
    cards = [
        card("Lucky Penny", "market", "each round: nudges 2", price=2),
        {"name": "Hoarder", "measure": "nudges", "points": 5},
        {"name": "Nobody", "when": "end", "measure": "sixes >= 15", "points": 5},
    ]
    flags = balance(add=cards, check=False, games=8000, changes=FEW_CARDS).cards["flags"]
    assert "dead" not in flags["Hoarder"] and flags["Nobody"] == "dead"


def test_rebalance_changes_a_number_in_what_a_card_does():
    locks = [each["name"] for each in FEW_CARDS["cards"]]
    result = rebalance(add=POWERS, lock=locks, games=8000, **QUICK)
    points = int(result.rules["cards.Heir.does"].removeprefix("at once: points "))
    assert 1 <= points <= 6 and result.rules["cards.Aunt.does"] == "at once: points 3"


def test_powers_that_are_far_apart_are_brought_together_and_none_is_cut():
    powers = [HEIR, card("Aunt", "power", "at once: points 7"), card("Uncle", "power", "at once: points 1")]
    result = rebalance(add=powers, lock=[each["name"] for each in FEW_CARDS["cards"]], games=8000, **QUICK)
    assert [result.rules[f"cards.{each['name']}.copies"] for each in powers] == [1, 1, 1]
    points = [int(result.rules[f"cards.{each['name']}.does"].split()[-1]) for each in powers]
    assert max(points) - min(points) <= 3
    assert 'Heir: it does "at once: points ' in str(result)


def changes_to(values, direction):
    stored = load_rules().checked(values, "the test")
    return [ladder for ladder in getattr(InLawRemedies(), direction)(stored) if ladder]


def test_a_fix_moves_prices_and_amounts_the_right_way():
    assert [ladder[0] for ladder in changes_to(GOLDMINE, "weaker")][:2] == [
        {"price": 2},
        {"does": "each round: points 2"},
    ]
    deal = card("Deal", "power", "once if money >= 3: pay 3, rivals points -2, tokens 1; always: service_cost -2")
    assert [ladder[0]["does"] for ladder in changes_to(deal, "weaker")][:3] == [
        "once if money >= 3: pay 3, rivals points -1, tokens 1; always: service_cost -2",
        "once if money >= 3: pay 3, rivals points -2, tokens 1; always: service_cost -1",
        "once if money >= 4: pay 4, rivals points -2, tokens 1; always: service_cost -2",
    ]
    assert changes_to(card("Dear", "market", "once: cash 2", price=9), "livelier")[0][0] == {"price": 8}


@pytest.mark.parametrize("direction", ["weaker", "livelier"])
def test_every_change_to_an_example_card_is_valid_and_keeps_its_idea(direction):
    rules = load_rules().with_cards(ABILITIES)

    def idea(each):
        return [
            (a.trigger, [(e.name, e.for_rivals, e.amount.tree.measures) for e in a.effects]) for a in each.abilities
        ]

    for stored, model in zip(deck_of(rules), rules.model.cards, strict=True):
        rungs = [rung for ladder in changes_to(stored, direction) for rung in ladder if "does" in rung]
        assert rungs or direction == "weaker"
        for rung in rungs:
            changed = type(model).model_validate(stored | rung)
            assert idea(changed) == idea(model) and changed != model
            assert changed.does.count("tokens = 1") == model.does.count("tokens = 1")
