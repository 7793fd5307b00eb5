"""Which strategy wins at 2 to 5 players?"""

from bigday_sim import tournament
from bigday_sim.report import plots
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table

TABLE_SIZES = range(2, 6)


def answer(scale: float) -> Answer:
    games = round(1_200_000 * scale)
    rates = {n: estimates(tournament(players=n, games=games, seed=SEED).bots) for n in TABLE_SIZES}
    leads = {bot: [rates[n][bot].less(1 / n) for n in TABLE_SIZES] for bot in HEURISTICS}
    axes, note = ("players", "win rate above a fair share, points"), footnote(f"{games:,} games at each size")
    return Answer(
        table(rates, "players", "bot"), plots.bands("Which strategy wins", note, axes, TABLE_SIZES, {"": leads}, 100)
    )


if __name__ == "__main__":
    publish(answer)
