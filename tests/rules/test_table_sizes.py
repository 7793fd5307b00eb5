"""Options and copies that differ with the number of players."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bigday_sim import InputError, load_rules, replay, tournament
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.records.record import Record
from bigday_sim.workbench.draft import Draft
from support import ROOT, findings, write

BY_SIZE = """
    [options]
    start_money = { 2 = [0, 1], 3 = [0, 0, 2] }  # agreed in May
    draft = { 4-5 = "snake" }
    objectives = { 2 = 1 }

    [[cards]]
    name = "Cake"
    measure = "cake"
    copies = { 2 = 0, "4+" = 2 }

    [[cards]]
    name = "Band"
    measure = "dj"
"""
PIG = f"{ROOT / 'docs/examples/pig.py'}:pig"
BOUQUET = f"{ROOT / 'docs/examples/bouquet.py'}:bouquet"


@pytest.fixture
def rules():
    return load_rules(write("by-size.toml", BY_SIZE))


def test_each_size_has_its_own_plain_rules(rules):
    keys = "options.start_money", "options.draft", "options.objectives", "cards.Cake.copies"
    assert {size: [rules.at(size)[key] for key in keys] for size in (2, 3, 4, 5)} == {
        2: [[0, 1], "left", 1, 0],
        3: [[0, 0, 2], "left", None, 1],
        4: [0, "snake", None, 2],
        5: [0, "snake", None, 2],
    }
    assert all(rules[f"{key}.{size}p"] == rules.at(size)[key] for key in keys for size in (2, 3, 4, 5))
    assert [card["name"] for card in rules.at(2)["cards"]] == ["Cake", "Band"]
    assert rules.at(2) is rules.at(2).at(2) and rules.at(2).flags() == ["--rules", "by-size.toml"]
    assert load_rules().at(3) is load_rules()


@pytest.mark.usefixtures("without_plots")
def test_games_are_played_by_the_rules_of_their_size(rules):
    by_hand = load_rules(changes={"options.start_money": [0, 0, 2]}, cards=rules.at(3)["cards"])
    played = tournament(rules=rules, players=3, games=60)
    assert played.seats.equals(tournament(rules=by_hand, players=3, games=60).seats)
    assert [seat.money for seat in Record.opening(rules, 2).position.sheets] == [0, 1]
    stored = tournament(rules=rules, players=2, games=8, out="run")
    assert findings(stored)["games"] == 8 and replay("run", id=3).rules == rules.at(2)


def test_tables_survive_every_way_of_storing_rules(rules):
    assert rules["options.start_money"] == {"2": [0, 1], "3": [0, 0, 2], "4": 0, "5": 0}
    copies = [
        rules_from(json.loads(json.dumps(rules.stored_values())), "a run", None),
        rules_from(rules.to_dict(), "a dict", None),
        rules.with_values(cards=rules["cards"]),
        load_rules(write("again.toml", rules.with_values().text)),
        replay(write("record.txt", Record.opening(rules, 3).to_text())).rules,
        pickle.loads(pickle.dumps(rules)),
    ]
    assert all(each == rules and each.varies for each in copies)
    assert "copies = { 2 = 0, 3 = 1, 4-5 = 2 }" in rules.with_values().text


def test_a_table_that_is_the_same_everywhere_is_a_plain_value():
    assert load_rules(changes={"cards.Cake.copies": {"2-5": 1}, "options.start_money.3p": 0}) == load_rules()


@pytest.mark.parametrize("keeps_text", [True, False])
def test_a_change_to_one_size_leaves_the_others_as_they_were(rules, keeps_text):
    start = rules if keeps_text else rules.with_values()
    changed = start.changed({"options.start_money.4p.3": 5, "Options.Start Money.2P.1": 3, "cards.Band.copies.5p": 3})
    assert changed["options.start_money"] == {"2": [0, 3], "3": [0, 0, 2], "4": [0, 0, 0, 5], "5": 0}
    assert changed["cards.Band.copies"] == {"2": 1, "3": 1, "4": 1, "5": 3}
    assert ("# agreed in May" in changed.text) == keeps_text
    plain = start.changed({"options.start_money": [1, 2, 3, 4], "options.start_money.3p": 7})
    assert plain["options.start_money"] == {"2": [1, 2], "3": 7, "4": [1, 2, 3, 4], "5": 0}
    assert start.changed({"cards.Cake.copies": {2: 3}})["cards.Cake.copies.2p"] == 3


EDITS = st.tuples(st.sampled_from(["options.start_points", "cards.DJ.copies"]), st.integers(2, 5), st.integers(0, 3))


@settings(max_examples=25)
@given(st.lists(EDITS, max_size=5))
def test_any_series_of_changes_is_read_back_from_its_text(edits):
    rules, expected = load_rules(), {}
    for key, size, value in edits:
        rules, expected[key, size] = rules.changed({f"{key}.{size}p": value}), value
    again = load_rules(write("again.toml", rules.text))
    assert again == rules and all(again.at(size)[key] == value for (key, size), value in expected.items())


def test_the_flags_give_the_same_rules(cli, rules):
    changed = rules.with_values().changed({"options.start_rerolls.2p": [0, 1]})
    assert cli("rules", "--json", *changed.at(3).flags()).json == changed.to_dict()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("start_money = { 6 = 1 }", "start_money has a value for '6', but the game is for 2 to 5 players"),
        ("start_money = { 3 = [0, 1] }", "start_money lists 2 seats for 3 players; list 3"),
        ("start_money = { 2-4 = 1, 3 = 2 }", "two values for 3 players"),
        ("start_money = { many = 1 }", "'many', which is no number of players"),
        ("start_money = {}", "is an empty table"),
        ("start_money.3 = 2", "could be a seat or a number of players"),
        ("start_money.2 = 1\nstart_money.3 = 2", "could be a seat or a number of players"),
        ("max_rounds = { 2 = 5, 4-5 = 0 }", "with 4 or 5 players: options.max_rounds must be at least 1"),
        ("reroll_every = { 2 = 1, 3 = true, 4-5 = 1 }", "with 3 players: options.reroll_every must be a whole number"),
        ("reroll_every = 0\nmax_rounds = { 2 = 5 }", "bad.toml: options.reroll_every must be at least 1"),
    ],
)
def test_every_size_is_checked_when_the_file_is_read(line, message):
    with pytest.raises(InputError, match=message):
        load_rules(write("bad.toml", f"[options]\n{line}"))


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("options.start_money.1", "differs with the number of players; name one, as in options.start_money.3p.1"),
        ("options.start_money.6p", "is for 2 to 5 players, not 6"),
        ("options.start_money.2p.2", "has no '2'"),
        ("cards.Band.copies.3", "write cards.Band.copies.3p"),
        ("cards.Band.points.3p", "has no '3p'"),
    ],
)
def test_a_seat_and_a_size_are_never_confused(rules, key, message):
    with pytest.raises(InputError, match=message):
        rules.changed({key: 1})


@pytest.mark.parametrize("cell", ["2p: 0, 4-5p: 2", "2P=0; 4+=2", "{2 = 0, 4 = 2, 5 = 2}", "2 players: 0\n4 to 5: 2"])
def test_copies_by_size_in_a_spreadsheet(cell):
    rules = load_rules(cards=write("deck.csv", f'name,measure,qty\nCake,cake,"{cell}"\n'))
    assert rules["cards.Cake.copies"] == {"2": 0, "3": 1, "4": 2, "5": 2}


def test_set_up_is_read_back_as_a_rulebook_would_put_it(cli, rules):
    assert rules.set_up() == [
        "With 2 players, the second starts with $1.",
        "With 3 players, the third starts with $2.",
        'With 2 or 3 players, the option draft is "left".',
        'With 4 or 5 players, the option draft is "snake".',
        "With 2 players, the option objectives is 1.",
        "With 3 to 5 players, the option objectives is not set.",
        "With 2 players, leave out Cake.",
        "With 3 players, use 1 copy of Cake.",
        "With 4 or 5 players, use 2 copies of Cake.",
    ]
    assert all(sentence in cli("rules by-size.toml").out for sentence in rules.set_up())
    assert "Cake  " not in cli("rules by-size.toml --players 2").out and "Cake" in rules.meanings()
    plain = load_rules(changes={"options.start_money": [0, 0, 2, 3, 3], "options.start_rerolls": 1})
    assert plain.set_up() == [
        "The third player starts with $2, and the fourth and fifth with $3.",
        "Each player starts with 1 reroll.",
    ]
    assert plain.set_up([3])[0] == "The third player starts with $2." and load_rules().set_up() == []


def test_a_users_game_needs_nothing_to_vary_by_size():
    pig = load_rules(game=PIG, changes={"options.goal.3p": 30})
    assert [pig.for_players(size).packed["goal"][0] for size in (2, 3)] == [100, 30]
    assert "With 3 players, the option goal is 30." in pig.set_up()
    bouquet = load_rules(game=BOUQUET, changes={"cards.0.copies.2p": 0})
    assert bouquet.for_players(2).packed["cards"]["copies"][0, 0] == 0 < bouquet["cards.0.copies.3p"]


def test_the_workbench_keeps_tables(rules):
    draft = Draft.of(rules)
    assert draft.rows[0].cells["copies"] == "2p: 0, 4+: 2" and not draft.faults
    edited = draft.edited(
        [draft.rows[0], draft.rows[1].with_cells({"copies": "3p: 0"})], {"options.start_points": "{2 = [0, 1]}"}
    )
    assert edited.rules == rules.changed({"cards.Band.copies.3p": 0, "options.start_points.2p": [0, 1]})
    assert edited.fields["options.start_points"] == "{2 = [0, 1], 3-5 = 0}"
