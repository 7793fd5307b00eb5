"""The network that reads a position once and gives prices. It is all integers, so every processor agrees."""

import numpy as np

from bigday_sim.compiler.lanes import as_ints, weigh_pair
from bigday_sim.compiler.layout import Address, Int32, Ints, Memory, Short, Struct, array, struct_named
from bigday_sim.compiler.pointers import local

GROUP = 8
"""Units whose sums are kept in registers together."""
UNIT, WEIGHT_UNIT, WEIGHT_BITS = 32, 64, 6
"""What 1.0 is as an input or an activation, and as a weight."""
LARGEST = 127
LARGEST_SUM = (1 << 15) / (UNIT * WEIGHT_UNIT)
LOGIT = 128
"""A move that is worth this much more is e times as likely, while the bot learns."""


class Player(Struct):
    """What the learner reads and writes in a bot's memory. `player_struct` gives the lists their sizes."""

    describe: Address
    """The game's kernel that fills in the inputs."""
    decide: Address
    """For a bot that serves networks of several sizes: the kernel for this one."""
    log: Address
    """0 for a bot that always makes its best move."""
    judging: bool
    """Whether the inputs past the first layer's are wanted. Only the networks that judge positions read them."""
    inputs: list[Ints] = array(1)
    """From 0 to LARGEST."""
    first: list[list[list[Int32]]] = array(1, 1, GROUP)
    first_biases: list[Short] = array(1)
    second: list[list[list[Int32]]] = array(1, 1, GROUP)
    second_biases: list[Short] = array(1)
    shifts: list[Short] = array(1)
    price_count: int
    """Of those that there is room for, how many the network has."""
    topics: list[Short] = array(1)
    """For each topic of the rules in play: which price is for it, or 0 if there is none."""
    input_pairs: list[Ints] = array(1)
    hidden_pairs: list[Ints] = array(1)
    prices: list[Ints] = array(1)


class Sums(Struct):
    of: list[Ints] = array(GROUP)


def player_struct(inputs: int, extra_inputs: int, hidden: int, prices: int, topics: int = 1) -> type:
    """`inputs` must be even, and `hidden` and `prices` multiples of GROUP."""
    lengths = {"inputs": inputs + extra_inputs, "first_biases": hidden, "second_biases": prices, "shifts": prices}
    lengths |= {"input_pairs": inputs // 2, "hidden_pairs": hidden // 2, "prices": prices, "topics": topics}
    shapes = {name: array(length) for name, length in lengths.items()}
    shapes |= {
        "first": array(hidden // GROUP, inputs // 2, GROUP),
        "second": array(prices // GROUP, hidden // 2, GROUP),
    }
    return struct_named("Player", {}, Player, **shapes)


def between(value: Ints, low: int, high: int) -> Ints:
    """An input that tells values from `low` to `high` apart. Compiled."""
    return as_ints((max(min(value, high), low) - low) * (3 * UNIT // max(high - low, 2)))


def find_prices(player: Player, count: int) -> None:
    """The first `count`, which is a multiple of GROUP. Compiled."""
    sums = local(Sums)
    for pair in range(len(player.input_pairs)):
        player.input_pairs[pair] = player.inputs[2 * pair] | player.inputs[2 * pair + 1] << 8
    for group in range(len(player.first)):
        add_up(sums, player.input_pairs, player.first[group], player.first_biases, group)
        for pair in range(GROUP // 2):
            low, high = activation(sums.of[2 * pair]), activation(sums.of[2 * pair + 1])
            player.hidden_pairs[GROUP // 2 * group + pair] = low | high << 8
    find_more_prices(player, 0, count)


def find_more_prices(player: Player, first: int, end: int) -> None:
    """For the position that `find_prices` last read. Compiled."""
    sums = local(Sums)
    for group in range(first // GROUP, end // GROUP):
        add_up(sums, player.hidden_pairs, player.second[group], player.second_biases, group)
        for unit in range(GROUP):
            player.prices[GROUP * group + unit] = sums.of[unit] >> (player.shifts[GROUP * group + unit] & 15)


def add_up(sums: Sums, pairs: list[Ints], weights: list[list[int]], biases: list[int], group: int) -> None:
    """Lanes wrap round, so a sum that fits is right even if a step on the way to it does not."""
    for unit in range(GROUP):
        sums.of[unit] = as_ints(biases[GROUP * group + unit])
    for pair in range(len(pairs)):
        for unit in range(GROUP):
            sums.of[unit] += weigh_pair(pairs[pair], weights[pair][unit])


def activation(total: Ints) -> Ints:
    return min(max(total >> WEIGHT_BITS, 0), LARGEST)


def load_network(player: Memory, first: Memory, second: Memory, centre: Memory | float = 0) -> None:
    """Round two layers into a `Player`. Each has a column for a unit, and its biases in the last row. The first reads
    its inputs less their `centre`."""
    for name, layer in ("first", first), ("second", second):
        weights = np.clip(np.rint(layer[:-1] * WEIGHT_UNIT), -LARGEST, LARGEST)
        biases = WEIGHT_UNIT * layer[-1] - ((weights.T * centre).sum(axis=1) if layer is first else 0)
        pairs = weights.astype(np.int8).reshape(-1, 2, layer.shape[1] // GROUP, GROUP).transpose(2, 0, 3, 1)
        player[name][:, : len(pairs)] = np.ascontiguousarray(np.tile(pairs, 2)).view(np.int32)[..., 0]
        player[f"{name}_biases"][:, : len(biases)] = np.rint(UNIT * biases).astype(np.int32).astype(np.int16)
