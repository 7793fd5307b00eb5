"""Games of the network against itself, turned into examples by temporal differences: TD(λ) (Sutton, 1988)."""

from typing import NamedTuple

import numpy as np

from bigday_agents.big_day.expert.features import FEATURES
from bigday_agents.big_day.expert.lookahead import Sample, best_move
from bigday_agents.big_day.expert.weights import Weights, new_workspace
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address, allocate
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Setup
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.python_bots import Watch
from bigday_sim.games.big_day.state import PICKS

TRACE_DECAY = 0.7
WIN_WEIGHT = 0.25
"""The rest of a game's worth is its margin, which has far less luck in it."""


class Examples(NamedTuple):
    features: Memory
    targets: Memory
    scores: Memory


def self_play(
    setup: Setup, weights: Weights, exploration: float, spread: float, seed: int, deals: range, watch: Watch
) -> Examples:
    """`spread` is the lead, in half points, that counts as a clear one."""
    rules, workspace = setup.rules.model_dump()["options"], new_workspace(setup, weights)
    drafts = setup.players if rules.get("first_player") == "last_place" else 1
    samples = allocate(Sample, drafts * rules["max_rounds"] * (PICKS + setup.players))
    workspace["exploration"], workspace["samples"] = exploration / 32768, address(samples)
    runner = BlockRunner(
        setup, [Bot(best_move, Style.COMPILED, "expert", "big-day", lambda instance: workspace)], seed, watch
    )
    results, by_player = plain_results(setup, WIDTH)
    blocks = []
    for first in deals[::WIDTH]:
        workspace["sample_count"] = 0
        runner.load(plain_jobs(WIDTH, first), 1, results)
        runner.play()
        worth = _final_worth(by_player[loop.SCORE], by_player[loop.SHARE], spread)
        blocks.append(
            Examples(*_examples(samples[: workspace["sample_count"][0]], worth), by_player[loop.SCORE].ravel().copy())
        )
    return Examples(*map(np.concatenate, zip(*blocks, strict=True)))


def _final_worth(scores: Memory, shares: Memory, spread: float) -> Memory:
    ranked = np.sort(scores.astype(np.float32), axis=0)
    lead = scores - np.where(scores == ranked[-1], ranked[-2], ranked[-1])
    return WIN_WEIGHT * shares / loop.WHOLE_WIN + (1 - WIN_WEIGHT) * np.tanh(lead / spread)


def _examples(samples: Memory, worth: Memory) -> tuple[Memory, Memory]:
    """Each chosen position should be worth what its player's later positions, and the end, turned out to be."""
    played, values = samples["played"] != 0, samples["value"]
    targets = np.empty(values.shape, np.float32)
    for turn, seat in reversed(list(enumerate(samples["seat"].tolist()))):
        targets[turn] = worth[seat]
        worth[seat] += (1 - TRACE_DECAY) * np.where(played[turn], values[turn] - worth[seat], 0)
    features = np.ascontiguousarray(samples["features"]["values"].transpose(2, 0, 1)).reshape(-1, FEATURES)
    return features[played.T.ravel()], targets.T[played.T]
