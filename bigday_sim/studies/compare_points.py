"""For `compare`, in a game where points are the aim: the first bot's lead."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate

FIRST_LOOK = 400
"""In deals. Scores have no useful bounds, so the test leans on their mean being nearly normal."""


@dataclass(frozen=True)
class PointsDuelPlan(Plan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        """Each game is played again with the bots exchanged, which pairs them even in solitaire."""
        results, exchanged = self.results(grid, watch), replace(self, bots=self.bots[::-1]).results(grid, watch)
        leads = (results.score.astype(int) - exchanged.score) * np.where(grid.seated == 0, 1, -1)[..., np.newaxis]
        return results, Summary({"lead": grid.game_sums(leads.sum(axis=0), self.players * grid.played)})


def lead_at(look: int, summary: Summary, players: int, unit: float) -> Estimate:
    """Look N spends 6 / (π² N²) of the 5%, which adds up to all of it."""
    lead = intervals.mean(summary.sums["lead"], unit, ALPHA * 6 / (math.pi * look) ** 2)
    return lead._replace(games=lead.games // players)
