"""Do the intervals and the tests make mistakes as seldom as they claim?"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bigday_sim import balance, compare, tournament
from bigday_sim.present import plots
from bigday_sim.present.style import NEUTRAL
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table

SLIGHTLY_WORSE = "balanced:party=126"
"""It wins about 48% against `balanced`: the table has the figure."""


def answer(scale: float) -> Answer:
    tries = max(round(1000 * scale), 2)

    def how_often(happens: Callable[[int], Any]) -> Estimate:
        return intervals.rate(intervals.ratio_sums(np.array([happens(SEED + n) for n in range(tries)]), np.ones(tries)))

    def misses(bots: tuple[str, ...], truth: list[float]) -> Callable[[int], bool]:
        def missed(seed: int) -> bool:
            low, high = tournament(bots, games=2400, seed=seed, jobs=1).to_dict()["bots"][seed % 4]["win_rate_ci"]
            return not low <= truth[seed % 4] <= high

        return missed

    def verdict(first: str, second: str, seed: int, games: int) -> str:
        return compare(first, second, games=games, seed=seed, jobs=1).verdict

    def differs(seed: int) -> bool:
        facts = balance(games=1200, seed=seed, against_seed=seed + tries, check=False, jobs=1).to_dict()
        return any(each["clear"] for each in facts["differences"])

    long_run = round(20_000_000 * scale)
    truth = tournament(games=long_run, seed=0).bots.win_rate.tolist()
    edge = tournament("balanced", SLIGHTLY_WORSE, games=long_run // 10, seed=0).bots
    mistakes = {
        "interval misses: four random": how_often(misses(("random",) * 4, [0.25] * 4)),
        "interval misses: four heuristics": how_often(misses(HEURISTICS, truth)),
        "compare random random: a winner": how_often(
            lambda seed: verdict("random", "random", seed, 200_000) in ("first", "second")
        ),
        "compare, 30k games: edge missed": how_often(
            lambda seed: verdict("balanced", SLIGHTLY_WORSE, seed, 30_000) != "first"
        ),
        "a deck differs from itself": how_often(differs),
    }
    figure = plots.rate_bars("How often the statistics are wrong", footnote(f"{tries:,} seeds each"), [mistakes], 0.05)
    for bar in figure.axes[0].patches:  # they are not bots
        bar.set_facecolor(NEUTRAL)
    figure.axes[0].set_xlabel("share of seeds (dotted: 5%)")
    true_edge = {SLIGHTLY_WORSE: estimates(edge)["balanced"]}
    return Answer(table({"mistakes": mistakes, "balanced beats": true_edge}, "kind", "measure", "rate"), figure)


if __name__ == "__main__":
    publish(answer)
