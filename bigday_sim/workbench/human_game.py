"""The user's game against bots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from bigday_sim.base.shell import command_line
from bigday_sim.core.view import Move
from bigday_sim.games.big_day.view import BigDayView
from bigday_sim.records.record import Record
from bigday_sim.rules.document import Rules
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.interactive import InteractiveGame


@dataclass(frozen=True, eq=False)
class HumanGame:
    """A moment of the game. The page draws it while another thread plays on, so it has its own copy of the record."""

    game: InteractiveGame
    rules: Rules
    command: str
    record: Record
    hints: Sequence[tuple[Move, Estimate]] = ()

    @classmethod
    def begin(cls, rules: Rules, file: Path, rivals: Sequence[str], seat: int, seed: int) -> "HumanGame":
        game = InteractiveGame(rivals, None, seat, {"rules": file, "seed": seed})
        command = command_line(["bigday-sim", "play", *rivals, "--seat", seat, "--rules", file, "--seed", seed])
        return cls(game, rules, command, game.match.record).after(lambda game: None)

    @property
    def view(self) -> BigDayView:
        return cast(BigDayView, self.record.position)

    def after(self, act: Callable[[InteractiveGame], object]) -> "HumanGame":
        act(self.game)
        record = self.game.match.record
        return replace(self, record=replace(record, steps=list(record.steps)), hints=())

    def with_hints(self) -> "HumanGame":
        return replace(self, hints=self.game.hints())
