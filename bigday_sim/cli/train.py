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
        Path | None, Option(metavar="FILE", help="Where the weights go. By default, BOT-weights.json.")
    ] = None,
    bot: Annotated[
        str | None, Option("--bot", metavar="BOT", help="Which bot learns: expert (the default) or adept.")
    ] = None,
    games: Games = None,
    players: PlayerRange = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the file, or drop the checkpoint of another training.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Teach a bot your rules, by self-play on the CPU, and write its weights to a file.

    By default expert plays 200,000 games at four players, and adept 1,000,000. That takes a few minutes.
    """
    name = bigday_sim.train(**given(out=out, bot=bot, games=games, players=players), overwrite=overwrite, **options)
    if as_json:
        print_json({"bot": name})
    else:
        print(f"Trained. With the same rules, name this bot as\n  {command_line([name])}")
