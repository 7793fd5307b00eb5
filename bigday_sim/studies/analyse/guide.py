"""How should I play? The advice that the strong bot follows, and what it loses when it may not."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Tip
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, Table, listed, number, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.samples import Sums
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.analyse.request import Kind, TipText
from bigday_sim.studies.common.result import entry

USUALLY = 0.5


def _advised(tip: Tip, states: Memory) -> tuple[Memory, Memory]:
    """The legal moves that follow a tip, and the games in which it can be either followed or ignored."""
    legal = states["legal"]
    advised = (legal & tip.moves(states)).astype(np.int16)
    return advised, advised.any(axis=1) & (legal != advised).any(axis=1) & (states["moving"] != 0)


@dataclass(frozen=True)
class HabitPlan(SteppedPlan):
    """How often each tip is followed, where it can be."""

    @property
    def least_in_a_chunk(self) -> int:
        return 1024  # nearly all of its time is NumPy's, for each step

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        games, tips = self.begin(grid, watch), self.rules.game.probes.tips
        followed, met = np.zeros((2, len(games.states), len(tips), games.moving.shape[1]), np.int64)
        while not games.is_over:
            blocks = np.flatnonzero(games.states["seat"] >= 0)
            before = games.copy_of_states(blocks)
            games.step()
            word, bit = np.divmod(games.last_moves[blocks, np.newaxis], 16)
            for place, tip in enumerate(tips if len(blocks) else ()):
                advised, applies = _advised(tip, before)
                follows = np.take_along_axis(advised, np.clip(word, 0, advised.shape[1] - 1), 1) >> bit & 1
                followed[blocks, place] += follows[:, 0] * applies
                met[blocks, place] += applies
        sums = intervals.ratio_sums(grid.by_deal(grid.from_blocks(followed)), grid.by_deal(grid.from_blocks(met)))
        return self.standings(games, grid), Summary({"follows": sums})


@dataclass(frozen=True)
class TipPlan(SteppedPlan):
    """In rotation N of each deal, seat N may not follow the tip. The same games are also played freely."""

    tip: int = 0

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        games, tip, seats = self.begin(grid, watch), self.rules.game.probes.tips[self.tip], np.arange(self.players)
        while not games.is_over:
            if len(blocks := np.flatnonzero(games.states["seat"] == grid.jobs["rotation"])):
                advised, applies = _advised(tip, games.copy_of_states(blocks))
                games.states["legal"][blocks] &= ~(advised * applies[:, np.newaxis])
            games.step()
        free, bound = self.results(grid, watch), self.standings(games, grid)
        return free, Summary({"cost": grid.game_sums(free.share[seats, seats] - bound.share[seats, seats])})


def followed_tips(tips: list[TipText], habits: Sums) -> list[int]:
    """Tips are chosen by how often they are followed, and not by their cost, which is therefore not flattered."""
    follows, chosen = [intervals.rate(each) for each in habits["follows"]], []
    for place, tip in enumerate(tips):
        rivals = [other for other, each in enumerate(tips) if each.rivals == tip.rivals and follows[other].games]
        if tip.rivals and rivals:
            is_followed = place == max(rivals, key=lambda other: follows[other].value)
        else:
            is_followed = follows[place].value >= USUALLY
        if is_followed:
            chosen.append(place)
    return chosen


def _clear_costs(evidence: Evidence) -> dict[int, Estimate]:
    places = followed_tips(evidence.request.tips, evidence.sums(Kind.HABITS))
    sums = {place: evidence.sums(Kind.TIP, place)["cost"] for place in places}
    clear = [place for place in places if intervals.difference(sums[place], SHARE_UNIT, ALPHA / len(places)).low > 0]
    return {place: intervals.difference(sums[place], SHARE_UNIT) for place in clear}


def answer(evidence: Evidence) -> Answer:
    tips, bot, title = evidence.request.tips, evidence.request.strong, "How should I play?"
    follows, costs = [intervals.rate(each) for each in evidence.sums(Kind.HABITS)["follows"]], _clear_costs(evidence)
    if not costs:
        sentence = f"None of the {len(tips)} tips tried is both followed by {bot} and clearly costly to ignore."
        return Answer(sentence, Section(title, [sentence]), {"tips": []})
    ranked = sorted(costs, key=lambda place: -costs[place].value)
    best_tip, best_cost = tips[ranked[0]], costs[ranked[0]]
    sentences = [
        f"These are habits of {bot}. A tip's cost is how much less often it wins when it is never allowed to follow "
        f"that tip, in percentage points from the fair {1 / evidence.players:.0%}. Each was played in "
        f"{best_cost.games:,} games."
    ]
    rates = zip(tips, follows, strict=True)
    if seldom := [f'"{tip.text}" ({percent(rate)})' for tip, rate in rates if rate.value < USUALLY and not tip.rivals]:
        sentences.append(f"It follows this advice in under half of the cases where it could: {listed(seldom)}.")
    rows = [[tips[n].topic, tips[n].text, percent(follows[n]), number(cost, 100)] for n, cost in costs.items()]
    columns = ["about", "tip", "how often it does, when it can", "cost of ignoring it"]
    draw = partial(
        plots.interval_rows,
        "What ignoring each tip costs",
        evidence.footnote(best_cost.games, bot),
        [tips[place].text for place in ranked],
        {"percentage points of win rate": [costs[place] for place in ranked]},
        scale=100,
        widest_name=36,
    )
    plot = Plot("tips", "The win rate lost by ignoring each tip.", draw)
    facts = [
        entry(text=tips[n].text, topic=tips[n].topic, games=costs[n].games, cost=costs[n], follow_rate=follows[n])
        for n in ranked
    ]
    return Answer(
        f"The tip that matters most is: {best_tip.text} Ignoring it costs {number(best_cost, 100)} percentage points "
        "of win rate.",
        Section(title, sentences, [plot], [Table("Tips", columns, rows, text_columns=(0, 1))]),
        {"tips": facts},
    )
