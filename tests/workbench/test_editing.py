"""Editing, saving and keeping the work, with no browser."""

import csv
import json
import shutil
from pathlib import Path
from threading import Event

import openpyxl
import pytest

from bigday_sim import InputError, balance, load_rules, tournament
from bigday_sim.workbench import deck
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.job import Job
from bigday_sim.workbench.pages.cards import COLUMNS, EXAMPLES
from bigday_sim.workbench.paste import pasted
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.uploads import read_upload
from bigday_sim.workbench.user_files import UserFiles
from bigday_sim.workbench.verdicts import Verdicts
from bigday_sim.workbench.workbench import Workbench
from support import DATA, EXPANSION, PATIENCE, write

HOUSE = """
    # Our house rules.
    [options]
    start_money = 2  # agreed in May

    [[cards]]
    name = "Cake"  # the first card we made
    measure = "cake"
    points = 1

    [[cards]]
    name = "Pair"
    measure = ["dj", "best_men"]
"""


@pytest.fixture
def draft():
    return Draft.of(load_rules())


def opened(rules=None, cards=None):
    files = UserFiles(rules and Path(rules), cards and Path(cards))
    return Project(files, files.load())


def with_cell(draft, place, **cells):
    return draft.edited([row | cells if index == place else row for index, row in enumerate(draft.rows)])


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


def test_the_grid_reads_cards_as_a_spreadsheet_does(draft):
    rules = load_rules(cards=EXPANSION)
    edited = draft.edited(deck.rows_of(rules))
    assert edited.rules == rules
    assert [reading.meaning for reading in edited.readings] == list(rules.model.meanings().values())
    assert not draft.edited(EXAMPLES).faults and not draft.edited([]).rules["cards"] and set(COLUMNS) == set(deck.KEYS)


def test_pasted_cells_go_from_the_chosen_cell_or_by_their_headings(draft):
    block = draft.edited(pasted(draft.rows, "3\t$2\r\n4\t\r\n", 0, "points")).rules
    assert [block[f"cards.{key}"] for key in ("Cake.points", "Cake.cash", "Dress.points")] == [3, 2, 4]
    headed = "Art\tCard Name\tVP\tFormula\na.png\tdj\t7\tdj\nb.png\tFeast\t2\tmin(food, cake)\n"
    named = draft.edited(pasted(draft.rows, headed, 3, "cash")).rules
    assert (len(named["cards"]), named["cards.4.points"], named["cards.Feast.measure"]) == (11, 7, ["min(food, cake)"])
    with pytest.raises(InputError, match="too wide"):
        pasted(draft.rows, "a\tb", 0, "text")


def points(rows):
    return [row.get("points", "") for row in rows[:4]]


@pytest.mark.parametrize("text", ["1\n\n3\n", "1\r\n\r\n3", "Points\n1\n\n3\n", "Third draft\nPts:\n1\n\n3\n"])
def test_a_blank_cell_in_a_pasted_column_keeps_its_place(draft, text):
    rows = with_cell(draft, 1, points="9").rows
    assert points(pasted(rows, text, 0, "points")) == ["1", "", "3", ""]


def test_a_paste_is_read_as_a_file_is(draft):
    text = (
        "Third draft\t\t\t\n\nName\tMeasure\tCash ($)\t#count\n— Old —\t\t\t\nDJ\tdj\t$2\t\n"
        "'+1 Guest\tguests\t\t2\n'+1 Guest\tguests\t\t\nTotal\t\t\t4\n"
    )
    rules = draft.edited(pasted(draft.rows, text, 0, "name")).rules
    assert rules["cards"][:4] == draft.rules["cards"][:4] and len(rules["cards"]) == 11
    assert (rules["cards.DJ.cash"], rules["cards.+1 Guest.copies"]) == (2, 3)
    unnamed = pasted(draft.rows, "Cash\tArt\tVP\n1\ta.png\t2\n", 1, "name")
    assert unnamed[1] == draft.rows[1] | {"cash": "1", "points": "2"} and unnamed[0] == draft.rows[0]
    assert [row["measure"] for row in pasted(draft.rows, "rerolls\nnudges\n", 0, "measure")[:2]] == [
        "rerolls",
        "nudges",
    ]


@pytest.mark.parametrize("text", ["name\tmeasure\tpionts\nCake\tcake\t3", "Name\tpionts\nCake\t3", "pionts\n3"])
def test_a_pasted_heading_that_is_nearly_right_is_refused(draft, text):
    with pytest.raises(InputError, match="did you mean 'points'"):
        pasted(draft.rows, text, 0, "points")


def test_an_exported_deck_holds_no_spreadsheet_formula_and_comes_back_the_same(draft):
    edited = with_cell(draft, 0, name='=HYPERLINK("x")', measure="=-money", points="-2", text="@all, é")
    content = deck.as_spreadsheet(edited.rows)
    first = next(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert list(first.values()) == ['\'=HYPERLINK("x")', "'=-money", "-2", "'@all, é"]
    imported, _ = read_upload("deck.csv", content, draft.rules.with_cards)
    assert draft.edited(deck.rows_of(imported)).rules.model.meanings() == edited.rules.model.meanings()


def test_an_upload_is_known_by_its_name_and_is_stored_under_none(draft):
    with pytest.raises(InputError, match=r"^\.\./deck\.csv, row 2: cards\.A\.points"):
        read_upload("../deck.csv", b"name,measure,points\nA,cake,many!", draft.rules.with_cards)
    _, warnings = read_upload("deck.csv", b"name,measure,art\nA,cake,a.png", draft.rules.with_cards)
    assert warnings == ["deck.csv: These columns were skipped: art."] and not Path("../deck.csv").exists()
    with pytest.raises(InputError, match="There is no game"):
        read_upload("r.toml", b'game = "mine.py:GAME"', lambda path: UserFiles(path, None).load())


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


def test_saving_changes_only_what_was_edited():
    before = Path(write("house.toml", HOUSE)).read_text()
    project = opened("house.toml")
    project.edit(with_cell(project.draft, 0, name="Pie", points="4").edited(typed={"options.start_money": "3"}))
    assert Path("house.toml").read_text() == before and project.has_unsaved_edits
    assert project.save() == "Saved house.toml." and not project.has_unsaved_edits
    after = before.replace("Cake", "Pie").replace("points = 1", "points = 4").replace("= 2 ", "= 3 ")
    assert Path("house.toml").read_text() == after


def test_with_two_files_each_gets_its_own_part():
    write("house.toml", HOUSE), write("deck.csv", "measure,name\nfood,Feast\n")
    project = opened("house.toml", "deck.csv")
    project.edit(with_cell(project.draft, 0, points="4").edited(typed={"options.draft": "snake"}))
    project.save()
    assert Path("deck.csv").read_text("utf-8-sig") == "measure,name,points\nfood,Feast,4\n"
    assert 'name = "Cake"  # the first card we made' in Path("house.toml").read_text()
    assert load_rules("house.toml", cards="deck.csv") == project.draft.rules


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_saving_a_spreadsheet_changes_only_the_cell_that_was_edited():
    before = Path(shutil.copy(DATA / "cards/own-columns.csv", "deck.csv")).read_bytes()
    project = opened(cards="deck.csv")
    project.edit(with_cell(project.draft, 0, name="Banquet", points="4"))
    assert project.save() == "Saved deck.csv." and not Path("my-rules.toml").exists()
    assert Path("deck.csv").read_bytes() == before.replace(b"Feast,food + cake,2", b"Banquet,food + cake,4")


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.ods"])
def test_saving_a_workbook(name):
    book = openpyxl.Workbook()
    book.active.append(["name", "measure"]), book.active.append(["Feast", "cake"]), book.save("deck.xlsx")
    shutil.copy(DATA / "cards/deck.ods", "deck.ods")
    project = opened(cards=name)
    project.edit(with_cell(project.draft, 0, points="4"))
    saved = "deck.xlsx" if name == "deck.xlsx" else "deck-edited.xlsx"
    assert saved in project.save() and load_rules(cards=saved) == project.draft.rules
    assert Path("deck.ods").read_bytes() == (DATA / "cards/deck.ods").read_bytes()


def test_a_name_that_starts_with_a_sign_is_the_same_after_a_save_or_an_export():
    project = opened(cards=shutil.copy(DATA / "cards/signs.csv", "deck.csv"))
    project.edit(with_cell(with_cell(project.draft, 0, points="3"), 1, name="=Thrift"))
    project.save()
    Path("exported.csv").write_bytes(deck.as_spreadsheet(project.draft.rows))
    assert Path("deck.csv").read_text().splitlines()[1:] == [
        "+1 Guest,guests,3,+2 points to the host",
        "'=Thrift,money,1,",
    ]
    for name in "deck.csv", "exported.csv":
        cards = load_rules(cards=name)["cards"]
        assert [card["name"] for card in cards] == ["+1 Guest", "=Thrift"] and cards[0]["text"].startswith("+2")


def test_work_with_a_formula_that_is_now_refused_opens_and_can_be_mended():
    write("deck.csv", "name,measure\nFull House,20+ guests\n")
    files, text = UserFiles(None, Path("deck.csv")), '[[cards]]\nname = "Full House"\nmeasure = "20+ guests"\n'
    draft = {"text": text, "rows": [{"name": "Full House", "measure": "20+ guests"}]}
    state = {"format": 1, "draft": draft, "versions": {"Start": text}, "pinned": "Start", "saved": text}
    files.folder.mkdir()
    write(files.folder / "state.json", json.dumps(state | {"digests": files.digests()}))
    with Project.opened(files) as project:
        assert project.pinned["cards.0.measure"] == ["20 + guests"] and "guests >= 20" in project.draft.faults[0]
        project.edit(with_cell(project.draft, 0, measure="guests >= 20"))
        project.save()
    assert Path("deck.csv").read_text() == "name,measure\nFull House,guests >= 20\n"


def test_a_restart_follows_a_changed_file_unless_edits_would_be_lost():
    opened(write("house.toml", HOUSE))
    write("house.toml", HOUSE.replace("points = 1", "points = 2"))
    project = opened("house.toml")
    assert project.draft.rules["cards.Cake.points"] == 2
    project.edit(with_cell(project.draft, 0, points="3"))
    write("house.toml", HOUSE)
    project = opened("house.toml")
    with pytest.raises(InputError, match=r"house\.toml changed outside"):
        project.save()
    assert (project.draft.rules["cards.Cake.points"], load_rules("house.toml")["cards.Cake.points"]) == (3, 1)


def test_work_stored_in_format_1_still_opens():
    Path("big-day.workbench").mkdir()
    shutil.copy(Path(__file__).with_name("state-format-1.json"), "big-day.workbench/state.json")
    project = opened()
    assert project.pinned["cards.Cake.points"] == 3 and list(project.state.versions) == ["Start", "Richer cake"]
    assert project.draft.rows[1]["measure"] == "dres" and project.draft.fields["options.max_rounds"] == "lots"
    project.undo()
    assert project.draft.rules == project.pinned and not project.draft.faults


@pytest.mark.parametrize(("content", "says"), [("{", "is damaged"), (json.dumps({"format": 2}), "upgrade it")])
def test_stored_work_that_cannot_be_read_is_left_alone(cli, content, says):
    Path("big-day.workbench").mkdir()
    write("big-day.workbench/state.json", content)
    assert says in cli("workbench --no-browser --port 0", code=2).err
    assert Path("big-day.workbench/state.json").read_text() == content


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--port 0 --rules none.toml", "no such file"),
        ("--port 0 --rules duel.toml", "the workbench is for The Big Day"),
        ("--port 70000", "--port must be"),
        ("--port 0 --check adpet", "did you mean 'adept'?"),
    ],
)
def test_a_bad_flag_is_refused_before_anything_is_written(cli, flags, says):
    write("duel.toml", 'game = "dice-duel"')
    assert says in cli(f"workbench --no-browser {flags}", code=2).err and not list(Path().glob("*.workbench"))


def test_a_cancelled_job_stops_playing():
    started = Event()
    job = Job(lambda: started.set() or tournament(games="1000M"))
    assert started.wait(PATIENCE)
    job.cancel()
    assert job.wait(PATIENCE) and job.result is None and not job.error


def test_an_edit_cancels_the_verdict_and_takes_its_figures_away():
    bench = Workbench(project := opened(), Verdicts([2, 3], 3, 24, "adept:learn=200"))
    assert bench.verdicts.job.wait(PATIENCE) and (first := bench.verdicts.at(3)).is_strong
    project.edit(project.draft.edited(typed={"options.start_money": "0, 1"}))
    running = bench.verdicts.job
    assert bench.verdicts.at(3) is None
    project.edit(with_cell(project.draft, 0, points="?"))
    assert running.cancelled and bench.verdicts.at(2) is None
    project.undo()
    assert bench.verdicts.job.wait(PATIENCE) and "options.start_money" in bench.verdicts.refusal_at(3)
    assert bench.verdicts.at(2).facts["changed_rules"][0]["these"] == "[0, 1]"
    project.undo()
    assert bench.verdicts.at(3) is first
    write("mine.py", "open('ran', 'w')\ndef bot(view, rng):\n    return view.moves[0]\n")
    with pytest.raises(InputError, match="not an installed bot"):
        bench.run_tournament(["mine.py:bot"], 2, "10", "0")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("deck_file", "runs", "shown_meanwhile"),
    [
        (None, ["3p 24", "2p 24", "3p 24 strong", "2p 24 strong"], [None, None, "3p 24", "2p 24"]),
        (
            EXPANSION,
            ["3p 12", "2p 12", "3p 24", "3p 24 strong", "2p 24", "2p 24 strong"],
            [None, None, "3p 12", "3p 24", "2p 12", "2p 24"],
        ),
    ],
    ids=["quick", "slow"],
)
def test_only_a_slow_deck_is_first_judged_on_fewer_games(monkeypatch, deck_file, runs, shown_meanwhile):
    monkeypatch.setattr("bigday_sim.workbench.verdicts.FIRST_GAMES", 12)
    verdicts, run_of, shown = Verdicts([2, 3], 3, 24, "adept:learn=200"), {}, []

    def noting(players, games, check, **given):
        so_far = verdicts.at(players)
        shown.append(so_far and run_of[id(so_far.result)])
        result = balance(players=players, games=games, check=check, **given)
        run_of[id(result)] = f"{players}p {games} strong" if check else f"{players}p {games}"
        return result

    monkeypatch.setattr("bigday_sim.workbench.verdicts.balance", noting)
    Workbench(opened(cards=shutil.copy(deck_file, "deck.csv")) if deck_file else opened(), verdicts)
    assert verdicts.job.wait(PATIENCE) and verdicts.at(2).is_strong
    assert (list(run_of.values()), shown) == (runs, shown_meanwhile)
