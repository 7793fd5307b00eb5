"""The one way in which The Big Day's rules can fail: a score that is too large for the engine."""

from contextlib import suppress

from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.native import KernelError, native
from bigday_sim.core.game import Mechanics
from bigday_sim.games.big_day.state import MAX_SCORE


class CheckedMechanics(Mechanics):
    def failed_lane(self, state: Memory) -> int | None:
        lanes = state["overflowed"].nonzero()[-1]
        return int(lanes[0]) if len(lanes) else None

    def explain_failure(self, rules: Memory, players: int, state: Memory | None, event: Memory | None) -> str | None:
        if self.failed_lane(self._after(rules, players, state, event)) is None:
            return None
        limit = int(rules["score_limit"][0])
        if limit < MAX_SCORE:
            return (
                f"A score left the engine's range, which is ±{limit:,} with these rules, because a formula that uses "
                "`score` could overflow beyond that. Cap it there, as in min(score, 100), or lower the `points` of the "
                "rows or the cards."
            )
        return (
            f"A score left the engine's range: scores and their parts must stay within ±{limit:,}, and scores within "
            f"{limit:,} of each other. Lower the `points` of the rows or the cards, cap a formula as in min(x, 20), or "
            "lower options.max_rounds."
        )

    def _after(self, rules: Memory, players: int, state: Memory | None, event: Memory | None) -> Memory:
        """A copy of the state after the event, or with no state, a new game."""
        copy = allocate(self.state) if state is None else duplicate(state)
        with suppress(KernelError):
            if state is None:
                copy["players"], copy["live"] = players, 1
                native(self.start)(copy, rules)
            elif event is not None:
                native(self.apply)(copy, rules, event)
        return copy
