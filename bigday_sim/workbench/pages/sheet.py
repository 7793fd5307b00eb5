"""The Sheet screen: the score sheet as drawn, and forms for all that is on it and for the variants."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import cast

from nicegui import run, ui

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.picture import sheet_html
from bigday_sim.games.big_day.view import BigDayView
from bigday_sim.rules.document import Rules
from bigday_sim.rules.model import choices_of
from bigday_sim.workbench.pages.widgets import BOX, TICK_SECONDS, button, heading, live, note, telling_errors, watch
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.workbench import Workbench

BY_SEAT = "One, or one for each seat"
LABELS = {
    "draft": "Order of picks",
    "first_player": "Next first player",
    "ending": "When the game ends",
    "all_tied": "When all tie on a card",
    "money_rounding": "Rounding of money's points",
    "in_law_pays": "A card's heart pays cash",
    "start_money": "Starting money",
    "start_points": "Starting points",
    "start_rerolls": "Starting rerolls",
    "reroll_every": "Dollars for each reroll",
    "objectives": "Objectives dealt",
    "market": "Market cards dealt",
    "max_rounds": "Most rounds",
}
"""For The Big Day's options, in the order in which they are shown."""
WHEN_IT_COUNTS = "A value counts when you press Enter or leave its box."


def draw_options(bench: Workbench) -> None:
    """For any other game: a box for each of its options, and for whatever else its rules file has."""
    project = bench.project
    note(WHEN_IT_COUNTS if project.draft.fields else "This game has no options.")
    _options(project, {})
    others = [key for key in project.draft.fields if not key.startswith("options.")]
    for section, keys in groupby(others, key=lambda key: key.rpartition(".")[0]):
        heading(project.draft.fields.get(f"{section}.name", section.replace(".", " ")), 3)
        with ui.element("div").classes("options"):
            for key in keys:
                _field(project, key, key.rpartition(".")[2].replace("_", " "))


def _options(project: Project, labels: dict[str, str]) -> None:
    model = project.draft.rules.model
    fields = type(model.options).model_fields if hasattr(model, "options") else {}
    with ui.element("div").classes("options"):
        for name in dict.fromkeys([*labels, *fields]):
            key, field = f"options.{name}", fields[name]
            hint = BY_SEAT if key in model.per_seat else "Empty deals them all" if field.default is None else ""
            choices = ("true", "false") if field.annotation is bool else choices_of(field)
            _field(project, key, labels.get(name, name.replace("_", " ")), choices or hint)


def draw(bench: Workbench) -> None:
    project = bench.project
    note(f"If you own the game, type in its sheet. {WHEN_IT_COUNTS}")
    with ui.element("div").classes("sheet-editor"):
        with ui.column().classes("drawn"):
            _drawn_sheet(project)
        with ui.column().classes("forms"):
            heading("Hearts")
            _field(project, "happiness.cash", "Cash for each heart, from the top", "One number for each heart")
            heading("Services")
            for name in state.SERVICE_NAMES:
                with ui.row().classes("fields"):
                    _field(project, f"services.{name}.colour", f"{name} colour", ("pink", "blue"))
                    _field(project, f"services.{name}.cash", f"{name} cash")
            _rows(project, "chapel", ("pink", "blue", "points", "cash"))
            heading("Wedding party")
            for name in "bridesmaids", "best_men":
                _row(project, f"party.{name}", name.replace("_", " "), ("circles", "points", "cash"))
            _rows(project, "money", ("circles", "points", "cash"))
            heading("Dice")
            for colour in state.COLOURS:
                _field(project, f"dice.{colour}", f"Faces of the {colour} dice")
            heading("Variants")
            _options(project, LABELS)


def _drawn_sheet(project: Project) -> None:
    picture = ui.html("Drawing the sheet…", sanitize=False).props('role=img aria-label="The score sheet"')
    drawn = ""

    async def follow() -> None:
        nonlocal drawn
        if (draft := project.draft).text != drawn:
            drawn = draft.text
            picture.content = await run.io_bound(_blank_sheet, draft.rules) or ""  # the first one compiles

    ui.timer(TICK_SECONDS, follow)
    note("A number is a row's points, and +$ is its cash. P, B and G are the colours of the dice that go there.")


def _blank_sheet(rules: Rules) -> str:
    try:
        view = cast(BigDayView, rules.game.view.at_start(rules.for_players(rules.game.players[0])))
    except InputError:
        return "This sheet cannot be played; the verdict says why."
    return sheet_html(view, view.sheets[0])


def _rows(project: Project, section: str, keys: Sequence[str]) -> None:
    def count() -> int:
        return len(getattr(project.draft.rules.model, section).rows)

    def draw_rows(count: int) -> None:
        for index in range(count):
            _row(project, f"{section}.rows.{index}", f"{section} row {index + 1}", keys)

    def add(rows: int) -> None:
        if not 0 < count() + rows <= state.MAX_ROWS:
            raise InputError(f"The {section} area has from 1 to {state.MAX_ROWS} rows.")
        project.edit(project.draft.resized(f"{section}.rows", count() + rows))

    heading(section.capitalize())
    live(count, draw_rows)
    with ui.row().classes("actions"):
        button(f"Add a {section} row", lambda: add(1)).props("dense")
        button(f"Remove the last {section} row", lambda: add(-1)).props("dense")


def _row(project: Project, path: str, name: str, keys: Sequence[str]) -> None:
    with ui.row().classes("fields").props(f'role=group aria-label="{name}"'):
        ui.label(name.removeprefix("chapel ").removeprefix("money ")).classes("row-name")
        for key in keys:
            _field(project, f"{path}.{key}", key)


def _field(project: Project, key: str, label: str, choices: Sequence[str] | str = "") -> None:
    shown = None

    def take(text: str) -> None:
        if text is not None and text != shown:
            with telling_errors():
                project.edit(project.draft.edited(typed={key: text}))
            show()

    def show() -> None:
        """Only a change is shown, so that an edit elsewhere does not wipe what is being typed here."""
        nonlocal shown
        if (text := project.draft.fields.get(key, shown)) != shown:
            if isinstance(box, ui.select):  # A value that differs by table size is none of the choices.
                box.set_options({each: each.replace("_", " ") for each in [*choices, text]})
            shown = text
            box.value = text
        box.error = project.draft.field_faults.get(key)

    box: ui.input | ui.select
    if isinstance(choices, str):
        box = ui.input(label, validation=lambda _: None).without_auto_validation()
        box.on("change", js_handler=f"(text) => outbox.send({{kind: 'field', key: {json.dumps(key)}, text}})")
        box.props.set_optional("hint", choices or None)
    else:
        box = ui.select({each: each.replace("_", " ") for each in choices}, label=label, validation=lambda _: None)
        box.without_auto_validation().on_value_change(lambda event: take(event.value))
    box.props(f"{BOX} hide-bottom-space")
    watch(lambda: project.draft, lambda _: show())
