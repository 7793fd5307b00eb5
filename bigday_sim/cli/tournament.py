"""`bigday-sim tournament`."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.cli.flags import Bots, Export, Games, Json, Out, PlayerRange, given, show, with_options


@with_options()
def tournament(
    options: Any,
    bots: Bots = None,
    games: Games = None,
    players: PlayerRange = None,
    precision: Annotated[
        float | None, Option(metavar="RATE", help="Play until every win rate is known to ± this, as in 0.002.")
    ] = None,
    out: Out = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Play bots against each other in every seating, and say who wins.

    With no bot named, the game's own line-up plays. With no --games, it plays 10,000.
    """
    with ExitStack() as stack:
        # Rows are exported from the disk, so that memory stays flat.
        folder = Path(stack.enter_context(TemporaryDirectory())) if export and not out else out
        settings = given(games=games, players=players, precision=precision, out=folder)
        show(lambda: bigday_sim.tournament(bots or [], **settings, **options), as_json, out, export)
