"""Plays plans on workers, and stores and merges their chunks as they arrive."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.engine.faults import BotFault
from bigday_sim.runs.chunk_size import ChunkSize
from bigday_sim.runs.plan import Chunk, Plan
from bigday_sim.runs.repeats import RepeatCheck
from bigday_sim.runs.summary import Summary
from bigday_sim.runs.workers import Played, Task, Threads, Workers

POLL_SECONDS = 0.1
CHECK_SECONDS = 2
"""This often, the workers are asked how many of them there are."""


class Store(Protocol):
    keeps_rows: bool

    def sound_chunks(self, wanted: range, players: int) -> Iterator[Chunk]: ...

    def put(self, chunk: Chunk) -> None: ...


@dataclass(eq=False)
class Work:
    """Some games of a plan. The runner adds each chunk to its `total`."""

    plan: Plan
    games: range
    store: Store | None = None
    total: Summary = field(default_factory=Summary)


class Runner:
    def __init__(self, jobs: int, cluster: str | None, move_timeout: float) -> None:
        self._jobs, self._cluster, self._move_timeout = jobs, cluster, move_timeout
        self._workers: dict[bool, Workers] = {}
        self._chunk_sizes: dict[int, ChunkSize] = {}
        self.seconds, self.games_played = 0.0, 0
        self.repeats = RepeatCheck(self.play_again)
        self.explain: Callable[[BotFault, Plan], BotFault] = lambda fault, plan: fault
        """It may add to a bot's fault how to reproduce it."""
        self.on_data_files: Callable[[dict[str, str]], None] = lambda files: None

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def workers_for(self, plan: Plan) -> Workers:
        remote = bool(self._cluster) or (plan.needs_python and self._jobs > 1)
        if remote not in self._workers:
            if self._cluster:
                from bigday_sim.runs.cluster import Cluster

                self._workers[remote] = Cluster(self._cluster)
            elif remote:
                from bigday_sim.runs.remote import Processes

                self._workers[remote] = Processes(self._jobs)
            else:
                self._workers[remote] = Threads(self._jobs)
        return self._workers[remote]

    def play(self, works: Sequence[Work], advance: Callable[[int, bool], None]) -> None:
        """Play whatever is not stored. `advance(games, played_now)` is told of each chunk."""
        gaps = deque((work, gap) for work in works for gap in _take_stored(work, advance))
        if any(work.store and work.store.keeps_rows for work in works):
            import bigday_sim.runs.rows  # noqa: F401 - this is slow, so it comes before the clock starts
        # A plan that is played in several looks keeps what was learned of its speed.
        sizes = self._chunk_sizes
        self._chunk_sizes = {id(work.plan): sizes.get(id(work.plan)) or ChunkSize(work.plan) for work in works}
        started = None
        unchecked: dict[Work, Chunk] = {}
        for work, chunk, seconds in self._play(gaps, self._chunk_sizes):
            started = started or time.perf_counter() - seconds
            if work.store:
                self.on_data_files(chunk.data_files)
                work.store.put(chunk)
            work.total.add(chunk.summary)
            advance(len(chunk.span), True)
            self.games_played += len(chunk.span)
            if not work.plan.needs_python:
                continue
            if self.repeats.is_ample(work.plan, chunk):  # a long run should hear of it early
                self.repeats.check(work.plan, chunk)
            elif len(chunk.span) >= len(unchecked.get(work, chunk).span):
                unchecked[work] = chunk
        if started:
            self.seconds += time.perf_counter() - started
        for work, chunk in unchecked.items():
            self.repeats.check(work.plan, chunk)

    def play_again(self, plan: Plan, span: range) -> list[Chunk]:
        """These games in order, without storing or counting them."""
        at_once = ChunkSize(plan)
        at_once.note(len(span), seconds=0)
        played = self._play(deque([(Work(plan, span), span)]), {id(plan): at_once})
        return sorted((chunk for _, chunk, _ in played), key=lambda chunk: chunk.span.start)

    def _play(
        self, gaps: deque[tuple[Work, range]], sizes: dict[int, ChunkSize]
    ) -> Iterator[tuple[Work, Chunk, float]]:
        """Only a few tasks are out at a time, which keeps memory flat."""
        pending: dict[Future[Played], Work] = {}
        checked = time.perf_counter()
        while gaps or pending:
            while gaps and len(pending) < _most_pending(workers := self.workers_for(gaps[0][0].plan)):
                games_left = sum(len(gap) for _, gap in gaps)
                work, gap = gaps.popleft()
                size = sizes[id(work.plan)].next_size(games_left, workers.size)
                if gap[size:]:
                    gaps.appendleft((work, gap[size:]))
                task = Task(gap[:size], bool(work.store and work.store.keeps_rows), self._move_timeout)
                with self._explaining_failures(work.plan):
                    pending[workers.submit(work.plan, task)] = work
            done, _ = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
            # A failure comes last, so that the chunks which arrived with it are kept.
            for future in sorted(done, key=lambda each: each.cancelled() or each.exception() is not None):
                work = pending.pop(future)
                with self._explaining_failures(work.plan):
                    chunk, seconds = future.result()
                sizes[id(work.plan)].note(len(chunk.span), seconds)
                yield work, chunk, seconds
            if time.perf_counter() - checked > CHECK_SECONDS:
                for workers in self._workers.values():
                    workers.check()
                checked = time.perf_counter()

    @contextmanager
    def _explaining_failures(self, plan: Plan) -> Iterator[None]:
        try:
            yield
        except BotFault as fault:
            raise self.explain(fault, plan) from None
        except (InputError, PlayError) as error:
            raise error from None
        except (Exception, CancelledError) as error:
            died = type(error).__name__ in ("TerminatedWorkerError", "KilledWorker", "BrokenProcessPool")
            reason = "it was killed, ran out of memory, or a bot crashed or froze it" if died else repr(error)
            raise PlayError(f"A worker failed: {reason}.") from error


def _most_pending(workers: Workers) -> int:
    """Half as many again as there are workers, so that none waits for its next task."""
    return workers.size + (workers.size + 1) // 2


def _take_stored(work: Work, advance: Callable[[int, bool], None]) -> list[range]:
    """Add the stored chunks to the total, and return the games that are still to be played."""
    games, players = work.games, work.plan.players
    gaps, reached = [], games.start
    for chunk in work.store.sound_chunks(games, players) if work.store else ():
        work.total.add(chunk.summary)
        advance(len(chunk.span), False)
        gaps.append(range(reached, chunk.span.start))
        reached = chunk.span.stop
    # A deal that is cut short gets a chunk of its own, so that extending the run replays only that.
    whole_deals = max(games.stop // players * players, reached)
    gaps += [range(reached, whole_deals), range(whole_deals, games.stop)]
    return [gap for gap in gaps if gap]
