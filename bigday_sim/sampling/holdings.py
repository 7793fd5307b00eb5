"""What it is worth to hold a card: one that is dealt, against a blank and against the others of its kind, and two that
are held together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Gained, HoldingProbe
from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.stepping import Stepper
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats.intervals import contrast_sums

HOLDER = 0
"""The seat that is given a pair of cards."""


def how_gained(rules: Rules, index: int) -> Gained | None:
    """None for a card that nobody holds."""
    probe = rules.game.probes.holdings
    return probe.how_gained(rules.model, index) if probe else None


def others_of_its_kind(rules: Rules, index: int) -> list[int]:
    """For a card that is dealt."""
    probe, model = _probe(rules), rules.model
    dealt = (other for other in range(len(model.cards)) if probe.how_gained(model, other) is Gained.DEALT)
    return [other for other in dealt if other != index and probe.kind(model, other) == probe.kind(model, index)]


def _probe(rules: Rules) -> HoldingProbe:
    assert rules.game.probes.holdings
    return rules.game.probes.holdings


@dataclass(frozen=True)
class _SetUpPlan(SteppedPlan):
    @property
    def plays_per_game(self) -> int:
        return 4

    def dealt(self, grid: Grid, watch: Watch) -> Stepper:
        """The games, with every card dealt and none yet in effect. Set-up takes the same steps in all of them."""
        games = self.begin(grid, watch)
        while games.states["phase"][0] != _probe(self.rules).phase:
            games.step()
        return games


@dataclass(frozen=True)
class HoldingPlan(_SetUpPlan):
    """`Holding` reads its sums. A blank has the card's name, so it is dealt to the same seats."""

    card: int = 0
    blanked: Rules | None = None

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        assert self.blanked
        games, probe = self.dealt(grid, watch), _probe(self.rules)
        holds = grid.from_blocks(probe.dealt_to(games.states, self.rules.model, self.card))
        holds_another = np.zeros_like(holds)
        for other in others_of_its_kind(self.rules, self.card):
            holds_another |= grid.from_blocks(probe.dealt_to(games.states, self.rules.model, other))
        games.finish()
        real = self.standings(games, grid)
        blank = Plan(self.blanked, self.bots, self.players, self.seed, seating=self.seating).results(grid, watch)
        won, held = (real.share * holds).sum(axis=0), holds.sum(axis=0)
        blank_won = (blank.share * holds).sum(axis=0)
        others_won, others_held = (real.share * holds_another).sum(axis=0), holds_another.sum(axis=0)
        sums = {
            "holder": grid.game_sums(won, held),
            "blank": grid.game_sums(blank_won, held),
            "over a blank": grid.game_sums(won - blank_won, held),
            "others": grid.game_sums(others_won, others_held),
            "over the others": contrast_sums(*map(grid.by_deal, (won, held, others_won, others_held))),
        }
        return real, Summary(sums)


class Gift(NamedTuple):
    """A version of the rules, and the cards in it that the HOLDER has from set-up, for nothing."""

    rules: Rules
    cards: tuple[int, ...]


@dataclass(frozen=True)
class CombinationPlan(_SetUpPlan):
    """What two cards bring their holder together, less what each brings alone: in wins, and in the lead in points."""

    gifts: tuple[Gift, ...] = ()
    """With both cards, with the first, with the second, and with neither."""

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        both, first, second, neither = (self._after(gift, grid, watch) for gift in self.gifts)
        gap = _gains(both) - _gains(first) - _gains(second) + _gains(neither)
        return neither, Summary({"interactions": grid.game_sums(gap)})

    def _after(self, gift: Gift, grid: Grid, watch: Watch) -> Results:
        plan = replace(self, rules=gift.rules)
        if not gift.cards:
            return plan.results(grid, watch)
        games = plan.dealt(grid, watch)
        for card in gift.cards:
            _probe(plan.rules).give(games.states, plan.rules.model, card, HOLDER)
        games.finish()
        return plan.standings(games, grid)


def _gains(results: Results) -> Memory:
    scores = results.score.astype(np.int32)
    return np.stack([results.share[HOLDER], len(scores) * scores[HOLDER] - scores.sum(axis=0)])
