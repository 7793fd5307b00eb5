"""`bigday-sim tune`."""

from typing import Annotated, Any

from typer import Argument, Option

import bigday_sim
from bigday_sim.cli.flags import BOT_HELP, Games, Json, Out, Players, Trials, given, pairs, show, with_options


@with_options()
def tune(
    options: Any,
    bot: Annotated[str, Argument(metavar="BOT", help=BOT_HELP)],
    field: Annotated[
        list[str] | None, Argument(metavar="[RIVAL]...", help="By default, the game's own line-up.")
    ] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="NAME=LOW..HIGH", help="Search only these. By default, all that are not set.")
    ] = None,
    trials: Trials = None,
    games: Games = None,
    players: Players = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search for a bot's best parameters, confirm them on fresh games, and print its new name.

    By default it makes 100 trials of 20,000 games each.
    """
    settings = given(vary=pairs("--vary", vary, "money=50..300"), trials=trials, games=games, players=players, out=out)
    show(lambda: bigday_sim.tune(bot, field or [], **settings, **options), as_json, out)
