"""`bigday-sim train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import RULES_FLAGS, Games, Json, PlayerRange, given, print_json, with_options


@with_options(*RULES_FLAGS, "seed", "jobs")
def train(
    options: Any,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where the weights go. By default, expert-weights.json.")
    ] = None,
    games: Games = None,
    players: PlayerRange = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the file, or drop the checkpoint of another training.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Teach expert your rules, by self-play on the CPU.

    By default it plays 200,000 games at four players, which takes a minute or two.
    """
    bot = bigday_sim.train(**given(out=out, games=games, players=players), overwrite=overwrite, **options)
    if as_json:
        print_json({"bot": bot})
    else:
        print(f"Trained. With the same rules, name this bot as\n  {command_line([bot])}")
