"""`bigday-sim compare`."""

from typing import Annotated, Any

from typer import Argument, Option

import bigday_sim
from bigday_sim.cli.flags import BOT_HELP, Games, Json, Out, Players, given, show, with_options


@with_options()
def compare(
    options: Any,
    first: Annotated[str, Argument(metavar="BOT", help=BOT_HELP)],
    second: Annotated[str, Argument(metavar="BOT", help="The other.")],
    games: Games = None,
    margin: Annotated[
        float | None, Option(metavar="RATE", help="Call them equal within this of even. By default, 0.01.")
    ] = None,
    players: Players = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Say which of two bots is better, stopping as soon as that is clear.

    --games is the most to play: by default, 200,000.
    """
    settings = given(games=games, margin=margin, players=players, out=out)
    show(lambda: bigday_sim.compare(first, second, **settings, **options), as_json, out)
