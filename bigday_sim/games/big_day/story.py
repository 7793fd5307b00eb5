"""What happened, in words: who won each card, what they got, and how a tie was broken.

What a card did is found by playing the same event without it, so no rule is stated a second time here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from bigday_sim.compiler.layout import duplicate
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.view import BigDayView, PlayerSheet
from bigday_sim.rules.formulas.words import joined, noun

AMOUNTS = {
    "card_points": "{} point(|s)",
    "hearts": "{} heart(|s)",
    "money": "${}",
    "rerolls_given": "{} reroll(|s)",
    "nudges": "{} nudge(|s)",
    "pink_guests": "{} pink guest(|s)",
    "blue_guests": "{} blue guest(|s)",
    "bridesmaids": "{} bridesmaid(|s)",
    "best_men": "{} best (man|men)",
}
INCOME = {"cash": "${}", "rerolls": "{} reroll(|s)", "nudges": "{} nudge(|s)"}


def _amount(words: str, count: int) -> str:
    return noun(words, count).format(count)


def changes_in_words(before: PlayerSheet, after: PlayerSheet) -> str:
    """Such as `gained 1 heart and $2`. It is empty if nothing has changed."""
    changes = {words: getattr(after, name) - getattr(before, name) for name, words in AMOUNTS.items()}
    gains = [_amount(words, change) for words, change in changes.items() if change > 0]
    for kind, words in INCOME.items():
        if (more := after.income[kind] - before.income[kind]) > 0:
            gains.append(f"{_amount(words, more)} every round")
    losses = [_amount(words, -change) for words, change in changes.items() if change < 0]
    clauses = [f"{verb} {joined(amounts)}" for verb, amounts in (("gained", gains), ("lost", losses)) if amounts]
    if crossed := after.crossed - before.crossed:
        clauses.append(f"crossed out {_amount(AMOUNTS['hearts'], crossed)}")
    return ", and ".join(clauses)


@dataclass(frozen=True)
class Event:
    view: BigDayView
    values: Sequence[int]
    names: Sequence[str]

    def played(self, without: InLawCard | None = None, objectives: Collection[int] | None = None) -> BigDayView:
        """The position after it, had one card done nothing, and had only these objectives been face up."""
        view, copy = self.view, duplicate(self.view.block_state)
        if without:
            copy["voided"] = view.rules.cards.index(without) + 1
        for place in range(len(view.rules.objectives)) if objectives is not None else ():
            if place not in (objectives or ()):
                copy["objectives"][0, place] = 0
        return BigDayView(view.game_setup, copy, view.block_lane).after_event(self.values)

    def changes(self, before: BigDayView, after: BigDayView) -> Iterator[str]:
        for name, old, new in zip(self.names, before.sheets, after.sheets, strict=True):
            if words := changes_in_words(old, new):
                yield f"{name} {words}."


def tell(view: BigDayView, values: Sequence[int], names: Sequence[str]) -> list[str]:
    event, phase = Event(view, values, names), view.block_field("phase")
    if view.to_move is not None or phase not in (state.RESOLVING, state.SCORING):
        return []
    lines, so_far = [], view
    if phase == state.RESOLVING:
        so_far = event.played(without=view.card, objectives=())
        if income := " ".join(event.changes(view, so_far)):
            lines.append(f"Income: {income}")
        if view.card:
            before, so_far = so_far, event.played(objectives=())
            lines.append(f"End of round {view.rounds}. {_contest(event, view.card, before, so_far)}")
        else:
            lines.append(f"End of round {view.rounds}.")
    for place, card in enumerate(view.rules.objectives):
        if card in view.objectives and (card.when == "first") == (phase == state.RESOLVING):
            before, so_far = so_far, event.played(objectives=range(place + 1))
            if card.when != "first" or card not in so_far.objectives:
                lines.append(f"Objective {_contest(event, card, before, so_far)}")
    return lines


def _contest(event: Event, card: InLawCard, before: BigDayView, after: BigDayView) -> str:
    winners, others = [], []
    for name, old, new in zip(event.names, before.sheets, after.sheets, strict=True):
        figure = ""
        if card.when == "round" and not card.tree().is_condition:
            figure = f" with {old.standing if card.wants == 'most' else -old.standing}"
        words = changes_in_words(old, new)
        if new.cards_won > old.cards_won:
            winners.append(f"{name} won it{figure}, and {words}." if words else f"{name} won it{figure}.")
        elif words:
            others.append(f"{name},{figure}, {words}." if figure else f"{name} {words}.")
    return f"{card.name}: {' '.join([*(winners or ['Nobody won it.']), *others])}"


def tell_tie_break(view: BigDayView, names: Sequence[str]) -> list[str]:
    """For each player who has the winner's score and did not win. The order is that of `scoring.tie_break`."""
    winner, lines = view.sheets[view.winners[0]], []
    for rival in view.sheets:
        if rival.score == winner.score and rival.seat not in view.winners:
            theirs = _tie_breakers(rival)
            what, figure = next((what, each) for what, each in _tie_breakers(winner).items() if each != theirs[what])
            lines.append(
                f"{names[winner.seat]} and {names[rival.seat]} tied on {winner.score}. "
                f"{names[winner.seat]} won the tie with more {what}: {figure} against {theirs[what]}."
            )
    return lines


def _tie_breakers(sheet: PlayerSheet) -> dict[str, int]:
    services = {f"spent on {name}": paid for name, paid in sheet.paid.items()}
    guests = sheet.pink_guests + sheet.blue_guests
    return {"unspent money": sheet.money, "money in all": sheet.total_money, **services, "guests": guests}
