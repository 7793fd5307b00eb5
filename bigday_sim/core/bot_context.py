"""What a compiled bot has of its own: random numbers, and memory prepared for it."""

from bigday_sim.compiler.lanes import as_floats, as_ints, where
from bigday_sim.compiler.layout import Address, Floats, Ints, Mask, Struct, Words, array
from bigday_sim.core.luck import scale, scramble


class BotContext(Struct):
    """One seat of a block. Its random numbers are seeded by (seed, game, seat)."""

    stream: list[Words] = array(2)
    habits: list[Ints] = array(6)
    """Random numbers that stay the same all game, for preferences."""
    choosing: Mask
    """The games in which this seat moves now. Only they use up random numbers."""
    lane: int
    """For a bot that is asked one game at a time: which."""
    ticket: int
    """For a bot to know that what its memory holds was worked out for these games. It is 0 in a new game."""
    choose: Address
    """0 for a bot that Python plays."""
    parameters: Address
    memory: Address
    """What the bot's `prepare` returned."""
    forbidden: Address
    stop: Address
    """A byte that is set when the run is to stop. A long search polls it."""


def seed_mind(mind: BotContext, first: Words, second: Words) -> None:
    mind.stream[0], mind.stream[1] = first, second | 1  # the generator must not start at zero
    habit, mind.ticket = first + second, 0
    for pair in range(0, len(mind.habits), 2):
        habit = scramble(habit + 0x9E3779B9)
        mind.habits[pair], mind.habits[pair + 1] = as_ints(habit), as_ints(habit >> 16)


def random_words(mind: BotContext) -> Words:
    """The next 32 bits of each game's stream: xoroshiro64** (Blackman and Vigna, 2018)."""
    first, second = mind.stream[0], mind.stream[1]
    mixed = first ^ second
    mind.stream[0] = where(mind.choosing, (first << 26 | first >> 6) ^ mixed ^ mixed << 9, first)
    mind.stream[1] = where(mind.choosing, mixed << 13 | mixed >> 19, second)
    product = first * 0x9E3779BB
    return (product << 5 | product >> 27) * 5


def random_below(mind: BotContext, count: Ints) -> Ints:
    """A number from 0 to `count` - 1 in each game."""
    return as_ints(scale(random_words(mind), count))


def random_fraction(mind: BotContext) -> Floats:
    """A number from 0 up to 1 in each game."""
    return as_floats(random_words(mind) >> 8) * 2.0**-24
