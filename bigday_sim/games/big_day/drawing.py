"""A position as plain text, in 80 columns."""

from textwrap import wrap

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.meaning import meaning_of
from bigday_sim.games.big_day.view import BigDayView, PlayerSheet

LONGEST_BAR = 30


def draw_table(view: BigDayView) -> list[str]:
    lines = [line for text in describe_cards(view) for line in wrap(text, 80, subsequent_indent="  ")]
    if view.dice or view.held:
        held = f"   in hand: {view.held}" if view.held else ""
        lines.append(f"{'Last die' if view.last_die else 'Dice'}: {' '.join(map(str, view.dice))}{held}")
    return lines


def describe_cards(view: BigDayView) -> list[str]:
    face_up = [("Objective", card) for card in view.objectives]
    if view.card:
        face_up.append(("In-law card", view.card))
    return [f"{kind}: {card.name}. {meaning_of(card)}" for kind, card in face_up]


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
    ]
