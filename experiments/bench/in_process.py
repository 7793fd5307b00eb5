"""Rates that are measured inside this process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

from bigday_agents.any_game import lessons
from bigday_agents.learning import learning_bot
from bigday_agents.mcts import mcts
from bigday_agents.search.workspace import prepare_search
from bigday_sim import Batch, balance, tournament
from bigday_sim.compiler.native import Native


def played(*bots: Any, jobs: int | None = 1, **options: Any) -> dict[str, Any]:
    return tournament(*bots, jobs=jobs, progress=False, **options).to_dict()


def games_a_second(*bots: Any, **options: Any) -> float:
    return played(*bots, **options)["games_per_second"]


def moves_a_second(*bots: Any, **options: Any) -> float:
    facts = played(*bots, **options)
    return facts["decisions"] / facts["seconds"]


def stored_games_a_second(**options: Any) -> float:
    with TemporaryDirectory() as folder:
        return games_a_second(out=folder, **options)


def playouts_a_second(games: int, jobs: int | None = 1) -> float:
    """With `mcts` in all four seats, from the first move to the last."""
    searches = []

    def prepare(instance: Any) -> Any:
        searches.append(prepare_search(instance))
        return searches[-1]

    seconds = played(replace(mcts, prepare=prepare), players=4, games=games, jobs=jobs)["seconds"]
    return sum(int(search["playouts"][0]) for search in searches) / seconds


def share_outside_kernels(games: int) -> float:
    inside, call = [], Native.__call__

    def timed(native: Native, *arguments: Any) -> None:
        inside.append(seconds_for(lambda: call(native, *arguments)))

    with patch.object(Native, "__call__", timed):
        seconds = played(games=games)["seconds"]
    return 1 - sum(inside) / seconds


def batch_moves_a_second(with_masks: bool, size: int = 4096, seconds: float = 1.0) -> float:
    """Only games that move are counted, and the time includes resets."""
    batch, rng, moves, started = Batch(size), np.random.default_rng(0), 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        while not batch.done.all():
            moves += int(np.count_nonzero(batch.moving))
            counts = batch.legal_counts
            chosen = (rng.random(size) * counts).astype(np.int16)
            if with_masks:
                places = np.cumsum(counts) - counts + chosen
                batch.step(np.append(np.flatnonzero(batch.legal), 0)[places] % batch.move_count)
            else:
                batch.step(batch.nth_legal(chosen))
        batch.reset()
    return moves / (time.perf_counter() - started)


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def seconds_for_balance() -> float:
    return seconds_for(lambda: balance(check=False, jobs=1, progress=False).to_dict())


@contextmanager
def no_weights_cached() -> Iterator[None]:
    """The kernels stay compiled."""
    with (
        TemporaryDirectory() as folder,
        patch.object(learning_bot, "cache_folder", lambda: Path(folder)),
        patch.object(lessons, "cache_folder", lambda: Path(folder)),
    ):
        yield


def seconds_to_adapt(bot: str = "adept", players: int = 4, **options: Any) -> float:
    with no_weights_cached():
        return seconds_for(lambda: played(bot, players=players, games=4, jobs=None, **options))


def seconds_for_verdict(**options: Any) -> float:
    with no_weights_cached():
        return seconds_for(lambda: balance(progress=False, **options).document())
