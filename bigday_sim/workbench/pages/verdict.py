"""The verdict: a traffic light for each card at each number of players, what changed, and the fixes."""

from dataclasses import replace
from functools import partial
from html import escape

from nicegui import ui

from bigday_sim.present.document import Table
from bigday_sim.studies.rebalance.deck_result import MendedDeck
from bigday_sim.workbench.pages import widgets
from bigday_sim.workbench.pages.widgets import button, heading, live, note, warning, watch
from bigday_sim.workbench.verdicts import Light, Verdict
from bigday_sim.workbench.workbench import Workbench

SIGNS = {"red": "✖", "amber": "?", "green": "✔", "grey": "…"}
MOST_FAULTS = 5
SWING = (
    "Each figure is a card's swing: the percentage points of winning chance that lie between winning the card and "
    "losing it, with a 95% interval."
)


def draw(bench: Workbench) -> None:
    project, verdicts = bench.project, bench.verdicts

    def found(*counts: int) -> object:
        return verdicts.question, [(verdicts.at(each), verdicts.refusal_at(each)) for each in counts]

    with ui.row().classes("actions"):
        heading("Verdict")
        against = ui.label().classes("quiet fills")
        mend = button("Mend", bench.mend, leads=True)
        choices = {count: f"{count} players" for count in verdicts.counts}
        choice = ui.select(choices, label="Judge first", value=verdicts.first).props("dense outlined").classes("short")
    choice.on_value_change(lambda event: bench.judge_first(event.value))
    watch(lambda: verdicts.first, choice.set_value)
    watch(lambda: project.state.pinned, lambda name: against.set_text(f"against “{name}”"))
    watch(lambda: verdicts.has_flags and not (bench.mending and bench.mending.running), mend.set_visibility)
    ui.timer(widgets.TICK_SECONDS, bench.look)
    with ui.column().classes("status"):
        widgets.progress(lambda: bench.mending)
        widgets.progress(lambda: verdicts.job, can_stop=False)
    live(lambda: bench.mended if bench.mended and bench.is_current(bench.mended.rules) else None, _mended)
    live(lambda: (found(*verdicts.counts), project.draft.faults), lambda _: _lights(bench))
    live(lambda: (found(verdicts.first), project.state.pinned), lambda _: _details(bench))


def _mended(result: MendedDeck | None) -> None:
    if result:
        with ui.column().classes("summary").props('role=status aria-label="Mended"'):
            widgets.sentences(result.document().verdict)


def _lights(bench: Workbench) -> None:
    verdicts, draft = bench.verdicts, bench.project.draft
    if draft.faults:
        warning("There is no verdict until this is corrected.")
        widgets.sentences(draft.faults[:MOST_FAULTS])
        return
    columns = {count: verdicts.at(count) for count in verdicts.counts}
    rows = ["<td></td>" + "".join(_column_heading(count, each) for count, each in columns.items())]
    for name in [*draft.rules.meanings(), None]:
        cells = (_cell(each.light(name)) if each else "<td>…<small>&nbsp;</small></td>" for each in columns.values())
        rows.append(f'<th scope="row">{escape(name or "The game as a whole")}</th>{"".join(cells)}')
    ui.html(f'<table class="lights"><tr>{"</tr><tr>".join(rows)}</tr></table>', sanitize=False).classes("scrolls")
    for count in filter(verdicts.refusal_at, verdicts.counts):
        warning(f"At {count} players: {_named(bench, verdicts.refusal_at(count))}")
    note(f"{SWING} {draft.rules.game.notice(draft.rules.model)}")


def _column_heading(players: int, verdict: Verdict | None) -> str:
    kind = verdict and ("strong play" if verdict.is_strong else "quick look")
    sample = f"{kind}<br>{verdict.facts['games']:,} games" if verdict else "not judged<br>yet"
    return f'<th scope="col">{players} players<small>{sample}</small></th>'


def _cell(light: Light) -> str:
    figures = filter(None, [light.swing, light.pinned_swing and f"was {light.pinned_swing}"])
    sign = f'<b aria-hidden="true">{SIGNS[light.colour]}</b>'
    lines = "".join(f"<small>{each}</small>" for each in figures)
    return f'<td class="{light.colour}">{sign} {light.words}{lines}</td>'


def _details(bench: Workbench) -> None:
    project, verdict = bench.project, bench.verdicts.at(bench.verdicts.first)
    if not verdict:
        return

    document, named = verdict.document, partial(_named, bench)
    heading(f"{'Strong play' if verdict.is_strong else 'Quick look'} at {verdict.facts['players']} players", 3)
    next_step = "" if verdict.is_strong else " Casual bots played it. Strong play comes next."
    note(document.subtitle + next_step)
    with ui.column().classes("summary"):
        widgets.sentences([named(each) for each in document.verdict])
    if changed := [[each["key"], each["other"], each["these"]] for each in verdict.facts["changed_rules"]]:
        widgets.table(Table("What changed", ["rule", project.state.pinned, "now"], changed, "", (0, 1, 2)))
    with ui.expansion("All the tables, and the method"):
        for table in document.tables[bool(changed) :]:
            widgets.table(replace(table, title=named(table.title)))
        note(" ".join(document.method))
    widgets.report_button(verdict.result, "balance")
    for text in verdict.facts["caveats"]:
        note(text)
    widgets.command(document.command)


def _named(bench: Workbench, text: str) -> str:
    """With the pinned version's name in place of its file's."""
    pinned = bench.verdicts.question and bench.verdicts.question.pinned
    return text.replace(str(pinned), f"“{bench.project.state.pinned}”") if pinned else text
