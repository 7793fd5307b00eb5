"""A position as plain text, in 80 columns."""

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.model import InLawCard
from bigday_sim.games.big_day.view import BigDayView, PlayerSheet

LONGEST_BAR = 30


def draw_table(view: BigDayView) -> list[str]:
    lines = [f"In-law card: {describe_card(view.card)}"] if view.card else []
    if view.dice or view.held:
        held = f"   in hand: {view.held}" if view.held else ""
        lines.append(f"{'Last die' if view.last_die else 'Dice'}: {' '.join(map(str, view.dice))}{held}")
    return lines


def describe_card(card: InLawCard) -> str:
    measure = " + ".join(card.measure).replace("_", " ")
    aim = f"{card.wants} {measure}" if card.goal is None else f"{measure} at {_other(card.wants)} {card.goal}"
    usual = {"reward": 1, "penalty": 1, "cash": 0, "points": 0}
    stakes = [f"{key} {getattr(card, key)}" for key, value in usual.items() if getattr(card, key) != value]
    return f"{card.name} ({', '.join([aim, *stakes])})"


def _other(wants: str) -> str:
    return "least" if wants == "most" else "most"


def draw_sheet(view: BigDayView, sheet: PlayerSheet) -> list[str]:
    rules = view.rules
    hearts = "♥" * sheet.hearts + "♡" * sheet.empty_hearts + "x" * sheet.crossed
    if len(hearts) > LONGEST_BAR:
        hearts = f"♥ {sheet.hearts}  ♡ {sheet.empty_hearts}  x {sheet.crossed}"
    boxes = {name: "".join(map(str, pips)).ljust(state.BOXES, ".") for name, pips in sheet.services.items()}
    pink, blue = (sum(getattr(row, side) for row in rules.chapel.rows) for side in ("pink", "blue"))
    return [
        f"  Seat {sheet.seat}  {sheet.score:>3} points  {hearts}"
        f"  ${sheet.money} of ${sheet.total_money}  rerolls {sheet.rerolls}",
        "    " + "  ".join(f"{name} [{pips}]" for name, pips in boxes.items()),
        f"    chapel pink {sheet.pink_guests}/{pink} blue {sheet.blue_guests}/{blue}"
        f"   bridesmaids {sheet.bridesmaids}/{rules.party.bridesmaids.circles}"
        f"   best men {sheet.best_men}/{rules.party.best_men.circles}",
    ]
