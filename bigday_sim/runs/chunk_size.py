"""How many games to put in the next chunk. No result depends on it."""

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.runs.plan import Plan

GROWTH = 8
SHORTEST_SECONDS, USUAL_SECONDS, LONGEST_SECONDS = 0.02, 0.3, 10.0


class ChunkSize:
    """Starts at one deal, in case the bots are slow, and grows towards a steady time for a chunk."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._full_blocks = len(plan.orders) * WIDTH * plan.players
        self._largest, self._rate, self._seconds = 0, 0.0, 0.0
        # Lanes are filled for one version at a time, so many versions need longer chunks to fill them.
        self._usual = min(USUAL_SECONDS * max(plan.plays_per_game / 8, 1), LONGEST_SECONDS)

    def note(self, games: int, seconds: float) -> None:
        self._seconds += seconds
        if 2 * games >= self._largest or seconds > self._usual:
            self._largest, self._rate = max(self._largest, games), games / max(seconds, 1e-6)

    def next_size(self, games_left: int, workers: int) -> int:
        """Long runs get longer chunks, so fewer files. The last are short, so that no worker idles."""
        seconds = min(max(self._seconds / workers / 50, self._usual), LONGEST_SECONDS)
        size = min(GROWTH * self._largest, self._rate * seconds, self.plan.most_in_a_chunk)
        if workers > 1:
            size = min(size, max(games_left / (2 * workers), self._rate * SHORTEST_SECONDS * self.plan.plays_per_game))
        size = max(size, self.plan.least_in_a_chunk)
        unit = self._full_blocks if size >= self._full_blocks else self.plan.players
        return max(int(size) // unit, 1) * unit
