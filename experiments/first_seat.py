"""How large is the first seat's advantage, and what removes it?"""

from collections.abc import Sequence

from bigday_sim import tournament
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table

START_MONEY = [[0, 0, 0, 0], [3, 3, 3, 3], [0, 0, 2, 3], [2, 3, 4, 5]]
"""`rebalance` found the third for casual play, and `balance` the fourth, on other seeds."""


def answer(scale: float) -> Answer:
    many, few, strong = round(1_200_000 * scale), round(480_000 * scale), (f"adept:learn={round(30_000 * scale)}",)

    def seats(bots: Sequence[str], players: int, start_money: int | list[int] = 0) -> dict[str, Estimate]:
        changes, games = {"options.start_money": start_money}, many if bots == HEURISTICS else few
        rates = estimates(tournament(bots, players=players, games=games, seed=SEED, changes=changes).seats)
        return {f"seat {seat}": rate for seat, rate in rates.items()}

    line_ups = {"strong play": strong, "casual play": HEURISTICS}
    rates = {f"{name}, {n} players": seats(bots, n) for name, bots in line_ups.items() for n in (2, 3, 5)}
    # With no money it must be the default rules themselves, which adept need not learn.
    at_four = {
        name: {str(fix): seats(bots, 4, fix if any(fix) else 0) for fix in START_MONEY}
        for name, bots in line_ups.items()
    }
    rates |= {f"{name}, 4 players, start_money {fix}": each for name in at_four for fix, each in at_four[name].items()}

    names = [f"${fix}: {seat}" for fix, each in at_four["strong play"].items() for seat in each]
    panels = {
        f"{name}: percentage points above 25%": [rate.less(0.25) for each in by_fix.values() for rate in each.values()]
        for name, by_fix in at_four.items()
    }
    note = footnote(f"{few:,} games of adept and {many:,} of the heuristics for each")
    figure = plots.interval_rows("Seats at four players, by each seat's starting money", note, names, panels, 100)
    return Answer(table(rates, "table", "seat"), figure)


if __name__ == "__main__":
    publish(answer)
