"""Plans that stop their games to look at them."""

from collections.abc import Iterable
from dataclasses import dataclass

from bigday_sim.compiler.layout import address
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan


@dataclass(frozen=True)
class SteppedPlan(Plan):
    """Each of its jobs keeps a block of its own."""

    @property
    def most_in_a_chunk(self) -> int:
        return 4096

    @property
    def plays_per_game(self) -> int:
        """Roughly. Stopping at each step costs as much for a few games as for many, so chunks must be long."""
        return 100

    def prepare(self) -> None:
        super().prepare()
        self.runner(Watch()).compile(standings=True)

    def loaded(self, grid: Grid, watch: Watch) -> BlockRunner:
        runner = self.runner(watch)
        self.load(runner, grid)
        return runner

    def begin(self, runner: BlockRunner) -> None:
        """Stop before the first event. Each `play` then takes one step."""
        runner.context["single_step"] = runner.context["pause_at_start"] = True
        runner.play()

    def standings(self, runner: BlockRunner, grid: Grid) -> Results:
        results = self.empty_results(grid)
        runner.record_standings(results.memory)
        return results


def reschedule(runner: BlockRunner, blocks: Iterable[int]) -> None:
    """After a change to games that can be redealt, work out again who moves and what is legal."""
    redeal, states, luck = runner.setup.kernel("redeal"), runner.blocks["state"], runner.blocks["luck"]
    for block in blocks:
        redeal(address(states[block:]), runner.setup.packed, address(luck[block:]))
