"""Random numbers for NumPy bots."""

import math

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import threefry


class RowRandom:
    """Like NumPy's `Generator`, but row N is drawn from position N's own seed, so that a game does not
    depend on which others share its call. `size` starts with the number of positions, its default."""

    def __init__(self, keys: Memory) -> None:
        self._keys, self._calls = keys, 0

    def words(self, columns: int) -> Memory:
        self._calls += 1
        pairs = np.arange((columns + 1) // 2, dtype=np.uint32)
        halves = threefry(self._keys[:, :1], self._keys[:, 1:], pairs, self._calls)
        return np.concatenate(halves, axis=1)[:, :columns]

    def random(self, size: int | tuple[int, ...] | None = None) -> Memory:
        """Uniform between 0 and 1, both left out."""
        shape = (len(self._keys),) if size is None else tuple(np.atleast_1d(size))
        if shape[0] != len(self._keys):
            raise ValueError(f"size must start with the number of positions, {len(self._keys)}, not {size}")
        return (self.words(math.prod(shape[1:])).reshape(shape) + 0.5) * 2.0**-32

    def integers(self, high: int | Memory, size: int | tuple[int, ...] | None = None) -> Memory:
        """From 0 to `high` - 1."""
        return (self.random(size) * high).astype(np.int64)

    def gumbel(self, size: int | tuple[int, ...] | None = None) -> Memory:
        """Noise to add to logits, so that their argmax is a sample."""
        return -np.log(-np.log(self.random(size)))

    def pick(self, weights: Memory) -> Memory:
        """A column for each row, with chances in proportion to `weights`, such as `positions.legal`."""
        if weights.dtype == bool:  # listing the few that are set is quicker than summing them all
            cells, counts = np.flatnonzero(weights), np.count_nonzero(weights, axis=1)
            return cells[np.cumsum(counts) - counts + self.integers(counts)] % weights.shape[1]
        running = np.cumsum(weights, axis=1)
        return np.argmax(running > (self.random() * running[:, -1])[:, np.newaxis], axis=1)
