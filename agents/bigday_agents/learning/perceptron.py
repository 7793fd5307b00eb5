"""A network with one hidden layer, in floats, and the optimiser that trains it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bigday_agents.learning.features import Layers
from bigday_agents.learning.network import LARGEST, LARGEST_SUM, UNIT, WEIGHT_UNIT
from bigday_sim.compiler.layout import Memory

MOMENTUM, MEMORY, DAMPING = 0.9, 0.99, 0.003
CEILING, SAFE_OUTPUT = LARGEST / UNIT, 0.75 * LARGEST_SUM
PULL, DECAY = 0.1, 0.1
"""How hard an output past the safe one is pulled back, and how hard each weight is pulled towards 0."""
PULLED_EVERY = 8
"""Only one row in this many is pulled, that many times as hard, which saves working out the outputs of the rest."""
REFRESH = 10
"""Steps between one preconditioner and the next."""


class Pass(NamedTuple):
    inputs: Memory
    hidden: Memory

    def every(self, step: int) -> "Pass":
        return Pass(self.inputs[::step], self.hidden[::step])


def as_inputs(raw: Memory, centre: Memory | float = 0) -> Memory:
    inputs = raw.astype(np.float32)
    inputs *= 1 / UNIT
    inputs -= centre
    return inputs


def outputs(layers: Layers, inputs: Memory) -> Memory:
    return np.maximum(inputs @ layers[0][:-1] + layers[0][-1], 0) @ layers[1][:-1] + layers[1][-1]


def random_layers(sample: Memory, hidden: int, count: int, rng: np.random.Generator) -> Layers:
    """An input that never varies in the `sample` gets no weight, so that it does no harm on rules where it does."""
    first, varies = np.zeros((sample.shape[1] + 1, hidden), np.float32), sample.std(axis=0) > 1e-3
    first[:-1] = rng.normal(0, 0.8 / sample.shape[1] ** 0.5, first[:-1].shape) * varies[:, np.newaxis]
    first[-1] = 0.3 - sample.mean(axis=0) @ first[:-1]
    return first, np.zeros((hidden + 1, count), np.float32)


class Perceptron:
    """It learns on inputs less their `centre`, by Shampoo (Gupta, Koren and Singer, 2018), which evens out the
    gradient's noise along each layer's rows and columns. In few steps that gets much further than Adam."""

    def __init__(self, layers: Layers, centre: Memory, on_lanes: bool = False) -> None:
        """A network that is to play `on_lanes` is kept within what their integers hold."""
        self._on_lanes = on_lanes
        self.centre, self.layers, self._steps = centre, (layers[0].copy(), layers[1].copy()), 0
        self.layers[0][-1] += centre @ self.layers[0][:-1]
        self._momenta = [np.zeros_like(layer) for layer in layers]
        self._squares = [np.zeros((size, size), np.float32) for layer in layers for size in layer.shape]
        self._roots = [square.copy() for square in self._squares]

    def plain_layers(self) -> Layers:
        """For inputs that are not centred."""
        first = self.layers[0].copy()
        first[-1] -= self.centre @ first[:-1]
        return first, self.layers[1].copy()

    def forward(self, inputs: Memory) -> Pass:
        hidden = inputs @ self.layers[0][:-1]
        hidden += self.layers[0][-1]
        np.maximum(hidden, 0, out=hidden)
        return Pass(inputs, np.minimum(hidden, CEILING, out=hidden) if self._on_lanes else hidden)

    def outputs(self, done: Pass) -> Memory:
        return done.hidden @ self.layers[1][:-1] + self.layers[1][-1]

    def gradient(self, done: Pass, wanted: Memory) -> Layers:
        """`wanted` is how each output should change. It may be overwritten."""
        second, ones = self.layers[1][:-1], np.ones(len(wanted), np.float32)
        if self._on_lanes:
            reached = self.outputs(done.every(PULLED_EVERY))
            wanted[::PULLED_EVERY] -= PULLED_EVERY * PULL * (reached - np.clip(reached, -SAFE_OUTPUT, SAFE_OUTPUT))
        if wanted.shape[1] == 1:  # the same, without a product as large as the hidden layer
            blame = (done.hidden > 0) * wanted
            first = np.vstack([done.inputs.T @ blame, ones @ blame]) * second.T
        else:
            blame = wanted @ second.T
            blame *= (done.hidden > 0) & (done.hidden < CEILING)
            first = np.vstack([done.inputs.T @ blame, ones @ blame])
        return first, np.vstack([done.hidden.T @ wanted, ones @ wanted])

    def step(self, gradients: Layers, rate: float, only_last_layer: bool = False) -> None:
        self._steps += 1
        for number, (layer, gradient, momentum) in enumerate(zip(self.layers, gradients, self._momenta, strict=True)):
            if only_last_layer and layer is not self.layers[-1]:
                continue
            momentum += (1 - MOMENTUM) * (gradient - momentum)
            for side, square in enumerate((gradient @ gradient.T, gradient.T @ gradient), 2 * number):
                self._squares[side] += max(1 - MEMORY, 1 / self._steps) * (square - self._squares[side])
                if self._steps % REFRESH == 0 or self._steps < REFRESH:
                    self._roots[side] = _inverse_root(self._squares[side])
            change = self._roots[2 * number] @ momentum @ self._roots[2 * number + 1]
            layer += change * (rate / (np.sqrt(np.mean(change**2)) + 1e-20))
            if self._on_lanes:
                layer[:-1] = np.clip(layer[:-1] * (1 - DECAY * rate), -LARGEST / WEIGHT_UNIT, LARGEST / WEIGHT_UNIT)

    def state(self, prefix: str) -> dict[str, Memory]:
        arrays = self.centre, *self.layers, *self._momenta, *self._squares, *self._roots
        return {f"{prefix}{number}": each for number, each in enumerate(arrays)} | {
            f"{prefix}steps": np.array(self._steps)
        }

    def restore(self, state: Mapping[str, Memory], prefix: str) -> None:
        for name, array in self.state(prefix).items():
            array[...] = state[name]
        self._steps = int(state[prefix + "steps"])


def _inverse_root(square: Memory) -> Memory:
    values, vectors = np.linalg.eigh(square)
    return (vectors * (np.maximum(values, 0) + DAMPING * values.mean() + 1e-12) ** -0.5) @ vectors.T
