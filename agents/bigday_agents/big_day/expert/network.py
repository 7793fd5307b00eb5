"""The value network: one hidden layer, run for a block of games at once. Compiled, on lanes.

It uses only IEEE multiplication and addition in a fixed order, so every processor gets the same value.
"""

from bigday_agents.big_day.expert.features import FEATURES, Features
from bigday_sim.compiler.lanes import anywhere, as_floats
from bigday_sim.compiler.layout import Floats, Mask, Single, Struct, array

HIDDEN = 48


class Network(Struct):
    inputs: list[list[Single]] = array(FEATURES, HIDDEN)
    biases: list[Single] = array(HIDDEN)
    outputs: list[Single] = array(HIDDEN)
    offset: Single


class Sums(Struct):
    """What reaches each hidden unit."""

    units: list[Floats] = array(HIDDEN)


class Changes(Struct):
    features: list[int] = array(FEATURES)
    amounts: list[Floats] = array(FEATURES)


def add_changes(
    target: Sums,
    start: Sums,
    network: Network,
    new: Features,
    old: Features,
    among: range,
    wanted: Mask,
    changes: Changes,
) -> None:
    """Only features that change in a `wanted` game are multiplied, so the other games' sums mean nothing."""
    count = 0
    for feature in among:
        changes.features[count] = feature
        count += anywhere(wanted & (new.values[feature] != old.values[feature]))
    for index in range(count):
        changes.amounts[index] = as_floats(new.values[changes.features[index]] - old.values[changes.features[index]])
    for unit in range(0, HIDDEN, 6):
        a, b, c = start.units[unit], start.units[unit + 1], start.units[unit + 2]
        d, e, f = start.units[unit + 3], start.units[unit + 4], start.units[unit + 5]
        for index in range(count):
            weights, amount = network.inputs[changes.features[index]], changes.amounts[index]
            a, b, c = a + amount * weights[unit], b + amount * weights[unit + 1], c + amount * weights[unit + 2]
            d, e, f = d + amount * weights[unit + 3], e + amount * weights[unit + 4], f + amount * weights[unit + 5]
        target.units[unit], target.units[unit + 1], target.units[unit + 2] = a, b, c
        target.units[unit + 3], target.units[unit + 4], target.units[unit + 5] = d, e, f


def value_of(network: Network, first: Sums, second: Sums) -> Floats:
    """The network's output, where the two sums together are all its inputs."""
    even, odd = as_floats(network.offset), as_floats(0)
    for unit in range(0, HIDDEN, 2):
        even += max(first.units[unit] + second.units[unit], 0) * network.outputs[unit]
        odd += max(first.units[unit + 1] + second.units[unit + 1], 0) * network.outputs[unit + 1]
    return even + odd
