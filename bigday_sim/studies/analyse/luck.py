"""Luck or skill? A ladder of bots, and how much of the result each kind of event decides.

A player's chance of winning is a martingale, so the variance of the result is the sum of its squared changes.
"""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.game import Game
from bigday_sim.core.turn import CHANCE
from bigday_sim.engine import loop
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import Plot, Section, Table, listed, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.plan import SHARE_UNIT
from bigday_sim.runs.stepped import SteppedPlan
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.analyse.imagining import Imaginer
from bigday_sim.studies.common.result import entry

PLAYOUTS, SCALE = 8, 10_000
SEAT, DICE, CHOICES = "seat", "dice", "choices"


def sources_of(game: Game) -> list[str]:
    return [SEAT, *[DICE] * game.chance.has_dice, *dict.fromkeys(game.chance.names.values()), CHOICES]


@dataclass(frozen=True)
class LuckPlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        runner, sources, game = self.loaded(grid, watch), sources_of(self.rules.game), self.rules.game
        by_phase = np.array([sources.index(game.chance.names.get(phase, sources[1])) for phase in range(64)])
        self.begin(runner)
        imaginer, states = Imaginer(self, runner, grid, PLAYOUTS), runner.blocks["state"]
        totals, before = np.zeros((len(sources), *grid.shape)), imaginer.shares()
        totals[0] = _squared_mean(before - loop.WHOLE_WIN // self.players)
        while not (runner.blocks["status"] == loop.FINISHED).all():
            source = np.where(states["seat"] == CHANCE, by_phase[states["phase"]], len(sources) - 1)
            source = grid.from_blocks(np.broadcast_to(source[:, np.newaxis], states["live"].shape))
            runner.play()
            after = imaginer.shares()
            totals += (source == np.arange(len(sources)).reshape(-1, 1, 1, 1)) * _squared_mean(after - before)
            before = after
        by_deal = grid.by_deal(np.rint(SCALE * totals) * grid.played)
        sums = np.array([intervals.ratio_sums(each, by_deal.sum(axis=0)) for each in by_deal])
        sums[:, intervals.DEALS] = np.count_nonzero(grid.by_deal(grid.played))
        return self.standings(runner, grid), Summary({"sources": sums})


def _squared_mean(changes: Memory) -> Memory:
    """Summed over seats. It multiplies only different playouts, so that their own noise drops out on average."""
    products = changes.sum(axis=0) ** 2 - (changes**2).sum(axis=0)
    return products.sum(axis=0) / (len(changes) * (len(changes) - 1) * loop.WHOLE_WIN**2)


def answer(evidence: Evidence) -> Answer:
    run, fair = evidence.run, 1 / evidence.players
    rungs, sums = run.settings["ladder"], evidence.summary("luck").sums
    steps = {
        (bot, rungs[rung - 1]): intervals.rate(evidence.summary("ladder", rung).sums["wins"][0], SHARE_UNIT)
        for rung, bot in enumerate(rungs)
        if rung
    }
    shares = {
        name: _share(each, int(sums["games"]))
        for name, each in zip(run.settings["sources"], sums["sources"], strict=True)
    }
    clear = sum(rate.low > fair for rate in steps.values())
    split = listed([f"{percent(share)} from the {name}" for name, share in shares.items()])
    skill = f"Skill wins clearly more than the fair {fair:.0%} on {clear} of the {len(steps)} steps up a ladder of bots"
    among = f"Among players like {run.settings['fallible']}, the result comes {split}."
    among += " That bot never slips, so its choices add nothing." * (not sums["sources"][-1, intervals.TOTAL_SQUARED])
    sentences = [
        f"{skill}, from {rungs[0]} to {rungs[-1]}.",
        among,
        "Choices add to the result only when they vary, so bots that never slip would put that share at 0. The ladder "
        "shows what a lasting difference in skill is worth.",
    ]
    rows = [[bot, lower, f"{rate.games:,}", percent(rate)] for (bot, lower), rate in steps.items()]
    bars = {f"{bot} against {lower}": rate for (bot, lower), rate in steps.items()}
    ladder = (
        "Each step up in skill",
        evidence.footnote(run.games, "each step, and fewer for a search,"),
        [bars],
        fair,
        None,
        (),
        46,
    )
    sources = "What decides a game", evidence.footnote(int(sums["games"]), run.settings["fallible"]), list(shares)
    plots = [
        Plot("ladder", "How often one bot wins at a table of the rung below.", "rate_bars", ladder),
        Plot(
            "luck",
            "Each source's share of the variation in who wins.",
            "interval_rows",
            (*sources, {"% of the result": list(shares.values())}, 100),
        ),
    ]
    facts = {
        "ladder": [
            entry(bot=bot, against=lower, games=rate.games, win_rate=rate) for (bot, lower), rate in steps.items()
        ],
        "luck": [entry(source=name, games=share.games, share=share) for name, share in shares.items()],
    }
    table = Table("The ladder", ["one", "against a table of", "games", "wins"], rows, "", (0, 1))
    figures = {f"the result's share from the {name}": (share, True) for name, share in shares.items()}
    return Answer(
        f"{skill}. {among}",
        Section("Luck or skill?", sentences, plots, [table]),
        facts,
        figures,
    )


def _share(sums: Memory, games: int) -> Estimate:
    """The estimate is noisy enough to fall outside 0 to 1, where no true share lies."""
    if sums[intervals.COUNT] <= 0:
        return Estimate(np.nan, 0, 1, 0)
    value, low, high = (float(np.clip(each, 0, 1)) for each in intervals.mean(sums, 1.0)[:3])
    return Estimate(value, low, high, games)
