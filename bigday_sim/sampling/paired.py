"""Other versions of a plan, played on its deals, so that their differences have less luck in them."""

from collections.abc import Callable, Sequence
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
from bigday_sim.sampling.lab import Experiment, Lab
from bigday_sim.stats.paired import Measure


@dataclass(frozen=True)
class PairedPlan(Plan):
    """Each sum has a first axis for the plan itself and then each variant. `Paired` reads them. A variant has as many
    bots and players as the plan, and is seated like it."""

    variants: tuple[Plan, ...] = ()

    @classmethod
    def of(cls, plan: Plan, *variants: Plan) -> Self:
        return cls(plan.rules, plan.bots, plan.players, plan.seed, variants, seating=plan.seating)

    @property
    def most_in_a_chunk(self) -> int:
        return MOST_IN_A_CHUNK // 2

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
        results = self.results(grid, watch)
        own = self._measures(results)
        versions = [own, *(self._measures(variant.results(grid, watch)) for variant in self.variants)]
        sums = {}
        for measure in own:
            add_up = grid.bot_sums if measure in (Measure.BOT_WINS, Measure.BOT_SCORES) else grid.game_sums
            sums[str(measure)] = np.stack([add_up(version[measure]) for version in versions])
            sums[f"{measure} change"] = np.stack([add_up(own[measure] - version[measure]) for version in versions])
        endings = np.arange(len(self.rules.game.scoring.endings)).reshape(-1, 1, 1, 1)
        sums["endings"] = grid.game_sums((results.ending == endings) & grid.played)
        return results, Summary(sums)

    def _measures(self, results: Results) -> dict[Measure, Memory]:
        top, scoring = results.score.max(axis=0), self.rules.game.scoring
        lead_over_best_loser = np.where(results.rank > 0, top - results.score, np.iinfo(np.int16).max).min(axis=0)
        measures = {
            Measure.BOT_WINS: results.share,
            Measure.SEAT_WINS: results.share,
            Measure.ROUNDS: results.rounds,
            Measure.MARGIN: np.where(results.rank.max(axis=0) > 0, lead_over_best_loser, 0),
            Measure.SCORE: results.score.sum(axis=0, dtype=np.int32),
        }
        if self.setup.for_points:
            measures[Measure.BOT_SCORES] = measures[Measure.SEAT_SCORES] = results.score
        if scoring.areas:
            by_part = dict(zip(scoring.parts, results.parts.sum(axis=1, dtype=np.int32), strict=True))
            measures[Measure.AREAS] = np.array([sum(map(by_part.__getitem__, each)) for each in scoring.areas.values()])
        return measures


def play_sharing(lab: Lab, experiments: Sequence[Experiment], doing: str) -> list[Summary]:
    """As `Lab.play_all`. But where several set one variant each against the same games, those are played once."""
    groups: dict[object, list[int]] = {}
    for place, experiment in enumerate(experiments):
        groups.setdefault(_shared_games(experiment) or place, []).append(place)
    merged = [_merged([experiments[place] for place in places]) for places in groups.values()]
    summaries: dict[int, Summary] = {}
    for places, summary in zip(groups.values(), lab.play_all(merged, doing), strict=True):
        for version, place in enumerate(places, 1):
            summaries[place] = _with_one_variant(summary, version) if len(places) > 1 else summary
    return [summaries[place] for place in range(len(experiments))]


def _shared_games(experiment: Experiment) -> object:
    plan = experiment.plan
    if type(plan) is not PairedPlan or len(plan.variants) != 1:
        return None
    return id(plan.rules), tuple(map(id, plan.bots)), plan.players, plan.seed, plan.seating, experiment.games


def _merged(experiments: list[Experiment]) -> Experiment:
    if len(experiments) == 1:
        return experiments[0]
    variants = [each.plan.variants[0] for each in experiments if isinstance(each.plan, PairedPlan)]
    return Experiment(PairedPlan.of(experiments[0].plan, *variants), experiments[0].games)


def _with_one_variant(summary: Summary, version: int) -> Summary:
    """The number of games and the endings are those of the plan itself, and have no axis for the versions."""
    return Summary(
        {name: sums if name in ("games", "endings") else sums[[0, version]] for name, sums in summary.sums.items()}
    )


def _is_within(rules: Rules, larger: Rules) -> bool:
    mine, theirs = rules.stored_values(), larger.stored_values()
    cards, all_cards = ([card | {"copies": 1} for card in each.pop("cards", ())] for each in (mine, theirs))
    return mine == theirs and all(card in all_cards for card in cards)
