"""One game in the terminal, move by move."""

from rich.console import Console
from rich.text import Text

from bigday_sim.core.view import View
from bigday_sim.present.terminal import literal
from bigday_sim.records.record import Record, Step


def coloured(text: str, view: View, style: str = "") -> Text:
    shown = literal(text, style)
    for pattern, colour in view.game_setup.game.notation.colours.items():
        shown.highlight_regex(pattern, colour)
    return shown


def describe_step(step: Step, record: Record, viewer: int | None = None) -> Text:
    """With a `viewer`, it keeps back what is secret from that seat."""
    seat, notation = step.before.to_move, record.rules.game.notation
    text = step.text if viewer is None else notation.text_for(viewer, step.before, step.text)
    who = "" if seat is None else f"Seat {seat}" + (f" ({record.names[seat]})" if record.names else "") + ": "
    return coloured(who + text, step.before, "bold")


def print_game(record: Record, title: str, brief: bool) -> None:
    """After each line of the record, the parts of the drawing that it changed."""
    console, notation = Console(soft_wrap=True), record.rules.game.notation
    console.print(literal(title, "bold underline"))
    positions = [step.before for step in record.steps[1:]] + [record.position]
    for step, after in zip([] if brief else record.steps, positions, strict=False):
        console.print(describe_step(step, record))
        for seat in range(after.players):
            if (drawn := notation.draw_seat(after, seat)) != notation.draw_seat(step.before, seat):
                console.print(coloured(drawn, after))
    console.print()
    console.print(coloured(str(record.position), record.position))
    if notice := record.rules.game.notice(record.rules.model):
        console.print(literal(notice, "dim"))
