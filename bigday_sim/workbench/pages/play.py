"""The Play screen: a seat at the table, with a log that explains the game."""

import secrets
from collections.abc import Sequence
from functools import partial
from html import escape

from nicegui import events, ui

from bigday_sim.present.document import Table, number, percent
from bigday_sim.records import story
from bigday_sim.workbench.human_game import HumanGame, Line
from bigday_sim.workbench.pages import widgets
from bigday_sim.workbench.pages.seats import Seat, seat_at
from bigday_sim.workbench.pages.studies import outcome
from bigday_sim.workbench.pages.widgets import BOX, asking, button, live, note, remembered, warning, watch
from bigday_sim.workbench.workbench import Task, Workbench

NOBODY, HINTS = "nobody", 3
WELCOME = "Start a game against bots, to feel how your rules play."
STALE = "This game has rules that you have since changed. A new game has the new ones."


def draw(bench: Workbench) -> None:
    live(lambda: STALE if bench.game and not bench.is_current(bench.game.digest) else "", warning)
    outcome(bench, Task.REVIEW)
    _Table(bench)


def _new_game(bench: Workbench) -> None:
    game = bench.project.game

    def begin() -> None:
        chosen = [rival.value for rival in rivals if rival.value != NOBODY]
        bench.begin_game(chosen, seat.value, (seed.value or "").strip() or str(secrets.randbelow(10**6)))

    with asking("New game", "Start", begin):
        if bench.game and not bench.game.view.over:
            warning("This ends the game that you are playing.")
        with ui.row().classes("actions"):
            rivals = []
            for place in range(1, game.players[-1]):
                is_needed = place < game.players[0]
                choices = bench.bots if is_needed else [NOBODY, *bench.bots]
                box = ui.select(choices, label=f"Rival {place}", value=game.bots.strong if is_needed else NOBODY)
                rivals.append(remembered(bench, f"play.rival.{place}", box))
            seat = remembered(bench, "play.seat", ui.select(list(range(game.players[-1])), label="Your seat", value=0))
            seed = remembered(bench, "play.seed", ui.input("Seed, or empty"))
            for each in *rivals, seat, seed:
                each.props(BOX).classes("short")


class _Table:
    """Its buttons for help are never drawn again, so they keep the focus."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._moment = bench, 0
        self._seat: Seat | None = None
        with ui.element("div").classes("table"):
            with ui.column().classes("mine"):
                self._status = ui.html(sanitize=False, tag="h2").props("aria-live=polite")
                self._result = ui.column().classes("part")
                self._own = ui.html(sanitize=False).classes("seat")
                self._own.on("click", self._click, js_handler="(event) => playTable.click(event, emit)")
                self._draw_help()
            with ui.column().classes("rivals"):
                self._log = (
                    ui.html(sanitize=False).classes("log").props('role=log aria-label="The game so far" tabindex=0')
                )
                self._rivals = ui.html(sanitize=False).classes("sheets")
        self._small_print = ui.column().classes("part")
        watch(lambda: bench.game, self._show)

    def _draw_help(self) -> None:
        bench = self._bench
        with ui.row().classes("actions help"):
            self._hint = button("Hint", bench.hint)
            self._back = button("Take back my move", bench.take_back)
            self._review = button("Review the game", self._ask_for_review, leads=True)
            button("New game", partial(_new_game, bench))
        with ui.column().classes("status"):
            widgets.progress(lambda: bench.game_job, can_stop=False)

    def _ask_for_review(self) -> None:
        if self._bench.game:
            self._bench.review_game(self._bench.game)
            ui.run_javascript("scrollTo(0, 0)")  # The review comes at the top of the screen.

    def _show(self, game: HumanGame | None) -> None:
        self._hint.set_visibility(bool(game and not game.view.over))
        self._review.set_visibility(bool(game and game.view.over))
        self._back.set_visibility(bool(game))
        self._log.set_visibility(bool(game))
        if not game:
            self._status.content = WELCOME
            return
        if self._seat and self._seat.game.record is game.record:  # Only the hints are new, so a die stays chosen.
            self._seat.game = game
        else:
            self._seat, self._moment = seat_at(game), self._moment + 1
        self._status.content = "Game over" if game.view.over else escape(self._seat.turn_in_words())
        self._log.content, self._rivals.content = _log(game), self._seat.rivals()
        self._draw_seat(self._seat)
        with self._result.clear():
            if game.view.over:
                widgets.sentences(story.outcome(game.view, game.names))
                rows = [[each.area, *each.by_seat] for each in story.scores_by_area(game.view)]
                widgets.table(Table("The score by area", ["", *game.names], rows))
        with self._small_print.clear():
            if not game.keeps_secrets:
                button("Download the record", lambda: ui.download.content(game.record.to_text(), "game.txt"))
            widgets.command(game.command)
            note(game.record.rules.game.notice(game.record.rules.model))

    def _draw_seat(self, seat: Seat) -> None:
        self._own.content = (
            f'<div data-moment="{self._moment}">{_latest(seat.game)}{seat.controls()}{_hints(seat.game)}'
            f'<div class="own-sheet">{seat.own()}</div></div>'
        )

    def _click(self, event: events.GenericEventArguments) -> None:
        choice, moment = event.args
        if not (seat := self._seat) or moment != str(self._moment):
            return
        if move := seat.choose(choice):
            self._bench.play(seat.game, partial(seat.game.after, lambda played: played.move(move)))
        else:
            self._draw_seat(seat)


def _latest(game: HumanGame) -> str:
    """What has come of the moves since the person's last."""
    told = [text for line in game.log[game.last_own_move :] for text in line.consequences]
    return f'<div class="latest">{_paragraphs(told)}</div>' if told else ""


def _hints(game: HumanGame) -> str:
    if not game.hints:
        return ""
    what, shown = ("mean score", number) if game.view.game_setup.for_points else ("chance of winning", percent)
    best = "; ".join(f"<b>{escape(move.text)}</b> {shown(value)}" for move, value in game.hints[:HINTS])
    sample = escape(f"From {game.hints[0][1].games:,} playouts of each by {game.game.hint_bot.label}.")
    return f'<p class="hints" role="status" aria-label="Hints">Your {what}: {best}. <small>{sample}</small></p>'


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _log(game: HumanGame) -> str:
    first_new = game.last_own_move

    def entry(place: int, line: Line) -> str:
        text = line.text if line.number is None else f"{line.number}. {line.text}"
        age = "new" if place >= first_new else "old"
        return f'<div class="{age}">{escape(text)}{_paragraphs(line.consequences)}</div>'

    return f"<div>{''.join(entry(place, line) for place, line in enumerate(game.log))}</div>"
