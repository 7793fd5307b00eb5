"""How far each weight may move in a step, and where the weights start. Both follow from how their inputs vary."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from bigday_agents.any_game.descent import BIAS
from bigday_agents.any_game.network import HEAD_ROWS, SECOND_UNITS, UNITS, Head
from bigday_agents.any_game.student import NetworkMemory, Student
from bigday_sim.compiler.layout import Memory, layout_of

SAMPLED = 1024
FINE_PACE, HEAD_PACE = 0.3, 0.3
"""For the weights of single values, which have little to learn from, and for the later layers."""
SPREADS_IN_THE_LARGEST = 6
"""An input that is seldom large moves as slowly as one whose spread is this part of its largest value."""


class Spread(NamedTuple):
    """By weight, of its input."""

    mean: Memory
    deviation: Memory
    largest: Memory


def adjust_paces(student: Student, rng: np.random.Generator, memory: float) -> None:
    """From the decisions in the log. `memory` is how much of the paces so far is kept."""
    positions, afterstates = _spreads(student, rng)
    sizes = np.maximum(np.maximum(afterstates.deviation, afterstates.largest / SPREADS_IN_THE_LARGEST), 1)
    sizes = np.maximum(sizes, abs(student.inputs.matrix).max(axis=0).toarray() / SPREADS_IN_THE_LARGEST)
    sizes[student.inputs.fine_weights] /= FINE_PACE
    sizes[:HEAD_ROWS] = 1 / HEAD_PACE
    for network, spread in (student.value, afterstates), (student.glance, positions):
        network.paces["mean"] = memory * network.paces["mean"] + (1 - memory) * spread.mean
        network.paces["step"] = memory * network.paces["step"] + (1 - memory) / sizes


def draw_first_weights(student: Student, rng: np.random.Generator) -> None:
    """The paces must be set. The value network starts with no opinion, since its last layer is nearly 0."""
    _, afterstates = _spreads(student, rng)
    for network in student.value, student.glance:
        _draw_first_layer(network, afterstates.deviation, rng)
    fields = layout_of(Head).dtype.fields
    assert fields
    head = student.value.weights[:HEAD_ROWS].ravel()
    head[:] = 0
    head[: UNITS * SECOND_UNITS] = rng.normal(0, np.sqrt(2 / UNITS), UNITS * SECOND_UNITS)
    last = fields["last"][1] // head.itemsize
    head[last : last + SECOND_UNITS] = rng.normal(0, 0.01, SECOND_UNITS)


def _draw_first_layer(network: NetworkMemory, deviations: Memory, rng: np.random.Generator) -> None:
    steps = network.paces["step"].astype(float) * (deviations > 1e-3)
    size = 1 / max(np.sqrt(np.square(steps * deviations).sum()), 1)
    network.weights[:] = rng.normal(size=network.weights.shape) * size * steps[:, np.newaxis]
    network.weights[BIAS] = -(network.weights * network.paces["mean"][:, np.newaxis]).sum(axis=0)


def _spreads(student: Student, rng: np.random.Generator) -> list[Spread]:
    return [_spread(rows @ student.inputs.matrix) for rows in student.sample(SAMPLED, rng)]


def _spread(inputs: csr_array) -> Spread:
    mean = inputs.mean(axis=0)
    deviation = np.sqrt(np.maximum(inputs.power(2).mean(axis=0) - mean**2, 0))
    mean[BIAS] = 0
    return Spread(mean, deviation, abs(inputs).max(axis=0).toarray())
