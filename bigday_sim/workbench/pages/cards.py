"""The Cards screen: the deck as a grid, with each card read back in English."""

from typing import Any

from nicegui import events, ui

from bigday_sim.present.document import Table
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Reading, Row
from bigday_sim.workbench.pages.widgets import button, note, table, tell, telling_errors, upload_button, watch
from bigday_sim.workbench.paste import pasted
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.uploads import read_upload
from bigday_sim.workbench.workbench import Workbench

COLUMNS = {
    "name": (120, "The card's name."),
    "measure": (164, "What is counted, or a condition such as guests >= 10."),
    "points": (68, "Points for its winner. Empty means 0."),
    "cash": (60, "Dollars for its winner. Empty means 0."),
    "reward": (70, "Hearts for its winner. Empty means 1."),
    "penalty": (84, "Hearts that its loser crosses out. Empty means 1."),
    "when": (76, "Empty for a card of the deck, or first or end for an objective."),
    "wants": (76, "most or least. Empty means most."),
    "goal": (68, "With a goal, everyone who reaches it wins the card."),
    "copies": (76, "How many are in the deck. Empty means 1."),
    "rerolls": (76, "Rerolls for its winner."),
    "nudges": (84, "How often its winner may change a die by 1."),
    "each_round": (110, "yes repeats its cash, rerolls and nudges every round."),
    "fine": (68, "Dollars that its loser pays."),
    "lose_points": (110, "Points that its loser loses."),
    "text": (200, "What is printed on the card. It changes nothing."),
}
EXAMPLES: list[Row] = [
    {"name": "Live Band", "measure": "dj + best_men", "points": "12"},
    {"name": "Whip-round", "measure": "money", "cash": "fines", "fine": "3"},
    {"name": "Keeping Up", "measure": "guests > left(guests)"},
    {"name": "Big Spender", "measure": "gained(spent)"},
    {"name": "Head Start", "when": "first", "measure": "rows >= 1", "reward": "0", "points": "3"},
    {"name": "Smooth Running", "when": "end", "measure": "longest_run", "points": "5"},
]
HELP = "Choose a cell and type, or paste cells from a spreadsheet. Scroll sideways for more columns."


def draw(bench: Workbench) -> None:
    project = bench.project
    with ui.row().classes("actions"):
        upload_button(
            "Import a deck", ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.toml", lambda *file: _import(project, *file)
        )
        button("Export the deck", lambda: download_deck(project))
        button("Remove this card", lambda: grid.remove_card())
    grid = _Grid(project)
    with ui.row().classes("actions"):
        note("Add an example:")
        for example in EXAMPLES:
            button(example["name"], _adder(project, example)).props("dense")
    with ui.expansion("What a card can measure"):
        note("A formula may use + - * /, comparisons such as >=, and, or, not, min(), max(), left() and gained().")
        measures = [list(each) for each in project.draft.rules.model.measures.items()]
        table(Table("Measures", ["measure", "meaning"], measures, text_columns=(0, 1)))
    with ui.expansion("What each column means"):
        table(Table("Columns", ["column", "meaning"], [[key, text] for key, (_, text) in COLUMNS.items()], "", (0, 1)))


def download_deck(project: Project) -> None:
    ui.download.content(deck.as_spreadsheet(project.draft.rows), "deck.csv", "text/csv")


def _adder(project: Project, example: Row) -> Any:
    def add() -> None:
        if any(row.get("name") == example["name"] for row in project.draft.rows):
            tell(f"{example['name']} is already in the deck.")
        else:
            project.edit(project.draft.edited([*project.draft.rows, example]))

    return add


def _import(project: Project, name: str, content: bytes) -> None:
    rules, warnings = read_upload(name, content, project.draft.rules.with_cards)
    project.edit(project.draft.edited(rows := deck.rows_of(rules)))
    tell(" ".join([f"The deck is now the {len(rows)} cards of {name}. Undo brings the old one back.", *warnings]))


def _in_words(reading: Reading) -> str:
    return " ".join(f"⚠ {fault}" for fault in reading.faults.values()) or reading.meaning


class _Grid:
    def __init__(self, project: Project) -> None:
        self._project, self._chosen = project, -1
        self._reading = ui.label(HELP).classes("reading").props("aria-live=polite")
        with ui.element("div").classes("deck") as around:
            self._grid = ui.aggrid(self._options(), auto_size_columns=False)
        # Rows are sent one way only: any other update would rebuild the grid, and lose the cell being edited.
        self._grid.on("gridReady", self._send_rows, [])
        self._grid.on("cellEditingStopped", self._read_chosen, [])
        self._grid.on("cellFocused", self._choose, ["rowIndex"])
        around.on("edit", self._change, js_handler="(event) => emit(...event.detail)")
        for typing in "input", "keyup":  # the key that opens a cell gives no input event
            around.on(typing, self._preview, js_handler="(event) => deckGrid.typing(event, emit)")
        around.on("paste", self._paste, js_handler="(event) => deckGrid.paste(event, emit)")
        around.on("copy", js_handler="(event) => deckGrid.copy(event)")
        watch(lambda: project.draft, lambda _: self._send_rows())

    def remove_card(self) -> None:
        draft = self._project.draft
        if not 0 <= self._chosen < len(draft.rows):
            tell("First choose a cell of the card to remove.")
            return
        tell(f"Removed {draft.rows[self._chosen].get('name', 'the card')}. Undo brings it back.")
        self._project.edit(draft.edited([row for index, row in enumerate(draft.rows) if index != self._chosen]))
        self._chosen = -1

    def _options(self) -> dict[str, Any]:
        columns: list[dict[str, Any]] = [
            {"field": key, "headerName": key, "width": COLUMNS[key][0], "headerTooltip": COLUMNS[key][1]}
            for key in deck.KEYS
        ]
        reading = {"field": "reading", "headerName": "what it does", "width": 310, "editable": False}
        columns.append(reading | {"wrapText": True, "autoHeight": True, "cellClass": "meaning"})
        return {"columnDefs": columns, "rowData": self._rows(), **_browser_options()}

    def _rows(self) -> list[dict[str, Any]]:
        draft = self._project.draft
        rows: list[dict[str, Any]] = [
            row | {"reading": _in_words(reading), "faults": reading.faults}
            for row, reading in zip(draft.rows, draft.readings, strict=True)
        ]
        rows.append({"reading": "To add a card, type its name in this row.", "faults": {}})
        return [row | {"place": place} for place, row in enumerate(rows)]

    def _send_rows(self) -> None:
        if self._grid.client.has_socket_connection:
            self._grid.run_grid_method("setGridOption", "rowData", self._rows())
        self._read_chosen()

    def _choose(self, event: events.GenericEventArguments) -> None:
        if isinstance(place := event.args.get("rowIndex"), int):
            self._chosen = place
            self._read_chosen()

    def _read_chosen(self) -> None:
        readings = self._project.draft.readings
        self._reading.text = _in_words(readings[self._chosen]) if 0 <= self._chosen < len(readings) else HELP

    def _with_cell(self, place: int, key: str, text: str) -> list[Row]:
        rows = [*self._project.draft.rows, {}]
        place = min(place, len(rows) - 1)
        rows[place] = rows[place] | {key: text}
        return rows

    def _preview(self, event: events.GenericEventArguments) -> None:
        place, key, text = event.args
        rows = self._with_cell(place, key, text[: deck.MAX_CELL])
        for row in deck.tidied([rows[min(place, len(rows) - 1)]]):
            self._reading.text = _in_words(deck.read_rows([row], self._project.draft.rules)[0])

    def _change(self, event: events.GenericEventArguments) -> None:
        rows = self._with_cell(*event.args)
        with telling_errors():
            self._project.edit(self._project.draft.edited(rows))
        self._send_rows()

    def _paste(self, event: events.GenericEventArguments) -> None:
        place, key, text = event.args
        draft = self._project.draft
        if text is None:
            tell("That is too much to paste; save it as a file, and import that.", is_fault=True)
            return
        with telling_errors():
            self._project.edit(draft.edited(pasted(draft.rows, text, place, key if key in COLUMNS else "name")))


def _browser_options() -> dict[str, Any]:
    """A key that starts with a colon holds JavaScript."""
    return {
        "domLayout": "autoHeight",
        "rowHeight": 32,
        "headerHeight": 34,
        "enterNavigatesVerticallyAfterEdit": True,
        "scrollbarWidth": 12,
        "animateRows": False,
        "stopEditingWhenCellsLoseFocus": True,
        "suppressColumnVirtualisation": True,
        "suppressMovableColumns": True,
        "tooltipShowDelay": 300,
        ":getRowId": "(row) => String(row.data.place)",
        ":onGridReady": "(grid) => deckGrid.ready(grid.api)",
        ":onGridSizeChanged": "(grid) => deckGrid.fit(grid)",
        ":defaultColDef": "deckGrid.column",
    }
