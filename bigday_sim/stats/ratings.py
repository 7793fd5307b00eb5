"""Ratings fitted to all finishing orders at once (Plackett, 1975; Luce, 1959), and cycles that they hide.

Tied players are each chosen from the same field (Breslow, 1974). Intervals come from leaving out one
group of deals at a time (the jackknife).
"""

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.stats.intervals import critical_value

GROUPS = 32
ELO = 400 / np.log(10)
SHRINKAGE = 0.05
"""A faint pull towards the average, which keeps a bot that never loses at a finite rating."""


def ratings(chosen: Memory, field_counts: Memory) -> tuple[Memory, Memory]:
    """Each bot's rating on Elo's scale, around 0, and how far its interval reaches.

    `chosen` is (group, bot). `field_counts` is a row of `group << 32 | field` over a row of counts.
    """
    keys, counts = field_counts
    distinct, column = np.unique(keys & 0xFFFFFFFF, return_inverse=True)
    fields = distinct[:, np.newaxis] >> np.arange(chosen.shape[1]) & 1
    weights = np.zeros((GROUPS, len(distinct)))
    weights[keys >> 32, column] = counts
    everything = _fit(chosen.sum(0), fields, weights.sum(0), np.zeros(chosen.shape[1]))
    used = np.flatnonzero(chosen.sum(1))
    if len(used) < 2:
        return ELO * everything, np.full(len(everything), np.inf)
    without = [_fit(chosen.sum(0) - chosen[g], fields, weights.sum(0) - weights[g], everything) for g in used]
    variance = (len(used) - 1) * np.var(without, axis=0)
    # A bot that is never or always chosen barely moves in the jackknife, so the model's own variance is a floor.
    centring = np.eye(len(everything)) - 1 / len(everything)
    modelled = np.diag(centring @ np.linalg.inv(_slopes(everything, fields, weights.sum(0))[1]) @ centring)
    extreme = (chosen.sum(0) < 5) | (weights.sum(0) @ fields - chosen.sum(0) < 5)
    variance = np.where(extreme | (variance < 1e-18), np.maximum(variance, modelled), variance)
    return ELO * everything, ELO * critical_value(len(used)) * np.sqrt(variance)


def _slopes(strengths: Memory, fields: Memory, weights: Memory) -> tuple[Memory, Memory]:
    """How often the model expects each bot to be chosen, and the information matrix."""
    chances = fields * np.exp(strengths - strengths.max())
    chances /= chances.sum(axis=1, keepdims=True)
    expected = weights @ chances
    return expected, np.diag(expected + SHRINKAGE) - chances.T @ (chances * weights[:, np.newaxis])


def _fit(chosen: Memory, fields: Memory, weights: Memory, start: Memory) -> Memory:
    """The strengths at which each bot is chosen as often as expected. They are the peak of the likelihood."""
    from scipy.optimize import root

    def surplus(strengths: Memory) -> tuple[Memory, Memory]:
        expected, information = _slopes(strengths, fields, weights)
        return expected + SHRINKAGE * strengths - chosen, information

    strengths = root(surplus, start, jac=True, method="lm", tol=1e-14).x
    return strengths - strengths.mean()


def shortest_cycle(beats: Memory) -> list[int]:
    """Bots of which each beats the next and the last beats the first, or none. Of several, the first in order."""
    from scipy.sparse.csgraph import shortest_path

    steps = shortest_path(beats, unweighted=True)
    # [bot, rival]: the length of the shortest cycle that starts with the bot's win over that rival.
    lengths = np.where(beats, 1 + steps.T, np.inf)
    if np.isinf(lengths.min()):
        return []
    first = int(lengths.min(axis=1).argmin())
    cycle = [first]
    for _ in range(int(lengths.min()) - 1):
        cycle.append(int(np.where(beats[cycle[-1]], steps[:, first], np.inf).argmin()))
    return cycle
