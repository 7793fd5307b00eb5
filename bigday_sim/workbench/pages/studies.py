"""The Tournament and Analysis screens."""

from nicegui import ui

from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.workbench.answers import Answer
from bigday_sim.workbench.pages.widgets import button, live, note, progress, show_answer, warning, watch
from bigday_sim.workbench.workbench import Workbench

BOX = "dense outlined"
SCORES = "P1\tP2\tP3\tRounds\n52\t61\t44\t8\n58\t49\t50\t8"


def draw_tournament(bench: Workbench) -> None:
    note("See how often each bot wins under your rules, and what it scores.")
    with ui.row().classes("actions").props('role=group aria-label="Bots"'):
        picks = {bot: ui.checkbox(bot, value=bot in BIG_DAY.default_bots).props("dense") for bot in bench.bots}

    def play() -> None:
        bench.run_tournament(
            [bot for bot, box in picks.items() if box.value], players.value, games.value or "", seed.value or ""
        )

    with ui.row().classes("actions"):
        players, games, seed = _sample("20k")
        button("Play the tournament", play, leads=True)
    note("mcts searches at every move, so with it start from a few hundred games.")
    outcome(bench, "tournament")


def draw_analysis(bench: Workbench) -> None:
    note("Is it luck or skill, is it over early, and which parts of the sheet are never used?")
    scores = ui.textarea("Playtest scores, if you have any", placeholder=SCORES).classes("wide")
    scores.props(
        f'{BOX} stack-label maxlength=200000 hint="Paste them with their headings. Only games with the number of players below count."'
    )

    def analyse() -> None:
        bench.run_analysis(players.value, games.value or "", seed.value or "", scores.value or "")

    with ui.row().classes("actions"):
        players, games, seed = _sample("24k")
        button("Analyse", analyse, leads=True)
    outcome(bench, "analysis")


def _sample(games: str) -> tuple[ui.select, ui.input, ui.input]:
    players = ui.select(list(BIG_DAY.players), label="Players", value=BIG_DAY.usual_players)
    boxes = players, ui.input("Games", value=games), ui.input("Seed", value="0")
    for box in boxes:
        box.props(BOX).classes("short")
    return boxes


def outcome(bench: Workbench, name: str) -> None:
    """The job of this name: its progress, and then its answer."""

    def answer() -> Answer | None:
        return bench.jobs[name].result if name in bench.jobs else None

    def is_stale() -> bool:
        return bool((found := answer()) and not bench.is_current(found.rules))

    progress(lambda: bench.jobs.get(name))
    live(is_stale, lambda: is_stale() and warning(f"Out of date: this {name} is of rules that you have since changed."))
    shown = live(lambda: id(answer()), lambda: (found := answer()) and show_answer(found, name))
    watch(is_stale, lambda: shown.classes(add="stale") if is_stale() else shown.classes(remove="stale"))
