"""What a compiled bot on lanes can use."""

from bigday_sim.compiler.lanes import anywhere, as_floats, as_ints, where
from bigday_sim.core.bot_context import random_below, random_fraction
from bigday_sim.core.turn import count_legal, is_legal, nth_legal

__all__ = [
    "anywhere",
    "as_floats",
    "as_ints",
    "count_legal",
    "is_legal",
    "nth_legal",
    "random_below",
    "random_fraction",
    "where",
]
