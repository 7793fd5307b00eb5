"""How should I play? The advice that the strong bot follows, and what it loses when it may not."""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Tip
from bigday_sim.engine import loop
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import Plot, Section, Table, listed, number, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import SHARE_UNIT
from bigday_sim.runs.stepped import SteppedPlan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA
from bigday_sim.studies.analyse.evidence import Answer, Evidence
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
        runner, tips = self.loaded(grid, watch), self.rules.game.probes.tips
        runner.context["single_step"] = True
        runner.play()
        states = runner.blocks["state"]
        counts = np.zeros((len(states), 2, len(tips), states["live"].shape[1]), np.int64)
        while not (runner.blocks["status"] == loop.FINISHED).all():
            blocks = np.flatnonzero(states["seat"] >= 0)
            before = runner.states(blocks)
            runner.play()
            word, bit = np.divmod(runner.blocks["event"]["values"][blocks, :1], 16)
            for place, tip in enumerate(tips if len(blocks) else ()):
                advised, applies = _advised(tip, before)
                follows = np.take_along_axis(advised, np.clip(word, 0, advised.shape[1] - 1), 1) >> bit & 1
                counts[blocks, :, place] += np.stack([follows[:, 0] * applies, applies], axis=1)
        followed, met = grid.by_deal(grid.from_blocks(counts))
        return self.standings(runner, grid), Summary({"follows": intervals.ratio_sums(followed, met)})


@dataclass(frozen=True)
class TipPlan(SteppedPlan):
    """In rotation N of each deal, seat N may not follow the tip. The same games are also played freely."""

    tip: int = 0

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        runner, tip = self.loaded(grid, watch), self.rules.game.probes.tips[self.tip]
        runner.context["single_step"] = True
        runner.play()
        states, seats = runner.blocks["state"], np.arange(self.players)
        while not (runner.blocks["status"] == loop.FINISHED).all():
            if len(blocks := np.flatnonzero(states["seat"] == grid.jobs["rotation"])):
                advised, applies = _advised(tip, runner.states(blocks))
                states["legal"][blocks] &= ~(advised * applies[:, np.newaxis])
            runner.play()
        free, bound = self.results(grid, watch), self.standings(runner, grid)
        return free, Summary({"cost": grid.game_sums(free.share[seats, seats] - bound.share[seats, seats])})


def answer(evidence: Evidence) -> Answer:
    """Tips are chosen by how often they are followed, and not by their cost, which is therefore not flattered."""
    tips, bot = evidence.run.settings["tips"], evidence.run.settings["strong"]
    follows = [intervals.rate(each) for each in evidence.summary("habits").sums["follows"]]

    def is_chosen(place: int) -> bool:
        rivals = [
            each for each, tip in enumerate(tips) if tips[place][2] and tip[2] == tips[place][2] and follows[each].games
        ]
        return place == max(rivals, key=lambda each: follows[each].value) if rivals else follows[place].value >= USUALLY

    sums = {place: evidence.summary("tip", place).sums["cost"] for place in filter(is_chosen, range(len(tips)))}
    clear = [place for place, each in sums.items() if intervals.difference(each, SHARE_UNIT, ALPHA / len(sums)).low > 0]
    costs = {place: intervals.difference(sums[place], SHARE_UNIT) for place in clear}
    title, ranked = "How should I play?", sorted(costs, key=lambda place: -costs[place].value)
    if not costs:
        sentence = f"None of the {len(tips)} tips tried is both followed by {bot} and clearly costly to ignore."
        return Answer(sentence, Section(title, [sentence]), {"tips": []})
    games = costs[ranked[0]].games
    sentences = [
        f"These are habits of {bot}. A tip's cost is how much less often it wins when it is never allowed to "
        "follow that "
        f"tip, in percentage points from the fair {1 / evidence.players:.0%}. Each was played in {games:,} games."
    ]
    seldom = [
        f'"{tip[1]}" ({percent(rate)})'
        for tip, rate in zip(tips, follows, strict=True)
        if rate.value < USUALLY and not tip[2]
    ]
    sentences += [f"It follows this advice in under half of the cases where it could: {listed(seldom)}."] * bool(seldom)
    rows = [[*tips[place][:2], percent(follows[place]), number(cost, 100)] for place, cost in costs.items()]
    table = Table("Tips", ["about", "tip", "how often it does, when it can", "cost of ignoring it"], rows, "", (0, 1))
    panel = {"percentage points of win rate": [costs[place] for place in ranked]}
    arguments = (
        "What ignoring each tip costs",
        evidence.footnote(games, bot),
        [tips[place][1] for place in ranked],
        panel,
        100,
        None,
        None,
        36,
    )
    facts = [
        entry(text=tips[place][1], topic=tips[place][0], games=games, cost=costs[place], follow_rate=follows[place])
        for place in ranked
    ]
    return Answer(
        f"The tip that matters most is: {tips[ranked[0]][1]} Ignoring it costs {number(costs[ranked[0]], 100)} "
        "percentage points of win rate.",
        Section(
            title,
            sentences,
            [Plot("tips", "The win rate lost by ignoring each tip.", "interval_rows", arguments)],
            [table],
        ),
        {"tips": facts},
    )
