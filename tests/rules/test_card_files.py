import re
import warnings
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from openpyxl import Workbook

from bigday_sim import InputError, balance, load_rules
from bigday_sim.loading.load_rules import load_with_new_cards
from support import DATA, ROOT, write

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
    assert [notice in str(each.message) for each in notices] == ([True] if notice else [])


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
    [
        ({"C2": "=D2*2"}, "row 2.*no result in cell C2"),
        ({"C2": "#DIV/0!"}, "row 2.*#DIV/0! in cell C2"),
        ({"XFD99999": 1}, "far away"),
    ],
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


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("fraction.csv", "row 2.*money / 2"),
        ("plus-means-at-least.csv", "row 2.*guests >= 20"),
        ("date-in-cash.xlsx", "cell C2: the spreadsheet made this cell a date"),
        ("error-in-moved-tab.xlsx", "the error #.* in cell C2"),
        ("error-cell.xls", "the error #.* in cell C2"),
        ("formula-advice.csv", r"csv, row 6: cards.Cooked.measure shows the error #NAME\? in cell B6"),
    ],
)
def test_what_would_be_misread_is_refused_with_what_to_do(name, says):
    with pytest.raises(InputError, match=says):
        load_rules(cards=DATA / "cards" / name)


@pytest.mark.parametrize(
    ("cell", "says"),
    [
        ("2025-03-05", "made this cell a date"),
        ("3/5/2025", "made this cell a date"),
        ("05-Mar", "made this cell a date"),
        ("3-5", "a range, a fraction or a date"),
        ("6/2", "a range, a fraction or a date"),
        ("(2)", "show a negative number; write -2 or 2"),
        ("($2.00)", "show a negative number; write -2 or 2"),
        ("#BEZUG!", "shows the error"),
        ("4.5E+00", "whole number"),
    ],
)
def test_a_cell_that_a_spreadsheet_has_spoilt_is_refused_in_a_csv_too(cell, says):
    with pytest.raises(InputError, match=says):
        load_rules(cards=write("deck.csv", f"name,measure,cash\nThrift,money,{cell}\n"))


def ods(rows):
    """deck.ods with other rows, given as their XML."""
    with ZipFile(DATA / "cards/deck.ods") as original, ZipFile("deck.ods", "w") as copy:
        for name in original.namelist():
            text = original.read(name)
            if name == "content.xml":
                table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
                text = re.sub("<table:table-row.*</table:table-row>", table, text.decode(), flags=re.DOTALL)
            copy.writestr(name, text)
    return "deck.ods"


def ods_cells(*texts, more=""):
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    return "".join(cell.format(more, text) for text in texts)


def test_an_ods_file_with_an_error_or_a_merged_cell():
    header, gap = (
        ods_cells("name", "measure", "cash", "goal", "points"),
        '<table:table-cell table:number-columns-repeated="2"/>',
    )
    failed = ods_cells("#DIV/0!", more='table:formula="of:=1/0" office:string-value=""')
    with pytest.raises(InputError, match="#DIV/0! in cell E2"):
        load_rules(cards=ods([header, ods_cells("A", "cake") + gap + failed]))
    merged = ods_cells("A", "cake") + gap + ods_cells("3", more='table:number-rows-spanned="2"')
    rules = load_rules(cards=ods([header, merged, ods_cells("B", "dj") + gap + "<table:covered-table-cell/>"]))
    assert [card["points"] for card in rules["cards"]] == [3, 3]


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_headings_and_numbers_as_programs_write_them():
    assert [card["copies"] for card in load_rules(cards=DATA / "cards/count.csv")["cards"]] == [3, 1]
    text = "Card #,Card Name:,Measure*,Cash ($),# of copies,Points,Text\n7,A,dj,$2,3,4E+00,#BLESSED!\n"
    card = load_rules(cards=write("deck.csv", text))["cards.A"]
    assert (card["cash"], card["copies"], card["points"], card["text"]) == (2, 3, 4, "#BLESSED!")
    assert len(load_rules(cards=write("deck.csv", "#,name,measure\n1,A,dj\n2,B,dj\n")).model.deck) == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("#,name,measure\n3,A,dj\n2,B,dj\n", "could number the cards or count them"),
        ("name,maesure\nA,dj\n", "did you mean 'measure'"),
        ("name,measure,points (old)\nA,dj,1\n", "did you mean 'points'"),
        ("name,measure,points,cash\nA,dj,1,2\nname,measure,cash,points\nB,dj,1,2\n", "row 3: this header has other"),
    ],
)
def test_a_heading_that_could_mean_two_things_is_refused(text, says):
    with pytest.raises(InputError, match=says):
        load_rules(cards=write("deck.csv", text))


def test_the_copies_of_one_card_in_two_rows_are_added_up():
    assert load_rules(cards=write("deck.csv", "name,measure,qty\nA,dj,2\nB,dj,\nA,dj,3\n"))["cards.A.copies"] == 5


CODE_PAGES = {
    "cp1250": ["Svatební dort", "Nejvíce hostů vyhrává", "Tchyně a družička"],
    "cp1251": ["Свадебное платье", "Больше всех гостей", "Тёща"],
    "cp1253": ["Τούρτα", "Οι καλεσμένοι", "Πεθερά"],  # noqa: RUF001
    "cp1254": ["Düğün pastası", "Gelinlik ışığı", "Kayınvalide"],  # noqa: RUF001
    "cp932": ["ウェディングケーキ", "花嫁のドレス", "招待客"],
}
WESTERN = ["Piñata", "Blåbær", "½ price", "Crème brûlée", "Très bien", "£5 note", "Mum’s word…", "¡Olé!", "Þór", "Zoë"]


@pytest.mark.parametrize(("encoding", "names"), [*CODE_PAGES.items(), *(("cp1252", [name]) for name in WESTERN)])
def test_any_windows_code_page(encoding, names):
    Path("deck.csv").write_bytes("\r\n".join(["name,measure", *(f"{name},cake" for name in names)]).encode(encoding))
    assert [card["name"] for card in load_rules(cards="deck.csv")["cards"]] == names


def test_a_polish_deck():
    assert list(load_rules(cards=DATA / "cards/polish.csv").meanings()) == ["Żółta wstążka", "Święto"]


BOUQUET = f"{ROOT / 'docs/examples/bouquet.py'}:bouquet"


def names_in(cards):
    return [card["name"] for card in load_rules(game=BOUQUET, cards=cards)["cards"]]


def test_a_users_game_keeps_a_card_whose_columns_are_all_at_their_defaults():
    given = [{"name": "Weeds"}, {"name": "Rose", "copies": 2}, {"name": "Total"}]
    assert names_in(given) == ["Weeds", "Rose", "Total"]
    text = "name,copies\n— Common —,\nRose,2\nWeed,\nRARE,\nTitle,1\nRare cards,\nOrchid,\nTotal,5\n"
    with pytest.warns(UserWarning, match="cards with every default: Weed, Orchid"):
        assert names_in(write("deck.csv", text)) == ["Rose", "Weed", "Title", "Orchid"]
    with pytest.raises(InputError, match="'Treasures' could be a card with every default, or a title"):
        names_in(write("deck.csv", "name,copies\nTreasures,\nGold,2\n"))


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_what_stands_under_a_users_deck_is_not_a_card():
    def with_last_row(row):
        return names_in(write("deck.csv", f"name,copies\nRose,2\nLily,3\n{row}\n"))

    for row in "```", "Total (all flowers),5", "Summe,5", "All cards,5":
        assert with_last_row(row) == ["Rose", "Lily"]
    assert with_last_row("Total Eclipse,2")[2] == "Total Eclipse" and with_last_row("Weed,5")[2] == "Weed"
    with pytest.raises(InputError, match="row 4: 'Source: the second draft' could be a card"):
        with_last_row("Source: the second draft")


def test_a_name_is_the_one_that_is_typed_however_its_letters_are_stored():
    rules = load_rules(cards=write("deck.csv", "name,measure\nCafe\u0301\xa0Feast,dj\n"))
    assert list(rules.meanings()) == ["Caf\xe9 Feast"]


def test_a_change_reaches_an_added_card_before_it_is_checked(cli):
    write("new.csv", "name,measure,points,when\nToo Much,guests,5000,\nPairs,dj,,end\nCake,cake,,\n")
    changes = {"cards.Too Much.points": 2, "cards.Cake.cash": 1, "cards.Pairs.name": "Duo", "cards.Duo.copies.2p": 0}
    loaded = load_with_new_cards(changes=changes, add=["new.csv", {"name": "Band", "measure": "dj"}])
    assert [card["name"] for card in loaded.new_cards] == ["Too Much", "Duo", "Band"]
    assert loaded.rules["cards"][10:] == loaded.rules.with_values(cards=loaded.new_cards)["cards"]
    assert [loaded.rules[f"cards.{key}"] for key in ("Too Much.points", "Duo.copies.2p", "Duo.reward")] == [2, 0, 0]
    assert loaded.without == load_rules(changes={"cards.Cake.cash": 1}) and len(loaded.changes_to_new_cards) == 3
    assert loaded.without.flags() == ["--set", "cards.Cake.cash=1"] and "# dollars gained" in loaded.rules.text
    assert (
        load_with_new_cards(load_rules().with_values(), changes=changes, add=["new.csv"]).rules["cards.Duo.reward"] == 0
    )
    assert (
        cli("rules", "--add", "new.csv", "--set", "cards.Too Much.points=2", "--json").json["cards"][10]["points"] == 2
    )
    assert "new.csv, row 2" in cli("rules --add new.csv", code=2).err
    assert "cards.Too Much.points must be" in cli("rules --add new.csv --set options.start_money=1", code=2).err


def test_added_cards_are_checked_as_part_of_the_whole_deck():
    many = [{"name": "Many", "measure": "dj", "copies": 111}]
    with pytest.raises(InputError, match="has 121 cards"):
        load_with_new_cards(add=many)
    assert len(load_with_new_cards(add=many, changes={"cards.Cake.copies": 0}).rules.model.deck) == 120
    with pytest.raises(InputError, match="two cards named 'Cake'"):
        load_with_new_cards(add=[{"name": "Cake", "measure": "dj"}])
