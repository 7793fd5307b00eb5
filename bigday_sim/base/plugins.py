"""The games and bots that installed packages offer, ours among them."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

GAMES, BOTS = "bigday_sim.games", "bigday_sim.bots"


@cache
def plugins() -> tuple[EntryPoint, ...]:
    installed = entry_points()
    return *installed.select(group=GAMES), *installed.select(group=BOTS)
