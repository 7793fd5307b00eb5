"""Which conclusions survive the other readings of the rules?"""

from typing import Any

from bigday_sim import balance
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import SEED, STYLES, Answer, estimates, footnote, publish, table

READINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "in_law_pays = false": {"options.in_law_pays": False},
    "all_tied = reward": {"options.all_tied": "reward"},
    "all_tied = nothing": {"options.all_tied": "nothing"},
    "money_rounding = up": {"options.money_rounding": "up"},
    "money_rounding = exact": {"options.money_rounding": "exact"},
}
PLOTTED = ("adept:style=chapel wins", "seat 0 wins", "Full Chapel swing", "Cake swing")


def measure(bots: tuple[str, ...], changes: dict[str, Any], games: int) -> dict[str, Estimate]:
    result = balance(bots, games=games, least_games=games, changes=changes, check=False, seed=SEED)
    found = {f"{bot} wins": rate for bot, rate in zip(STYLES, estimates(result.bots).values(), strict=True)}
    found |= {f"seat {seat} wins": rate for seat, rate in estimates(result.seats).items()}
    swings = estimates(result.cards.assign(games=result.cards.resolutions), "swing")
    return found | {f"{card} swing": swing for card, swing in swings.items()}


def answer(scale: float) -> Answer:
    games, bots = (
        round(120_000 * scale),
        tuple(f"{bot}{',' if ':' in bot else ':'}learn={round(30_000 * scale)}" for bot in STYLES),
    )
    found = {name: measure(bots, changes, games) for name, changes in READINGS.items()}
    panels = {f"{name.removeprefix('adept:style=')}, %": [each[name] for each in found.values()] for name in PLOTTED}
    note = footnote(f"{games:,} games of adept and its three styles for each version")
    figure = plots.interval_rows("The same questions under other readings", note, list(found), panels, 100)
    return Answer(table(found, "reading", "measure", "value"), figure)


if __name__ == "__main__":
    publish(answer)
