"""The Versions screen: named versions, the user's files, and downloads."""

from functools import partial

from nicegui import ui

from bigday_sim.loading.load_rules import load_rules
from bigday_sim.present.document import listed
from bigday_sim.workbench.answers import digest_of_rules
from bigday_sim.workbench.pages.cards import download_deck
from bigday_sim.workbench.pages.widgets import (
    BOX,
    asking,
    button,
    heading,
    live,
    note,
    tell,
    telling_errors,
    upload_button,
)
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.uploads import read_upload
from bigday_sim.workbench.user_files import NEW_RULES
from bigday_sim.workbench.workbench import Workbench


def draw(bench: Workbench) -> None:
    project = bench.project

    def keep() -> None:
        with telling_errors():
            project.keep_version(name.value or "")
            name.value = ""

    heading("Versions")
    note("A version holds all the rules, with the cards. The verdict tells what has changed since the pinned one.")
    with ui.row().classes("actions"):
        name = ui.input("Name for the current rules").props(BOX).classes("long").on("keydown.enter", keep)
        button("Keep this version", keep, leads=True)
    live(lambda: (list(project.state.versions), project.state.pinned, bench.digest), lambda _: _versions(bench))

    heading("Files")
    live(lambda: project.state.copies, lambda _: note(_where_it_is_kept(project)))
    with ui.row().classes("actions"):
        button("Download the rules", partial(_download_rules, project))
        if project.game.model.card_columns:
            button("Download the deck", partial(download_deck, project))
        upload_button("Import rules", ".toml,.txt", partial(_import, project))


def _where_it_is_kept(project: Project) -> str:
    files, copies = project.files, project.state.copies
    targets = [str(path) for path in (files.paths if files.hold_the_deck else files.paths[:-1])]
    targets += [str(project.folder.with_name(copy.name)) for copy in copies.values()]
    if not files.rules and NEW_RULES not in copies:
        targets.append("a new rules file, if one is needed")
    if files.paths and not files.hold_the_deck and not copies.keys() - {NEW_RULES}:
        targets.insert(0, f"a copy of {files.paths[-1]}")
    return (
        f"Every edit is kept in {project.folder}, and is there after a restart. Only Save writes to {listed(targets)}."
    )


def _versions(bench: Workbench) -> None:
    project = bench.project
    for name in reversed(project.state.versions):
        is_pinned, marks = name == project.state.pinned, []
        if is_pinned:
            marks.append("pinned")
        if bench.is_current(digest_of_rules(project.version(name).rules)):
            marks.append("the current rules")
        with ui.row().classes("actions version") as row:
            row.props.update({"role": "group", "aria-label": name})
            ui.label(name).classes("version-name")
            note(", ".join(marks))
            button("Pin", partial(project.pin, name)).props("dense").set_enabled(not is_pinned)
            button("Restore", partial(project.restore, name)).props("dense")
            button("Rename", partial(_rename, project, name)).props("dense")
            button("Delete", partial(_delete, project, name)).props("dense").set_enabled(not is_pinned)


def _rename(project: Project, name: str) -> None:
    with asking(f"Rename “{name}”", "Rename it", lambda: project.rename_version(name, box.value or "")):
        box = ui.input("New name", value=name).props(f"{BOX} autofocus").classes("long")


def _delete(project: Project, name: str) -> None:
    with asking(f"Delete “{name}”?", "Delete it", partial(project.delete_version, name)):
        note("Undo does not bring a version back.")


def _download_rules(project: Project) -> None:
    ui.download.content(project.files.rules_text(project.sound_draft(), project.loaded), "rules.toml")


def _import(project: Project, name: str, content: bytes) -> None:
    rules, warnings = read_upload(name, content, partial(load_rules, game=project.game))
    project.edit(project.draft.with_rules(rules))
    tell(" ".join([f"The rules are now those of {name}. Undo brings the old ones back.", *warnings]))
