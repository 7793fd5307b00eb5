"""The page: its header, its tabs, and the verdict beside whatever is being edited."""

from importlib.resources import files
from pathlib import Path

from nicegui import ui

from bigday_sim.present.document import listed
from bigday_sim.workbench.pages import cards, play, sheet, studies, verdict, versions
from bigday_sim.workbench.pages.widgets import button, live, tell, warning, watch
from bigday_sim.workbench.project import Project, State
from bigday_sim.workbench.workbench import Workbench

SCREENS = {
    "Cards": cards.draw,
    "Sheet": sheet.draw,
    "Tournament": studies.draw_tournament,
    "Analysis": studies.draw_analysis,
    "Play": play.draw,
    "Versions": versions.draw,
}
WITH_VERDICT = ("Cards", "Sheet", "Versions")
STYLE, SCRIPT = (files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("style.css", "grid.js"))


def draw_page(bench: Workbench, tab: str) -> None:
    ui.add_css(STYLE)
    ui.add_head_html(f"<script>{SCRIPT}</script>")
    ui.colors(primary="#005a8e", negative="#a5231a")
    with ui.element("header"):
        ui.html("The Big Day <span>workbench</span>", sanitize=False, tag="h1")
        with ui.tabs().props("no-caps dense align=left") as tabs:
            for name in SCREENS:
                ui.tab(name)
        _file_buttons(bench)
    _changed_elsewhere(bench.project)
    with ui.element("div").classes("screens"):
        screens = {name: ui.column().classes("screen").props(f'role=tabpanel aria-label="{name}"') for name in SCREENS}
        with ui.column().classes("verdict").props('role=region aria-label="Verdict"') as beside:
            verdict.draw(bench)

    def show() -> None:
        """A screen is drawn when it is first chosen. After that it is only hidden, and keeps what was typed into it."""
        for name, screen in screens.items():
            screen.set_visibility(name == tabs.value)
            if screen.visible and not screen.default_slot.children:
                with screen:
                    SCREENS[name](bench)
        beside.set_visibility(tabs.value in WITH_VERDICT)

    tabs.value = tab if tab in SCREENS else "Cards"
    show()
    tabs.on_value_change(show)
    tabs.on_value_change(lambda: ui.navigate.history.replace(f"/?tab={tabs.value}"))


def _file_buttons(bench: Workbench) -> None:
    project = bench.project
    with ui.row().classes("actions"):
        status = ui.label().classes("quiet")
        undo, redo = button("Undo", project.undo), button("Redo", project.redo)
        button("Save", lambda: tell(project.save()), leads=True)

    def show(state: State) -> None:
        undo.enabled, redo.enabled = bool(state.undo), bool(state.redo)
        status.text = "Unsaved edits" if project.has_unsaved_edits else ""

    watch(lambda: project.state, show)


def _changed_elsewhere(project: Project) -> None:
    def draw(changed: list[Path]) -> None:
        if changed:
            with ui.row().classes("notice"):
                advice = "Loading replaces your edits, and Undo brings them back."
                warning(f"{listed(list(map(str, changed)))} changed outside the workbench. {advice}")
                button("Load the files again", project.load_files)

    live(project.changed_elsewhere, draw, seconds=1)
