"""The Cards screen: the deck as a grid, with each card read back in English."""

from dataclasses import replace
from functools import partial

from nicegui import ui

from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.present.document import Table, listed
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.merge import sheet_differences
from bigday_sim.workbench.pages.columns import meaning_of
from bigday_sim.workbench.pages.grid import Grid
from bigday_sim.workbench.pages.widgets import button, note, remembered, table, tell, telling_errors, upload_button
from bigday_sim.workbench.project import MOST_NAMED, Project
from bigday_sim.workbench.uploads import read_upload
from bigday_sim.workbench.user_files import with_deck_from
from bigday_sim.workbench.workbench import Workbench

EXAMPLES = [
    {"name": "Live Band", "measure": "dj + best_men", "points": "12"},
    {"name": "Whip-round", "measure": "money", "cash": "fines", "fine": "3"},
    {"name": "Keeping Up", "measure": "guests > left(guests)"},
    {"name": "Big Spender", "measure": "gained(spent)"},
    {"name": "Head Start", "when": "first", "measure": "rows >= 1", "reward": "0", "points": "3"},
    {"name": "Smooth Running", "when": "end", "measure": "longest_run", "points": "5"},
    {"name": "Vendor Strike", "does": "always: service_cost 2"},
    {"name": "The Planner", "when": "power", "does": "each round if nudges = 0: nudges 1"},
    {"name": "Gift Table", "when": "market", "price": "3", "does": "after a die: cash 2 * new(chapel_rows)"},
    {"name": "Elope", "when": "rule", "does": "once if empty_hearts > 2: cross_out 2, points 5"},
]


def draw(bench: Workbench) -> None:
    project, game = bench.project, bench.project.game
    with ui.column().classes("cards"):
        with ui.row().classes("actions tools"):
            upload_button("Import a deck", ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.toml", partial(_import, project))
            button("Export the deck", partial(download_deck, project))
            button("Remove this card", lambda: grid.remove_card())
            if game is BIG_DAY:
                with ui.button("Add an example").props("no-caps outline"), ui.menu():
                    for example in EXAMPLES:
                        ui.menu_item(example["name"], partial(_add, project, example)).props("role=menuitem")
            shows_all = remembered(bench, "cards.all", ui.checkbox("All columns").props("dense"))
        grid = Grid(bench, shows_all)
    if measures := [list(each) for each in game.model.measures.items()]:
        with ui.expansion("What a card can measure"):
            note("A formula may use + - * /, comparisons such as >=, and, or, not, min(), max(), left() and gained().")
            table(Table("Measures", ["measure", "meaning"], measures, text_columns=(0, 1)))
    with ui.expansion("What each column means"):
        meanings = [[key, meaning_of(game, key)] for key in deck.keys_of(game)]
        table(Table("Columns", ["column", "meaning"], meanings, text_columns=(0, 1)))


def download_deck(project: Project) -> None:
    """A copy of the user's own spreadsheet, if they started from one."""
    draft, files, notes = project.sound_draft(), project.files, list[str]()
    if files.has_spreadsheet:
        content, suffix, notes = files.spreadsheet(draft, project.loaded)
        ui.download.content(content, files.paths[-1].stem + suffix)
    else:
        ui.download.content(deck.as_spreadsheet(draft.rows, draft.game), "deck.csv", "text/csv")
    if others := [each.what for each in sheet_differences(project.loaded, draft)]:
        where = "Save, or Download the rules under Versions, keeps them."
        notes = [
            f"A deck holds only cards, so it leaves out your changes to {listed(others, MOST_NAMED)}. {where}",
            *notes,
        ]
    if notes:
        tell(" ".join(notes))


def _add(project: Project, example: dict[str, str]) -> None:
    with telling_errors():
        if any(row.name == example["name"] for row in project.draft.rows):
            tell(f"{example['name']} is already in the deck.")
        else:
            project.edit(project.draft.edited([*project.draft.rows, Row(cells=example)]))


def _import(project: Project, name: str, content: bytes) -> None:
    draft = project.draft
    found, warnings = read_upload(name, content, partial(with_deck_from, draft.rules))
    project.edit(replace(draft, text=found.text).edited(deck.identified(found.rows, draft.rows)))
    tell(" ".join([f"The deck is now the {len(found.rows)} cards of {name}. Undo brings the old one back.", *warnings]))
