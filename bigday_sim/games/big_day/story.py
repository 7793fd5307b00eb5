"""What happened, in words: what each ability did, who won each card and what they got, and how a tie was broken.

An event is played again with its causes switched on one by one, in the order in which they go. What each did is the
difference that it makes, so no rule is stated a second time here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bigday_sim.compiler.layout import duplicate
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.view import BigDayView, CardMove, PlayerSheet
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
TOKENS = "{} token(|s)"
AT_A_MOVE = (*range(state.SERVICE_COST, state.OCCASIONS), state.AFTER_A_DIE, state.ACTION, state.WHEN_GAINED)
OCCASIONS_IN = {
    state.SETTING_UP: (state.WHEN_GAINED,),
    state.ROLLING: (state.WHEN_GAINED, state.EACH_ROUND),
    state.RESOLVING: (state.AFTER_THE_ROUND,),
    state.SCORING: (state.AT_THE_END,),
}
"""By phase, the abilities that go before any card is resolved."""
NO_CARD = -2
"""As a held card's number, it keeps the card's abilities going while its contest is voided."""


@dataclass(frozen=True)
class Ability:
    card: InLawCard
    number: int
    """Its place in `Abilities.each`."""


@dataclass(frozen=True)
class Contest:
    card: InLawCard


Cause: TypeAlias = Ability | Contest


def tell(view: BigDayView, values: Sequence[int], names: Sequence[str]) -> list[str]:
    causes, is_rounds_end = list(_causes(view)), view.block_field("phase") == state.RESOLVING
    if not (causes or is_rounds_end):
        return []
    lines, after = [], _played(view, values, causes)
    if is_rounds_end and (income := _changes(view, after, names)):
        lines.append(f"Income: {income}")
    if view.to_move is not None:
        move = next(move for move in view.moves if move.id == values[0])
        if isinstance(move, CardMove) and move.use == "buy":
            lines.append(f"{names[view.to_move]} bought {move.card.name} for ${move.card.price}.")
    for place, cause in enumerate(causes):
        before, after = after, _played(view, values, causes[place + 1 :])
        if isinstance(cause, Ability):
            if changes := _changes(before, after, names):
                lines.append(f"{cause.card.name}: {changes}")
        elif cause.card.when == "round":
            lines.append(f"End of round {view.rounds}. {_contest(cause.card, before, after, names)}")
        elif cause.card.when == "end" or cause.card not in after.objectives:
            lines.append(f"Objective {_contest(cause.card, before, after, names)}")
    if is_rounds_end and (not view.card or view.card.is_event):
        lines.append(f"End of round {view.rounds}.")
    return lines


def _causes(view: BigDayView) -> Iterator[Cause]:
    phase = view.block_field("phase")
    for occasion in OCCASIONS_IN.get(phase, ()) if view.to_move is None else AT_A_MOVE:
        yield from _abilities(view, occasion)
    contests = []
    if phase == state.RESOLVING:
        contests = [view.card] if view.card and not view.card.is_event else []
        contests += [card for card in view.objectives if card.when == "first"]
    elif phase == state.SCORING:
        contests = [card for card in view.objectives if card.when == "end"]
    for card in contests:
        yield Contest(card)
        yield from (ability for ability in _abilities(view, state.WHEN_GAINED) if ability.card == card)


def _abilities(view: BigDayView, occasion: int) -> list[Ability]:
    packed, cards = view.game_setup.packed["abilities"][0], view.rules.held_cards
    numbers = range(packed["starts"][occasion], packed["starts"][occasion + 1])
    return [Ability(cards[packed["each"][number]["card"]], number) for number in numbers]


def _played(view: BigDayView, values: Sequence[int], left_out: Sequence[Cause]) -> BigDayView:
    """The position after the event, had these causes done nothing."""
    game, packed = duplicate(view.block_state), duplicate(view.game_setup.packed)
    abilities = packed["abilities"][0]
    abilities["cards"]["number"] = NO_CARD
    for cause in left_out:
        if isinstance(cause, Ability):
            ability = abilities["each"][cause.number]
            effects = abilities["effects"][ability["first_effect"] : ability["end_effect"]]
            effects["formula"], effects["amount"] = 0, 0
        elif cause.card.when == "round":
            game["voided"] = view.rules.cards.index(cause.card) + 1
        else:
            game["objectives"][0, view.rules.objectives.index(cause.card)] = 0
    return BigDayView(view.game_setup.with_packed(packed), game, view.block_lane).after_event(values)


def _changes(before: BigDayView, after: BigDayView, names: Sequence[str]) -> str:
    if before.block_state.tobytes() == after.block_state.tobytes():  # Most abilities do nothing at most events.
        return ""
    by_seat = zip(names, map(_changes_to, before.sheets, after.sheets), strict=True)
    return " ".join(f"{name} {words}." for name, words in by_seat if words)


def _changes_to(before: PlayerSheet, after: PlayerSheet) -> str:
    """Such as `gained 1 heart and $2`. It is empty if nothing has changed."""
    changes = {words: getattr(after, name) - getattr(before, name) for name, words in AMOUNTS.items()}
    changes[TOKENS] = sum(after.tokens.values()) - sum(before.tokens.values())
    gains = [_amount(words, change) for words, change in changes.items() if change > 0]
    for kind, words in INCOME.items():
        if (more := after.income[kind] - before.income[kind]) > 0:
            gains.append(f"{_amount(words, more)} every round")
    losses = [_amount(words, -change) for words, change in changes.items() if change < 0]
    clauses = [f"{verb} {joined(amounts)}" for verb, amounts in (("gained", gains), ("lost", losses)) if amounts]
    if (crossed := after.crossed - before.crossed) > 0:
        clauses.append(f"crossed out {_amount(AMOUNTS['hearts'], crossed)}")
    return ", and ".join(clauses)


def _amount(words: str, count: int) -> str:
    return noun(words, count).format(count)


def _contest(card: InLawCard, before: BigDayView, after: BigDayView, names: Sequence[str]) -> str:
    winners, others = [], []
    for name, old, new in zip(names, before.sheets, after.sheets, strict=True):
        figure = ""
        if card.when == "round" and not card.tree().is_condition:
            figure = f" with {old.standing if card.wants == 'most' else -old.standing}"
        words = _changes_to(old, new)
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
