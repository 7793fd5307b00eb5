"""Other versions of a plan, played on its deals, so that their differences have less luck in them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot
from bigday_sim.engine.python_bots import Watch
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import MOST_IN_A_CHUNK, Plan
from bigday_sim.runs.summary import Summary


@dataclass(frozen=True)
class PairedPlan(Plan):
    """Each sum has a first axis for the plan itself and then each variant. A `change` is the plan's value
    less the variant's. Variants have as many bots and players as the plan, and are seated like it."""

    variants: tuple[Plan, ...] = ()

    @property
    def most_in_a_chunk(self) -> int:
        return MOST_IN_A_CHUNK // 4

    @property
    def plays_per_game(self) -> int:
        return 1 + len(self.variants)

    @property
    def every_bot(self) -> tuple[Bot, ...]:
        return *self.bots, *(bot for variant in self.variants for bot in variant.bots)

    @property
    def versions(self) -> tuple[Rules, ...]:
        """A deck that only lacks cards holds nothing new."""
        return self.rules, *(each.rules for each in self.variants if not _is_within(each.rules, self.rules))

    def with_bots(self, change: Callable[[Bot], Bot]) -> Self:
        return replace(super().with_bots(change), variants=tuple(each.with_bots(change) for each in self.variants))

    def prepare(self) -> None:
        super().prepare()
        for variant in self.variants:
            variant.prepare()

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        base = self.results(grid, watch)
        for_points = self.rules.for_players(self.players).for_points
        own, rows = _measures(base, for_points), []
        for measures in (own, *(_measures(variant.results(grid, watch), for_points) for variant in self.variants)):
            changes = {f"{name} change": own[name] - values for name, values in measures.items()}
            rows.append({name: _sums(grid, name, values) for name, values in (measures | changes).items()})
        sums = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
        endings = np.arange(len(self.rules.game.scoring.endings)).reshape(-1, 1, 1, 1)
        sums["endings"] = grid.game_sums((base.ending == endings) & grid.played)
        return base, Summary(sums)


def _is_within(rules: Rules, larger: Rules) -> bool:
    mine, theirs = rules.stored_values(), larger.stored_values()
    cards, all_cards = ([card | {"copies": 1} for card in each.pop("cards", ())] for each in (mine, theirs))
    return mine == theirs and all(card in all_cards for card in cards)


def _measures(results: Results, for_points: bool) -> dict[str, Memory]:
    """The margin is the winner's lead over the best of those who did not win."""
    top = results.score.max(axis=0)
    behind = np.where(results.rank > 0, top - results.score, np.iinfo(np.int16).max).min(axis=0)
    margin = behind * (results.rank.max(axis=0) > 0)
    points = {"bots points": results.score, "seats points": results.score} if for_points else {}
    return {"bots": results.share, "seats": results.share, "rounds": results.rounds, "margin": margin} | points


def _sums(grid: Grid, name: str, values: Memory) -> Memory:
    return grid.bot_sums(values) if name.startswith("bots") else grid.game_sums(values)
