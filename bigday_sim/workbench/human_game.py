"""The user's game against bots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bigday_sim.base.shell import command_line
from bigday_sim.core.view import Move, View
from bigday_sim.records import story
from bigday_sim.records.record import Record, Step
from bigday_sim.rules.document import Rules
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.interactive import InteractiveGame
from bigday_sim.workbench.answers import digest_of_rules
from bigday_sim.workbench.session import GameSoFar


class Line(NamedTuple):
    """Of the game's log."""

    number: int | None
    """As a review counts moves. A line of chance has none."""
    text: str
    consequences: list[str]


@dataclass(frozen=True, eq=False)
class HumanGame:
    """A moment of the game. The page draws it while another thread plays on, so it has its own copy of the record."""

    game: InteractiveGame
    so_far: GameSoFar
    digest: str
    """Of its rules."""
    command: str
    record: Record
    log: Sequence[Line] = ()
    hints: Sequence[tuple[Move, Estimate]] = ()

    @classmethod
    def begin(cls, so_far: GameSoFar, rules: Rules, file: Path, game_named: str | None) -> "HumanGame":
        """It plays any moves that have been made already."""
        rivals, seat, seed = so_far.seating.rivals, so_far.seating.seat, so_far.seating.seed
        game = InteractiveGame(rivals, len(rivals) + 1, seat, {"rules": rules, "seed": seed})
        for move in so_far.moves:
            game.move(move)
        flags = ["--seat", seat, *(["--game", game_named] if game_named else []), "--rules", file, "--seed", seed]
        command = command_line(["bigday-sim", "play", *rivals, *flags])
        return cls(game, so_far, digest_of_rules(rules), command, game.match.record).after(lambda game: None)

    @property
    def seat(self) -> int:
        return self.game.seat

    @property
    def names(self) -> list[str]:
        return story.seat_names(self.record.position.players, self.seat)

    @cached_property
    def view(self) -> View:
        return self.seen(self.record.position)

    def seen(self, position: View) -> View:
        """Without the secrets that the person may not see until the game is over."""
        return position if self.record.position.over else position.seen_by(self.seat)

    @property
    def last_own_move(self) -> int:
        """Its place among the record's steps, or 0 before the person has moved."""
        return max(
            (place for place, step in enumerate(self.record.steps) if step.before.to_move == self.seat), default=0
        )

    @property
    def keeps_secrets(self) -> bool:
        """Whether its record would give away what the person may not see yet."""
        told = self.record.rules.game.notation.text_for
        steps = () if self.view.over else self.record.steps
        return any(told(self.seat, step.before, step.text) != step.text for step in steps)

    def after(self, act: Callable[[InteractiveGame], object]) -> "HumanGame":
        act(self.game)
        record = replace(self.game.match.record, steps=list(self.game.match.record.steps))
        log, moves = [], 0
        for place, step in enumerate(record.steps):
            moves += step.move is not None
            is_told = place < len(self.log) and self.record.steps[place] is step
            log.append(self.log[place] if is_told else self._line(step, moves))
        so_far = self.so_far.model_copy(update={"moves": self.game.moves_made})
        return replace(self, so_far=so_far, record=record, log=log, hints=())

    def with_hints(self) -> "HumanGame":
        return replace(self, hints=self.game.hints())

    def _line(self, step: Step, number: int) -> Line:
        text = self.record.rules.game.notation.text_for(self.seat, step.before, step.text)
        if (mover := step.before.to_move) is None:
            return Line(None, text, step.consequences(self.names))
        return Line(number, f"{self.names[mover]}: {text}", step.consequences(self.names))
