"""The verdict: a traffic light for each card at each number of players, what changed, and the fixes."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from nicegui import ui

from bigday_sim.report.document import Table, listed
from bigday_sim.rules.toml_text import inline
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.pages import widgets
from bigday_sim.workbench.pages.widgets import button, heading, live, note, tell, warning, watch
from bigday_sim.workbench.verdicts import Light, Verdict
from bigday_sim.workbench.workbench import Workbench

SIGNS = {"red": "✖", "amber": "?", "green": "✔"}
MOST_FAULTS = 5
SWING = (
    "The figure is the card's swing: what it adds to its winner's chance of winning the game plus what it takes from "
    "its loser's, in percentage points, with its 95% interval."
)


def draw(bench: Workbench) -> None:
    project, verdicts = bench.project, bench.verdicts

    def found(*counts: int) -> object:
        """With the question, which changes before any figure for the new rules is ready."""
        return verdicts.question, [(id(verdicts.at(each)), verdicts.refusal_at(each)) for each in counts]

    with ui.row().classes("actions"):
        heading("Verdict")
        against = ui.label().classes("quiet")
    watch(lambda: project.state.pinned, lambda: against.set_text(f"Changes are from “{project.state.pinned}”."))
    with ui.column().classes("status"):
        widgets.progress(lambda: verdicts.job, stop_text="")
    live(lambda: (found(*verdicts.counts), project.draft.faults), lambda: _lights(bench))
    choices = {count: f"{count} players" for count in verdicts.counts}
    choice = ui.select(choices, label="Judge first, and explain, the game for", value=verdicts.first)
    choice.bind_value(verdicts, "first").props("dense outlined").classes("wide")
    live(lambda: (found(verdicts.first), project.state.pinned), lambda: _details(bench))


def _lights(bench: Workbench) -> None:
    verdicts, draft = bench.verdicts, bench.project.draft
    if draft.faults:
        warning("There is no verdict until this is corrected.")
        widgets.sentences(draft.faults[:MOST_FAULTS])
        return
    columns = {count: verdicts.at(count) for count in verdicts.counts}
    rows = ["<td></td>" + "".join(_column_heading(count, each) for count, each in columns.items())]
    for name in [*draft.rules.model.meanings(), None]:
        cells = (_cell(each.light(name)) if each else "<td>…</td>" for each in columns.values())
        rows.append(f'<th scope="row">{escape(name or "The game as a whole")}</th>{"".join(cells)}')
    ui.html(f'<table class="lights"><tr>{"</tr><tr>".join(rows)}</tr></table>', sanitize=False).classes("scrolls")
    for count in verdicts.counts:
        if refusal := verdicts.refusal_at(count):
            question = verdicts.question
            warning(f"At {count} players: {refusal.removeprefix(f'{question and question.rules}: ')}")
    note(f"{SWING} {draft.rules.game.notice}")


def _column_heading(players: int, verdict: Verdict | None) -> str:
    kind = verdict and ("strong play" if verdict.is_strong else "quick look")
    sample = f"{kind}<br>{verdict.facts['games']:,} games" if verdict else "not judged<br>yet"
    return f'<th scope="col">{players} players<small>{sample}</small></th>'


def _cell(light: Light) -> str:
    was = f"<small>was {light.pinned_swing}</small>" * bool(light.pinned_swing)
    swing = f" {light.swing}" * bool(light.swing)
    return f'<td class="{light.colour}"><b aria-hidden="true">{SIGNS[light.colour]}</b>{swing}<small>{light.words}</small>{was}</td>'


def _details(bench: Workbench) -> None:
    project, question, verdict = bench.project, bench.verdicts.question, bench.verdicts.at(bench.verdicts.first)
    if not (verdict and question):
        return

    def named(text: str) -> str:
        return text.replace(str(question.pinned), f"“{project.state.pinned}”") if question.pinned else text

    document = verdict.document
    heading("Strong play" if verdict.is_strong else "Quick look", 3)
    note(
        document.subtitle + " Casual bots played it. Strong play, with any fixes, comes next." * (not verdict.is_strong)
    )
    for fix in verdict.fixes:
        button(_fix_label(fix), partial(_apply, bench, verdict, fix), leads=fix["confirmed"]).classes("fix")
    with ui.column().classes("summary"):
        widgets.sentences([named(each) for each in document.verdict if not each.startswith("To apply it:")])
    if changed := [[each["key"], each["other"], each["these"]] for each in verdict.facts["changed_rules"]]:
        widgets.table(Table("What changed", ["rule", project.state.pinned, "now"], changed, "", (0, 1, 2)))
    with ui.expansion("All the tables, and the method"):
        for table in document.tables[bool(changed) :]:
            widgets.table(replace(table, title=named(table.title)))
        note(" ".join(document.method))
    widgets.report_button(verdict.result, "balance")
    for text in document.notes:
        note(text)
    widgets.command(document.command)


def _fix_label(fix: dict[str, Any]) -> str:
    changes = [f"{key.partition('.')[2]} = {inline(value)}" for key, value in fix["changes"].items()]
    return f"{'Apply the fix' if fix['confirmed'] else 'Try the unconfirmed fix'}: {listed(changes)}"


def _apply(bench: Workbench, verdict: Verdict, fix: dict[str, Any]) -> None:
    bench.follow_edits()
    if bench.verdicts.at(verdict.facts["players"]) is verdict:  # a second click must not apply it to newer rules
        bench.project.edit(Draft.of(bench.project.sound_rules().changed(fix["changes"])))
        tell("The fix is applied, and is being judged. Undo takes it back.")
