from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bigday_sim import Batch, InputError, load_rules, replay, tournament
from bigday_sim.compiler import native
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.records.record import Record
from random_rules import designer_rules, valid_rules
from support import EXPANSION, write

HOUSE = """# Our café's rules
[options]
start_money = 2
in_law_pays = false

[party]
bridesmaids = { circles = 3, points = -1 }
best_men = { circles = 5, points = 9 }

[[cards]]
name = "Café"
measure = ["food", "best_men"]
wants = "least"
"""
AS_SAVED = {
    "BOM": HOUSE.encode("utf-8-sig"),
    "CRLF": HOUSE.replace("\n", "\r\n").encode(),
    "UTF-16": HOUSE.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": HOUSE.encode("utf-16-be"),
    "Windows-1252": HOUSE.encode("cp1252"),
    "curly quotes": HOUSE.replace('"Café"', "“Café”").replace('"least"', "‘least’").encode("cp1252"),
    "letter case": HOUSE.upper().replace("CAFÉ", "Café").encode(),
    "spaces in keys": HOUSE.replace("_", " ").encode(),
    "blank lines": HOUSE.replace("\n", "\n\n  \n").encode(),
    "typographic minus": HOUSE.replace("-1", "−1").replace(" = ", "\xa0= ").encode(),
}


@pytest.mark.parametrize("saved", AS_SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    Path("saved.toml").write_bytes(AS_SAVED[saved])
    rules = load_rules("saved.toml")
    assert rules == load_rules(write("clean.toml", HOUSE))
    assert (rules["party.best_men.circles"], rules["cards.café.measure"]) == (5, ["food", "best_men"])


def test_color_is_colour():
    text = load_rules().text.replace("colour", "color")
    assert load_rules(write("us.toml", text)) == load_rules()


def test_a_section_left_out_is_the_default_and_one_given_replaces_it():
    rules = load_rules(write("house.toml", HOUSE))
    assert rules["money"] == load_rules()["money"] and len(rules["cards"]) == 1
    assert rules["options.reroll_every"] == 5


def card(**keys):
    return "[[cards]]\n" + "".join(f"{k} = {v}\n" for k, v in ({"name": '"A"', "measure": '"cake"'} | keys).items())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[options]\nstart_mony = 2", "unknown key 'start_mony'; did you mean 'start_money'"),
        ("start_money = 2", "it belongs under [options]"),
        ("[optoins]\n", "did you mean 'options'"),
        ('[options]\nall_tied = "rewards"', "options.all_tied cannot be 'rewards'; did you mean 'reward'"),
        ("[options]\nmax_rounds = 1001", "options.max_rounds must be at most 1,000"),
        ("[options]\nmax_rounds = 2.5", "options.max_rounds must be a whole number"),
        ("[options]\nreroll_every = true", "options.reroll_every must be a whole number"),
        ("[options]\nreroll_every = 0", "options.reroll_every must be at least 1"),
        ("[options]\nstart_money = 10\n[happiness]\ncash = [1]", "options.start_money = 10, which leaves no empty"),
        ("[happiness]\ncash = []", "happiness.cash must have at least 1"),
        (f"[happiness]\ncash = {[1] * 61}", "happiness.cash must have at most 60"),
        ("[money]\nrows = [" + "{circles = 1, points = 1}," * 31 + "]", "money.rows must have at most 30"),
        ("[chapel]\nrows = [{pink = 1, points = 1}]", "chapel.rows.0.blue is missing"),
        ("[party]\nbest_men = {circles = 1, points = 1}", "party.bridesmaids is missing"),
        (card(measure='"caek"'), "there is no measure 'caek'; did you mean 'cake'? The measures are cake, dress"),
        (card(measure='["dj", "DJ"]'), "names a measure twice"),
        (card(points=10**30), "cards.A.points must be at most 1,000"),
        (card(name='"A#1"'), "hold a #"),
        (card() + card(name='" a"'), "two cards named"),
        (card(copies=100) + card(name='"B"', copies=21), "the limit is 120"),
        ("format = 2", "upgrade"),
        ('game = "os:system"', "no game 'os:system'"),
        ("name = Cake", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_file_is_refused_in_a_sentence_that_names_it_and_the_key(cli, text, message):
    error = cli("rules", write("bad.toml", text), code=2).err
    assert "bad.toml" in error and message in error and error.count("\n") == 1


def test_start_money_must_cover_the_table():
    with pytest.raises(InputError, match="start_money lists 2 seats, but 3 play"):
        Batch(1, 3, changes={"options.start_money": [0, 1]})


def test_a_change_keeps_the_comments():
    changed = load_rules(changes={"cards.Cake.points": np.int64(3), "options.start_money.2": 4})
    assert changed["cards.cake.points"] == 3 and changed["options.start_money"] == [0, 0, 4, 0, 0]
    comments = [line.partition("#")[2] for line in load_rules().text.splitlines() if "#" in line]
    assert [line.partition("#")[2] for line in changed.text.splitlines() if "#" in line] == comments


def test_the_printed_default_is_a_valid_file(cli):
    for game in "big-day", "ship-captain-crew", "dice-duel":
        assert load_rules(write("rules.toml", cli("rules", "--game", game).out)) == load_rules(game=game)


def test_other_rules_compile_nothing():
    tournament(games=4, cards=EXPANSION)  # the first formulas bring in the heuristics' planner
    Batch(1)
    loaded = len(native._loaded)
    Batch(1, 5, rules=write("house.toml", HOUSE))
    tournament(games=4, changes={"options.first_player": "last_place", "cards.Cake.measure": "min(cake, dj) > 3"})
    assert len(native._loaded) == loaded


@settings(max_examples=30)
@given(valid_rules() | designer_rules())
@pytest.mark.filterwarnings("ignore:Nobody can pass")
def test_saved_rules_read_back(rules):
    rules.save("saved.toml")
    assert load_rules("saved.toml") == rules


@settings(max_examples=150)
@given(st.integers(0, len(HOUSE)), st.integers(0, 12), st.text('[]{}=".,\n-09ae_ \\\0é', max_size=4))
def test_a_mangled_file_is_read_or_refused(place, cut, typed):
    Path("mangled.toml").write_text(HOUSE[:place] + typed + HOUSE[place + cut :], encoding="utf-8")
    try:
        assert load_rules("mangled.toml").game.name == "big-day"
    except InputError as error:
        assert "mangled.toml" in str(error)


@pytest.mark.parametrize(("text", "count"), [(HOUSE, 2), ("", 11), ("cards = []", 1)])
def test_a_card_is_added_to_the_deck(cli, text, count):
    printed = cli("rules", write("house.toml", text), "--add", write("band.csv", "name,measure\nBand,dj")).out
    cards = load_rules(write("more.toml", printed))["cards"]
    assert len(cards) == count and cards[-1]["name"] == "Band"
    assert all(line in printed for line in text.splitlines() if line.startswith("#"))


def test_every_fault_of_a_file_is_listed_at_once(cli):
    error = cli("rules", write("bad.toml", "[options]\nmax_rounds = 0\n" + card(points=2000)), code=2).err
    assert "has 2 faults" in error and "options.max_rounds" in error and "cards.A.points" in error


@pytest.mark.parametrize("text", ["Wait.... what = [this]?", "a.b.c.d.e.f = 1" + "." * 500])
@pytest.mark.parametrize("truth", ["false", "FALSE"])
def test_a_long_string_may_hold_anything(text, truth):
    rules = load_rules(write("long.toml", card(each_round=truth, text=f'"""\nTRUE – so true\n{text}\n"""')))
    assert rules["cards.A.text"] == f"TRUE – so true\n{text}\n"


def test_stored_rules_keep_a_formula_that_is_now_refused_but_take_no_new_one():
    stored = rules_from({"cards": [{"name": "Half", "measure": "dj", "points": "1/2 * money"}]}, "a run", None)
    for rules in stored, stored.changed({"cards.Half.cash": 1}), stored.with_values(cards=stored["cards"]):
        assert rules["cards.Half.points"] == "1 / 2 * money"
    with pytest.raises(InputError, match="guests / 3"):
        stored.changed({"cards.Half.cash": "1/3 * guests"})
    with pytest.raises(InputError, match="money / 2"):
        load_rules(write("saved.toml", stored.text))


def test_a_hash_in_a_cards_text_survives_its_record():
    rules = load_rules(changes={"cards.Cake.text": 'The #1 "cake" isn\'t # this'})
    text = Record.opening(rules, 2).to_text().rstrip() + "  # a comment's end\nset options.draft = snake # it's bare\n"
    assert replay(write("game.txt", text)).rules == rules.changed({"options.draft": "snake"})
