"""Luck or skill? A ladder of bots, and how much of the result each kind of event decides.

A player's chance of winning is a martingale, so the variance of the result is the sum of its squared changes.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Game
from bigday_sim.core.turn import CHANCE
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, Table, in_words, listed, number, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.standings import Standings
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Headline, within
from bigday_sim.studies.analyse.imagining import imagined_ends
from bigday_sim.studies.analyse.request import Kind
from bigday_sim.studies.common.result import entry

PLAYOUTS, SCALE, MOST_PHASES = 8, 10_000, 64


def sources_of(game: Game) -> list[str]:
    dice = ["dice"] if game.chance.has_dice else []
    return ["seat", *dice, *dict.fromkeys(game.chance.names.values()), "choices"]


@dataclass(frozen=True)
class LuckPlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        games, sources, names = self.begin(grid, watch), sources_of(self.rules.game), self.rules.game.chance.names
        by_phase = np.array([sources.index(names.get(phase, sources[1])) for phase in range(MOST_PHASES)])
        unit = WHOLE_WIN if self.players > 1 else 1
        totals, before = np.zeros((len(sources), *grid.shape)), imagined_ends(self, games, grid, PLAYOUTS)
        if self.players > 1:
            totals[0] = _squared_mean(before - WHOLE_WIN // self.players, unit)
        while not games.is_over:
            source = np.where(games.states["seat"] == CHANCE, by_phase[games.states["phase"]], len(sources) - 1)
            source = grid.from_blocks(np.broadcast_to(source[:, np.newaxis], games.moving.shape))
            games.step()
            after = imagined_ends(self, games, grid, PLAYOUTS)
            totals += (source == np.arange(len(sources)).reshape(-1, 1, 1, 1)) * _squared_mean(after - before, unit)
            before = after
        by_deal = (np.rint(SCALE * totals) * grid.played).sum(axis=1).reshape(len(sources), -1)
        sums = np.array([intervals.ratio_sums(each, by_deal.sum(axis=0)) for each in by_deal])
        sums[:, intervals.DEALS] = np.count_nonzero(grid.by_deal(grid.played))
        return self.standings(games, grid), Summary({"sources": sums})


def _squared_mean(changes: Memory, unit: int) -> Memory:
    """It is summed over the seats. Only different playouts are multiplied, so their own noise drops out on average."""
    products = changes.sum(axis=0) ** 2 - (changes**2).sum(axis=0)
    return products.sum(axis=0) / (len(changes) * (len(changes) - 1) * unit**2)


class Ladder(NamedTuple):
    sentence: str
    table: Table
    plot: Plot
    facts: list[dict[str, object]]


def answer(evidence: Evidence) -> Answer:
    ladder = _ladder_of_wins(evidence) if evidence.players > 1 else _ladder_of_scores(evidence)
    sums, fallible = evidence.sums(Kind.LUCK), in_words(evidence.request.fallible)
    games = int(sums["games"])
    shares = {name: _share(each, games) for name, each in zip(evidence.request.sources, sums["sources"], strict=True)}
    if evidence.players == 1:
        del shares["seat"]
    shown = [ladder.plot]
    # An interval from 0 to 100% says nothing, so no share is stated with one.
    known = {name: share for name, share in shares.items() if share.games and share.high - share.low < 1}
    if known:
        split = listed([f"{percent(share)} from the {name}" for name, share in known.items()])
        among = f"Among players like {fallible}, the result comes {split}."
        if unknown := [f"the {name}" for name in shares if name not in known]:
            among += f" There are too few games to tell how much comes from {listed(unknown)}."
        elif not sums["sources"][-1, intervals.TOTAL_SQUARED]:
            among += " That bot's choices never changed anyone's chance."
        footnote, panel = evidence.footnote(games, fallible), {"% of the result": list(shares.values())}
        draw = partial(plots.interval_rows, "What decides a game", footnote, list(shares), panel, scale=100)
        shown.append(Plot("luck", "Each source's share of the variation in the result.", draw))
    elif all(share.games for share in shares.values()):
        among = f"{games:,} games of {fallible} are too few to split the result into luck and skill; raise --games."
    else:
        among = f"In {games:,} games of {fallible} the result hardly varied, so it cannot be split into luck and skill."
    sentences = [
        ladder.sentence,
        among,
        "Choices add to the result only when they vary, so bots that never slip would put that share at 0. The ladder "
        "shows what a lasting difference in skill is worth.",
    ]
    luck = [entry(source=name, games=share.games, share=share) for name, share in shares.items()]
    return Answer(
        f"{ladder.sentence} {among}",
        Section("Luck or skill?", sentences, shown, [ladder.table]),
        {"ladder": ladder.facts, "luck": luck},
        {f"the result's share from the {name}": Headline(share, is_rate=True) for name, share in shares.items()},
    )


def _ladder_of_wins(evidence: Evidence) -> Ladder:
    rungs, fair = evidence.request.ladder, 1 / evidence.players
    rows, bars, facts = [], {}, []
    for rung, (lower, bot) in enumerate(pairwise(rungs), 1):
        rate = Standings(evidence.summary(Kind.LADDER, rung)).win_rates[0]
        rows.append([in_words(bot), in_words(lower), f"{rate.games:,}", percent(rate)])
        bars[f"{in_words(bot)} against {in_words(lower)}"] = rate
        facts.append(entry(bot=bot, against=lower, games=rate.games, win_rate=rate))
    clear = sum(rate.low > fair for rate in bars.values())
    footnote = evidence.footnote(evidence.run.games, "each step, and fewer for a search,")
    draw = partial(plots.rate_bars, "Each step up in skill", footnote, [bars], fair, widest_name=46)
    return Ladder(
        f"Skill wins clearly more than the fair {fair:.0%} on {clear} of the {len(bars)} steps up a ladder of bots, "
        f"from {in_words(rungs[0])} to {in_words(rungs[-1])}.",
        Table("The ladder", ["one", "against a table of", "games", "wins"], rows, text_columns=(0, 1)),
        Plot("ladder", "How often one bot wins at a table of the rung below.", draw),
        facts,
    )


def _ladder_of_scores(evidence: Evidence) -> Ladder:
    rungs, unit = evidence.request.ladder, evidence.run.game.score_unit
    scores = [Standings(evidence.summary(Kind.LADDER, rung), unit).mean_score(0) for rung in range(len(rungs))]
    names = [in_words(bot) for bot in rungs]
    rows = [[name, f"{score.games:,}", number(score)] for name, score in zip(names, scores, strict=True)]
    footnote = evidence.footnote(evidence.run.games, "each bot")
    draw = partial(plots.interval_rows, "Each step up in skill", footnote, names, {"mean score": scores})
    return Ladder(
        f"Up a ladder of bots, the mean score goes from {number(scores[0])} for {names[0]} to {number(scores[-1])} for "
        f"{names[-1]}.",
        Table("The ladder", ["bot", "games", "mean score"], rows),
        Plot("ladder", "The mean score of each bot.", draw),
        [entry(bot=bot, games=score.games, mean_score=score) for bot, score in zip(rungs, scores, strict=True)],
    )


def _share(sums: Memory, games: int) -> Estimate:
    """The estimate is noisy enough to fall outside 0 to 1, where no true share lies."""
    if sums[intervals.COUNT] <= 0:
        return Estimate(np.nan, 0, 1, 0)
    found = intervals.mean(sums, 1.0)
    share = within(found, 0, 1)._replace(games=games)
    if share.low == share.high:  # The whole interval fell outside, which is no ground for certainty.
        return within(share.widened_to(found.reach), 0, 1)
    return share
