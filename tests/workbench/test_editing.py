"""Editing cards and the sheet, with no browser."""

import csv
from pathlib import Path

import pytest

from bigday_sim import InputError, load_rules
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.does import Trigger
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.workbench import deck, paste
from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.edits import CellEdit, PasteEdit
from bigday_sim.workbench.merge import differences
from bigday_sim.workbench.offers import EFFECTS, MODIFIERS, TRIGGERS, offers
from bigday_sim.workbench.pages.cards import EXAMPLES
from bigday_sim.workbench.pages.columns import OF_ANY_GAME, OF_THE_BIG_DAY
from bigday_sim.workbench.paste import Column
from bigday_sim.workbench.uploads import read_upload
from support import DATA, EXPANSION, write
from workbench.editing import opened, with_cell

KEYS = deck.keys_of(BIG_DAY)


@pytest.fixture
def draft():
    return Draft.of(load_rules())


def pasted(rows, text, top, key):
    return paste.pasted(rows, BIG_DAY, text, top, list(map(Column, KEYS[KEYS.index(key) :]))).rows


@pytest.mark.parametrize(
    ("cells", "column", "says"),
    [
        ({"measure": "caek"}, "measure", "did you mean 'cake'?"),
        ({"measure": ""}, "measure", "measure is empty"),
        ({"points": "5000"}, "points", "points must be at most 1,000"),
        ({"name": "A.b (c", "cash": "1 +", "points": "2.5"}, "cash", "cash '1 +'"),
        ({"name": "No #1"}, "name", "name must not be empty, or hold a #"),
        ({"name": " cake"}, "name", "rename one"),
        ({"name": "-"}, "name", "name is empty"),
        ({"when": "end", "cash": "2"}, "cash", "remove `cash`"),
        ({"measure": "", "does": "each round: cahs 1"}, "does", "'cash'"),
        ({"price": "3"}, "price", "market"),
        ({"each_round": "maybe"}, "each_round", "true or false"),
        ({"measure": "money * money * money"}, "measure", "32,000"),
    ],
)
def test_a_fault_is_told_beside_its_cell_and_leaves_the_rules_alone(draft, cells, column, says):
    edited = with_cell(draft, 1, **cells)
    assert says in edited.readings[1].faults[column] and "the cards given" not in " ".join(edited.faults)
    assert edited.faults and edited.rules == draft.rules


def test_a_fault_of_the_whole_deck_is_told(draft):
    assert "the limit is 120" in with_cell(draft, 0, copies="120").faults[0]


@pytest.mark.parametrize("name", ["expansion.csv", "abilities.csv"])
def test_the_grid_reads_cards_as_a_spreadsheet_does(draft, name):
    rules = load_rules(cards=EXPANSION.with_name(name))
    edited = draft.edited(deck.rows_of(rules))
    assert edited.rules == rules
    assert [reading.meaning for reading in edited.readings] == list(rules.model.meanings().values())
    assert not draft.edited([Row(cells=each) for each in EXAMPLES]).faults and not draft.edited([]).rules["cards"]
    assert set(KEYS) <= {*OF_ANY_GAME, *OF_THE_BIG_DAY}


def test_pasted_cells_go_from_the_chosen_cell_or_by_their_headings(draft):
    block = draft.edited(pasted(draft.rows, "3\t$2\r\n4\t\r\n", 0, "points")).rules
    assert [block[f"cards.{key}"] for key in ("Cake.points", "Cake.cash", "Dress.points")] == [3, 2, 4]
    headed = "Art\tCard Name\tVP\tFormula\na.png\tdj\t7\tdj\nb.png\tFeast\t2\tmin(food, cake)\n"
    named = draft.edited(pasted(draft.rows, headed, 3, "cash")).rules
    assert (len(named["cards"]), named["cards.4.points"], named["cards.Feast.measure"]) == (11, 7, ["min(food, cake)"])
    with pytest.raises(InputError, match="too wide"):
        pasted(draft.rows, "a\tb", 0, "text")


def points(rows):
    return [row.cells.get("points", "") for row in rows[:4]]


@pytest.mark.parametrize("text", ["1\n\n3\n", "1\r\n\r\n3", "Points\n1\n\n3\n", "Third draft\nPts:\n1\n\n3\n"])
def test_a_blank_cell_in_a_pasted_column_keeps_its_place(draft, text):
    rows = with_cell(draft, 1, points="9").rows
    assert points(pasted(rows, text, 0, "points")) == ["1", "", "3", ""]


def test_a_price_may_be_pasted_without_its_does(draft):
    assert pasted(draft.rows, "Name\tPrice\nCake\t3\n", 0, "name")[0].cells["price"] == "3"


def test_a_paste_is_read_as_a_file_is(draft):
    text = (
        "Third draft\t\t\t\n\nName\tMeasure\tCash ($)\t#count\n— Old —\t\t\t\nDJ\tdj\t$2\t\n"
        "'+1 Guest\tguests\t\t2\n'+1 Guest\tguests\t\t\nTotal\t\t\t4\n"
    )
    rules = draft.edited(pasted(draft.rows, text, 0, "name")).rules
    assert rules["cards"][:4] == draft.rules["cards"][:4] and len(rules["cards"]) == 11
    assert (rules["cards.DJ.cash"], rules["cards.+1 Guest.copies"]) == (2, 3)
    unnamed = pasted(draft.rows, "Cash\tArt\tVP\n1\ta.png\t2\n", 1, "name")
    assert unnamed[1] == draft.rows[1].with_cells({"cash": "1", "points": "2"}) and unnamed[0] == draft.rows[0]
    assert [row.cells["measure"] for row in pasted(draft.rows, "rerolls\nnudges\n", 0, "measure")[:2]] == [
        "rerolls",
        "nudges",
    ]


@pytest.mark.parametrize("text", ["name\tmeasure\tpionts\nCake\tcake\t3", "Name\tpionts\nCake\t3", "pionts\n3"])
def test_a_pasted_heading_that_is_nearly_right_is_refused(draft, text):
    with pytest.raises(InputError, match="did you mean 'points'"):
        pasted(draft.rows, text, 0, "points")


def test_an_exported_deck_holds_no_spreadsheet_formula_and_comes_back_the_same(draft):
    edited = with_cell(draft, 0, name='=HYPERLINK("x")', measure="=-money", points="-2", text="@all, é")
    content = deck.as_spreadsheet(edited.rows, BIG_DAY)
    first = next(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert list(first.values()) == ['\'=HYPERLINK("x")', "'=-money", "-2", "'@all, é"]
    imported, _ = read_upload("deck.csv", content, draft.rules.with_cards)
    assert draft.edited(deck.rows_of(imported)).rules.model.meanings() == edited.rules.model.meanings()


def test_an_upload_is_known_by_its_name_and_is_stored_under_none(draft):
    with pytest.raises(InputError, match=r"^\.\./deck\.csv, row 2: cards\.A\.points"):
        read_upload("../deck.csv", b"name,measure,points\nA,cake,many!", draft.rules.with_cards)
    _, warnings = read_upload("deck.csv", b"name,measure,art\nA,cake,a.png", draft.rules.with_cards)
    assert warnings == ["deck.csv: These columns were skipped: art."] and not Path("../deck.csv").exists()
    with pytest.raises(InputError, match=r"r\.toml is for the game 'mine.py:GAME'"):
        read_upload("r.toml", b'game = "mine.py:GAME"', lambda path: load_rules(path, BIG_DAY))


def test_the_forms_take_numbers_as_people_type_them(draft):
    typed = {"happiness.cash": "$1 2; 3", "options.start_money": "0, 1", "options.objectives": "2"}
    edited = draft.edited(typed=typed | {"options.start_points": "1,000", "chapel.rows.0.pink": "five"})
    assert (edited.rules["happiness.cash"], edited.rules["options.start_money"]) == ([1, 2, 3], [0, 1])
    assert edited.rules["options.start_points"] == 1000
    assert edited.field_faults == {"chapel.rows.0.pink": "must be a whole number, not 'five'."}
    mended = edited.edited(typed={"chapel.rows.0.pink": "4", "options.objectives": ""})
    assert not mended.faults and mended.fields["chapel.rows.0.pink"] == "4"
    assert mended.rules["options.objectives"] is None


def test_a_refused_value_is_taken_once_another_edit_allows_it(draft):
    poor = draft.edited(typed={"happiness.cash": "1"}).edited(typed={"options.start_money": "10"})
    assert "no empty heart" in poor.faults[0]
    mended = poor.edited(typed={"happiness.cash": "1 1 1"})
    assert not mended.faults and mended.rules["options.start_money"] == 10


def test_an_edit_finds_its_card_wherever_that_has_moved():
    project = opened()
    cake, dress, *others = project.draft.rows
    project.edit(project.draft.edited([dress, *others]))
    CellEdit(card=dress.id, column=Column("points"), text="4").apply(project)
    PasteEdit(card=dress.id, columns=[Column("cash")], text="1\n2\n").apply(project)
    assert [project.draft.rules[f"cards.{key}"] for key in ("Dress.points", "Dress.cash", "Photo.cash")] == [4, 1, 2]
    with pytest.raises(InputError, match="has been removed"):
        CellEdit(card=cake.id, column=Column("points"), text="9").apply(project)
    for key, text in ("name", "Pie"), ("measure", "cake"):
        CellEdit(card="new", is_new=True, column=Column(key), text=text).apply(project)
    assert project.draft.rows[-1].cells == {"name": "Pie", "measure": "cake"} and len(project.draft.rows) == 10


@pytest.mark.filterwarnings("ignore:.*were skipped")
def test_a_paste_fills_the_designers_own_columns_and_names_those_that_it_skips():
    project = opened(cards=write("deck.csv", (DATA / "cards/own-columns.csv").read_text("utf-8")))
    edit = PasteEdit(
        card="new", is_new=True, columns=[Column("name")], text="Name\tArt\tRarity\nThrift\tjar.png\trare\n"
    )
    assert "no column for Rarity" in edit.apply(project)
    assert project.draft.rows[1].own["art"] == "jar.png" and project.draft.rows[1].cells["points"] == "1"


def test_what_changed_lists_only_what_was_touched(draft):
    before = with_cell(draft, 2, copies="0")
    after = with_cell(before, 0, name="Pie", points="3").edited(typed={"chapel.rows.0.pink": "4"})
    assert differences(before, after.edited(after.rows[:-1])) == [
        ("chapel row 1 pink", "5", "4"),
        ("Pie: name", "Cake", "Pie"),
        ("Pie: points", "not set", "3"),
        ("Big Budget", "in the deck", "removed"),
    ]


@pytest.mark.parametrize(
    ("key", "typed", "start", "first"),
    [
        ("measure", "cake + Gue", 7, ["guests", "guest_gap"]),
        ("measure", "men", 0, ["best_men"]),
        ("measure", "guests > lef", 9, ["left("]),
        ("measure", "cake >= 3 and ", 14, ["cake", "dress"]),
        ("measure", "cake ", 5, []),
        ("points", "12", 0, []),
        ("cash", "2 * hea", 4, ["hearts", "empty_hearts"]),
        ("wants", "", 0, ["most", "least"]),
        ("each_round", "y", 0, ["yes"]),
        ("name", "ca", 0, []),
        ("measure", "pip", 0, []),
        ("does", "after ", 0, ["after a die: ", "after the round: "]),
        ("does", "once: cash 1; Al", 14, ["always: "]),
        ("does", "always: ", 8, ["service_cost ", "extra_guests "]),
        ("does", "at the end: ", 12, ["points "]),
        ("does", "each round: cash min(1, 2), rivals p", 35, ["points ", "pay "]),
        ("does", "each round: cash min(1, mon", 24, ["money", "money_rows"]),
        ("does", "after a die if is_g", 15, ["is_green"]),
        ("does", "each round if is_g", 14, []),
        ("does", "after a die: cash ne", 18, ["new("]),
    ],
)
def test_words_are_offered_as_a_cell_is_typed(key, typed, start, first):
    found = offers(BIG_DAY, key, typed)
    assert (found.start, [offer.word for offer in found.words][:2]) == (start, first)


def test_every_trigger_and_effect_can_be_offered():
    assert (set(TRIGGERS), set(EFFECTS), set(MODIFIERS)) == (set(Trigger), set(state.EFFECTS), set(state.MODIFIERS))
