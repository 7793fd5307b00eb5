"""Writing cards back into a designer's own spreadsheet."""

import csv
import io
import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from bigday_sim import InputError, load_rules
from bigday_sim.rules.write_back import SheetCard, edited_sheet, read_sheet_cards
from support import DATA, ROOT, write

pytestmark = pytest.mark.filterwarnings("ignore:.*(skipped|also has cards)")
GAME = load_rules().game
OWN_CSV, OWN_XLSX = DATA / "cards/own-columns.csv", DATA / "cards/own-columns.xlsx"
BAND = {"name": "Band", "measure": "dj", "points": 3}


def after(path, changes, game=None):
    """As a search gives them: with every default filled in."""
    rules = load_rules(game=game, cards=path, changes=changes)
    return edited_sheet(path, rules.game, rules["cards"])


def text_after(text, cards):
    Path("deck.csv").write_bytes(text.encode())
    return edited_sheet("deck.csv", GAME, cards).content.decode()


def cells(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    return {
        (tab.title, cell.coordinate): cell.value
        for tab in book
        for row in tab.rows
        for cell in row
        if cell.value is not None
    }


@pytest.mark.parametrize("path", [OWN_CSV, OWN_XLSX, DATA / "cards/deck.ods"])
def test_with_no_change_the_copy_is_the_original(path):
    assert after(path, {}) == (path.read_bytes(), path.suffix, [])


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")],
)
@pytest.mark.parametrize(
    ("separator", "end", "quoting"),
    [(",", "\r\n", csv.QUOTE_MINIMAL), (";", "\n", csv.QUOTE_ALL), ("\t", "\r", csv.QUOTE_MINIMAL)],
)
def test_one_number_is_the_only_difference_in_a_csv(encoding, mark, separator, end, quoting):
    def saved(rows):
        csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
        return (mark + text.getvalue().removesuffix(end)).encode(encoding)

    rows = list(csv.reader(io.StringIO(OWN_CSV.read_text(encoding="utf-8").replace("art\nwith", "art with"))))
    Path("deck.csv").write_bytes(saved(rows))
    rows[4][2] = "-7"
    assert after("deck.csv", {"cards.Full Pews.points": -7}) == (saved(rows), ".csv", [])


def test_one_number_is_the_only_difference_in_a_workbook():
    edited = after(OWN_XLSX, {"cards.Thrift.points": 5})
    assert cells(edited.content) == cells(OWN_XLSX.read_bytes()) | {("Cards", "C3"): 5}
    old, new = ZipFile(OWN_XLSX), ZipFile(io.BytesIO(edited.content))
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert set(changed) <= {"xl/worksheets/sheet1.xml", "xl/workbook.xml", "_rels/.rels", "xl/_rels/workbook.xml.rels"}


def test_columns_and_rows_are_added_and_removed():
    text = "My deck\nName,Measure,Art\nA,cake,a.png\nB,dj,b.png\n— More —,,\nC,food,c.png\nTotal,,\n"
    cards = [
        {"name": "First", "measure": "min(cake, dj)", "each_round": True, "cash": 1},
        SheetCard({"name": "+A", "measure": "cake", "copies": {"2": 0, "3": 1, "4": 1, "5": 1}}, was="A"),
        SheetCard({"name": "C", "measure": ["food"], "reward": 1}, own={"Art": "=new.png", "Artist": "Sam"}),
        {"name": "Last", "measure": "dj", "when": "end", "reward": 0, "penalty": 0},
    ]
    assert text_after(text, cards).splitlines() == [
        "My deck",
        "Name,Measure,Art,Cash,Each round,Copies,Artist,When",
        'First,"min(cake, dj)",,1,yes,,,',
        '\'+A,cake,a.png,,,"2p: 0, 3-5p: 1",,',
        "— More —,,,,,,,",
        "C,food,'=new.png,,,,Sam,",
        "Last,dj,,,,,,end",
        "Total,,,,,,,",
    ]


def test_two_cards_may_swap_their_names_or_their_places():
    text, a, b = "name,measure,art\nA,cake,a.png\nB,dj,b.png\n", {"measure": "cake"}, {"measure": "dj"}
    swapped = [SheetCard(a | {"name": "B"}, was="A"), SheetCard(b | {"name": "A"}, was="B")]
    assert text_after(text, swapped) == "name,measure,art\nB,cake,a.png\nA,dj,b.png\n"
    assert text_after(text, [b | {"name": "B"}, a | {"name": "A"}]) == "name,measure,art\nB,dj,b.png\nA,cake,a.png\n"
    with pytest.raises(InputError, match="has no card 'Z'"):
        text_after(text, [SheetCard(BAND, was="Z")])


@pytest.mark.parametrize(("copies", "rows"), [(5, ("2", "3")), (1, ("1", "0")), ({"2": 0}, ("2p: 0, 3-5p: 1", "0"))])
def test_a_card_that_is_spread_over_two_rows(copies, rows):
    text = "name;measure;points;qty\nBand;dj;{0};{1}\nBand;dj;{0};{2}\n"
    assert text_after(text.format(1, 2, ""), [BAND | {"copies": copies}]) == text.format(3, *rows)


def test_text_that_the_code_page_lacks_moves_the_copy_to_unicode():
    Path("deck.csv").write_bytes("name,measure\nCafé,cake\n".encode("cp1252"))
    edited = after("deck.csv", {"cards.0.text": "Święto"})
    assert edited.content == "name,measure,text\nCafé,cake,Święto\n".encode("utf-8-sig") and "UTF-8" in edited.notes[0]


def test_the_first_accent_in_a_file_is_written_so_that_any_spreadsheet_knows_it():
    cards = [{"name": "Cake", "measure": "cake", "text": "Café"}]
    assert text_after("name,measure\nCake,cake\n", cards) == "\ufeffname,measure,text\nCake,cake,Café\n"


def test_the_designers_own_columns_are_read():
    for path in OWN_CSV, OWN_XLSX:
        thrift = read_sheet_cards(path, GAME)[1]
        assert thrift.own == {"art": "pig.png", "flavour text": "A penny saved…", "notes": "check art\nwith Sam"}


@pytest.fixture
def rich_workbook():
    book = openpyxl.Workbook()
    book.active.title = "Sums"
    tab = book.create_sheet("My cards")
    for row in [
        ["name", "measure", "points", "copies"],
        *([name, "dj", 1, 2] for name in "ABCD"),
        ["Total", None, None, "=SUM(D2:D5)"],
    ]:
        tab.append(row)
    book["Sums"]["A1"], book["Sums"]["A2"] = "='My cards'!$D$6+D6", "='My cards'!C2"
    tab["A5"].font, tab["A5"].comment = Font(bold=True), Comment("the best", "Sam")
    tab["C4"] = None
    tab.merge_cells("C3:C4")
    tab.add_table(Table(displayName="Cards", ref="A1:D5"))
    tab.add_data_validation(DataValidation(type="whole", sqref="C2"))
    chart = BarChart()
    chart.add_data(Reference(tab, 4, 2, 4, 5))
    tab.add_chart(chart, "F8")
    book.save("deck.xlsx")
    return [each.card for each in read_sheet_cards("deck.xlsx", GAME)]


def test_what_points_at_a_row_of_a_workbook_follows_it(rich_workbook):
    _, b, c, d = rich_workbook
    new = [BAND | {"name": name} for name in ("=1+1", "a_x0041_<b>")]
    edited = edited_sheet("deck.xlsx:my cards", GAME, [b | {"points": 9}, c, d, *new])
    book = openpyxl.load_workbook(io.BytesIO(edited.content))
    tab = book["My cards"]
    assert [[cell.value for cell in row] for row in tab["A2:D7"] if row[0].row != 6] == [
        ["B", "dj", 9, 2],
        ["C", "dj", 1, 2],
        ["D", "dj", 1, 2],
        ["=1+1", "dj", 3, None],
        ["Total", None, None, "=SUM(D2:D6)"],
    ]
    assert tab["A5"].data_type == "s" and tab["A4"].font.b and tab["A6"].font.b and not tab["A3"].font.b
    assert tab["A4"].comment.text == "the best" and tab.tables["Cards"].ref == "A1:D6"
    assert not tab.merged_cells.ranges and not tab.data_validations.dataValidation
    assert [book["Sums"][place].value for place in ("A1", "A2")] == ["='My cards'!$D$7+D6", "='My cards'!#REF!"]
    assert b"$D$2:$D$6" in ZipFile(io.BytesIO(edited.content)).read("xl/charts/chart1.xml")


def test_the_results_of_a_workbooks_formulas_are_kept():
    book = openpyxl.Workbook()
    for row in ["name", "measure", "points", "cash"], ["A", "dj", "=X", 1], ["B", "dj", "=Y", 2]:
        book.active.append(row)
    book.save("plain.xlsx")
    as_excel = {"X": '<f t="shared" ref="C2:C3" si="0">D2*2</f><v>2</v>', "Y": '<f t="shared" si="0"/><v>4</v>'}
    with ZipFile("plain.xlsx") as plain, ZipFile("deck.xlsx", "w") as copy:
        for name in plain.namelist():
            copy.writestr(
                name, re.sub(r"<f>(.)</f><v ?/?>(</v>)?", lambda found: as_excel[found[1]], plain.read(name).decode())
            )
    edited = after("deck.xlsx", {"cards.A.points": 7})
    Path("copy.xlsx").write_bytes(edited.content)
    assert [card["points"] for card in load_rules(cards="copy.xlsx")["cards"]] == [7, 4]
    assert cells(edited.content)["Sheet", "C3"] == "=D3*2" and "formula in C2" in edited.notes[0]


def test_an_ods_file_gives_a_workbook_of_its_values():
    edited = after(DATA / "cards/deck.ods", {"cards.Feast.points": 2})
    assert edited.suffix == ".xlsx" and "save the original as .xlsx" in edited.notes[0]
    assert list(cells(edited.content).values()) == ["name", "measure", "points", "Feast", "cake", 2]


def test_a_users_game():
    game = load_rules(game=f"{ROOT / 'docs/examples/bouquet.py'}:bouquet").game
    edited = edited_sheet(write("deck.csv", "name,copies\nRose,2\n"), game, [{"name": "Weeds"}, {"name": "Rose"}])
    assert edited.content == b"name,copies\nWeeds,1\nRose,1\n"


NAMES = ["Feast", "Thrift", "Full Pews", "Mr. & Mrs.", "Old Band", "-1 Guest", 'A "new", odd; one']
KEYS = st.fixed_dictionaries(
    {"measure": st.sampled_from(["dj", "-money", "min(cake, dj)"])},
    optional={
        "points": st.integers(-3, 3),
        "each_round": st.booleans(),
        "text": st.sampled_from(["@é\nb", "'+", "12"]),
    },
)


@settings(max_examples=30)
@given(st.sampled_from([OWN_CSV, OWN_XLSX]), st.dictionaries(st.sampled_from(NAMES), KEYS, min_size=1))
def test_any_deck_reads_back_and_each_card_keeps_its_own_cells(path, keys):
    cards, copy = [each | {"name": name} for name, each in keys.items()], Path(f"copy{path.suffix}")
    copy.write_bytes(edited_sheet(path, GAME, cards).content)
    assert load_rules(cards=copy) == load_rules(changes={"cards": cards})
    before, now = ({each.was: each.own for each in read_sheet_cards(file, GAME)} for file in (path, copy))
    assert all(now[name] == before[name] for name in before.keys() & now.keys())
