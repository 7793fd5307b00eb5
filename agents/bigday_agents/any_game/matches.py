"""How one bot does at a table of others."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bigday_sim.base.errors import PlayError
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import fresh_seed
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.watchdog import with_watchdog

FEWEST_DEALS, MOST_DEALS, MOVE_TIMEOUT = 8, 2000, 60
REPORTING = 1010
"""For `fresh_seed`."""


class Mean(NamedTuple):
    value: float
    error: float
    """Its standard error."""

    @classmethod
    def of(cls, values: Memory) -> "Mean":
        return cls(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))))


def results_among(setup: Setup, bot: Bot, rival: Bot, deals: range, seed: int, watch: Watch | None = None) -> Memory:
    """By deal, played from every seat: the bot's mean share of the win, or its mean score if points are the aim."""
    runner, found = BlockRunner(setup, [bot, rival], seed, watch), np.zeros(len(deals))
    for seat in range(setup.players):
        jobs, (results, by_player) = plain_jobs(len(deals), deals.start), plain_results(setup, len(deals))
        jobs["seating"][:, : setup.players] = np.arange(setup.players) != seat
        runner.load(jobs, 1, results)
        runner.play()
        found += by_player[loop.SCORE, seat] if setup.for_points else by_player[loop.SHARE, seat] / loop.WHOLE_WIN
    return found / setup.players


def leads_over(setup: Setup, bot: Bot, rival: Bot, deals: range, seed: int) -> Memory:
    """By deal: how much better the bot does at the rival's table than the rival would."""
    theirs = results_among(setup, rival, rival, deals, seed) if setup.for_points else 1 / setup.players
    return results_among(setup, bot, rival, deals, seed) - theirs


def standings(setup: Setup, bot: Bot, rivals: Sequence[Bot], seconds: float) -> list[str]:
    """A sentence for each rival. Nothing rests on them, so the clock may decide how many games are played."""
    sentences = [f"It {_played(setup, bot, bot, seconds)}."] if setup.players == 1 else []
    for rival in rivals:
        with suppress(PlayError):  # The study itself will report a bot that fails, with the game in which it did.
            if setup.players == 1:
                sentences.append(f"{rival.label} {_played(setup, rival, rival, seconds)}.")
            else:
                sentences.append(f"Against {rival.label}, it {_played(setup, bot, rival, seconds)}.")
    return sentences


def _played(setup: Setup, bot: Bot, rival: Bot, seconds: float) -> str:
    found, watch, seed, end = np.zeros(0), Watch(), fresh_seed(0, REPORTING), time.monotonic() + seconds
    while len(found) < FEWEST_DEALS or (len(found) < MOST_DEALS and time.monotonic() < end):
        deals = range(len(found), min(max(2 * len(found), FEWEST_DEALS), MOST_DEALS))

        def play(deals: range = deals) -> Memory:
            return results_among(setup, bot, rival, deals, seed, watch)

        found = np.append(found, with_watchdog(play, watch, MOVE_TIMEOUT))
    mean, games = Mean.of(found), len(found) * setup.players
    if setup.for_points:
        unit = setup.game.scoring.unit
        return f"averaged {mean.value * unit:,.2f} ± {2 * mean.error * unit:,.2f} points in {games:,} games"
    return f"won {mean.value:.0%} of {games:,} games, where a fair share is {1 / setup.players:.0%}"
