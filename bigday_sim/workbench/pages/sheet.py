"""The Sheet screen: the score sheet as drawn, and forms for all that is on it and for the variants."""

from collections.abc import Sequence
from typing import Any, cast

from nicegui import run, ui

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.picture import sheet_html
from bigday_sim.games.big_day.view import BigDayView
from bigday_sim.rules.document import Rules
from bigday_sim.workbench.pages.widgets import TICK_SECONDS, button, heading, live, note, telling_errors, watch
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.workbench import Workbench

BY_SEAT = "One, or one for each seat"
OPTIONS: dict[str, tuple[str, Sequence[str] | str]] = {
    "draft": ("Order of picks", state.DRAFTS),
    "first_player": ("Next first player", state.FIRST_PLAYERS),
    "ending": ("When the game ends", state.ENDINGS),
    "all_tied": ("When all tie on a card", state.ALL_TIED),
    "money_rounding": ("Rounding of money's points", state.ROUNDINGS),
    "in_law_pays": ("A card's heart pays cash", ("true", "false")),
    "start_money": ("Starting money", BY_SEAT),
    "start_points": ("Starting points", BY_SEAT),
    "start_rerolls": ("Starting rerolls", BY_SEAT),
    "reroll_every": ("Dollars for each reroll", ""),
    "objectives": ("Objectives dealt", "Empty deals them all"),
    "max_rounds": ("Most rounds", ""),
}
"""Each with its label, and its choices or a hint."""


def draw(bench: Workbench) -> None:
    project = bench.project
    note("If you own the game, type in its sheet. A value counts when you press Enter or leave its box.")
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
            with ui.element("div").classes("options"):
                for key, (label, choices) in OPTIONS.items():
                    _field(project, f"options.{key}", label, choices)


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
    def rows() -> list[Any]:
        return list(project.draft.rules[f"{section}.rows"])

    def draw_rows(count: int) -> None:
        for index in range(count):
            _row(project, f"{section}.rows.{index}", f"{section} row {index + 1}", keys)

    def set_rows(new: list[Any]) -> None:
        if not 0 < len(new) <= state.MAX_ROWS:
            raise InputError(f"The {section} area has from 1 to {state.MAX_ROWS} rows.")
        project.edit(project.draft.changed({f"{section}.rows": new}))

    heading(section.capitalize())
    live(lambda: len(getattr(project.draft.rules.model, section).rows), draw_rows)
    with ui.row().classes("actions"):
        button(f"Add a {section} row", lambda: set_rows([*rows(), rows()[-1]])).props("dense")
        button(f"Remove the last {section} row", lambda: set_rows(rows()[:-1])).props("dense")


def _row(project: Project, path: str, name: str, keys: Sequence[str]) -> None:
    with ui.row().classes("fields").props(f'role=group aria-label="{name}"'):
        ui.label(name.removeprefix("chapel ").removeprefix("money ")).classes("row-name")
        for key in keys:
            _field(project, f"{path}.{key}", key)


def _field(project: Project, key: str, label: str, choices: Sequence[str] | str = "") -> None:
    shown = None

    def take(text: str) -> None:
        if text != shown:
            with telling_errors():
                project.edit(project.draft.edited(typed={key: text}))
            show()

    def show() -> None:
        """Only a change is shown, so that an edit elsewhere does not wipe what is being typed here."""
        nonlocal shown
        if (text := project.draft.fields.get(key, shown)) != shown:
            box.value = shown = text
        box.error = project.draft.field_faults.get(key)

    box: ui.input | ui.select
    if isinstance(choices, str):
        box = ui.input(label, validation=lambda _: None).without_auto_validation()
        box.on("change", lambda event: take(str(event.args)))
        box.props.set_optional("hint", choices or None)
    else:
        box = ui.select({each: each.replace("_", " ") for each in choices}, label=label, validation=lambda _: None)
        box.without_auto_validation().on_value_change(lambda event: take(event.value))
    box.props("dense outlined hide-bottom-space")
    watch(lambda: project.draft, lambda _: show())
