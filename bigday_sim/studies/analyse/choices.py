"""How many choices matter? One player's moves in each game are looked at, and a sample of them is played out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import fresh_seed
from bigday_sim.core.view import Move, View
from bigday_sim.engine import loop
from bigday_sim.engine.continuations import endings
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, number
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Headline, amount, within
from bigday_sim.studies.analyse.request import Kind
from bigday_sim.studies.common.result import entry

ONE_IN, RANKING_PLAYOUTS, MEASURING_PLAYOUTS = 6, 128, 1024
AT_STAKE = 0.02
COUNTS = ("moves", "choices", "matter")


@dataclass(frozen=True)
class ChoicePlan(Plan):
    """`judge` is the bot that plays positions out."""

    judge: Bot | None = None

    @property
    def most_in_a_chunk(self) -> int:
        return 16 * self.players

    @property
    def every_bot(self) -> tuple[Bot, ...]:
        return *self.bots, *filter(None, [self.judge])

    def with_bots(self, change: Callable[[Bot], Bot]) -> Self:
        return replace(super().with_bots(change), judge=self.judge and change(self.judge))

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        counts = np.zeros((len(grid.span), len(COUNTS)), np.int64)
        for row, game in enumerate(grid.span):
            counts[row] = self._count(game, watch)
        deals = np.array(grid.span) // self.players - grid.span.start // self.players
        by_deal = np.array([np.bincount(deals, column) for column in counts.T])
        return self.results(grid, watch), Summary({"counts": intervals.ratio_sums(by_deal, np.bincount(deals))})

    def _count(self, game: int, watch: Watch) -> tuple[int, int, int]:
        match, seat = self.match(game, watch), (game + game // self.players) % self.players
        match.play_on()
        turns = [step.before for step in match.record.steps if step.move and step.before.to_move == seat]
        choices = [(view, moves) for view in turns if len(moves := _distinct_moves(view)) > 1]
        seed = fresh_seed(self.seed, game)
        sample = choices[seed % ONE_IN :: ONE_IN]
        at_stake = AT_STAKE * self._whole_win(match.record.steps[0].before, seed, watch)
        matter = sum(self._gap(view, moves, seat, seed, watch) > at_stake for view, moves in sample)
        return len(turns), len(choices), ONE_IN * matter

    def _whole_win(self, start: View, seed: int, watch: Watch) -> float:
        """In a solitaire, two standard deviations of the score stand for it."""
        assert self.judge
        if self.players > 1:
            return loop.WHOLE_WIN
        return 2 * float(endings(start, self.judge, seed, RANKING_PLAYOUTS, watch, of=loop.SCORE).std())

    def _gap(self, view: View, options: list[Move], seat: int, seed: int, watch: Watch) -> float:
        """Between the best move and the median one. It is measured on new dice, since the best-looking has been
        lucky."""

        def chance(move: Move, look: int, playouts: int) -> float:
            assert self.judge
            aim = loop.SHARE if self.players > 1 else loop.SCORE
            return endings(view, self.judge, fresh_seed(seed, look), playouts, watch, move, aim)[seat].mean()

        ranked = sorted(options, key=lambda move: -chance(move, 1, RANKING_PLAYOUTS))
        best, median = (chance(move, 2, MEASURING_PLAYOUTS) for move in (ranked[0], ranked[len(ranked) // 2]))
        return best - median if ranked[2:] else abs(best - median)


def _distinct_moves(view: View) -> list[Move]:
    return list({view.after(move).block_state.tobytes(): move for move in view.moves}.values())


def answer(evidence: Evidence) -> Answer:
    moves, choices, matter = map(intervals.mean, evidence.sums(Kind.CHOICES)["counts"])
    possible = within(matter, 0, choices.high)  # It is scaled up from a sample of the choices.
    rounds, turns = (intervals.mean(evidence.sums(Kind.SHEETS)[key]) for key in ("rounds", "turns"))
    summary = f"A player has {amount(choices)} real choices in a game, and {amount(possible)} of them matter."
    if not choices.value:
        summary = f"In {choices.games:,} games, the player who was watched never had a real choice."
    length = f"A game lasts {number(rounds)} rounds, in which the players make {number(turns)} moves in all."
    if casual := evidence.casual_sums(Kind.SHEETS):
        casual_rounds, casual_turns = (number(intervals.mean(casual[key])) for key in ("rounds", "turns"))
        length += f" Among casual players it is {casual_rounds} rounds and {casual_turns} moves."
    if evidence.players > 1:
        is_better = f"wins over {100 * AT_STAKE:g} percentage points more often than a middling one"
    else:
        is_better = f"beats a middling one by over {2 * AT_STAKE:.0%} of the score's standard deviation"
    sentences = [
        f"{summary} A player makes {amount(moves)} moves in all.",
        f"A choice has at least two moves that lead to different positions. It matters if its best move {is_better}.",
        length,
    ]
    title, names = "How many choices matter?", ["moves", "real choices", "choices that matter"]
    panel = {"for one player, in one game": [moves, choices, possible]}
    draw = partial(plots.interval_rows, title, evidence.footnote(choices.games), names, panel)
    return Answer(
        f"{summary} A game lasts {number(rounds)} rounds.",
        Section(title, sentences, [Plot("choices", "One player's moves in a game.", draw)]),
        entry(
            choices=choices,
            choices_that_matter=matter,
            choice_games=choices.games,
            mean_rounds=rounds,
            mean_turns=turns,
        ),
        {"choices": Headline(choices), "choices that matter": Headline(matter), "rounds": Headline(rounds)},
    )
