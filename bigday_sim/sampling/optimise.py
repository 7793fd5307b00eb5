"""Search, then confirm: the routine behind `tune` and `rebalance`.

Every trial plays the same deals, so trials differ by their values and not by their luck. But the best
of many has been lucky on those deals. So the best few play again on new ones to choose the winner, and
the caller measures the winner on a third set.

A search depends only on its seed and its costs. So one that was stopped is simply made again, and finds the games
of its trials stored.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from bigday_sim.base.errors import whole_number
from bigday_sim.core.luck import fresh_seed
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.sampling.lab import Experiment, Lab
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.stats.paired import Paired

Values: TypeAlias = dict[str, Any]
FINALISTS, FINAL_GAMES, CONFIRMING_GAMES = 6, 4, 10
"""The last two are multiples of a trial's games."""
MAX_TRIALS = 100_000


class Interval(NamedTuple):
    low: float
    high: float


Space: TypeAlias = Mapping[str, Interval | Sequence[Any]]
"""For each key, real numbers in an interval, or a list of values. Numbers in a list are taken as ordered."""


def trial_count(trials: int) -> int:
    return whole_number("--trials", trials, 1, MAX_TRIALS)


class Optimiser:
    def __init__(
        self,
        lab: Lab,
        seed: int,
        space: Space,
        plan: Callable[[Values, int], list[Plan]],
        cost: Callable[[Values, list[Paired]], float],
        games: int,
    ) -> None:
        """`plan(values, seed)` has a plan for each number of players, or none for values that cannot be played. The
        lowest `cost` is best."""
        self._lab, self._seed = lab, seed
        self._space, self._plan, self._cost, self._games = space, plan, cost, games
        self._tried: dict[str, tuple[float, Values]] = {}

    def best(self, start: Values, trials: int) -> Values:
        """Optuna takes the middle third of the trials. Steps to neighbouring values take the rest: first
        from the start, which finds small changes, and last from the best, which Optuna seldom hits exactly."""
        at_the_start = self._plan(start, self._seed)
        tables, self._first_rules = len(at_the_start), {plan.players: plan.rules for plan in at_the_start}
        with self._lab.bar("Searching", tables * self._games * (trials + FINALISTS * FINAL_GAMES)):
            self._try(start)
            self._climb(start, trials // 3)
            self._explore(trials - trials // 3 - len(self._tried))
            self._climb(start, trials)
            finalists = [values for _, values in self._ranked()[:FINALISTS]]
            seed = fresh_seed(self._seed, 1)
            return min(finalists, key=lambda values: self._play(values, seed, FINAL_GAMES * self._games))

    def confirm(self, start: Values, best: Values) -> list[Paired]:
        """It plays fresh deals. Version 0 is `best`, and version 1 is `start`."""
        seed, games = fresh_seed(self._seed, 2), min(CONFIRMING_GAMES * self._games, MAX_GAMES)
        pairs = zip(self._plan(best, seed), self._plan(start, seed), strict=True)
        plans = [PairedPlan.of(after, before) for after, before in pairs]
        return self._played(plans, games)

    def _played(self, plans: Sequence[Plan], games: int) -> list[Paired]:
        summaries = self._lab.play_all([Experiment(plan, range(games)) for plan in plans])
        return [Paired(summary.sums, plans[0].rules.game.scoring.unit) for summary in summaries]

    def _explore(self, trials: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # in a notebook its progress bar, unused here, asks for widgets
            import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self._seed % 2**32))
        for _ in range(trials):
            trial = search.ask()
            search.tell(trial, self._try({key: _suggest(trial, key, each) for key, each in self._space.items()}))

    def _climb(self, start: Values, budget: int) -> None:
        while len(self._tried) < budget:
            steps = (step for _, values in self._ranked()[:FINALISTS] for step in self._neighbours(values, start))
            if (step := next((step for step in steps if repr(step) not in self._tried), None)) is None:
                return
            self._try(step)

    def _neighbours(self, values: Values, start: Values) -> list[Values]:
        """One value moved a step. But first, all moved a step back together: often only their gaps matter."""
        found, back = [], dict(values)
        for key, options in self._space.items():
            if not isinstance(options, Interval) and values[key] in options:
                place, stride = options.index(values[key]), max(len(options) // 25, 1)
                near = [options[index] for index in (place - stride, place + stride) if 0 <= index < len(options)]
                found += [values | {key: value} for value in near]
                if start[key] in options:
                    back[key] = options[min(max(options.index(start[key]), place - stride), place + stride)]
        return [back, *found]

    def _ranked(self) -> list[tuple[float, Values]]:
        return sorted(self._tried.values(), key=lambda tried: tried[0])

    def _try(self, values: Values) -> float:
        if repr(values) not in self._tried:  # Optuna proposes duplicates
            self._tried[repr(values)] = self._play(values, self._seed, self._games), values
        return self._tried[repr(values)][0]

    def _play(self, values: Values, seed: int, games: int) -> float:
        """Bots keep what they learned of the first rules, since learning each trial's would take hours."""
        ready = self._lab.teacher.ready
        plans = [ready(PairedPlan.of(plan), [self._first_rules[plan.players]]) for plan in self._plan(values, seed)]
        return self._cost(values, self._played(plans, games)) if plans else float("inf")


def _suggest(trial: Any, key: str, options: Interval | Sequence[Any]) -> Any:
    if isinstance(options, Interval):
        return min(max(float(f"{trial.suggest_float(key, *options):.3g}"), options.low), options.high)
    if type(options[0]) is int:
        return options[trial.suggest_int(key, 0, len(options) - 1)]
    return options[trial.suggest_categorical(key, range(len(options)))]
