"""How large is the first seat's advantage, and what removes it?"""

from collections.abc import Sequence

from bigday_sim import rebalance, tournament
from bigday_sim.report import plots
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table


def answer(scale: float) -> Answer:
    many, few, strong = round(1_200_000 * scale), round(480_000 * scale), (f"adept:learn={round(30_000 * scale)}",)

    def seats(bots: Sequence[str], players: int, start_money: int | list[int] = 0) -> dict[str, Estimate]:
        changes, games = {"options.start_money": start_money}, many if bots == HEURISTICS else few
        rates = estimates(tournament(bots, players=players, games=games, seed=SEED, changes=changes).seats)
        return {f"seat {seat}": rate for seat, rate in rates.items()}

    def level(bots: Sequence[str], games: int, trials: int) -> list[int]:
        vary, trials = {"options.start_money": "0..10"}, max(round(trials * min(scale, 1)), 2)
        found = rebalance(
            bots, vary=vary, aims="seats", players=4, games=games, trials=trials, check=False, seed=SEED + 1
        )
        return [found.rules[f"options.start_money.{seat}"] for seat in range(4)]

    line_ups = {"strong play": strong, "casual play": HEURISTICS}
    rates = {f"{name}, {n} players": seats(bots, n) for name, bots in line_ups.items() for n in (2, 3, 5)}
    fixes = [[0] * 4, [3] * 4, level(HEURISTICS, many // 40, 200), level(strong, few // 8, 150)]
    at_four = {name: {str(fix): seats(bots, 4, fix) for fix in fixes} for name, bots in line_ups.items()}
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
