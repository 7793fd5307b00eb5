from pathlib import Path

import pytest
from openpyxl import Workbook

from bigday_sim import InputError, load_rules
from support import write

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
        ("name,measure,pionts\nCake,cake,1\n", "did you mean 'points'"),
        ("name,measure\nCake,cake,3\n", "row 2: '3' is under no heading"),
        ("name,measure\nCake,\n", "row 2: the card has no measure"),
        ("name,measure,points\nCake,cake,1.500\n", "cards.Cake.points must be a whole number"),
        ("PK\x03\x04 broken", "cannot be read as a workbook"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=f"deck.csv.*{message}"):
        load_rules(cards=write("deck.csv", text))
