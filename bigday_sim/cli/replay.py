"""`bigday-sim replay`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import bigday_sim
from bigday_sim.cli.flags import RULES_FLAGS, Json, Players, note, print_json, rules_of, with_options
from bigday_sim.core.errors import InputError


@with_options(*RULES_FLAGS, "seed", "move_timeout")
def replay(
    options: Any,
    sources: Annotated[
        list[str] | None, Argument(metavar="[RECORD... | DIR]", help="Written-down games, or a run's folder.")
    ] = None,
    number: Annotated[int | None, Option("--id", metavar="N", help="Which game of the run.")] = None,
    bots: Annotated[
        list[str] | None, Option("--bot", metavar="BOT", help="Your own bots of the run; with no DIR, the line-up.")
    ] = None,
    players: Players = None,
    as_record: Annotated[bool, Option("--record", help="Print the game's record.")] = False,
    brief: Annotated[bool, Option("--brief", help="Draw only the last position.")] = False,
    as_json: Json = False,
) -> None:
    """Check and show written-down games, or show a game of a run."""
    from bigday_sim.report.game_log import print_game

    if options["rules"]:
        rules_of(options | {"changes": None})  # a fault here is the flag's, not each record's
    entries, failed = [], False
    for source in sources or [None]:
        try:
            with redirect_stdout(sys.stderr):
                record = bigday_sim.replay(source, number, bots=bots or (), players=players, **options)
        except InputError as error:
            if source is None or Path(source).is_dir():
                raise
            note(f"Error: {error}")
            entries.append({"file": source, "error": str(error), "line": getattr(error, "line", None)})
            failed = True
            continue
        entries.append({"file": source, **record.position.to_dict()})
        if number is not None:
            entries[-1] |= {"game": number, "bots": list(record.names)}
        if as_record:
            entries[-1]["record"] = record.to_text()
        if as_record and not as_json:
            print(record.to_text(), end="")
        elif not as_json:
            print_game(record, " ".join(filter(None, [source, None if number is None else f"game {number}"])), brief)
    if as_json:
        print_json(entries)
    if failed:
        raise Exit(2)
