"""`--pairs`: two cards whose joint effect on who wins is not the sum of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.core.luck import fresh_seed
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import numbered
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.runs.plan import Plan
from bigday_sim.stats.intervals import SHARE_UNIT
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.design import Design
from bigday_sim.sampling.optimise import part_name
from bigday_sim.studies.common.result import entry
from bigday_sim.studies.common.study import Study

MOST_PAIRS = 500
CONFIRMING = 20
"""For `fresh_seed`."""
Pair = tuple[int, int]
"""Places in the deck, with the candidates after it."""


@dataclass(frozen=True)
class PairPlan(PairedPlan):
    corners: tuple[tuple[int, ...], ...] = ()
    """For each pair, the variants with both cards, with only the first, with only the second, and with neither."""

    @property
    def most_in_a_chunk(self) -> int:
        return 8192

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        shares = [variant.results(grid, watch).share.astype(np.int16) for variant in self.variants]
        gaps = (shares[both] - shares[one] - shares[other] + shares[none] for both, one, other, none in self.corners)
        sums = [np.vstack([grid.bot_sums(gap), grid.game_sums(gap)]) for gap in gaps]
        return self.results(grid, watch), Summary({"interactions": np.stack(sums)})


def pairs_to_try(design: Design) -> list[Pair]:
    """Those with a candidate in them, or with no candidates, all of the deck's."""
    count = len(design.deck) + len(design.candidates)
    pairs = [pair for pair in combinations(range(count), 2) if pair[1] >= len(design.deck) or not design.candidates]
    if not 0 < len(pairs) <= MOST_PAIRS:
        raise InputError(f"--pairs can try 1 to {MOST_PAIRS} pairs of cards, and these cards make {len(pairs):,}.")
    return pairs


def clear_pairs(study: Study, design: Design, run: Manifest, players: int) -> list[dict[str, Any]]:
    """The largest first. Those that stand out are measured again on fresh games, and kept if they still do."""
    names = [card["name"] for card in (*design.deck, *design.candidates)]
    sides = [*numbered(run.names), *(f"seat {seat}" for seat in range(players))]

    def measured(pairs: Sequence[Pair], seed: int, alpha: float) -> dict[tuple[Pair, int], tuple[Estimate, bool]]:
        plan, name = _plan(design, pairs, players, seed), part_name(seed, {"pairs": pairs, "players": players})
        summary = study.measure(run, plan, run.games, name, "Trying pairs of cards", (design.with_all, design.rules))
        return {
            (pair, side): (intervals.mean(sums, SHARE_UNIT), intervals.mean(sums, SHARE_UNIT, alpha).excludes_zero)
            for pair, by_side in zip(pairs, summary.sums["interactions"], strict=True)
            for side, sums in enumerate(by_side)
        }

    pairs = pairs_to_try(design)
    first = measured(pairs, design.seed, ALPHA / (len(pairs) * len(sides) * len(run.settings["players"])))
    if not (suspects := [key for key, (_, clear) in first.items() if clear]):
        return []
    again = measured(sorted({pair for pair, _ in suspects}), fresh_seed(design.seed, CONFIRMING), ALPHA / len(suspects))
    kept = [key for key in suspects if again[key][1] and again[key][0].value * first[key][0].value > 0]
    return [
        entry(cards=[names[card] for card in pair], on=sides[side], interaction=again[pair, side][0])
        | {"players": players, "games": run.games}
        for pair, side in sorted(kept, key=lambda key: -abs(again[key][0].value))
    ]


def _plan(design: Design, pairs: Sequence[Pair], players: int, seed: int) -> PairPlan:
    """A version is known by the cards that it toggles: a candidate joins the deck, and any other loses a copy."""
    cards, size = [*design.deck, *design.candidates], len(design.deck)
    places: dict[frozenset[int], int] = {}
    corners = []
    for pair in pairs:
        present = pair, pair[:1], pair[1:], ()
        toggled = (frozenset(card for card in pair if (card in each) == (card >= size)) for each in present)
        corners.append(tuple(places.setdefault(each, len(places)) for each in toggled))

    def variant(toggled: frozenset[int]) -> Plan:
        deck = [card | {"copies": card["copies"] - (index in toggled)} for index, card in enumerate(design.deck)]
        rules = design.rules.with_values(cards=deck + [cards[index] for index in sorted(toggled) if index >= size])
        return Plan(rules, design.bots, players, seed)

    return PairPlan(design.rules, design.bots, players, seed, tuple(map(variant, places)), tuple(corners))
