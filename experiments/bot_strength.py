"""How strong are the bots, against the reference field and against the shipped heuristics?"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import reference
from bigday_sim import tournament, train
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table

FIELDS: dict[str, Any] = {"the reference field": reference.FIELD, "the shipped heuristics": HEURISTICS[:3]}
GAMES_BY_SIMS = {32: 9600, 128: 4800, 256: 4800, 512: 2400, 2048: 2400}
OTHERS = {"balanced": 240_000, "expert": 96_000, "mcts:sims=256,playout=expert": 480}
OTHER_SHEET = Path(__file__).parents[1] / "tests/data/chapel-town.toml"


def in_namesakes_seats(games: int) -> dict[str, Estimate]:
    """Each reference bot's win rate among the four of them, then that of the shipped bot in its place."""
    bots: list[Any] = [*reference.FIELD, reference.balanced]
    before = list(estimates(tournament(bots, games=games, seed=SEED).bots).values())
    rates: dict[str, Estimate] = {}
    for place, name in enumerate(HEURISTICS):
        after = estimates(tournament(*bots[:place], name, *bots[place + 1 :], games=games, seed=SEED).bots)
        rates |= {f"reference {name}": before[place], name: after[name]}
    return rates


def on_another_sheet(scale: float) -> dict[str, Estimate]:
    with TemporaryDirectory() as folder:
        expert = train(Path(folder), rules=OTHER_SHEET, games=round(200_000 * scale), seed=SEED + 1)
        rates = tournament(expert, reference.FIELD, rules=OTHER_SHEET, games=round(24_000 * scale), seed=SEED).bots
    return {"expert, newly trained": estimates(rates)[expert]}


def answer(scale: float) -> Answer:
    def win_rate(bot: str, field: Any, games: int) -> Estimate:
        return estimates(tournament(bot, field, games=max(round(games * scale), 4), seed=SEED).bots)[bot]

    bots = {f"mcts:sims={sims}": games for sims, games in GAMES_BY_SIMS.items()} | OTHERS
    rates = {name: {bot: win_rate(bot, field, games) for bot, games in bots.items()} for name, field in FIELDS.items()}
    panels = {
        f"against {name}": {
            "mcts": [each[f"mcts:sims={sims}"] for sims in GAMES_BY_SIMS],
            **{bot: [each[bot]] * len(GAMES_BY_SIMS) for bot in ("expert", "balanced")},
        }
        for name, each in rates.items()
    }
    note, axes = footnote("Four players; the table gives each point's games"), ("mcts's sims", "win rate, %")
    figure = plots.bands("Strength against sims", note, axes, list(map(str, GAMES_BY_SIMS)), panels, 100)
    rates["the other three reference bots"] = in_namesakes_seats(round(480_000 * scale))
    rates["the reference field, on another sheet"] = on_another_sheet(scale)
    return Answer(table(rates, "against", "bot"), figure)


if __name__ == "__main__":
    publish(answer)
