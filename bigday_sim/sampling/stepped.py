"""Plans that stop their games to look at them."""

from dataclasses import dataclass

from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.stepping import Stepper
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan


@dataclass(frozen=True)
class SteppedPlan(Plan):
    @property
    def most_in_a_chunk(self) -> int:
        return 4096

    @property
    def plays_per_game(self) -> int:
        """This is rough. Stopping at each step costs as much for a few games as for many, so chunks must be long."""
        return 100

    def prepare(self) -> None:
        super().prepare()
        self.runner(Watch()).compile(standings=True)

    def begin(self, grid: Grid, watch: Watch) -> Stepper:
        """The grid's games, before their first event."""
        runner = self.runner(watch)
        self.load(runner, grid)
        return Stepper(runner)

    def standings(self, games: Stepper, grid: Grid) -> Results:
        results = Results(grid, self.setup)
        games.record_standings(results.memory)
        return results
