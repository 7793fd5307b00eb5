"""`--pairs`: two cards whose joint effect on who wins is not the sum of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.core.luck import fresh_seed
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import numbered
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.lab import Experiment, Lab
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.sampling.versions import deck_of
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate
from bigday_sim.studies.balance.findings import Pair
from bigday_sim.studies.verdict.panel import Panels, Play
from bigday_sim.studies.verdict.request import Request

MOST_PAIRS, GAMES = 500, 60_000
CONFIRMING = 20
"""For `fresh_seed`."""
Places: TypeAlias = tuple[int, int]
"""Of two cards in the deck, with the new cards at its end."""


class Corners(NamedTuple):
    """The variants that measure one pair, by the cards of the pair that they have."""

    both: int
    first: int
    second: int
    neither: int


class Measured(NamedTuple):
    interaction: Estimate
    is_clear: bool


@dataclass(frozen=True)
class PairPlan(PairedPlan):
    corners: tuple[Corners, ...] = ()

    @property
    def most_in_a_chunk(self) -> int:
        return 8192

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        shares = [variant.results(grid, watch).share.astype(np.int16) for variant in self.variants]
        gaps = (shares[at.both] - shares[at.first] - shares[at.second] + shares[at.neither] for at in self.corners)
        sums = [np.vstack([grid.bot_sums(gap), grid.game_sums(gap)]) for gap in gaps]
        return self.results(grid, watch), Summary({"interactions": np.stack(sums)})


def pairs_to_try(request: Request) -> list[Places]:
    """Those with a new card in them, or with no new cards, all of the deck's."""
    deck = deck_of(request.rules)
    in_play = [place for place, card in enumerate([*deck, *request.new_cards]) if card["copies"]]
    pairs = [(one, other) for one, other in combinations(in_play, 2) if other >= len(deck) or not request.new_cards]
    if not 0 < len(pairs) <= MOST_PAIRS:
        raise InputError(f"--pairs can try 1 to {MOST_PAIRS} pairs of cards, and these cards make {len(pairs):,}.")
    return pairs


def clear_pairs(lab: Lab, request: Request, panels: Panels, pairs: Sequence[Places]) -> list[Pair]:
    """In casual play, the largest first."""
    found = [pair for plays in panels.values() for pair in _clear_in(lab, request, plays[-1], pairs)]
    return sorted(found, key=lambda pair: (pair.players, -abs(pair.interaction.value)))


def _clear_in(lab: Lab, request: Request, play: Play, pairs: Sequence[Places]) -> Iterator[Pair]:
    """Those that stand out are measured again on fresh games, and kept if they still do."""
    names = [card["name"] for card in (*deck_of(request.rules), *request.new_cards)]
    sides = [*numbered(play.names), *(f"seat {seat}" for seat in range(play.players))]

    def measured(pairs: Sequence[Places], seed: int, alpha: float) -> dict[tuple[Places, str], Measured]:
        experiment = Experiment(_plan(request, play, pairs, seed), range(min(GAMES, play.most_games)))
        (summary,) = lab.play_all([experiment], "Trying pairs of cards")
        return {
            (pair, side): Measured(
                intervals.mean(sums, SHARE_UNIT), intervals.mean(sums, SHARE_UNIT, alpha).excludes_zero
            )
            for pair, by_side in zip(pairs, summary.sums["interactions"], strict=True)
            for side, sums in zip(sides, by_side, strict=True)
        }

    first = measured(pairs, request.seed, ALPHA / (len(pairs) * len(sides) * len(request.sizes)))
    if not (suspects := [key for key, each in first.items() if each.is_clear]):
        return
    again = measured(
        sorted({pair for pair, _ in suspects}), fresh_seed(request.seed, CONFIRMING), ALPHA / len(suspects)
    )
    for pair, side in suspects:
        before, after = first[pair, side], again[pair, side]
        if after.is_clear and after.interaction.value * before.interaction.value > 0:
            yield Pair(play.players, [names[place] for place in pair], side, after.interaction)


def _plan(request: Request, play: Play, pairs: Sequence[Places], seed: int) -> PairPlan:
    """A variant is known by the cards that it toggles: a new card joins the deck, and any other leaves it."""
    rules = request.rules.at(play.players)
    plan, deck = Plan(rules, play.learnings[0].table, play.players, seed), deck_of(rules)
    variants: dict[frozenset[int], int] = {}
    corners = []
    for pair in pairs:
        toggled = [
            frozenset(card for card in pair if (card in present) == (card >= len(deck)))
            for present in (pair, pair[:1], pair[1:], ())
        ]
        corners.append(Corners(*(variants.setdefault(each, len(variants)) for each in toggled)))

    def variant(toggled: frozenset[int]) -> Plan:
        cards = [card | {"copies": 0} if place in toggled else card for place, card in enumerate(deck)]
        cards += [card for place, card in enumerate(request.new_cards, len(deck)) if place in toggled]
        return replace(plan, rules=rules.with_values(cards=cards))

    return PairPlan(rules, plan.bots, play.players, seed, tuple(map(variant, variants)), tuple(corners))
