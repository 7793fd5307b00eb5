"""The Tournament and Analysis screens."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.present.document import sentence
from bigday_sim.studies.analyse.scores.hints import Ambiguity, Choice
from bigday_sim.workbench.answers import Answer
from bigday_sim.workbench.pages.widgets import button, live, note, progress, show_answer, warning, watch
from bigday_sim.workbench.workbench import Workbench

BOX = "dense outlined"
SCORES = "P1\tP2\tP3\tRounds\n52\t61\t44\t8\n58\t49\t50\t8"


def draw_tournament(bench: Workbench) -> None:
    note("See how often each bot wins under your rules, and what it scores.")
    with ui.row().classes("actions").props('role=group aria-label="Bots"'):
        picks = {bot: ui.checkbox(bot, value=bot in BIG_DAY.bots.usual).props("dense") for bot in bench.bots}

    def play() -> None:
        bench.run_tournament(
            [bot for bot, box in picks.items() if box.value], players.value, games.value or "", seed.value or ""
        )

    with ui.row().classes("actions"):
        players, games, seed = _sample("20k", {})
        button("Play the tournament", play, leads=True)
    note("mcts searches at every move, so with it start from a few hundred games.")
    outcome(bench, "tournament")


def draw_analysis(bench: Workbench) -> None:
    note("Is it luck or skill, is it over early, and which parts of the sheet are never used?")
    scores = ui.textarea("Playtest scores, if you have any", placeholder=SCORES).classes("wide")
    scores.props(f'{BOX} stack-label maxlength=200000 hint="Paste them from a spreadsheet, with their headings."')

    read_as = ui.textarea("Read them as", placeholder="scores=Ann,Bo").classes("wide")
    read_as.props(f'{BOX} stack-label autogrow hint="Only if you are asked: what follows --read-as, one to a line."')
    read_as.bind_visibility_from(scores, "value", backward=bool)
    question = ui.column().classes("part")

    def analyse() -> None:
        question.clear()
        try:
            texts = (box.value or "" for box in (games, seed, scores, read_as))
            bench.run_analysis(players.value or None, *texts)
        except Ambiguity as ambiguity:
            with question:
                _ask(ambiguity, choose)

    def choose(choice: Choice) -> None:
        read_as.value = f"{read_as.value or ''}\n{choice.pair}".strip()
        analyse()

    def forget_answers() -> None:
        """They were about other scores, whose rows and columns may have moved."""
        read_as.value = ""
        question.clear()

    scores.on_value_change(forget_answers)
    with ui.row().classes("actions"):
        players, games, seed = _sample("24k", {0: "automatic"})
        button("Analyse", analyse, leads=True)
    outcome(bench, "analysis")


def _ask(ambiguity: Ambiguity, choose: Callable[[Choice], None]) -> None:
    warning(ambiguity.doubt)
    with ui.row().classes("actions"):
        for choice in ambiguity.choices:
            button(sentence(choice.meaning).removesuffix("."), partial(choose, choice))
    if ambiguity.otherwise:
        note(ambiguity.otherwise)


def _sample(games: str, first_choice: dict[int, str]) -> tuple[ui.select, ui.input, ui.input]:
    counts = first_choice | {count: str(count) for count in BIG_DAY.players}
    players = ui.select(counts, label="Players", value=next(iter(first_choice), BIG_DAY.usual_players))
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

    def draw(found: Answer | None) -> None:
        if found:
            show_answer(found, name)

    progress(lambda: bench.jobs.get(name))
    live(is_stale, lambda stale: warning(f"Out of date: this {name} is of rules that you have since changed." * stale))
    shown = live(answer, draw)
    watch(is_stale, lambda stale: shown.classes(add="stale") if stale else shown.classes(remove="stale"))
