"""How well does adept learn users' games, with no features written by hand?"""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bigday_sim import load_rules, tournament
from bigday_sim.core.learning import Lesson
from bigday_sim.loading.registry import find_bot
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import EXPANSION, SEED, Answer, estimates, publish, table
from kuhn_exploitability import exploitability
from optimal_pig import optimal, solved

EXAMPLES, OTHERS = EXPANSION.parent, Path(__file__).parents[1] / "tests/data/games"
PIG, BOUQUET, CARAVAN, GOOFSPIEL, KUHN, LEDUC = (
    f"{EXAMPLES / name}.py:{name}" for name in ("pig", "bouquet", "caravan", "goofspiel", "kuhn", "leduc")
)
FIVE_DICE, HARBOUR, LETTERS = (f"{OTHERS / name}.py" for name in ("five_dice", "harbour", "letters"))
BRIEF = "adept:learn=40000"


class Contest(NamedTuple):
    title: str
    game: str
    players: int
    bot: str
    rival: Any
    """It takes every other seat. It is None in a solitaire."""
    games: int

    @property
    def learns(self) -> bool:
        return "adept" in self.bot

    @property
    def heading(self) -> str:
        table = f"{self.title} for {self.players}"
        return f"trained on {table}" if self.learns else table


WITH_EXAMPLES = [
    Contest("Pig", PIG, 2, "adept", optimal, 200_000),
    Contest("Pig", PIG, 2, "adept", "mcts", 100),
    Contest("Pig", PIG, 3, BRIEF, "mcts", 100),
    Contest("Bouquet", BOUQUET, 2, "adept", "mcts", 2000),
    Contest("Bouquet", BOUQUET, 4, BRIEF, "mcts", 400),
    Contest("Goofspiel", GOOFSPIEL, 2, "adept:learn=200000", "mcts", 2000),
    Contest("Kuhn poker", KUHN, 2, "adept", "mcts", 20_000),
    Contest("Leduc poker", LEDUC, 2, "adept:learn=200000", "mcts", 6000),
    Contest("Caravan", CARAVAN, 2, BRIEF, "mcts", 100),
    Contest("Caravan", CARAVAN, 4, BRIEF, "mcts", 48),
    # These show how strong a rival mcts is.
    Contest("Bouquet", BOUQUET, 2, "mcts", "random", 1000),
    Contest("Goofspiel", GOOFSPIEL, 2, "mcts", "random", 1000),
    Contest("Kuhn poker", KUHN, 2, "mcts", "random", 1000),
    Contest("Leduc poker", LEDUC, 2, "mcts", "random", 1000),
]
WITH_OTHERS = [
    Contest("Five dice", f"{FIVE_DICE}:yahtzee", 1, "adept", None, 20_000),
    Contest("Harbour", f"{HARBOUR}:harbour", 2, "adept", f"{HARBOUR}:money:drawers=1", 10_000),
    Contest("Harbour", f"{HARBOUR}:harbour", 1, BRIEF, None, 5000),
    Contest("Letters", f"{LETTERS}:letters", 2, "adept", f"{LETTERS}:recall", 100_000),
    Contest("Letters", f"{LETTERS}:letters", 2, "mcts", f"{LETTERS}:recall", 4000),
    Contest("Letters", f"{LETTERS}:letters", 2, "mcts:playout=adept", f"{LETTERS}:recall", 4000),
]


def measured(contest: Contest, scale: float) -> tuple[str, Estimate]:
    """On a small scale it learns briefly, and plays Pig to a low goal."""
    bot = f"adept:learn={round(200_000 * scale)}" if contest.learns and scale < 1 else contest.bot
    rules = load_rules(game=contest.game, changes={"options.goal": 20} if contest.game == PIG and scale < 1 else {})
    if contest.rival is optimal:
        solved(rules["options.goal"])  # It must not count as time taken for a move.
    games, bots = max(round(contest.games * scale), 20), [bot, *[contest.rival] * (contest.players - 1)]
    result = tournament(bots, game=rules.game, rules=rules, players=contest.players, games=games, seed=SEED, jobs=1)
    column = "mean_score" if rules.for_players(contest.players).for_points else "win_rate"
    rival = "optimal" if contest.rival is optimal else str(contest.rival).rpartition(".py:")[2]
    measure = f"{column} of {contest.bot}" + (f" against {rival}" if contest.rival else "")
    return measure, next(iter(estimates(result.bots, column).values()))


def kuhn_exploitability(scale: float) -> Estimate:
    """Its habits are counted in so many games that the figure has no interval worth giving."""
    rules, games = load_rules(game=KUHN), max(round(200_000 * scale), 1000)
    bot = find_bot("adept" if scale >= 1 else f"adept:learn={games}", rules.game)
    assert bot.learner
    taught = replace(bot, learned=bot.learner.adapt(bot, Lesson([rules.for_players(2)], 1, False)))
    chips = exploitability(taught, rules, games)
    return Estimate(chips, chips, chips, 2 * games)


def answer(scale: float) -> Answer:
    found: dict[str, dict[str, Estimate]] = {}
    for contest in WITH_OTHERS + WITH_EXAMPLES if scale >= 1 else WITH_EXAMPLES:
        measure, figure = measured(contest, scale)
        found.setdefault(contest.heading, {})[measure] = figure
    found["trained on Kuhn poker for 2"]["exploitability of adept"] = kuhn_exploitability(scale)
    bars = {
        f"{game.removeprefix('trained on ').removesuffix(' for 2')}, {measure.rpartition(' against ')[2]}": rate
        for game, each in found.items()
        for measure, rate in each.items()
        if measure.startswith("win_rate of adept") and game.endswith(" for 2")
    }
    note = f"At 2 players, by the game and the rival, seed {SEED}; 95% intervals."
    return Answer(table(found, "game", "measure", "value"), plots.rate_bars("How often adept wins", note, [bars], 0.5))


if __name__ == "__main__":
    publish(answer)
