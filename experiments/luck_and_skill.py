"""How much of a win is luck, and how much is skill?"""

from itertools import combinations
from tempfile import TemporaryDirectory

import numpy as np

from bigday_sim import tournament
from bigday_sim.report import plots
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from findings import SEED, Answer, estimates, footnote, publish, table

LADDER = [("balanced", "random"), ("mcts", "balanced"), ("expert", "balanced"), ("expert", "mcts")]


def same_winner(games: int) -> dict[str, Estimate]:
    """Each deal is played four times, with the heuristics moved round. How often does one seat win twice?"""
    with TemporaryDirectory() as folder:
        wins = tournament(games=games // 8 * 8, seed=SEED, out=folder).rows().win.to_numpy().reshape(-1, 4, 4)

    def agreement(firsts: np.ndarray, seconds: np.ndarray) -> Estimate:
        agreed = sum((firsts[:, a] * seconds[:, b]).sum(axis=1) for a, b in combinations(range(4), 2))
        return intervals.rate(intervals.ratio_sums(np.asarray(agreed), np.full(len(firsts), 6)))

    return {"same seat, same dice": agreement(wins, wins), "same seat, other dice": agreement(wins[::2], wins[1::2])}


def answer(scale: float) -> Answer:
    ladder = {}
    for bot, rival in LADDER:
        games = round((2400 if rival == "mcts" else 9600) * scale)
        rates = estimates(tournament(bot, rival, rival, rival, games=games, seed=SEED).bots)
        ladder[f"{bot} against three {rival}"] = rates[bot]
    repeats = same_winner(round(240_000 * scale))
    note = footnote("Four players; the table gives each row's games")
    figure = plots.rate_bars("What skill wins, and what the dice decide", note, [ladder, repeats], 0.25)
    figure.axes[-1].set_xlabel("above: win rate; below: how often two games have one winning seat")
    return Answer(table({"skill": ladder, "luck": repeats}, "kind", "measure", "rate"), figure)


if __name__ == "__main__":
    publish(answer)
