"""Notices a Python bot whose moves do not come from its position and its `rng` alone, by playing a few deals again."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from bigday_sim.core.bot import Bot, Style
from bigday_sim.engine.faults import BotFault
from bigday_sim.runs.plan import Chunk, Plan

MOST_DEALS = 8
"""For each line-up, however many plans it plays."""
ONE_IN = 20
UNREPEATABLE = "This run cannot be repeated"


class RepeatCheck:
    def __init__(self, play: Callable[[Plan, range], Iterable[Chunk]]) -> None:
        self._play = play
        self._replayed: Counter[frozenset[str]] = Counter()
        self.on_caveat: Callable[[str], None] = lambda caveat: None

    def is_ample(self, plan: Plan, chunk: Chunk) -> bool:
        """Whether the check need not wait for a larger chunk."""
        return len(chunk.span) >= ONE_IN * MOST_DEALS * plan.players

    def check(self, plan: Plan, chunk: Chunk) -> None:
        """The deals are now played later, and beside fewer others, so whatever a bot keeps is different."""
        bots = {bot.name: bot for bot in plan.bots if bot.style is not Style.COMPILED}
        names = frozenset(bots)
        deals = min(max(len(chunk.span) // plan.players // ONE_IN, 1), MOST_DEALS - self._replayed[names])
        if not bots or not deals:
            return
        self._replayed[names] += deals
        if not self._repeats(plan, chunk, deals):
            self._replayed[names] = MOST_DEALS
            culprits = [name for name, bot in bots.items() if len(bots) == 1 or not self._repeats_alone(plan, bot)]
            self.on_caveat(
                f"{UNREPEATABLE}: {' and '.join(culprits) or ' or '.join(bots)} made other moves when the same games "
                "were played again, so the result changes with --jobs and from run to run. A bot must keep nothing "
                "between calls, and draw random numbers only from its `rng`, not from `random` or `np.random`."
            )

    def _repeats(self, plan: Plan, chunk: Chunk, deals: int) -> bool:
        span = chunk.span[: deals * plan.players]
        try:
            return np.array_equal(self._traces(plan, span), chunk.traces[: len(span)])
        except BotFault:  # it had no fault in these games the first time
            return False

    def _repeats_alone(self, plan: Plan, bot: Bot) -> bool:
        alone, games = Plan(plan.rules, (bot,), plan.players, plan.seed), range(3 * plan.players)
        try:
            first = self._traces(alone, games)[plan.players :]
            return np.array_equal(first, self._traces(alone, games[plan.players :]))
        except BotFault:
            return False

    def _traces(self, plan: Plan, span: range) -> list[int]:
        return [trace for chunk in self._play(plan, span) for trace in chunk.traces.tolist()]
