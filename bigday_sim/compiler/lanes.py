"""What compiled code can do with lanes, beyond Python's operators.

A lanes value holds one number for each game of a block, in vector registers: `Ints` (16 bits,
signed), `Words` (32 bits, unsigned), `Floats` (32 bits) or a `Mask`. Arithmetic, comparisons,
`min`, `max` and `abs` work lane by lane and wrap as NumPy's do. A plain number stands for itself in
every lane, and a mask counts as 0 or 1. `table[lanes]` gives each game its own entry of an array
of `Short`, and the last entry for an index outside it.

The bodies here say what each function means, in NumPy. `backend/` holds what is compiled.
"""

from typing import Any

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Floats, Ints, Mask, Words


def where(condition: Mask, then: Any, otherwise: Any) -> Any:
    """`then` in the games where the condition holds, and `otherwise` in the rest."""
    return np.where(condition, then, otherwise)


def anywhere(condition: Mask) -> bool:
    """Whether the condition holds in any game: use it to skip work that no game needs."""
    return bool(np.any(condition))


def as_ints(value: Any) -> Ints:
    """Spread a number over the lanes, or convert lanes. A fraction is dropped."""
    return np.broadcast_to(value, WIDTH).astype(np.int16)


def as_words(value: Any) -> Words:
    return np.broadcast_to(value, WIDTH).astype(np.uint32)


def as_floats(value: Any) -> Floats:
    return np.broadcast_to(value, WIDTH).astype(np.float32)


def lane_numbers() -> Ints:
    return np.arange(WIDTH, dtype=np.int16)


def in_lane(value: Any, lane: int) -> Any:
    """One game's number."""
    return value[lane]


def count_bits(value: Any) -> Any:
    """How many bits are set, in lanes or in a plain integer."""
    return np.bitwise_count(np.asarray(value).view(f"u{np.asarray(value).itemsize}"))


def lowest_bit(value: Any) -> Any:
    """The position of the lowest bit that is set."""
    return count_bits(~value & (value - 1))


def to_bits(condition: Mask) -> int:
    """A mask as an integer, with bit N for lane N."""
    return sum(int(holds) << lane for lane, holds in enumerate(condition))


def weigh_pair(pair: Ints, weights: int) -> Ints:
    """Two multiplications and their sum. `pair` holds a number from 0 to 127 in each byte, and `weights` a signed byte
    for each, written twice to fill 32 bits, which processors spread over lanes most quickly."""
    low, high = np.array([weights], np.int32).view(np.int8)[:2].astype(np.int16)
    return (pair & 127) * low + (pair >> 8) * high
