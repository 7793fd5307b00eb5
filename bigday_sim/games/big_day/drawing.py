"""A position as plain text, in 80 columns."""

from collections.abc import Iterable
from textwrap import wrap

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.meaning import meaning_of
from bigday_sim.games.big_day.view import BigDayView, PlayerSheet
from bigday_sim.rules.formulas.words import noun

LONGEST_BAR = 30


def draw_table(view: BigDayView) -> list[str]:
    lines = [line for text in describe_cards(view) for line in wrap(text, 80, subsequent_indent="  ")]
    if view.dice or view.held:
        held = f"   in hand: {view.held}" if view.held else ""
        lines.append(f"{'Last die' if view.last_die else 'Dice'}: {' '.join(map(str, view.dice))}{held}")
    return lines


def describe_cards(view: BigDayView) -> list[str]:
    return [*_described("Objective", view.objectives), *describe_rounds_card(view), *_held_and_on_sale(view)]


def describe_rounds_card(view: BigDayView) -> list[str]:
    return _described("Event" if view.card.is_event else "In-law card", [view.card]) if view.card else []


def describe_lasting_cards(view: BigDayView) -> list[str]:
    """All that are face up but the round's own."""
    return [*_described("Objective", view.objectives), *_held_and_on_sale(view)]


def _held_and_on_sale(view: BigDayView) -> list[str]:
    held = {card.name: card for sheet in view.sheets for card in sheet.cards if card != view.card}
    return [*_described("Held", held.values()), *_described("Market", view.market)]


def _described(kind: str, cards: Iterable[InLawCard]) -> list[str]:
    return [f"{kind}: {card.name}. {meaning_of(card)}" for card in cards]


def describe_holdings(sheet: PlayerSheet) -> str:
    """A rule or an event is everyone's, so it is named only where there is more to say."""
    cards, used_up, items = sheet.cards, [card.name for card in sheet.used_up], []
    own = [card.name for card in cards if card.when != "rule" and not card.is_event]
    for name, tokens in sheet.tokens.items():
        notes = [noun(f"{tokens} token(|s)", tokens)] if tokens else []
        if name in used_up:
            notes.append("used")
        if notes and all(card.name != name for card in cards):
            notes.append("not held")
        if notes or name in own:
            items.append(f"{name} ({', '.join(notes)})" if notes else name)
    if sheet.has_hidden_secret:
        items.append("a card face down")
    return f"cards: {', '.join(items)}" if items else ""


def describe_extras(sheet: PlayerSheet) -> str:
    income = ", ".join(f"{kind} {amount}" for kind, amount in sheet.income.items() if amount)
    extras = []
    if sheet.nudges:
        extras.append(f"nudges {sheet.nudges}")
    if income:
        extras.append(f"every round: {income}")
    return "   ".join(extras)


def point_word(points: float) -> str:
    return "point" if abs(points) == 1 else "points"


def draw_sheet(view: BigDayView, sheet: PlayerSheet) -> list[str]:
    rules = view.rules
    hearts = "♥" * sheet.hearts + "♡" * sheet.empty_hearts + "x" * sheet.crossed
    if len(hearts) > LONGEST_BAR:
        hearts = f"♥ {sheet.hearts}  ♡ {sheet.empty_hearts}  x {sheet.crossed}"
    boxes = {name: "".join(map(str, pips)).ljust(state.BOXES, ".") for name, pips in sheet.services.items()}
    pink, blue = (sum(getattr(row, side) for row in rules.chapel.rows) for side in ("pink", "blue"))
    return [
        f"  Seat {sheet.seat}  {sheet.score:>3} {point_word(sheet.score):<6}  {hearts}"
        f"  ${sheet.money} of ${sheet.total_money}  rerolls {sheet.rerolls}",
        "    " + "  ".join(f"{name} [{pips}]" for name, pips in boxes.items()),
        f"    chapel pink {sheet.pink_guests}/{pink} blue {sheet.blue_guests}/{blue}"
        f"   bridesmaids {sheet.bridesmaids}/{rules.party.bridesmaids.circles}"
        f"   best men {sheet.best_men}/{rules.party.best_men.circles}",
        *(f"    {extras}" for extras in [describe_extras(sheet)] if extras),
        *wrap(describe_holdings(sheet), 80, initial_indent="    ", subsequent_indent="      "),
    ]
