"""Games of the network against itself, turned into examples by temporal differences: TD(λ) (Sutton, 1988)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bigday_agents.big_day.expert.bot import expert
from bigday_agents.big_day.expert.features import FEATURES
from bigday_agents.big_day.expert.lookahead import Lesson
from bigday_agents.big_day.expert.weights import Weights, new_brain
from bigday_sim.core.cpu import WIDTH
from bigday_sim.core.game import Setup
from bigday_sim.core.layout import Memory, address, allocate
from bigday_sim.engine import loop
from bigday_sim.engine.adapters import Watch
from bigday_sim.engine.pool import Pool, plain_jobs, plain_results
from bigday_sim.games.big_day.state import PICKS

TRACE_DECAY = 0.7
WIN_WEIGHT = 0.25
"""The rest of a game's worth is its margin, which has far less luck in it."""


class Examples(NamedTuple):
    features: Memory
    targets: Memory
    scores: Memory


def self_play(
    setup: Setup, weights: Weights, whims: float, spread: float, seed: int, deals: range, watch: Watch
) -> Examples:
    """`spread` is the lead, in half points, that counts as a clear one."""
    rules, brain = setup.rules.model_dump()["options"], new_brain(setup, weights)
    lessons = allocate(Lesson, rules["max_rounds"] * (PICKS + setup.players))
    brain["whims"], brain["lessons"] = whims / 32768, address(lessons)
    pool = Pool(setup, [replace(expert, prepare=lambda seated: brain)], seed, watch)
    results, by_player = plain_results(setup, WIDTH)
    blocks = []
    for first in deals[::WIDTH]:
        brain["lesson_count"] = 0
        pool.load(plain_jobs(WIDTH, first), 1, results)
        pool.play()
        worth = _final_worth(by_player[loop.SCORE], by_player[loop.SHARE], spread)
        blocks.append(
            Examples(*_examples(lessons[: brain["lesson_count"][0]], worth), by_player[loop.SCORE].ravel().copy())
        )
    return Examples(*map(np.concatenate, zip(*blocks, strict=True)))


def _final_worth(scores: Memory, shares: Memory, spread: float) -> Memory:
    ranked = np.sort(scores.astype(np.float32), axis=0)
    lead = scores - np.where(scores == ranked[-1], ranked[-2], ranked[-1])
    return WIN_WEIGHT * shares / loop.WHOLE_WIN + (1 - WIN_WEIGHT) * np.tanh(lead / spread)


def _examples(lessons: Memory, worth: Memory) -> tuple[Memory, Memory]:
    """Each chosen position should be worth what its player's later positions, and the end, turned out to be."""
    played, values = lessons["played"] != 0, lessons["value"]
    targets = np.empty(values.shape, np.float32)
    for turn, seat in reversed(list(enumerate(lessons["seat"].tolist()))):
        targets[turn] = worth[seat]
        worth[seat] += (1 - TRACE_DECAY) * np.where(played[turn], values[turn] - worth[seat], 0)
    features = np.ascontiguousarray(lessons["features"]["values"].transpose(2, 0, 1)).reshape(-1, FEATURES)
    return features[played.T.ravel()], targets.T[played.T]
