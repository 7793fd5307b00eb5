"""One seeded game, an event at a time, so that it can be written down or played by a person."""

from collections.abc import Sequence

from bigday_sim.compiler.layout import allocate
from bigday_sim.core.bot import Bot
from bigday_sim.core.view import Move, View
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.blocks import ANSWERED, WAITING, Job
from bigday_sim.engine.python_bots import Watch
from bigday_sim.records.record import Record
from bigday_sim.rules.document import Rules


class Match:
    """Game `number` of a seed, with a bot for each seat, or None where the caller moves."""

    def __init__(
        self,
        rules: Rules,
        seats: Sequence[Bot | None],
        seed: int,
        number: int = 0,
        games_per_deal: int = 1,
        watch: Watch | None = None,
    ) -> None:
        self._runner = BlockRunner(rules.for_players(len(seats)), seats, seed, watch)
        job = allocate(Job)
        job["first_deal"], job["rotation"] = divmod(number, games_per_deal)
        job["count"], job["seating"][0, : len(seats)] = 1, range(len(seats))
        self._runner.load(job, games_per_deal)
        self._runner.context["single_step"] = True
        self.record = Record.opening(rules, len(seats), [bot.label if bot else "you" for bot in seats])

    @property
    def position(self) -> View:
        return self.record.position

    @property
    def trace(self) -> int:
        """The checksum of the moves, as a run stores it."""
        return int(self._runner.blocks["trace"][0, 0])

    def play_on(self) -> View:
        """Play until the game ends, or it is the caller's move."""
        blocks = self._runner.blocks
        while not self.position.over:
            self._runner.play()
            if blocks["status"][0] == WAITING:
                break
            self.record.add_event(blocks["event"]["values"][0, :, 0].tolist())
        return self.position

    def move(self, move: Move | str) -> View:
        """Make the caller's move, and play on."""
        self._runner.blocks["event"]["values"][0, 0, 0] = self.position.legal_move(move).id
        self._runner.blocks["status"] = ANSWERED
        return self.play_on()
