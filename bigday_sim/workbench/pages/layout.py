"""The page: its header, its tabs, and the verdict beside whatever is being edited."""

import json
from collections.abc import Callable
from functools import partial
from html import escape
from importlib.resources import files

from nicegui import events, ui

from bigday_sim.core.game import Game
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.workbench.edits import EDIT
from bigday_sim.workbench.pages import cards, play, sheet, studies, verdict, versions
from bigday_sim.workbench.pages.widgets import button, live, tell, telling_errors, warning, watch
from bigday_sim.workbench.workbench import Workbench

CARDS, PLAY = "Cards", "Play"
WITH_VERDICT = (CARDS, "Sheet", "Options", "Versions")
STYLE, *SCRIPTS = (
    files(__package__).joinpath(name).read_text(encoding="utf-8")
    for name in ("style.css", "outbox.js", "offers.js", "grid.js", "play.js")
)
OFFLINE = (
    "The workbench is not running, or cannot be reached. What you type into cards and boxes is kept in this browser, "
    "and is applied when it is back. Buttons do nothing until then."
)
SET_TAB = "const here = new URL(location); here.searchParams.set('tab', {}); history.replaceState(null, '', here);"


def _screens(game: Game) -> dict[str, Callable[[Workbench], None]]:
    screens = {CARDS: cards.draw} if game.model.card_columns else {}
    screens |= {"Sheet": sheet.draw} if game is BIG_DAY else {"Options": sheet.draw_options}
    studied = {"Tournament": studies.draw_tournament, "Analysis": studies.draw_analysis}
    return screens | studied | {PLAY: play.draw, "Versions": versions.draw}


def draw_page(bench: Workbench, tab: str, name: str) -> None:
    """`name` is for the browser's own store of edits that wait to be sent."""
    game = bench.project.game
    drawers = _screens(game)
    ui.add_css(STYLE)
    ui.add_head_html(f"<script>{''.join(SCRIPTS)} outbox.open({json.dumps(name)});</script>")
    ui.colors(primary="#005a8e", negative="#a5231a")
    ui.on("edits", partial(_take_edits, bench))
    watch(lambda: bench.project.game is not game, _reload_if)
    with ui.element("div").classes("top"):
        with ui.element("header"):
            ui.html(f"{escape(game.title)} <span>workbench</span>", sanitize=False, tag="h1")
            with ui.tabs().props("no-caps dense align=left") as tabs:
                for each in drawers:
                    ui.tab(each)
            _file_buttons(bench, lambda: tabs.value == PLAY)
        ui.label(OFFLINE).classes("warning when-offline")
        _notices(bench)
        with ui.column().classes("bar").props('role=region aria-label="Verdict in brief"') as bar:
            verdict.draw_bar(bench)
    with ui.element("div").classes("screens") as around:
        screens = {each: ui.column().classes("screen").props(f'role=tabpanel aria-label="{each}"') for each in drawers}
        with ui.column().classes("verdict").props('role=region aria-label="Verdict"') as beside:
            verdict.draw(bench)

    def show() -> None:
        """A screen is drawn when it is first chosen. After that it is only hidden, and keeps what was typed into it."""
        for each, screen in screens.items():
            screen.set_visibility(each == tabs.value)
            if screen.visible and not screen.default_slot.children:
                with screen:
                    drawers[each](bench)
        for part in bar, beside:
            part.set_visibility(tabs.value in WITH_VERDICT)
        around.classes(replace="screens stacked" if tabs.value == CARDS else "screens")

    tabs.value = tab if tab in drawers else next(iter(drawers))
    show()
    tabs.on_value_change(show)
    tabs.on_value_change(lambda: ui.run_javascript(SET_TAB.format(json.dumps(tabs.value))))


def _reload_if(game_has_changed: bool) -> None:
    if game_has_changed:
        ui.navigate.reload()


def _take_edits(bench: Workbench, event: events.GenericEventArguments) -> None:
    for entry in event.args:
        if entry["id"] not in bench.edits_taken:
            bench.edits_taken.add(entry["id"])
            with telling_errors():
                if remark := EDIT.validate_python(entry["edit"]).apply(bench.project):
                    tell(remark)
    ui.run_javascript(f"outbox.done({json.dumps([entry['id'] for entry in event.args])})")


def _file_buttons(bench: Workbench, is_playing: Callable[[], bool]) -> None:
    """On Play, Undo is for the game."""
    project = bench.project
    with ui.row().classes("actions"):
        status = ui.label().classes("quiet")
        undo = button("Undo", lambda: bench.take_back() if is_playing() else project.undo())
        redo = button("Redo", project.redo)
        button("Save", lambda: tell(project.save()), leads=True)

    def can_undo() -> bool:
        return bool(bench.game and bench.game.so_far.moves) if is_playing() else bool(project.state.undo)

    watch(can_undo, undo.set_enabled)
    watch(lambda: bool(project.state.redo) and not is_playing(), redo.set_enabled)
    watch(lambda: project.state, lambda _: status.set_text("Unsaved edits" if project.has_unsaved_edits else ""))


def _notices(bench: Workbench) -> None:
    project = bench.project

    def choose(keeps_mine: bool) -> None:
        project.follow_files(keeps_mine)

    def draw(_: object) -> None:
        if bench.code.error:
            warning(f"The workbench still has your game as it was before this. {bench.code.error}")
        if project.trouble:
            warning(f"Nothing can be saved until your file can be read again. {project.trouble}")
        elif project.clashes:
            with ui.row().classes("notice"):
                warning(project.clash_in_words())
                button("Take the file's", partial(choose, False))
                button("Keep mine", partial(choose, True))

    live(lambda: (bench.code.error, project.trouble, project.clashes), draw).classes("notices")
