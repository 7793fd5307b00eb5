"""The person's seat as HTML: the position, and a button for each choice. A button's `data-choice` names that choice."""

from dataclasses import dataclass
from html import escape

from bigday_sim.core.view import Move
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.drawing import describe_lasting_cards, describe_rounds_card
from bigday_sim.games.big_day.picture import FACES, sheet_html
from bigday_sim.games.big_day.view import BigDayView, CardMove, Die, DieMove, PlayerSheet
from bigday_sim.workbench.human_game import HumanGame

AREAS = (*state.SERVICE_NAMES, "chapel", "party", "money")
OTHER_USES = {
    "reroll": "Reroll it",
    "up": "Nudge it up",
    "down": "Nudge it down",
    "discard": "Discard it",
    "pass": "Pass",
}


def _button(move: Move, content: str, kind: str = "move", label: str = "") -> str:
    named = f' aria-label="{escape(label)}"' if label else ""
    return f'<button class="{kind}" data-choice="{escape(move.text)}"{named}>{content}</button>'


def seat_at(game: HumanGame) -> "Seat":
    return BigDaySeat(game, game.view) if isinstance(game.view, BigDayView) else Seat(game)


@dataclass
class Seat:
    """For any game: the position as the game draws it, and every legal move."""

    game: HumanGame

    def choose(self, choice: str) -> Move | None:
        """The move that a click makes, if it makes one."""
        return next((move for move in self.game.view.moves if move.text == choice), None)

    def turn_in_words(self) -> str:
        return f"Round {self.game.view.rounds}: your move, in seat {self.game.seat}"

    def controls(self) -> str:
        buttons = "".join(_button(move, escape(move.text)) for move in self.game.view.moves)
        return f'<div class="uses" role="group" aria-label="Moves">{buttons}</div>'

    def own(self) -> str:
        return self.game.record.rules.game.notation.html(self.game.view)

    def rivals(self) -> str:
        """What is drawn beside the person's own part of the table."""
        return ""


@dataclass
class BigDaySeat(Seat):
    """A move is made by clicking a die, and then an area of the sheet."""

    view: BigDayView
    chosen: int | None = None
    """The die's place among `dice`."""

    def __post_init__(self) -> None:
        usable = [place for place, die in enumerate(self.dice) if self._is_usable(place)]
        if len({self.dice[place] for place in usable}) == 1:
            self.chosen = usable[0]

    @property
    def dice(self) -> list[Die]:
        return [] if self.view.over else [*filter(None, [self.view.held]), *self.view.dice]

    def _is_usable(self, place: int) -> bool:
        return bool(self._uses(place)) and not (self.view.held and place)

    def _uses(self, place: int | None) -> dict[str, DieMove]:
        if place is None:
            return {}
        moves = [move for move in self.view.moves if isinstance(move, DieMove)]
        return {move.use: move for move in moves if Die(move.colour, move.pips) == self.dice[place]}

    def choose(self, choice: str) -> Move | None:
        if choice.isdecimal() and int(choice) < len(self.dice):
            self.chosen = int(choice)
        return super().choose(choice)

    def turn_in_words(self) -> str:
        return super().turn_in_words() + (", with the last die" if self.view.last_die else "")

    def controls(self) -> str:
        if self.view.over:
            return ""
        cards = "".join(f"<p>{escape(card)}</p>" for card in describe_rounds_card(self.view))
        dice = "".join(
            f'<button class="die die-{die.colour}" data-choice="{place}" aria-label="{die.colour} {die.pips}" '
            f'aria-pressed="{str(place == self.chosen).lower()}"{"" if self._is_usable(place) else " disabled"}>'
            f"<b>{FACES[die.pips]}</b>{die}</button>"
            for place, die in enumerate(self.dice)
        )
        uses = self._uses(self.chosen)
        buttons = "".join(_button(move, OTHER_USES[use]) for use, move in uses.items() if use not in AREAS)
        prompt = "Choose a die." if self.chosen is None else f"Use {self.dice[self.chosen]} on an outlined area."
        if uses and not uses.keys() & set(AREAS):
            prompt = "No area can take it."
        return (
            f'<div class="face-up">{cards}</div><div class="dice" role="group" aria-label="Dice">{dice}</div>'
            f'<div class="uses"><span class="quiet">{prompt}</span>{buttons}{self._card_moves()}</div>'
        )

    def _card_moves(self) -> str:
        buttons = []
        for move in self.view.moves:
            if isinstance(move, CardMove):
                words = (
                    f"Buy {move.card.name} for ${move.card.price}" if move.use == "buy" else f"Play {move.card.name}"
                )
                buttons.append(_button(move, escape(words)))
        return "".join(buttons)

    def own(self) -> str:
        uses = self._uses(self.chosen)

        def area(use: str, html: str) -> str:
            return (
                _button(uses[use], html, "area", f"Use it on {use}")
                if use in uses
                else f'<span class="area">{html}</span>'
            )

        return sheet_html(self.view, self.view.sheets[self.game.seat], area, before=self._before(), name="You")

    def rivals(self) -> str:
        sheets = "".join(self._rival(sheet) for sheet in self.view.sheets if sheet.seat != self.game.seat)
        cards = "".join(f"<p>{escape(card)}</p>" for card in describe_lasting_cards(self.view))
        return (
            f'<div class="face-up" tabindex="0" aria-label="Cards in play">{cards}</div>{sheets}' if cards else sheets
        )

    def _rival(self, sheet: PlayerSheet) -> str:
        name = f"Seat {sheet.seat}, {self.game.record.names[sheet.seat]}"
        return sheet_html(self.view, sheet, before=self._before(), name=name)

    def _before(self) -> BigDayView | None:
        """The position at the person's last move. What has changed since is marked."""
        before = self.game.seen(self.game.record.steps[self.game.last_own_move].before)
        return before if isinstance(before, BigDayView) else None
