"""A person's game against bots: moves, hints and undo, apart from any terminal."""

from collections.abc import Iterable

from bigday_sim.base.errors import whole_number
from bigday_sim.core.view import Move, View
from bigday_sim.engine.python_bots import Watch
from bigday_sim.records.match import Match
from bigday_sim.runs.watchdog import with_watchdog
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.common.move_values import MoveValues, judging_bot
from bigday_sim.studies.common.study import Bots, Options, Study

HINT_PLAYOUTS = 2000


class InteractiveGame:
    def __init__(self, bots: Iterable[Bots], players: int | None, seat: int, options: Options) -> None:
        self._study = study = Study("play", options)
        rivals = study.rivals(bots, study.game.bots.usual, players)
        seats = 1 + len(rivals) if players is None else players
        study.game.check_players(seats)
        self.seat, self.seed = whole_number("--seat", seat, 0, seats - 1), study.seed
        others = list((rivals * seats)[: seats - 1])
        self._seats = [*others[: self.seat], None, *others[self.seat :]]
        self._moves: list[Move] = []
        self.hint_bot = judging_bot(study.game)
        self._seats = [bot and study.lab.teacher.taught(bot, [study.rules], seats) for bot in self._seats]
        self._restart()

    @property
    def view(self) -> View:
        """Without the secrets that the person may not see."""
        return self.match.position.seen_by(self.seat)

    def move(self, move: Move) -> None:
        with_watchdog(lambda: self.match.move(move), self._watch, self._study.move_timeout)
        self._moves.append(move)

    def undo(self) -> bool:
        """Take back the person's last move. The dice to come stay the same."""
        if not self._moves:
            return False
        kept, self._moves = self._moves[:-1], []
        self._restart()
        for move in kept:
            self.move(move)
        return True

    def hints(self) -> list[tuple[Move, Estimate]]:
        """Best first, judged on imagined dice."""
        valuer = MoveValues(
            self._study,
            self.hint_bot,
            len(self._seats),
            HINT_PLAYOUTS,
            bool(self.hint_bot.learner and self.hint_bot.learner.judges_positions),
        )
        return valuer.each("Thinking", valuer.ranked_moves, [self.match.position])[0]

    def _restart(self) -> None:
        self._watch = Watch()
        self.match = Match(self._study.rules, self._seats, self.seed, watch=self._watch)
        with_watchdog(self.match.play_on, self._watch, self._study.move_timeout)
