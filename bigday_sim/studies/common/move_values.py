"""Values positions and moves, for `review` and for hints."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game
from bigday_sim.core.luck import fresh_seed
from bigday_sim.core.view import Move, View
from bigday_sim.engine import loop
from bigday_sim.engine.continuations import endings
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.records.record import Step
from bigday_sim.runs.watchdog import with_watchdog
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate
from bigday_sim.studies.common.study import Study

Item = TypeVar("Item")
Value = TypeVar("Value")

SUSPECTS, SHORT_LIST = 12, 4
SECOND_LOOK = 4
"""The best-looking of many moves is flattered by luck, so suspects get this many times the playouts, on new dice."""


def _sums(shares: Memory) -> Memory:
    return intervals.ratio_sums(shares, np.ones(len(shares)))


def judging_bot(game: Game) -> Bot:
    strong = find_bot(game.bots.strong, game)
    return strong if strong.learner else find_bot(game.bots.playout, game)


class MoveValues:
    """Values positions by finishing them with one bot in every seat. A bot that `judges` positions plays out only the
    moves that it likes best: its own chances are right on average, but can be far out in one position."""

    def __init__(self, study: Study, bot: Bot, players: int, playouts: int, judges: bool) -> None:
        self._study, self._playouts, self._judges = study, playouts, judges
        self._for_points, self._unit = study.rules.for_players(players).for_points, study.game.scoring.unit
        self._bot = study.lab.teacher.taught(bot, [study.rules], players)

    def _shares(self, view: View, watch: Watch, look: int = 1, move: Move | None = None) -> Memory:
        seed, of = fresh_seed(self._study.seed, look), loop.SCORE if self._for_points else loop.SHARE
        return endings(view, self._bot, seed, look * self._playouts, watch, move, of).astype(int)

    def chances(self, view: View, watch: Watch, move: Move | None = None) -> list[Estimate]:
        """By seat, after any `move`. Where points are the aim, they are mean scores."""
        shares, unit = self._shares(view, watch, 1, move), self._unit if self._for_points else SHARE_UNIT
        if view.over or (move and not view.game_setup.game.mechanics.hide and view.after(move).over):
            exact = (shares[:, 0] / (1 / self._unit if self._for_points else loop.WHOLE_WIN)).tolist()
            return [Estimate(each, each, each, self._playouts) for each in exact]
        return [(intervals.mean if self._for_points else intervals.rate)(_sums(each), unit) for each in shares]

    def ranked_moves(self, view: View, watch: Watch, played: Move | None = None) -> list[tuple[Move, Estimate]]:
        """Best first, by the mover's chance. The move that was `played` is always among them."""
        seat, moves = view.to_move or 0, list(view.moves)
        if self._judges:
            moves.sort(key=lambda move: -self._glance(view.after(move))[seat])
            moves = [move for rank, move in enumerate(moves) if rank < SHORT_LIST or move == played]
        valued = [(move, self.chances(view, watch, move)[seat]) for move in moves]
        return sorted(valued, key=lambda pair: -pair[1].value)

    def _glance(self, view: View) -> Memory:
        assert self._bot.learner
        return (
            self._shares(view, Watch())[:, 0] * SHARE_UNIT
            if view.over
            else self._bot.learner.chances(self._bot, view, 0)
        )

    def suspect(self, step: Step, watch: Watch) -> tuple[float, Move]:
        ranked = self.ranked_moves(step.before, watch, step.move)
        return ranked[0][1].value - next(chance.value for move, chance in ranked if move == step.move), ranked[0][0]

    def cost(self, step: Step, better: Move, watch: Watch) -> tuple[Estimate, bool]:
        """And whether it is clear, allowing for the number of suspects."""
        assert step.move
        best, played = (self._shares(step.before, watch, SECOND_LOOK, move) for move in (better, step.move))
        sums = _sums((best - played)[step.before.to_move])
        gap, unit = (intervals.mean, self._unit) if self._for_points else (intervals.difference, SHARE_UNIT)
        return gap(sums, unit), gap(sums, unit, ALPHA / SUSPECTS).low > 0

    def each(self, label: str, work: Callable[[Item, Watch], Value], items: Sequence[Item]) -> list[Value]:
        watch, workers, done = Watch(), ThreadPoolExecutor(self._study.jobs), []

        def watched(item: Item) -> Value:
            own = Watch(watch.stop)
            return with_watchdog(lambda: work(item, own), own, self._study.move_timeout)

        try:
            with self._study.lab.bar(label, len(items)) as advance:
                for value in workers.map(watched, items):
                    done.append(value)
                    advance(1, True)
            return done
        finally:
            watch.stop.set()
            workers.shutdown(wait=False, cancel_futures=True)
