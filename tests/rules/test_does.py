"""The language of abilities: what is read, what is refused, what is warned of, and the English."""

import warnings
from pathlib import Path

import pytest

from bigday_sim import InputError, load_rules
from support import ABILITIES, write


def with_cards(*cards, **sections):
    named = [{"name": f"Card {number}", "when": "rule"} | card for number, card in enumerate(cards)]
    return load_rules().with_values(cards=named, **sections)


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("AFTER  A Die IF Is Green : Points 1 ;", "after a die if is_green: points 1"),
        ("once-a-round if(money>2):pay 2,cross out 1", "once a round if (money > 2): pay 2, cross_out 1"),
        ("each round:\n  rivals  pink guests min(1; round)", "each round: rivals pink_guests min(1, round)"),
        ("at once:points-2,cash+3", "at once: points -2, cash + 3"),
        ("at the end: points 2 per token", "at the end: points 2 * tokens"),
        ("once: hearts hearts / 4, nudges nudges", "once: hearts hearts / 4, nudges nudges"),
    ],
)
def test_case_and_spacing_do_not_matter(written, stored):
    assert with_cards({"does": written}).model.cards[0].does == stored
    assert with_cards({"does": stored}) == with_cards({"does": written})


@pytest.mark.parametrize(
    ("does", "message"),
    [
        ("cash 2", "character 1, 'cash 2': an ability starts with when it happens"),
        ("each round cash 2", "a : must come between"),
        ("each round: cash 2; points 1", "character 21, 'points 1': a ; starts a new ability"),
        ("each round: cash 2, at the end: points 1", "put a ; before each further ability"),
        ("each rond: cash 2", "did you mean `each round`?"),
        ("once per round: cash 2", "did you mean `once a round`?"),
        ("at the end of the round: cash 2", "did you mean `after the round`?"),
        ("once when money > 3: pay 2", "character 6, 'when money > 3: pay …': a condition starts with `if`"),
        ("once if money: pay 2", "`if` needs a condition, such as money > 0."),
        ("once: pay 2 if money > 3", "character 13, 'if money > 3': a condition goes before the colon"),
        ("once: pay 2 points 3", "put a comma between effects"),
        ("once: pionts 2", "did you mean 'points'?"),
        ("once: money 2", "write `cash 2`"),
        ("once: 2 points", "a name and then its amount"),
        ("once: cash", "an amount must follow"),
        ("once: cash 1,", "an effect is missing"),
        ("once: cash $2", "character 12, '$2': leave out the $."),
        (
            "once: cash 1; once: points gests",
            "character 28, 'gests': there is no measure 'gests'; did you mean 'guests'?",
        ),
        ("once: points 1/2 * money", "divide last, as in money / 2"),
        ("once: points (1", "never closed"),
        ("always: points 1", "`always` takes only service_cost, extra_guests and extra_money"),
        ("each round: service_cost 1", "as in `always: service_cost 1`"),
        ("always: rivals service_cost 1", "remove `rivals`"),
        ("at the end: rivals points -1", "remove `rivals`"),
        ("at the end: cash 1", "only `points` can be given"),
        ("each round if is_green: cash 1", "`after a die` or `always` can use `is_green`"),
        ("always: extra_money new(money)", "`after a die` can use new(x)"),
        ("after a die: cash new(tokens)", "new() cannot take it"),
        ("after a die: cash gained(tokens)", "gained() cannot take it"),
        ("after a die: cash most(pips)", "most() cannot take it"),
        ("after a die: cash most(left(money))", "left() cannot go inside most()"),
        ("once: cash fines", "only the stakes"),
        ("once: points total(money * 100)", "could overflow: a part of cards.Card 0.does"),
        ("once: " + ", ".join(["cash 1"] * 17), "at most 16 effects"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_a_fix(does, message):
    with pytest.raises(InputError) as refusal:
        with_cards({"does": does})
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ({"when": "round"}, "has no measure; add one, or give it a `does`"),
        ({"when": "first", "does": "once: cash 1"}, "has no measure; add one."),
        ({"when": "power"}, "needs a `does`"),
        ({"when": "power", "measure": "cake", "does": "once: cash 1"}, "so nobody wins it"),
        ({"when": "end", "measure": "cake", "does": "at the end: points 1"}, "too late to do anything"),
        ({"when": "round", "does": "at the end: points 1"}, "is an event"),
        ({"when": "secret", "does": "once: cash 1"}, "is a secret"),
        ({"does": "once: cash 1", "points": 2}, "remove `points`"),
        ({"does": "once: cash 1", "wants": "least"}, "remove `wants`"),
        ({"does": "once: cash 1", "price": 2}, "is not on sale"),
        ({"does": "once: cash 1", "copies": 2}, "at most one copy"),
        ({"when": "round", "measure": "tokens"}, "only a card's `does` can use `tokens`"),
    ],
)
def test_keys_that_do_not_fit_together_are_refused(card, message):
    with pytest.raises(InputError) as refusal:
        with_cards(card)
    assert message in str(refusal.value)


def test_a_33rd_card_with_abilities_is_refused():
    with pytest.raises(InputError, match="has 33 cards with a `does`; the limit is 32"):
        with_cards(*[{"does": "once: cash 1"}] * 33)


def test_every_faulty_row_of_a_sheet_is_named(cli):
    sheet = write("cards.csv", "name,when,cost,does\nA,market,2,once: csh 1\nB,power,,\nC,rule,,once: cash 1\n")
    error = " ".join(cli("rules", sheet, code=2).err.split())
    assert "row 2: cards.A.does 'once: csh 1' has a fault at character 7" in error and "did you mean 'cash'?" in error
    assert "row 3: the card has no measure and no `does`" in error and "row 4" not in error


def test_a_price_is_the_designers_own_column_where_no_card_has_abilities():
    sheet = write("cards.csv", "name,measure,price,prize\nFeast,food,3,a cake\n")
    with pytest.warns(UserWarning, match="These columns were skipped: price, prize"):
        assert load_rules().with_cards(sheet).model.cards[0].price == 0


def test_the_example_is_read_without_a_warning_and_written_back_the_same(cli):
    with warnings.catch_warnings(action="error"):
        rules = load_rules().with_more_cards(ABILITIES)
    assert rules.warnings() == [] and len(rules.model.held_cards) == 16
    Path("all.toml").write_text(cli("rules", "--add", ABILITIES).out, encoding="utf-8")
    assert load_rules("all.toml") == rules == rules.with_values()
    assert rules.changed({"cards.Gift Table.price": 5})["cards.Gift Table.price"] == 5


@pytest.mark.parametrize(
    ("card", "english"),
    [
        (
            {"when": "market", "price": 3, "does": "after a die if is_last_die: cash 2 * new(chapel_rows)"},
            "On sale to one player, for $3. After a holder uses a die, if it is the last die: they gain dollars equal "
            "to (2 times their new complete chapel rows from this die).",
        ),
        (
            {"does": "once a round if money < most(money): rivals pay 2, points -1, tokens 40"},
            "A rule, which everyone holds from the start. Once a round, a holder may play it, if someone has more "
            "unspent dollars than they do: their rivals each pay $2; then they lose 1 point and gain 20 tokens on "
            "this card.",
        ),
        (
            {"when": "round", "measure": "boxes", "penalty": 0, "does": "always: service_cost -1, extra_guests 1"},
            "Whoever has the most filled service boxes keeps this card, and gains a heart. While a holder uses a die: "
            "a service box costs $1 less and a die in the chapel seats 1 more guest.",
        ),
    ],
)
def test_a_card_is_read_back_in_english(card, english):
    assert with_cards(card).meanings() == {"Card 0": english}


@pytest.mark.parametrize(
    ("does", "warning"),
    [
        ("once if bridesmaids > 4: cash 1", "bridesmaids is from 0 to 4"),
        ("once if tokens > 0: cash 1, tokens -1", "nothing on that card adds a token"),
        ("at once if round = 1: cash 1", "it goes at set-up"),
        ("once if money > 5 and money < 3: cash 1", "rule each other out"),
        ("after a die if is_pink and is_blue: cash 1", "no die that it concerns"),
        ("always if is_green: service_cost -1", "no die that it concerns"),
        ("after a die if pips > 6: cash 1", "pips is from 1 to 6"),
        ("once: cash -2", "counts as 0, since cash is held from 0 to 100. To take money away, write `pay`."),
        ("once: cash bridesmaids / 5", "always comes to 0"),
        ("after a die: points new(guests); after a die: pink_guests 1", "Swap the two abilities"),
    ],
)
def test_an_ability_that_cannot_work_draws_a_warning(does, warning):
    (found,) = with_cards({"does": does}).warnings()
    assert warning in found


@pytest.mark.parametrize(
    "does",
    [
        "once if money > 5 and left(money) < 3: cash 1",
        "once if tokens > 0: cash 1; each round: rivals tokens 1",
        "always if is_green: service_cost -1, extra_money 1",
        "after a die: cash new(guests); after a die: pink_guests new(money)",
    ],
)
def test_one_that_can_work_draws_none(does):
    assert with_cards({"does": does}).warnings() == []


def test_a_chain_that_the_order_breaks_draws_a_warning():
    cards = load_rules().with_cards(ABILITIES).stored_values()["cards"]
    (warning,) = load_rules().with_values(cards=cards[::-1]).warnings()
    assert "Gift Table goes before Open Bar, so its new(chapel_rows) misses" in warning
    assert "Move Gift Table below Open Bar" in warning
