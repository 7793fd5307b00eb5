"""`bigday-sim play`."""

import secrets
from dataclasses import replace
from functools import partial
from itertools import groupby, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import unused_name, write_atomically, writing
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import RULES_FLAGS, Bots, Players, with_options

if TYPE_CHECKING:
    from rich.console import Console

    from bigday_sim.core.view import View
    from bigday_sim.studies.interactive import InteractiveGame

HELP = "Type a move or its number, or: hint, undo, show, quit."
HINTS = 3


@with_options(*RULES_FLAGS, "move_timeout")
def play(
    options: Any,
    bots: Bots = None,
    players: Players = None,
    seat: Annotated[int, Option(metavar="N", help="Yours, from 0.")] = 0,
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same dice. By default, a new one.")
    ] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Where the record goes. By default, game.txt.")] = None,
) -> None:
    """Play against bots in the terminal, with hints and undo. The game is saved as a record."""
    from rich.console import Console

    from bigday_sim.present.terminal import literal
    from bigday_sim.studies.interactive import InteractiveGame

    if save and save.exists():
        raise InputError(f"--save {save} exists already; name another file.")
    interactive = InteractiveGame(
        bots or [], players, seat, options | {"seed": secrets.randbelow(10**6) if seed is None else seed}
    )
    path, console = save or unused_name(Path("game.txt")), Console()
    rules = interactive.match.record.rules
    game, notice = rules.game, rules.game.notice(rules.model)
    console.print(literal(f"{game.title}, seed {interactive.seed}. You are seat {interactive.seat}. {notice}\n{HELP}"))
    words = ["bigday-sim", "replay", path, "--review"]
    if ":" in (options["game"] or ""):
        words += ["--game", options["game"]]
    _save(interactive, path, secrets_too=False)
    try:
        _play_on(interactive, path, console)
    finally:  # after Ctrl-C too
        _save(interactive, path, secrets_too=True)
        console.print(literal(f"Saved as {path}. To see what cost most: {command_line(words)}"), soft_wrap=True)


def _play_on(interactive: "InteractiveGame", path: Path, console: "Console") -> None:
    from bigday_sim.present.game_log import coloured, describe_step

    shown = 0
    while True:
        record, view = interactive.match.record, interactive.view
        _save(interactive, path, secrets_too=False)
        console.print()
        for step in record.steps[shown:]:
            console.print(describe_step(step, record, interactive.seat))
        shown = len(record.steps)
        console.print(coloured(f"\n{view}", view))
        if view.over or not _take_turn(interactive, console):
            return


def _save(interactive: "InteractiveGame", path: Path, secrets_too: bool) -> None:
    """A record tells every secret, so until the person leaves it stops before the first."""
    record = interactive.match.record
    told = partial(record.rules.game.notation.text_for, interactive.seat)
    steps = takewhile(lambda step: secrets_too or told(step.before, step.text) == step.text, record.steps)
    with writing(path):
        write_atomically(path, replace(record, steps=list(steps)).to_text().encode())


def _take_turn(interactive: "InteractiveGame", console: "Console") -> bool:
    """Ask until the position changes, or is to be shown again. False to leave."""
    from bigday_sim.present.document import number, percent
    from bigday_sim.present.game_log import coloured
    from bigday_sim.present.terminal import literal

    view = interactive.view
    console.print(coloured(_menu(view, console.width), view))
    while True:
        try:
            words = input("> ").casefold().split()
        except EOFError:
            return False
        match words:
            case ["quit" | "q" | "exit"]:
                return False
            case ["show" | "s"]:
                return True
            case ["undo" | "u"]:
                if interactive.undo():
                    return True
                console.print("There is no move of yours to take back.")
            case ["hint" | "h"]:
                hints = interactive.hints()[:HINTS]
                what, shown = ("mean score", number) if view.game_setup.for_points else ("chance", percent)
                console.print(
                    literal(
                        f"Your {what}, from {hints[0][1].games:,} playouts of each by {interactive.hint_bot.label}:"
                    )
                )
                console.print(coloured("\n".join(f"  {move}: {shown(chance)}" for move, chance in hints), view))
            case [] | ["help" | "?"]:
                console.print(HELP)
            case _:
                try:
                    interactive.move(_chosen(view, words))
                    return True
                except InputError as error:
                    console.print(literal(str(error)))


def _chosen(view: "View", words: list[str]) -> Any:
    from bigday_sim.records.record import read_move

    by_number = {str(number): move for number, move in enumerate(view.moves, 1)}
    if len(words) == 1 and words[0].isdecimal():
        if words[0] not in by_number:
            raise InputError(f"Choose a number from 1 to {len(by_number)}.")
        return by_number[words[0]]
    move, rest = read_move(view, words)
    if rest:
        raise InputError(f"Type just `{move}`: the dice are rolled for you.")
    return move


def _menu(view: "View", width: int) -> str:
    """Numbered moves. Those that start alike share a line, as far as they fit."""
    lines = []
    for _, alike in groupby(enumerate(view.moves, 1), key=lambda pair: pair[1].text.split()[0]):
        lines.append("")
        for number, move in alike:
            item = f"{number:>3}) {move}"
            if lines[-1] and len(lines[-1] + item) >= width:
                lines.append("")
            lines[-1] += item + " "
    return "\n".join(line.rstrip() for line in lines)
