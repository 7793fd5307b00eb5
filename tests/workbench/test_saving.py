"""Saving to the user's files and keeping the work, with no browser."""

import json
import os
import shutil
from pathlib import Path

import openpyxl
import pytest

from bigday_sim import InputError, load_rules
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.user_files import UserFiles
from support import DATA, write
from workbench.editing import HOUSE, opened, with_cell

pytestmark = pytest.mark.filterwarnings("ignore:.*Rows with no measure were skipped")
COMMENTED = """
    # Our house rules.
    [chapel]
    # The front rows score least.
    rows = [
      { pink = 5, blue = 5, points = 7 },  # the family
      # These came later.
      { pink = 5, blue = 5, points = 8 },  # friends
    ]

    # The deck, as of May.
    [[cards]]
    name = "Cake"  # our first
    measure = "cake"

    # Pair is Sam's idea.
    [[cards]]
    name = "Pair"
    measure = "dj"

    # --- The later ones ---

    # Thrift may be too dull.
    [[cards]]
    name = "Thrift"
    measure = "money"

    # Agreed in June.
    [options]
    start_money = 2
"""


@pytest.fixture
def own_columns():
    return Path(shutil.copyfile(DATA / "cards/own-columns.csv", "deck.csv"))


def edit_elsewhere(path, old, new):
    Path(path).write_bytes(Path(path).read_bytes().replace(old, new))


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


def saved_after(change, cards=None):
    """The rules file before and after."""
    before = Path(write("house.toml", COMMENTED)).read_text()
    project = opened("house.toml", cards)
    project.edit(change(project.draft))
    project.save()
    assert load_rules("house.toml", cards=cards) == project.draft.rules
    return before, Path("house.toml").read_text()


@pytest.mark.parametrize(
    ("place", "old", "new"),
    [
        (0, '[[cards]]\nname = "Cake"  # our first\nmeasure = "cake"\n', ""),
        (1, '# Pair is Sam\'s idea.\n[[cards]]\nname = "Pair"\nmeasure = "dj"\n\n', ""),
        (2, '# Thrift may be too dull.\n[[cards]]\nname = "Thrift"\nmeasure = "money"\n\n', ""),
    ],
)
def test_a_removed_card_takes_only_its_own_comments(place, old, new):
    before, after = saved_after(lambda draft: draft.edited(draft.rows[:place] + draft.rows[place + 1 :]))
    assert after == before.replace(old, new)


def test_a_new_card_or_key_goes_above_the_next_tables_comments():
    pie = Row(cells={"name": "Pie", "measure": "food"})
    before, after = saved_after(lambda draft: with_cell(draft.edited([*draft.rows, pie]), 1, name="Duo", points="2"))
    expected = before.replace('"Pair"\nmeasure = "dj"\n', '"Duo"\nmeasure = "dj"\npoints = 2\n')
    assert after == expected.replace("# Agreed", '[[cards]]\nname = "Pie"\nmeasure = "food"\n\n# Agreed')


@pytest.mark.parametrize("cards", [None, "deck.csv"])
def test_a_chapel_row_comes_and_goes_without_moving_a_comment(cards):
    write("deck.csv", "name,measure\nFeast,food\n")
    last = "  { pink = 5, blue = 5, points = 8 },  # friends\n"
    before, after = saved_after(lambda draft: draft.resized("chapel.rows", 3), cards)
    assert after == before.replace(last, last + "  { pink = 5, blue = 5, points = 8 },\n")
    shutil.rmtree(UserFiles(Path("house.toml"), cards and Path(cards)).folder)
    before, after = saved_after(lambda draft: draft.resized("chapel.rows", 1), cards)
    assert after == before.replace(last, "")


def test_rows_that_are_tables_of_their_own_keep_their_comments_too():
    row = "[[money.rows]]\ncircles = 10\npoints = 1\n\n"
    write("house.toml", text := f"# Easy.\n{row}# Agreed in June.\n[options]\nstart_money = 2\n")
    project = opened("house.toml")
    project.edit(project.draft.resized("money.rows", 2).resized("chapel.rows", 2))
    project.save()
    assert Path("house.toml").read_text().startswith(text.replace(row, 2 * row))
    assert load_rules("house.toml") == project.draft.rules


def test_saving_a_spreadsheet_changes_only_the_cells_that_were_edited(own_columns, monkeypatch):
    before, project, flushed = own_columns.read_bytes(), opened(cards="deck.csv"), []
    assert project.draft.rows[1].own == {
        "art": "pig.png",
        "flavour text": "A penny saved…",
        "notes": "check art\nwith Sam",
    }
    feast, *others = project.draft.rows
    project.edit(
        project.draft.edited([feast.with_cells({"name": "Banquet", "points": "4"}, {"art": "b.png"}), *others])
    )
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append(os.fstat(file).st_size))
    assert project.save() == "Saved deck.csv." and not Path("my-rules.toml").exists() and not project.has_unsaved_edits
    assert own_columns.read_bytes() == before.replace(b"Feast,food + cake,2,2,feast", b"Banquet,food + cake,4,2,b")
    assert own_columns.stat().st_size in flushed
    project.undo()
    project.save()
    assert own_columns.read_bytes() == before


def test_saving_the_designers_workbook_changes_one_cell():
    def cells():
        return {cell.coordinate: cell.value for row in openpyxl.load_workbook("deck.xlsx").active for cell in row}

    shutil.copyfile(DATA / "cards/own-columns.xlsx", "deck.xlsx")
    before, project = cells(), opened(cards="deck.xlsx")
    project.edit(with_cell(project.draft, 0, points="4"))
    assert project.save() == "Saved deck.xlsx." and cells().items() - before.items() == {("C2", 4)}


def test_a_second_save_writes_to_the_same_new_files():
    shutil.copyfile(DATA / "cards/deck.ods", "deck.ods")
    write("my-rules.toml", "# Another project's.")
    for number in "4", "5":
        project = opened(cards="deck.ods")
        project.edit(with_cell(project.draft, 0, points=number).edited(typed={"options.start_money": number}))
        said = project.save()
        assert "as deck-edited.xlsx." in said and "as my-rules-2.toml." in said
        assert load_rules("my-rules-2.toml") == load_rules("my-rules-2.toml", cards="deck-edited.xlsx")
        assert load_rules("my-rules-2.toml") == project.draft.rules
    files = sorted(path.name for path in Path().iterdir() if path.is_file())
    assert files == ["deck-edited.xlsx", "deck.ods", "my-rules-2.toml", "my-rules.toml"]
    assert Path("deck.ods").read_bytes() == (DATA / "cards/deck.ods").read_bytes()


def test_a_note_that_is_edited_in_the_file_undoes_nothing(own_columns):
    project = opened(cards="deck.csv")
    project.edit(with_cell(project.draft, 0, points="4").edited(typed={"options.start_money": "0, 1, 2, 3, 4"}))
    project.save()
    project.edit(with_cell(project.draft, 1, points="5"))
    edit_elsewhere(own_columns, b"playtest 3: fine", b"too easy")
    project = opened(cards="deck.csv")
    rules = project.draft.rules
    assert (rules["cards.0.points"], rules["cards.1.points"], rules["options.start_money.4"]) == (4, 5, 4)
    project.undo()
    assert (project.draft.rules["cards.1.points"], project.draft.rows[0].own["notes"]) == (1, "too easy")
    assert not project.has_unsaved_edits


def test_changes_in_the_file_join_those_made_here(own_columns):
    project = opened(cards="deck.csv")
    project.edit(with_cell(project.draft, 0, name="Banquet"))
    edit_elsewhere(own_columns, b"Feast,food + cake,2", b"Toast,dj,1,1,,,\r\nFeast,food + cake,7")
    project.save()
    cards = project.loaded.cards
    assert [(card["name"], card["points"]) for card in cards[:3]] == [("Toast", 1), ("Banquet", 7), ("Thrift", 1)]
    assert b"Banquet,food + cake,7,2,feast.png" in own_columns.read_bytes()


@pytest.mark.parametrize(("keeps_mine", "points"), [(True, 3), (False, 2)])
def test_where_the_file_and_an_edit_clash_the_user_chooses(keeps_mine, points):
    project = opened(write("house.toml", HOUSE))
    project.edit(with_cell(project.draft, 0, points="3", cash="1"))
    write("house.toml", HOUSE.replace("points = 1", "points = 2").replace("= 2  #", "= 4  #"))
    project = opened("house.toml")
    with pytest.raises(InputError, match=r"house\.toml changed outside.*on Cake: points"):
        project.save()
    assert (project.draft.rules["cards.Cake.points"], load_rules("house.toml")["cards.Cake.points"]) == (3, 2)
    project.follow_files(keeps_mine)
    project.save()
    saved = load_rules("house.toml")
    assert (saved["cards.Cake.points"], saved["cards.Cake.cash"], saved["options.start_money"]) == (points, 1, 4)


def test_a_file_that_has_become_unreadable_is_not_written_over():
    opened(cards=write("deck.csv", "name,measure\nFeast,food\n"))
    project = opened(cards=write("deck.csv", "name,measure\nFeast,fod\n"))
    with pytest.raises(InputError, match=r"Nothing was saved\. deck\.csv, row 2"):
        project.save()
    assert project.draft.rows[0].cells["measure"] == "food" and "fod" in Path("deck.csv").read_text()


def test_versions_are_renamed_and_deleted():
    project = opened()
    project.keep_version("Second")
    project.rename_version("Start", "First")
    with pytest.raises(InputError, match="already a version"):
        project.rename_version("Second", "First")
    with pytest.raises(InputError, match="pin another"):
        project.delete_version("First")
    assert list(opened().state.versions) == ["First", "Second"]
    project.delete_version("Second")
    assert (list(opened().state.versions), opened().state.pinned) == (["First"], "First")


def test_a_name_that_starts_with_a_sign_is_the_same_after_a_save_or_an_export():
    project = opened(cards=shutil.copyfile(DATA / "cards/signs.csv", "deck.csv"))
    project.edit(with_cell(with_cell(project.draft, 0, points="3"), 1, name="=Thrift"))
    project.save()
    Path("exported.csv").write_bytes(deck.as_spreadsheet(project.draft.rows, project.game))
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
        assert project.pinned.rules["cards.0.measure"] == ["20 + guests"] and "guests >= 20" in project.draft.faults[0]
        project.edit(with_cell(project.draft, 0, measure="guests >= 20"))
        project.save()
    assert Path("deck.csv").read_text() == "name,measure\nFull House,guests >= 20\n"


@pytest.mark.parametrize("number", [1, 2])
def test_work_stored_in_each_format_still_opens(number):
    Path("big-day.workbench").mkdir()
    shutil.copy(Path(__file__).with_name(f"state-format-{number}.json"), "big-day.workbench/state.json")
    project = opened()
    assert project.pinned.rules["cards.Cake.points"] == 3 and list(project.state.versions) == ["Start", "Richer cake"]
    assert project.draft.rows[1].cells["measure"] == "dres" and project.draft.fields["options.max_rounds"] == "lots"
    project.undo()
    assert project.draft.rules == project.pinned.rules and not project.draft.faults


def test_edits_that_format_1_saved_to_a_side_file_reach_the_designers_own(own_columns):
    before, files = own_columns.read_bytes(), UserFiles(None, own_columns)
    edited = with_cell(opened(cards="deck.csv").draft, 0, name="Banquet")
    draft = {"text": edited.text, "rows": [row.cells for row in edited.rows]}
    state = {"format": 1, "draft": draft, "versions": {"Start": edited.text}, "pinned": "Start", "saved": edited.text}
    (files.folder / "state.json").write_text(json.dumps(state | {"digests": files.digests()}))
    opened(cards="deck.csv").save()
    assert own_columns.read_bytes() == before.replace(b"Feast,", b"Banquet,")


@pytest.mark.parametrize(("content", "says"), [("{", "is damaged"), (json.dumps({"format": 3}), "upgrade it")])
def test_stored_work_that_cannot_be_read_is_left_alone(cli, content, says):
    Path("big-day.workbench").mkdir()
    write("big-day.workbench/state.json", content)
    assert says in cli("workbench --no-browser --port 0", code=2).err
    assert Path("big-day.workbench/state.json").read_text() == content


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--port 0 --rules none.toml", "no such file"),
        ("--port 0 --rules duel.toml --game big-day", "is for the game 'dice-duel'"),
        ("--port 0 --bot none.py:bot", "no such file"),
        ("--port 70000", "--port must be"),
        ("--port 0 --check adpet", "did you mean 'adept'?"),
    ],
)
def test_a_bad_flag_is_refused_before_anything_is_written(cli, flags, says):
    write("duel.toml", 'game = "dice-duel"')
    assert says in cli(f"workbench --no-browser {flags}", code=2).err and not list(Path().glob("*.workbench"))
