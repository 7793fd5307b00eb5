"""Plays plans on workers, and stores and merges their chunks as they arrive."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Any, TypeVar

import numpy as np

from bigday_sim.base.errors import InputError, PlayError
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.chunk_size import ChunkSize
from bigday_sim.runs.plan import Chunk, Plan
from bigday_sim.runs.repeats import RepeatCheck
from bigday_sim.runs.summary import Summary
from bigday_sim.runs.watchdog import with_watchdog
from bigday_sim.runs.workers import Played, Task, Threads, Workers

ChunkStore = Any
Value = TypeVar("Value")
POLL_SECONDS = 0.1
QUIET_SECONDS = 5
"""With no chunk for this long, the workers are asked whether they are still there."""
PROBE_SECONDS, PROBE_GAMES = 1.0, 20_000


class Runner:
    def __init__(self, jobs: int, cluster: str | None, move_timeout: float) -> None:
        self._jobs, self._cluster, self._move_timeout = jobs, cluster, move_timeout
        self._workers: dict[bool, Workers] = {}
        self._chunk_size: ChunkSize | None = None
        self.seconds, self.games_played = 0.0, 0
        self.repeats = RepeatCheck(self._play_again)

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

    def total(
        self, plan: Plan, games: range, store: ChunkStore | None, advance: Callable[[int, bool], None]
    ) -> Summary:
        """The summary of these games. `advance(games, played_now)` is told of each chunk."""
        total, gaps, reached = Summary(), [], games.start
        for chunk in store.sound_chunks(games, plan.players, plan.needed_sums) if store else ():
            total.add(chunk.summary)
            advance(len(chunk.span), False)
            gaps.append(range(reached, chunk.span.start))
            reached = chunk.span.stop
        # A deal that is cut short gets a chunk of its own, so that extending the run replays only that.
        whole = max(games.stop // plan.players * plan.players, reached)
        gaps += [range(reached, whole), range(whole, games.stop)]

        keep_rows = bool(store and store.rows)
        if keep_rows:
            import bigday_sim.runs.rows  # noqa: F401 - before the clock starts
        if not self._chunk_size or self._chunk_size.plan is not plan:
            self._chunk_size = ChunkSize(plan)
        started, largest = None, None
        for chunk, seconds in self._play(self._chunk_size, deque(filter(None, gaps)), keep_rows):
            started = started or time.perf_counter() - seconds
            if store:
                store.put(chunk)
            total.add(chunk.summary)
            advance(len(chunk.span), True)
            self.games_played += len(chunk.span)
            if plan.needs_python and self.repeats.is_ample(plan, chunk):  # a long run should hear of it early
                self.repeats.check(plan, chunk)
            elif plan.needs_python and (not largest or len(chunk.span) >= len(largest.span)):
                largest = chunk
        self.seconds += time.perf_counter() - started if started else 0
        if largest:
            self.repeats.check(plan, largest)
        return total

    def plays_as_stored(self, plan: Plan, store: ChunkStore) -> bool:
        """Replay the first stored games for a moment, to see that the bots still make the same moves."""
        started, watch = time.perf_counter(), Watch()

        def same(chunk: Chunk) -> bool:
            again = with_watchdog(lambda: plan.play(chunk.span, watch), watch, self._move_timeout)
            return np.array_equal(again.traces, chunk.traces)

        for span in store.spans():
            if span.start > PROBE_GAMES or time.perf_counter() - started > PROBE_SECONDS:
                break
            if (chunk := store.get(span, check_rows=False)) and not same(chunk):
                return False
        return True

    def _play_again(self, plan: Plan, span: range) -> list[Chunk]:
        at_once = ChunkSize(plan)
        at_once.note(len(span), seconds=0)
        return [chunk for chunk, _ in self._play(at_once, deque([span]), keep_rows=False)]

    def _play(self, chunk_size: ChunkSize, gaps: deque[range], keep_rows: bool) -> Iterator[Played]:
        """Only a few tasks are out at a time, which keeps memory flat."""
        plan, workers = chunk_size.plan, self.workers_for(chunk_size.plan)
        pending: set[Future[Played]] = set()
        last_news = time.perf_counter()
        while gaps or pending:
            while gaps and len(pending) < workers.size + (workers.size + 1) // 2:
                size, gap = chunk_size.next_size(sum(map(len, gaps)), workers.size), gaps.popleft()
                gaps.extendleft(filter(None, [gap[size:]]))
                pending.add(_from_workers(workers.submit, plan, Task(gap[:size], keep_rows, self._move_timeout)))
            done, pending = wait(pending, POLL_SECONDS, FIRST_COMPLETED)
            for future in sorted(done, key=lambda each: each.cancelled() or each.exception() is not None):
                chunk, seconds = _from_workers(future.result)
                chunk_size.note(len(chunk.span), seconds)
                last_news = time.perf_counter()
                yield chunk, seconds
            if time.perf_counter() - last_news > QUIET_SECONDS:
                workers.check()
                last_news = time.perf_counter()


def _from_workers(action: Callable[..., Value], *arguments: object) -> Value:
    try:
        return action(*arguments)
    except (InputError, PlayError) as error:
        raise error from None
    except (Exception, CancelledError) as error:
        died = type(error).__name__ in ("TerminatedWorkerError", "KilledWorker", "BrokenProcessPool")
        reason = "it was killed, ran out of memory, or a bot crashed or froze it" if died else repr(error)
        raise PlayError(f"A worker failed: {reason}.") from error
