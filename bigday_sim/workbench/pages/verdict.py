"""The verdict: one light for it all with Mend beside it, a light for each card at each table size, and what changed."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import NamedTuple

from nicegui import ui

from bigday_sim.present.document import Table, player_count
from bigday_sim.workbench.answers import Answer
from bigday_sim.workbench.merge import differences
from bigday_sim.workbench.pages import widgets
from bigday_sim.workbench.pages.widgets import button, heading, live, note, warning, watch
from bigday_sim.workbench.verdicts import LEFT_OUT, Colour, Light, Verdict
from bigday_sim.workbench.workbench import Task, Workbench

SIGNS = {Colour.RED: "✖", Colour.AMBER: "?", Colour.GREY: "…", Colour.GREEN: "✔"}
WHOLE_GAME = "The whole game"
MOST_FAULTS = 5
SWING = (
    "Each figure is a card's swing: the percentage points of winning chance that lie between winning the card and "
    "losing it, with a 95% interval."
)


class Summary(NamedTuple):
    colour: Colour
    words: str
    can_mend: bool = False


def draw_bar(bench: Workbench) -> None:
    """It stays in view while the rules are edited."""

    def show(summary: Summary) -> None:
        light.text = f"{SIGNS[summary.colour]} {summary.words}"
        light.classes(replace=f"overall {summary.colour}")
        mend.set_visibility(summary.can_mend)

    def mended() -> Answer | None:
        found = bench.answers.get(Task.MEND)
        return found if found and bench.is_current(found.shown.rules) else None

    with ui.row().classes("actions"):
        light, mend = ui.label(), button("Mend", bench.mend, leads=True)
        widgets.progress(lambda: bench.jobs.get(Task.MEND))
        widgets.progress(lambda: bench.verdicts.job, can_stop=False)
    watch(partial(_summary, bench), show)
    live(mended, partial(_mended, bench))


def _summary(bench: Workbench) -> Summary:
    verdicts, draft = bench.verdicts, bench.project.draft
    if draft.faults:
        return Summary(Colour.AMBER, f"No verdict until this is corrected. {draft.faults[0]}")
    if refused := next(filter(verdicts.refusal_at, verdicts.judging.counts), None):
        return Summary(Colour.AMBER, f"At {player_count(refused)}: {_named(bench, verdicts.refusal_at(refused))}")
    if draft.game.probes.roster:
        found = verdicts.at(verdicts.first)
        return Summary(Colour.GREY, " ".join(found.document.verdict) if found else "Not judged yet")
    names = [*(row.name for row in draft.rows), None]
    lights = [(name, light) for name in names for light in verdicts.lights(name).values() if light != LEFT_OUT]
    red = {name or WHOLE_GAME: light.words for name, light in lights if light and light.colour is Colour.RED}
    if red:
        (name, words), more = next(iter(red.items())), len(red) - 1
        others = f", and {more} more {'is' if more == 1 else 'are'} flagged" if more else ""
        return Summary(Colour.RED, f"{name} {words}{others}", bool(draft.game.probes.remedies) and not bench.is_mending)
    colours = {light.colour if light else Colour.GREY for _, light in lights}
    if Colour.GREY in colours:
        return Summary(Colour.GREY, "No flag yet" if any(light for _, light in lights) else "Not judged yet")
    if Colour.AMBER in colours:
        return Summary(Colour.AMBER, "No flag, but some lights are undecided")
    return Summary(Colour.GREEN, "Everything is in line, in both kinds of play")


def _mended(bench: Workbench, found: Answer | None) -> None:
    if found:
        with ui.row().classes("summary mended").props('role=status aria-label="Mended"'):
            with ui.column().classes("scrolls"):
                widgets.sentences(found.shown.document.verdict)
            with ui.column():
                button("Close", partial(bench.forget, Task.MEND)).props("dense")
                widgets.report_button(found.report, "mended").props("dense")


def draw(bench: Workbench) -> None:
    project = bench.project

    def found(*counts: int) -> object:
        return [(bench.verdicts.at(each), bench.verdicts.refusal_at(each)) for each in counts]

    with ui.row().classes("actions"):
        heading("Verdict")
        against = ui.label().classes("quiet fills")
        choices = {count: player_count(count) for count in bench.verdicts.judging.counts}
        choice = ui.select(choices, label="Judge first", value=bench.verdicts.first).props(widgets.BOX).classes("short")
    choice.on_value_change(lambda event: bench.judge_first(event.value))
    watch(lambda: bench.verdicts.first, choice.set_value)
    watch(lambda: project.state.pinned, lambda name: against.set_text(f"against “{name}”"))
    with ui.element("div").classes("verdict-parts"):
        live(lambda: (found(*bench.verdicts.judging.counts), project.draft), lambda _: _lights(bench))
        with ui.column().classes("part"):
            live(lambda: (project.draft, project.pinned, project.state.pinned), lambda _: _changes(bench))
            live(lambda: (found(bench.verdicts.first), project.state.pinned), lambda _: _details(bench))


def _lights(bench: Workbench) -> None:
    verdicts, draft = bench.verdicts, bench.project.draft
    if draft.faults:
        warning("There is no verdict until this is corrected.")
        widgets.sentences(draft.faults[:MOST_FAULTS])
        return
    if draft.game.probes.roster:
        return
    rows = ["<td></td>" + "".join(_column_heading(count, verdicts.at(count)) for count in verdicts.judging.counts)]
    for name in [*draft.rules.meanings(), None]:
        cells = "".join(map(_cell, verdicts.lights(name).values()))
        rows.append(f'<th scope="row">{escape(name or WHOLE_GAME)}</th>{cells}')
    ui.html(f'<table class="lights"><tr>{"</tr><tr>".join(rows)}</tr></table>', sanitize=False).classes("scrolls")
    for count in filter(verdicts.refusal_at, verdicts.judging.counts):
        warning(f"At {player_count(count)}: {_named(bench, verdicts.refusal_at(count))}")
    note(f"{SWING if draft.rows else ''} {draft.game.notice(draft.rules.model)}")


def _column_heading(players: int, verdict: Verdict | None) -> str:
    kind = "not judged yet"
    if verdict:
        kind = "strong play" if verdict.run.stage.is_strong else "quick look"
    return f'<th scope="col">{player_count(players)}<small>{kind}</small></th>'


def _cell(light: Light | None) -> str:
    if not light:
        return "<td>…<small>&nbsp;</small></td>"
    figures = filter(None, [light.swing, light.pinned_swing and f"was {light.pinned_swing}"])
    sign = f'<b aria-hidden="true">{SIGNS[light.colour]}</b>'
    lines = "".join(f"<small>{escape(each)}</small>" for each in figures)
    return f'<td class="{light.colour}">{sign} {escape(light.words)}{lines}</td>'


def _changes(bench: Workbench) -> None:
    project = bench.project
    if changed := differences(project.pinned, project.draft):
        widgets.table(Table("What changed", ["rule", project.state.pinned, "now"], changed, text_columns=range(3)))


def _details(bench: Workbench) -> None:
    if not (verdict := bench.verdicts.at(bench.verdicts.first)):
        return
    document, named, is_strong = verdict.document, partial(_named, bench), verdict.run.stage.is_strong
    heading(f"{'Strong play' if is_strong else 'Quick look'} at {player_count(verdict.run.players)}", 3)
    note(document.subtitle + ("" if is_strong else " Casual bots played it. Strong play comes next."))
    with ui.column().classes("summary"):
        widgets.sentences([named(each) for each in document.verdict])
    with ui.expansion("All the tables, and the method"):
        for table in document.tables:
            widgets.table(replace(table, title=named(table.title), columns=list(map(named, table.columns))))
        note(" ".join(document.method))
    widgets.report_button(partial(bench.verdicts.report, verdict), "balance")
    for text in verdict.caveats:
        note(text)
    widgets.command(document.command)


def _named(bench: Workbench, text: str) -> str:
    """With the pinned version's name in place of its file's."""
    verdicts = bench.verdicts
    files = {found.run.against for found in map(verdicts.at, verdicts.questions) if found}
    for file in filter(None, files | {question.against for question in verdicts.questions.values()}):
        text = text.replace(str(file), f"“{bench.project.state.pinned}”")
    return text
