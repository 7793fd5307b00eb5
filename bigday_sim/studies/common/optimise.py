"""Search, then confirm: the routine behind `tune` and `rebalance`.

Every trial plays the same deals, so trials differ by their values and not by their luck. But the best
of many has been lucky on those deals. So the best few play again on new ones to choose the winner, and
the caller measures the winner on a third set.

A search depends only on its seed and its costs. So one that was stopped is simply made again, and finds the games
of its trials stored.
"""

import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypeAlias

from bigday_sim.base.errors import whole_number
from bigday_sim.core.luck import fresh_seed
from bigday_sim.runs.paired import PairedPlan
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.studies.common.paired import Paired
from bigday_sim.studies.common.study import Study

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


def part_name(seed: int, *versions: Values) -> str:
    """The name under which the games of these values are stored."""
    return f"trial-{sha256(json.dumps([seed, *versions], sort_keys=True).encode()).hexdigest()[:16]}"


class Optimiser:
    def __init__(
        self,
        study: Study,
        space: Space,
        plan: Callable[[Values, int], list[Plan]],
        cost: Callable[[Values, list[Paired]], float],
        games: int,
    ) -> None:
        """`plan(values, seed)` has a plan for each number of players, or none for values that cannot be played. The
        lowest `cost` is best."""
        self._study, self._space, self._plan, self._cost, self._games = study, space, plan, cost, games
        self._tried: dict[str, tuple[float, Values]] = {}

    def best(self, start: Values, trials: int) -> Values:
        """Optuna takes the middle third of the trials. Steps to neighbouring values take the rest: first
        from the start, which finds small changes, and last from the best, which Optuna seldom hits exactly."""
        self._study.weights.learn_on = [self._study.rules]  # learning each trial's rules would take hours
        tables = len(self._plan(start, self._study.seed))
        with self._study.bar("Searching", tables * self._games * (trials + FINALISTS * FINAL_GAMES)):
            self._try(start)
            self._climb(start, trials // 3)
            self._explore(trials - trials // 3 - len(self._tried))
            self._climb(start, trials)
            finalists = [values for _, values in self._ranked()[:FINALISTS]]
            seed = fresh_seed(self._study.seed, 1)
            return min(finalists, key=lambda values: self._play(values, seed, FINAL_GAMES * self._games))

    def confirm(self, start: Values, best: Values) -> list[Paired]:
        """On fresh deals: version 0 is `best`, and version 1 is `start`."""
        seed, games = fresh_seed(self._study.seed, 2), min(CONFIRMING_GAMES * self._games, MAX_GAMES)
        self._study.weights.learn_on = ()
        pairs = zip(self._plan(best, seed), self._plan(start, seed), strict=True)
        plans = [PairedPlan(after.rules, after.bots, after.players, seed, (before,)) for after, before in pairs]
        return self._played(plans, games, part_name(seed, best, start))

    def _played(self, plans: list[PairedPlan], games: int, name: str) -> list[Paired]:
        parts = (name + f"-{plan.players}" * bool(place) for place, plan in enumerate(plans))
        return [
            Paired(self._study.play(plan, games, part), plan.rules.game.scoring.unit)
            for plan, part in zip(plans, parts, strict=True)
        ]

    def _explore(self, trials: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # in a notebook its progress bar, unused here, asks for widgets
            import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self._study.seed % 2**32))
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
            self._tried[repr(values)] = self._play(values, self._study.seed, self._games), values
        return self._tried[repr(values)][0]

    def _play(self, values: Values, seed: int, games: int) -> float:
        plans = [PairedPlan(plan.rules, plan.bots, plan.players, seed) for plan in self._plan(values, seed)]
        return self._cost(values, self._played(plans, games, part_name(seed, values))) if plans else float("inf")


def _suggest(trial: Any, key: str, options: Interval | Sequence[Any]) -> Any:
    if isinstance(options, Interval):
        return min(max(float(f"{trial.suggest_float(key, *options):.3g}"), options.low), options.high)
    if type(options[0]) is int:
        return options[trial.suggest_int(key, 0, len(options) - 1)]
    return options[trial.suggest_categorical(key, range(len(options)))]
