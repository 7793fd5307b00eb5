"""The deck as a grid, with each card's lights beside it. `grid.js` is its other half."""

import json
from typing import Any

from nicegui import events, ui

from bigday_sim.present.document import player_count
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Reading, Row
from bigday_sim.workbench.edits import CellEdit
from bigday_sim.workbench.offers import offers
from bigday_sim.workbench.pages.columns import grid_columns
from bigday_sim.workbench.pages.verdict import SIGNS, WHOLE_GAME
from bigday_sim.workbench.pages.widgets import tell, watch
from bigday_sim.workbench.verdicts import LEFT_OUT, Colour, Light
from bigday_sim.workbench.workbench import Workbench

HELP = "Choose a cell and type, or paste cells from a spreadsheet. This line reads the card back to you."
STALE_TEXT = "⚠ Mend has changed this card, so its text is out of date."
OPTIONS = {
    "rowHeight": 28,
    "headerHeight": 38,
    "enterNavigatesVerticallyAfterEdit": True,
    "scrollbarWidth": 12,
    "animateRows": False,
    "stopEditingWhenCellsLoseFocus": True,
    "suppressColumnVirtualisation": True,
    "suppressRowVirtualisation": True,
    "suppressMaxRenderedRowRestriction": True,
    "suppressMovableColumns": True,
    "suppressScrollOnNewData": True,
    "tooltipShowDelay": 300,
    "columnDefs": [],
    "rowData": [],
    ":getRowId": "(row) => row.data.id",
    ":onGridReady": "(grid) => deckGrid.ready(grid.api)",
    ":onGridSizeChanged": "(grid) => deckGrid.resized(grid.clientWidth)",
    ":onCellEditingStopped": "() => deckGrid.stoppedEditing()",
    ":onModelUpdated": "() => deckGrid.fitHeight()",
    ":defaultColDef": "deckGrid.column",
}
"""A key that starts with a colon holds JavaScript."""


class Grid:
    def __init__(self, bench: Workbench, shows_all: ui.checkbox) -> None:
        self._bench, self._project, self._shows_all = bench, bench.project, shows_all
        self._chosen: str | None = None
        self._is_typing = False
        self._reading = ui.label(HELP).classes("reading").props("aria-live=polite")
        with ui.element("div").classes("deck") as around:
            self._grid = ui.aggrid(dict(OPTIONS), auto_size_columns=False)
        self._grid.on("cellEditingStopped", self._stop_typing, [])
        self._grid.on("cellFocused", self._choose, js_handler="() => deckGrid.chosen(emit)")
        for typing in "input", "keyup":  # the key that opens a cell gives no input event
            around.on(typing, self._preview, js_handler="(event) => deckGrid.typing(event, emit)")
        around.on("paste", js_handler="(event) => deckGrid.paste(event)")
        around.on("copy", js_handler="(event) => deckGrid.copy(event)")
        watch(self._all_that_is_shown, lambda _: self._send())

    def remove_card(self) -> None:
        draft = self._project.draft
        if not (row := draft.row(self._chosen or "")):
            tell("First choose a cell of the card to remove.")
            return
        self._project.edit(draft.edited([each for each in draft.rows if each is not row]))
        tell(f"Removed {row.name or 'the card'}. Undo brings it back.")

    def _all_that_is_shown(self) -> object:
        """An edit that was refused must be taken off the screen too, so the edits are counted."""
        verdicts = self._bench.verdicts
        found = [verdicts.at(players) for players in verdicts.judging.counts]
        return self._project.draft, found, len(self._bench.edits_taken), self._shows_all.value

    def _send(self) -> None:
        draft, verdicts = self._project.draft, self._bench.verdicts
        shown = {
            "columns": [column._asdict() for column in grid_columns(draft)],
            "sizes": [{"players": count, "heading": player_count(count)} for count in verdicts.judging.counts],
            "shows_all": self._shows_all.value,
            "rows": [self._row(row, reading) for row, reading in zip(draft.rows, draft.readings, strict=True)],
            "whole": {"cells": {"name": WHOLE_GAME}, "faults": {}, "reading": "", "lights": self._lights(None)},
        }
        self._grid.client.run_javascript(f"deckGrid.show({json.dumps(shown)})")
        self._read_chosen()

    def _row(self, row: Row, reading: Reading) -> dict[str, Any]:
        return {
            "id": row.id,
            "cells": row.cells | {f"own:{heading}": text for heading, text in row.own.items()},
            "faults": reading.faults,
            "reading": _in_words(row, reading),
            "has_stale_text": row.has_stale_text,
            "lights": self._lights(reading.card["name"]) if reading.card else {},
        }

    def _lights(self, card: str | None) -> dict[int, dict[str, str]]:
        return {
            players: {
                "colour": light.colour,
                "brief": light.words if light == LEFT_OUT else light.rounded_swing,
                "sign": "" if light == LEFT_OUT else SIGNS[light.colour],
                "words": _light_in_words(light),
            }
            for players, light in self._bench.verdicts.lights(card).items()
            if light
        }

    def _choose(self, event: events.GenericEventArguments) -> None:
        self._chosen = event.args
        self._read_chosen()

    def _stop_typing(self) -> None:
        self._is_typing = False
        self._read_chosen()

    def _read_chosen(self) -> None:
        if self._is_typing:
            return
        draft, self._reading.text = self._project.draft, HELP
        for row, reading in zip(draft.rows, draft.readings, strict=True):
            if row.id == self._chosen:
                lights = self._bench.verdicts.lights(row.name).items()
                flags = [
                    f"✖ At {player_count(players)} it {light.words}."
                    for players, light in lights
                    if light and light.colour is Colour.RED
                ]
                self._reading.text = " ".join([_in_words(row, reading), *flags])

    def _preview(self, event: events.GenericEventArguments) -> None:
        values, typed = event.args
        edit, draft, self._is_typing = CellEdit.model_validate(values), self._project.draft, True
        if edit.column.is_own or len(edit.text) > deck.MAX_CELL:
            return
        for row in deck.tidied([edit.applied_to(draft.row(edit.card) or Row())], draft.game):
            self._reading.text = _in_words(row, deck.read_rows([row], draft.rules)[0])
        self._grid.client.run_javascript(
            f"offers.show(...{json.dumps([typed, *offers(draft.game, edit.column.key, typed)])})"
        )


def _in_words(row: Row, reading: Reading) -> str:
    if reading.faults:
        return " ".join(f"⚠ {fault}" for fault in reading.faults.values())
    return f"{reading.meaning} {STALE_TEXT}" if row.has_stale_text else reading.meaning


def _light_in_words(light: Light) -> str:
    swing = f"; its swing is {light.swing}" if light.swing else ""
    return light.words + swing + (f", and was {light.pinned_swing}" if light.pinned_swing else "")
