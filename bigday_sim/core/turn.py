"""The part of a game's memory that the harness and the bots for any game understand."""

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import as_ints, count_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask, Struct, array

MAX_PLAYERS = 8
MAX_MOVES = 1024
MAX_SCORE_PARTS = 8
EVENT_SIZE = 16
MOVES_PER_WORD = 16
CHANCE, OVER = -1, -2
"""What `Turn.seat` holds when no player is to move."""


class Turn(Struct):
    """The start of every game's state. A game names `legal` again, with its own size."""

    players: int
    seat: int
    """Who moves next: a seat, CHANCE or OVER."""
    phase: int
    """The game's own name for this kind of step, below 63."""
    words: int
    """How many words of `legal` are in use. The rest are not read."""
    live: Mask
    """The games that are not over."""
    moving: Mask
    """The games that take this step. Other live games wait."""
    legal: list[Ints] = array(MAX_MOVES // MOVES_PER_WORD)
    """Move M is bit M % 16 of word M // 16. Meaningful only where `moving`."""


class Event(Struct):
    """What happens next: a move in `values[0]`, or what chance brought."""

    values: list[Ints] = array(EVENT_SIZE)


class Hashes(Struct):
    by_lane: list[int] = array(WIDTH)


class Outcome(Struct):
    """How games stand, or how they ended."""

    rounds: Ints
    ending: Ints
    """An index into the game's `endings`."""
    score: list[Ints] = array(MAX_PLAYERS)
    """In multiples of the game's `score_unit`, as are the parts."""
    rank: list[Ints] = array(MAX_PLAYERS)
    """How many players are strictly ahead. Those with 0 share the win."""
    parts: list[list[Ints]] = array(MAX_PLAYERS, MAX_SCORE_PARTS)


class Code(Struct):
    """A game's entry points, with the rules that they play by."""

    start: Address
    draw: Address
    apply: Address
    judge: Address
    spread: Address
    hide: Address
    """0 for a game with no secrets, as is the next."""
    redeal: Address
    rules: Address
    players: int
    state_size: int
    """The bytes that are in use, which may be fewer than the state has."""


def is_legal(turn: Turn, move: Ints) -> Mask:
    bits = as_ints(0)
    for word in range(turn.words):
        bits = where(move >> 4 == word, turn.legal[word], bits)
    return bits >> (move & 15) & 1 == 1


def count_legal(turn: Turn) -> Ints:
    count = as_ints(0)
    for word in range(turn.words):
        count += count_bits(turn.legal[word])
    return count


def nth_legal(turn: Turn, index: Ints) -> Ints:
    """In each game, the legal move that has `index` others before it."""
    move, bits, skip = as_ints(0), as_ints(0), index
    for word in range(turn.words):
        reached = index >= 0
        move = where(reached, word * MOVES_PER_WORD, move)
        bits = where(reached, turn.legal[word], bits)
        skip = where(reached, index, skip)
        index -= count_bits(turn.legal[word])
    for step in range(4):  # a binary search within the word
        half = 8 >> step
        low_bits = bits & ((1 << half) - 1)
        lower = count_bits(low_bits)
        higher = skip >= lower
        move += where(higher, half, 0)
        bits = where(higher, bits >> half, low_bits)  # with `bits`, LLVM makes a slow shift by lane
        skip -= where(higher, lower, 0)
    return move
