"""`bigday-sim solve`."""

from typing import Any

import bigday_sim
from bigday_sim.cli.flags import Export, Json, Players, given, show, with_options


@with_options("game", "rules", "set")
def solve(options: Any, players: Players = None, export: Export = None, as_json: Json = False) -> None:
    """Print the exact odds and the best moves, for a game that has been solved.

    Try --game ship-captain-crew. By default, two play.
    """
    show(lambda: bigday_sim.solve(**given(players=players), **options), as_json, export=export)
