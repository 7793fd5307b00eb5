"""The numbers behind The Big Day's moves, for NumPy and compiled bots.

A move's id is 16 * die + use. The moves that play or buy a card start at `MOVES`.
"""

from bigday_sim.games.big_day.state import (
    BLUE,
    CHAPEL,
    DICE,
    DISCARD,
    DOWN,
    GREEN,
    MONEY,
    MOVES,
    PARTY,
    PASS,
    PINK,
    REROLL,
    SERVICES,
    UP,
    USES,
)

__all__ = [
    "BLUE",
    "CHAPEL",
    "DICE",
    "DISCARD",
    "DOWN",
    "GREEN",
    "MONEY",
    "MOVES",
    "PARTY",
    "PASS",
    "PINK",
    "REROLL",
    "SERVICES",
    "UP",
    "USES",
]
