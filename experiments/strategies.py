"""Which strategy wins at 2 to 5 players, in strong and in casual play?"""

from bigday_sim import tournament
from bigday_sim.present import plots
from findings import HEURISTICS, SEED, STYLES, Answer, estimates, footnote, publish, table

TABLE_SIZES, PLANS = range(2, 6), ("money", "chapel", "services", "no fixed plan")


def answer(scale: float) -> Answer:
    games, plays = round(1_200_000 * scale), {"strong play": STYLES, "casual play": HEURISTICS}
    rates = {
        n: {
            bot: rate
            for bots in plays.values()
            for bot, rate in estimates(tournament(bots, players=n, games=games, seed=SEED).bots).items()
        }
        for n in TABLE_SIZES
    }
    leads = {
        play: {plan: [rates[n][bot].less(1 / n) for n in TABLE_SIZES] for plan, bot in zip(PLANS, bots, strict=True)}
        for play, bots in plays.items()
    }
    axes, note = ("players", "percentage points above a fair share"), footnote(f"{games:,} games at each size")
    return Answer(
        table(rates, "players", "bot"), plots.bands("Which strategy wins", note, axes, TABLE_SIZES, leads, 100)
    )


if __name__ == "__main__":
    publish(answer)
