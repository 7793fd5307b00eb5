"""Seeded chance. A number depends on what it is for, never on what was drawn before it.

The generator is Threefry-2x32-20 (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3",
2011). `threefry` and `scale` work alike on lanes, plain integers and NumPy arrays of uint32.
"""

from typing import Any

from bigday_sim.compiler.lanes import as_ints, as_words
from bigday_sim.compiler.layout import Ints, Struct, Words, array

LOW_32 = 0xFFFFFFFF
MAX_SEED = 2**63 - 1

# What a seed's words are used for. Seat N's bot uses FOR_BOTS + N.
FOR_DEALS, FOR_SEATING, FOR_FRESH_SEEDS, FOR_BOTS = range(4)


class Luck(Struct):
    """The hidden future of a block's games. Only a game's `draw` sees it."""

    key: list[Words] = array(2)


def _mix(a: Any, b: Any, turn: int) -> tuple[Any, Any]:
    a = (a + b) & LOW_32
    return a, ((b << turn) & LOW_32 | b >> (32 - turn)) ^ a


def _four_rounds(a: Any, b: Any, turns: tuple[int, int, int, int], key_a: Any, key_b: Any) -> tuple[Any, Any]:
    a, b = _mix(a, b, turns[0])
    a, b = _mix(a, b, turns[1])
    a, b = _mix(a, b, turns[2])
    a, b = _mix(a, b, turns[3])
    return (a + key_a) & LOW_32, (b + key_b) & LOW_32


def threefry(key_0: Any, key_1: Any, counter_0: Any, counter_1: Any) -> tuple[Any, Any]:
    """Two random 32-bit words."""
    key_2 = key_0 ^ key_1 ^ 0x1BD11BDA
    odd, even = (13, 15, 26, 6), (17, 29, 16, 24)
    a, b = (key_0 + counter_0) & LOW_32, (key_1 + counter_1) & LOW_32
    a, b = _four_rounds(a, b, odd, key_1, key_2 + 1)
    a, b = _four_rounds(a, b, even, key_2, key_0 + 2)
    a, b = _four_rounds(a, b, odd, key_0, key_1 + 3)
    a, b = _four_rounds(a, b, even, key_1, key_2 + 4)
    return _four_rounds(a, b, odd, key_2, key_0 + 5)


def scale(word: Any, count: Any) -> Any:
    """A random word as a number from 0 to `count` - 1, for counts below 65,536."""
    return ((word >> 16) * count + ((word & 0xFFFF) * count >> 16)) >> 16


def draw_words(luck: Luck, occasion: int, purpose: int) -> tuple[Words, Words]:
    return threefry(luck.key[0], luck.key[1], occasion, purpose)


def draw_word(luck: Luck, occasion: int, purpose: int) -> Words:
    """For a single die. The key is random already, so two hashes do, in a quarter of Threefry's time."""
    return scramble(scramble(luck.key[0] + as_words(occasion << 16 | purpose) * 0x9E3779B9) ^ luck.key[1])


def roll_from(word: Words, sides: int) -> tuple[Ints, Words]:
    """A die, and what is left of the word for rolling a few more."""
    return 1 + as_ints(scale(word, sides)), word * sides


def scramble(word: Words) -> Words:
    """A one-to-one hash of a word, on lanes or as a plain integer (the finaliser of MurmurHash3)."""
    word = (word ^ word >> 16) * 0x85EBCA6B & LOW_32
    word = (word ^ word >> 13) * 0xC2B2AE35 & LOW_32
    return word ^ word >> 16


def nth_word(key: int, number: int) -> int:
    """For one game: word `number` of the stream that a random word stands for."""
    return scramble(key + number * 0x9E3779B9 & LOW_32)


def fresh_seed(seed: int, number: int) -> int:
    """Another seed, whose games are independent of this one's and of its other numbers'."""
    low, high = threefry(seed & LOW_32, seed >> 32, number, FOR_FRESH_SEEDS)
    return (high << 32 | low) & MAX_SEED
