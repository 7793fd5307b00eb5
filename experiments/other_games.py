"""How well does adept learn users' games, with no features written by hand?"""

from bigday_sim import tournament
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import EXPANSION, SEED, Answer, estimates, publish, table
from optimal_pig import optimal, solved


def answer(scale: float) -> Answer:
    adept, games, goal = f"adept:learn={round(200_000 * scale)}", round(200_000 * scale), 100 if scale >= 1 else 20
    few = max(games // 100, 20)

    def against(name: str, rival: object, count: int, column: str) -> Estimate:
        game, changes = f"{EXPANSION.with_name(name)}.py:{name}", {"options.goal": goal} if name == "pig" else {}
        result = tournament([adept, rival], game=game, changes=changes, games=count, seed=SEED, jobs=1)  # type: ignore[list-item]
        return estimates(result.bots, column)[adept]

    solved(goal)  # before the clock for a move starts
    columns = {
        "pig": "win_rate",
        "goofspiel": "win_rate",
        "bouquet": "win_rate",
        "kuhn": "mean_score",
        "leduc": "mean_score",
    }
    found = {
        f"trained on {name}": {
            f"{column} against {rival}": against(name, rival, count, column)
            for rival, count in (("random", games), ("mcts", few))
        }
        for name, column in columns.items()
    }
    found["trained on pig"]["win_rate against optimal"] = against("pig", optimal, games, "win_rate")
    bars = {
        f"{game.split()[-1]}, {measure.partition(' ')[2]}": rate
        for game, each in found.items()
        for measure, rate in each.items()
        if measure.startswith("win_rate")
    }
    note = f"{games:,} games, and {few:,} against mcts, at 2 players, seed {SEED}; 95% intervals."
    return Answer(table(found, "game", "measure", "value"), plots.rate_bars("How often adept wins", note, [bars], 0.5))


if __name__ == "__main__":
    publish(answer)
