"""What is kept of games once they are played: totals that merge in any order, in bounded memory."""

from dataclasses import dataclass, field

import numpy as np

from bigday_sim.compiler.layout import Memory


@dataclass
class Summary:
    sums: dict[str, Memory] = field(default_factory=dict)
    """Added cell by cell. They hold whole numbers, so the order of adding does not show."""
    counts: dict[str, Memory] = field(default_factory=dict)
    """Sparse histograms: a row of sorted keys over a row of their counts."""

    def add(self, other: "Summary") -> None:
        for name, sums in other.sums.items():
            self.sums[name] = self.sums[name] + sums if name in self.sums else sums
        for name, counts in other.counts.items():
            self.counts[name] = counted(*np.hstack([self.counts.get(name, counts[:, :0]), counts]))

    def agrees_with(self, stored: "Summary") -> bool:
        """A later release may keep further sums."""
        same_sums = all(np.allclose(self.sums[name], sums, rtol=1e-9) for name, sums in stored.sums.items())
        return same_sums and all(np.array_equal(self.counts[name], counts) for name, counts in stored.counts.items())


def counted(keys: Memory, weights: Memory) -> Memory:
    """The total weight of each distinct key, in the form of `Summary.counts`."""
    distinct, places = np.unique(keys, return_inverse=True)
    return np.stack([distinct, np.bincount(places.ravel(), weights.ravel(), len(distinct)).astype(np.int64)])


def histogram(values: Memory) -> Memory:
    """The same for small integers that each count once."""
    low = int(values.min())
    counts = np.bincount((values - low).ravel())
    return np.stack([np.flatnonzero(counts) + low, counts[counts > 0]])
