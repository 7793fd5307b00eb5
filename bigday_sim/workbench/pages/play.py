"""The Play screen: a seat at the table, played by clicking a die and then an area of the sheet."""

import secrets
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from nicegui import events, ui

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.drawing import describe_cards
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.games.big_day.picture import FACES, sheet_html
from bigday_sim.games.big_day.view import Die, DieMove
from bigday_sim.present.document import Table, listed, percent
from bigday_sim.studies.interactive import InteractiveGame
from bigday_sim.workbench.human_game import HumanGame
from bigday_sim.workbench.pages import widgets
from bigday_sim.workbench.pages.studies import BOX, outcome
from bigday_sim.workbench.pages.widgets import button, heading, live, note, tell, warning
from bigday_sim.workbench.workbench import Workbench

AREAS = (*state.SERVICE_NAMES, "chapel", "party", "money")
OTHER_USES = {
    "reroll": "Reroll it",
    "up": "Nudge it up",
    "down": "Nudge it down",
    "discard": "Discard it",
    "pass": "Pass",
}
NOBODY, HINTS = "nobody", 3
WELCOME = "Choose your rivals, and start a game to feel how your cards play."
STALE = "This game has rules that you have since changed. A new game has the new ones."
FOCUS = "setTimeout(() => document.querySelector('{}')?.focus({{preventScroll: true}}), 50)"
"""Drawing the table again drops the focus, and a keyboard needs it back."""


def draw(bench: Workbench) -> None:
    def begin() -> None:
        chosen = [rival.value for rival in rivals if rival.value != NOBODY]
        bench.begin_game(chosen, seat.value, (seed.value or "").strip() or str(secrets.randbelow(10**6)))

    with ui.row().classes("actions"):
        rivals = [
            ui.select(
                [NOBODY] * (number > 1) + bench.bots,
                label=f"Rival {number}",
                value=NOBODY if number > 1 else BIG_DAY.bots.strong,
            )
            for number in range(1, state.MAX_PLAYERS)
        ]
        seat = ui.select(list(range(state.MAX_PLAYERS)), label="Your seat", value=0)
        seed = ui.input("Seed, or empty")
        for box in *rivals, seat, seed:
            box.props(BOX).classes("short")
        button("New game", begin, leads=True)
    with ui.column().classes("status"):
        widgets.progress(lambda: bench.game_job, can_stop=False)

    live(lambda: bool(bench.game and not bench.is_current(bench.game.rules)), lambda stale: warning(STALE * stale))
    live(lambda: bench.game, lambda game: _Table(bench, game) if game else note(WELCOME))
    outcome(bench, "review")


class _Table:
    """One moment of the game, and the die that has been clicked."""

    def __init__(self, bench: Workbench, game: HumanGame) -> None:
        self._bench, self._game, view = bench, game, game.view
        self._moves: dict[Die, dict[str, DieMove]] = {}
        for move in view.moves:
            self._moves.setdefault(Die(move.colour, move.pips), {})[move.use] = move
        self._die = next(iter(self._moves)) if len(self._moves) == 1 else None
        self._dice: list[tuple[Die, ui.button]] = []
        with ui.element("div").classes("table"):
            with ui.column().classes("mine"):
                heading(self._status())
                widgets.sentences([] if view.over else describe_cards(view))
                self._draw_dice()
                self._prompt = ui.label().classes("quiet").props("aria-live=polite")
                self._sheet = ui.html(sanitize=False).classes("own-sheet")
                self._sheet.on(
                    "click",
                    self._click_area,
                    js_handler="(event) => emit(event.target.closest('[data-use]')?.dataset.use ?? '')",
                )
                self._others = ui.row().classes("actions uses")
                self._draw_help()
            with ui.column().classes("rivals"):
                self._draw_rivals()
        self._show_uses()
        widgets.command(game.command)
        note(BIG_DAY.notice(game.rules.model))

    def _status(self) -> str:
        view, seat = self._game.view, self._game.game.seat
        if not view.over:
            return f"Round {view.rounds}: your move, in seat {seat}" + ", with the last die" * view.last_die
        winners = [
            "you" if each == seat else f"{self._game.record.names[each]} in seat {each}" for each in view.winners
        ]
        return f"Game over: {listed(winners)} {'share the win' if winners[1:] else 'won'}"

    def _draw_dice(self) -> None:
        view = self._game.view
        with ui.row().classes("actions dice").props('role=group aria-label="Dice"'):
            for die in [] if view.over else [*filter(None, [view.held]), *view.dice]:
                made = button("", partial(self._choose, die)).classes(f"die die-{die.colour}")
                made.props(f'aria-label="{die.colour} {die.pips}"').set_enabled(
                    die in self._moves and not (view.held and self._dice)
                )
                with made:
                    ui.html(f"<b>{FACES[die.pips]}</b>{die}", sanitize=False)
                self._dice.append((die, made))

    def _draw_help(self) -> None:
        bench, game = self._bench, self._game
        has_moved = any(step.before.to_move == game.game.seat for step in game.record.steps)
        with ui.row().classes("actions help"):
            button("Hint", lambda: bench.play(game.with_hints)).set_enabled(not game.view.over)
            button("Take back my move", lambda: self._step(lambda played: played.undo())).set_enabled(has_moved)
            if game.view.over:
                button("Review the game", lambda: bench.review_game(game), leads=True).classes("review")
            button("Download the record", lambda: ui.download.content(game.record.to_text(), "game.txt"))
        if game.hints:
            rows = [[str(move), percent(chance)] for move, chance in game.hints[:HINTS]]
            sample = (
                f"From {game.hints[0][1].games:,} playouts of each by {game.game.hint_bot.label}, with 95% intervals."
            )
            widgets.table(Table("The best moves", ["move", "your chance of winning"], rows, sample))

    def _draw_rivals(self) -> None:
        view, record, seat = self._game.view, self._game.record, self._game.game.seat
        since = list(takewhile(lambda step: step.before.to_move != seat, reversed(record.steps)))
        lines = [
            step.text
            if (mover := step.before.to_move) is None
            else f"{'You' if mover == seat else f'Seat {mover}'}: {step.text}"
            for step in record.steps[-len(since) - 1 :]
        ]
        note(f"Latest: {' → '.join(lines)}")
        for sheet in view.sheets:
            if sheet.seat != seat:
                heading(record.names[sheet.seat], 3)
                ui.html(sheet_html(view, sheet), sanitize=False)

    def _choose(self, die: Die) -> None:
        self._die = die
        self._show_uses()

    def _show_uses(self) -> None:
        view, uses = self._game.view, self._moves[self._die] if self._die else {}

        def area(use: str, html: str) -> str:
            if use not in uses:
                return f'<span class="area">{html}</span>'
            return f'<button class="area" data-use="{use}" aria-label="Use it on {use}">{html}</button>'

        for die, made in self._dice:
            made.props(f"aria-pressed={str(die == self._die).lower()}")
        self._sheet.content = sheet_html(view, view.sheets[self._game.game.seat], area)
        self._prompt.text = (
            f"Use {self._die} on an outlined area, or with a button below."
            if self._die
            else "Choose a die." * (not view.over)
        )
        with self._others.clear():
            for use in filter(lambda use: use not in AREAS, uses):
                button(OTHER_USES[use], partial(self._use, use))
        if self._sheet.client.has_socket_connection:
            ui.run_javascript(FOCUS.format(".own-sheet button, .uses button" if self._die else ".die:enabled, .review"))

    def _click_area(self, event: events.GenericEventArguments) -> None:
        if self._die:
            self._use(str(event.args))
        elif not self._game.view.over:
            tell("Choose a die first.")

    def _use(self, use: str) -> None:
        if self._die and (move := self._moves[self._die].get(use)):
            self._step(lambda played: played.move(move))

    def _step(self, act: Callable[[InteractiveGame], object]) -> None:
        if self._bench.game is self._game:  # a second click, or another window, may be a move behind
            self._bench.play(partial(self._game.after, act))
