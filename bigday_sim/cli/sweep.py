"""`bigday-sim sweep`."""

from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.cli.flags import Bots, Export, Games, Json, Out, Players, Vary, given, pairs, show, with_options

MEASURE_HELP = (
    "What to plot: win_rates, seats, spread, rounds, margin, endings, half_time, areas; or for cards swing, "
    "reward, penalty, all_tied, bot_effects, seat_effects, length_effect."
)


@with_options()
def sweep(
    options: Any,
    bots: Bots = None,
    vary: Vary = None,
    measure: Annotated[list[str] | None, Option(metavar="NAME", help=MEASURE_HELP)] = None,
    games: Games = None,
    players: Players = None,
    out: Out = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Vary one or two values of the rules on the same dice, and show what moves.

    --games is for each point: by default, 50,000.
    """
    settings = given(
        vary=pairs("--vary", vary, "options.start_money=0..6", options),
        measures=measure,
        games=games,
        players=players,
        out=out,
    )
    show(lambda: bigday_sim.sweep(bots or [], **settings, **options), as_json, out, export)
