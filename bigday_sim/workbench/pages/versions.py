"""The Versions screen: named versions, the user's files, and downloads."""

from functools import partial

from nicegui import ui

from bigday_sim.present.document import listed
from bigday_sim.workbench.draft import Draft, rules_in
from bigday_sim.workbench.pages.cards import download_deck
from bigday_sim.workbench.pages.widgets import button, heading, live, note, tell, telling_errors, upload_button
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.uploads import read_upload
from bigday_sim.workbench.user_files import NEW_RULES, UserFiles
from bigday_sim.workbench.workbench import Workbench


def draw(bench: Workbench) -> None:
    project = bench.project

    def keep() -> None:
        with telling_errors():
            project.keep_version(name.value or "")
            name.value = ""

    heading("Versions")
    note("A version holds the cards and the sheet. The verdict tells what has changed since the pinned one.")
    with ui.row().classes("actions"):
        name = ui.input("Name for the current rules").props("dense outlined").classes("long").on("keydown.enter", keep)
        button("Keep this version", keep, leads=True)
    live(lambda: project.state, lambda _: _versions(bench))

    heading("Files")
    target = listed(list(map(str, project.files.paths))) or project.folder.with_name(NEW_RULES)
    note(f"Every edit is kept in {project.folder}, and is there after a restart. Only Save writes to {target}.")
    with ui.row().classes("actions"):
        button("Download the rules", lambda: ui.download.content(project.sound_rules().text, "rules.toml"))
        button("Download the deck", lambda: download_deck(project))
        upload_button("Import rules", ".toml,.txt", partial(_import, project))


def _versions(bench: Workbench) -> None:
    project = bench.project
    for name, text in reversed(project.state.versions.items()):
        with ui.row().classes("actions version") as row:
            row.props.update({"role": "group", "aria-label": name})
            ui.label(name).classes("version-name")
            marks = ["pinned"] * (name == project.state.pinned) + ["the current rules"] * bench.is_current(
                rules_in(text)
            )
            note(", ".join(marks))
            button("Pin", partial(project.pin, name)).props("dense").set_enabled(name != project.state.pinned)
            button("Restore", partial(project.restore, name)).props("dense")


def _import(project: Project, name: str, content: bytes) -> None:
    rules, warnings = read_upload(name, content, lambda path: UserFiles(path, None).load())
    project.edit(Draft.of(rules))
    tell(" ".join([f"The rules are now those of {name}. Undo brings the old ones back.", *warnings]))
