import warnings
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook

from bigday_sim import InputError, balance, load_rules
from support import DATA, write

DECK = [
    {"name": "Café, late", "measure": ["food", "best_men"], "points": -2},
    {"name": "1999", "measure": "money", "wants": "least", "copies": 2},
]
CSV = 'name,measure,wants,points,copies\n"Café, late",food + best men,,-2,\n1999,money,least,,2\n'
SEMICOLONS = "Name;Measure;Wants;Points;Copies\nCafé, late;Food, Best men;;-2,0;\n1999;money;LEAST;;2\n"


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        ("Our deck, second draft\n\n" + CSV.replace("\n", "\n,,,,\n")).encode(),
        CSV.replace("\n", ",Notes\n", 1).replace("2\n", "2,too kind?\n").encode(),
        ("sep=;\n" + SEMICOLONS.replace("\n", ";;\n")).encode(),
    ],
)
def test_a_deck_from_csv(content):
    Path("deck.csv").write_bytes(content)
    assert load_rules(cards="deck.csv") == load_rules(changes={"cards": DECK})


def test_a_deck_from_the_second_sheet_of_a_workbook():
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Our deck"],
        [],
        [None, "Card", "Measure", "Wants", "Points", "Copies"],
        [None, "Café, late", "food, best men", None, -2.0],
        [],
        [None, 1999, "money", "least", None, 2],
    ):
        sheet.append(row)
    book.save("deck.xlsx")
    assert load_rules(cards="deck.xlsx") == load_rules(changes={"cards": DECK})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Cake,cake\n", "no header row"),
        ("name,measure\n", "has no cards"),
        ("name,measure\nCake,\n", "has no cards. Rows with no measure were skipped: 2"),
        ("name,measure,cahs\nCake,cake,1\n", "did you mean 'cash'"),
        ("name,measure,qty,count\nCake,cake,1,2\n", "'copies' twice"),
        ("name,measure\nA,cake\na,dj\n", "row 3: row 2 is also named"),
        ('name,measure\nA,cake\n"B,dj\n', 'row 3: a " here is not closed'),
        ("name,measure\nA,cake/dress\n", "To add two measures, write"),
        ("name,measure\nA,money|guests\n", "could mean several things"),
        ("name,measure\nA,cake and caek\n", "did you mean 'cake'"),
        ("name,measure,pionts\nCake,cake,1\n", "did you mean 'points'"),
        ("name,measure\nCake,cake,3\n", "row 2: '3' is under no heading"),
        ("name,measure,points\nCake,,2\n", "row 2: the card has no measure"),
        ("name,measure,points\nCake,cake,1.500\n", "cards.Cake.points.*must be a whole number"),
        ("PK\x03\x04 broken", "cannot be read as a workbook"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=f"deck.csv.*{message}"):
        load_rules(cards=write("deck.csv", text))


FEAST, THRIFT = {"name": "Feast", "measure": ["food", "cake"]}, {"name": "Thrift", "measure": "money"}
TWO_CARDS = [FEAST | {"points": 2, "copies": 3}, THRIFT | {"points": 1, "copies": 2}]
REAL_SHEETS = {
    "art-text.csv": (
        [FEAST | {"text": "Most food and cake wins"}, THRIFT | {"text": "Most money wins", "points": 1}],
        "columns were skipped: art.",
    ),
    "title.csv": ([FEAST | {"copies": 3}, THRIFT], None),
    "qty.csv": ([TWO_CARDS[0], THRIFT | {"points": 1}], None),
    "pandas-index.csv": ([FEAST | {"points": 2}, THRIFT], "number 1, which has no heading"),
    "dash.csv": ([FEAST | {"points": 2}, THRIFT | {"cash": 1, "goal": 10}], None),
    "repeat-rows.csv": ([FEAST | {"points": 2, "copies": 2}, THRIFT | {"points": 1}], None),
    "section-rows.csv": ([FEAST | {"copies": 3}, THRIFT | {"copies": 2}], "skipped: 2 (BASE GAME), 4 (EXPANSION)"),
    "total-row.csv": ([FEAST | {"copies": 3}, THRIFT | {"copies": 2}], "skipped: 4 (Total)"),
    "newline-name.csv": ([{"name": "Mother of the Bride", "measure": "dress"}, THRIFT], None),
    "zero.csv": ([FEAST | {"copies": 3}, THRIFT | {"copies": 0}], None),
    "hidden-old-sheet.xlsx": (TWO_CARDS, None),
    "two-sheets.xlsx": (TWO_CARDS, "two-sheets.xlsx:Expansion"),
    "two-sheets.xlsx:expansion": (
        [{"name": "Live Band", "measure": "dj", "points": 6}, {"name": "Choir", "measure": "guests", "points": 3}],
        None,
    ),
    "merged.xlsx": ([{"name": name, "measure": name, "points": 3} for name in ("Cake", "Dress", "Photo")], None),
    "formula-blank.xlsx": ([FEAST | {"copies": 3}, THRIFT | {"points": 2}], None),
    "formula-float.xlsx": ([FEAST | {"points": 3, "copies": 3}], None),
    "deck.ods": ([{"name": "Feast", "measure": "cake"}], None),
}


@pytest.mark.parametrize("name", REAL_SHEETS)
def test_a_sheet_as_designers_keep_it(name):
    deck, notice = REAL_SHEETS[name]
    with warnings.catch_warnings(record=True, action="always") as notices:
        assert load_rules(cards=DATA / "cards" / name)["cards"] == load_rules(changes={"cards": deck})["cards"]
    assert [notice in str(each.message) for each in notices] == [True] * bool(notice)


@pytest.mark.parametrize(("name", "row"), [("open-quote.csv", 2), ("ditto.csv", 3)])
def test_a_stray_quote_never_drops_a_card(name, row):
    with pytest.raises(InputError, match=f'row {row}: a " here is not closed'):
        load_rules(cards=DATA / "cards" / name)


def test_text_of_several_lines_is_no_stray_quote():
    deck = write("deck.csv", 'name,measure,text\nFeast,food,"Eat, drink,\nand, if you can, be merry"\n')
    assert load_rules(cards=deck)["cards.Feast.text"].endswith("be merry")


def test_every_fault_of_a_sheet_is_listed_with_its_row():
    with pytest.raises(InputError) as refused:
        load_rules(cards=write("deck.csv", "name,measure,points,wnats\nA,caek,2000\nB,dj,1\nC,,3\n"))
    faults = str(refused.value).splitlines()
    assert faults[0] == "deck.csv has 4 faults:" and "did you mean 'wants'" in faults[1]
    assert [fault.split(":")[0].strip() for fault in faults[2:]] == ["row 2", "row 2", "row 4"]


def workbook(**cells):
    book = Workbook()
    for place, value in ({"A1": "name", "B1": "measure", "C1": "points", "A2": "Feast", "B2": "cake"} | cells).items():
        book.active[place] = value
    book.save("deck.xlsx")
    return "deck.xlsx"


@pytest.mark.parametrize(
    ("cells", "message"),
    [({"C2": "=D2*2"}, "row 2.*'d2'"), ({"C2": "#DIV/0!"}, "row 2.*#VALUE!"), ({"XFD99999": 1}, "far away")],
)
def test_a_cell_with_no_result_is_not_taken_for_an_empty_one(cells, message):
    with pytest.raises(InputError, match=message):
        load_rules(cards=workbook(**cells))


def test_one_of_our_formulas_may_be_typed_into_a_workbook_with_its_equals_sign():
    assert load_rules(cards=workbook(B2="=cake>dress"))["cards.Feast.measure"] == ["cake > dress"]


def test_a_wrong_sheet_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="did you mean 'Expansion'"):
        load_rules(cards=DATA / "cards/two-sheets.xlsx:Expansoin")


def test_cards_from_python():
    frame, expected = pd.DataFrame(DECK), load_rules(changes={"cards": DECK})
    for cards in DECK, frame, frame.set_index("name"), pd.read_csv(write("deck.csv", CSV)):
        assert load_rules(cards=cards) == expected
    with pytest.raises(InputError, match="list of dicts"):
        load_rules(cards=["Feast"])


def test_a_master_list_adds_only_its_new_cards(cli):
    tried = balance(add=DATA / "cards/master.csv", games=40, check=False).to_dict()["candidates"]
    assert [card["name"] for card in tried] == ["Live Band"]
    assert len(cli("rules", "--add", DATA / "cards/master.csv", "--json").json["cards"]) == 11
