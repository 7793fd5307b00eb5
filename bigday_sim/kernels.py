"""What a compiled bot on lanes can use."""

from bigday_sim.core.lanes import anywhere, as_floats, as_ints, where
from bigday_sim.core.mind import random_below, random_fraction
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
