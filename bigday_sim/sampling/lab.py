"""Plays experiments, or finds their sums stored. An experiment is a plan, and its id is a hash of all of it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import writing
from bigday_sim.core.bot import Bot
from bigday_sim.loading import registry
from bigday_sim.present.progress import Advance, progress_bar
from bigday_sim.runs.identity import experiment_id
from bigday_sim.runs.plan import AnyPlan, Plan
from bigday_sim.runs.runner import Runner, Work
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.teacher import Teacher
from bigday_sim.store.sums import ROWS, StoredChunks, Sums

PROBE_SECONDS, FEWEST_PROBED, MOST_PROBED = 1.0, 100, 20_000
shared_sums: ContextVar[Sums | None] = ContextVar("shared_sums", default=None)
"""Where this thread's studies keep their sums, so that none plays an experiment that another has played."""


@dataclass(frozen=True)
class Experiment:
    plan: Plan
    games: range
    label: str = ""
    """The name by which the study reads it back from a stored run, if it does."""


class Lab:
    def __init__(self, jobs: int, cluster: str | None, move_timeout: float, progress: bool) -> None:
        self.runner, self.teacher = Runner(jobs, cluster, move_timeout), Teacher(jobs, progress)
        self.sums = shared_sums.get()
        self.on_caveat: Callable[[str], None] = lambda caveat: None
        self.runner.repeats.on_caveat = lambda caveat: self.on_caveat(caveat)
        self._progress = progress
        self._advance: Advance | None = None
        self._prepared: set[object] = set()

    def prepare(self, plan: AnyPlan) -> AnyPlan:
        """Learn, compile and connect, and pass on what the bots have to say about these rules."""
        plan = self.teacher.ready(plan)
        kind = type(plan), plan.players, *(bot.label for bot in plan.every_bot)
        if kind not in self._prepared:
            self._prepared.add(kind)
            plan.prepare()
            self.runner.workers_for(plan)
        for bot in plan.bots:
            if caveat := bot.caveat and bot.caveat(plan.setup, bot.values):
                self.on_caveat(caveat)
        return plan

    def play(self, plan: Plan, games: int | range, label: str = "") -> Summary:
        span = games if isinstance(games, range) else range(games)
        return self.play_all([Experiment(plan, span, label)])[0]

    def play_all(self, experiments: Sequence[Experiment], doing: str = "Playing") -> list[Summary]:
        """The experiments share the workers, so even short ones keep every core busy."""
        with ExitStack() as stack:
            if self.sums:
                stack.enter_context(writing(self.sums.run))
            works = [self._work(experiment) for experiment in experiments]
            self.teacher.store()
            advance = self._advance or stack.enter_context(self.bar(doing, sum(len(work.games) for work in works)))
            self.runner.play(works, advance)
        return [work.total for work in works]

    @contextmanager
    def bar(self, label: str, total: int) -> Iterator[Advance]:
        """One progress bar for all the games played inside it."""
        with progress_bar(label, total, self._progress) as self._advance:
            try:
                yield self._advance
            finally:
                self._advance = None

    def _work(self, experiment: Experiment) -> Work:
        plan = self.prepare(experiment.plan)
        if not self.sums:
            return Work(plan, experiment.games)
        # A tournament's rows outlast an upgrade, which changes every id, so its manifest guards them instead.
        key = ROWS if experiment.label == ROWS else experiment_id(plan)
        if experiment.label:
            self.sums.label(experiment.label, key)
        if key != ROWS and experiment.games.start == 0 and any(map(_may_read_files, plan.every_bot)):
            self.require_same_play(plan, self.sums.of(key))
        return Work(plan, experiment.games, self.sums.of(key))

    def require_same_play(self, plan: Plan, stored: StoredChunks, every_game: bool = False) -> None:
        """No hash covers all that a bot may depend on, so the first stored games are played again."""
        started = time.perf_counter()
        for span in stored.spans():
            is_slow = time.perf_counter() - started > PROBE_SECONDS
            if not every_game and span.start >= (FEWEST_PROBED if is_slow else MOST_PROBED):
                return
            if not (chunk := stored.get(span, check_rows=False)):
                continue
            replayed, total = self.runner.play_again(plan, span), Summary()
            for each in replayed:
                total.add(each.summary)
            traces = np.concatenate([each.traces for each in replayed])[: len(chunk.traces)]  # not all are stored
            if not (np.array_equal(traces, chunk.traces) and total.agrees_with(chunk.summary)):
                raise InputError(
                    f"--out {stored.run} holds another run (its games no longer replay the same, so the game or a "
                    "bot's behaviour has changed, or a bot's moves do not come from its `rng`); use another folder."
                )


def _may_read_files(bot: Bot) -> bool:
    return not registry.is_installed(bot.name) or bool(bot.values.get("weights"))
