"""Which variants level the seats, at 2 to 5 players?"""

from typing import Any

from matplotlib.figure import Figure

from bigday_agents.big_day.adept.bot import LEARNING_GAMES
from bigday_sim import load_rules, tournament
from bigday_sim.present.style import PALETTE, new_figure
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table

TABLE_SIZES = range(2, 6)
LINE_UPS = {"heuristics": 240_000, "trained adept": 120_000}
LEVEL = 3
"""In points from a fair share, as for `rebalance --aim seats`."""
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "snake": {"draft": "snake"},
    "same": {"first_player": "same"},
    "last_place": {"first_player": "last_place"},
    "end_of_round": {"ending": "end_of_round"},
    "equal_turns": {"ending": "equal_turns"},
    "snake + equal_turns": {"draft": "snake", "ending": "equal_turns"},
    "2 points a seat": {"start_points": [0, 2, 4, 6, 8]},
    "a reroll a seat": {"start_rerolls": [0, 1, 2, 3, 4]},
    "$1 a seat": {"start_money": [0, 1, 2, 3, 4]},
    "snake + equal_turns + $1 a seat": {"draft": "snake", "ending": "equal_turns", "start_money": [0, 1, 2, 3, 4]},
}
Rates = dict[tuple[str, int, str], dict[int, Estimate]]
"""By line-up, players and variant, and then by seat."""


def draw(rates: Rates, note: str) -> Figure:
    names = [name for name in VARIANTS if name != "same"]  # it is far off the scale
    figure, panels = new_figure("How far the furthest seat is from a fair share", note, (9, 5), columns=4)
    for axes, players in zip(panels, TABLE_SIZES, strict=True):
        for line_up, shift, colour, marker in zip(LINE_UPS, (-0.15, 0.15), (PALETTE[1], PALETTE[4]), "os", strict=True):
            leads = [[rate.less(1 / players) for rate in rates[line_up, players, name].values()] for name in names]
            furthest = [max(seats, key=lambda lead: abs(lead.value)) for seats in leads]
            gaps, reaches = [100 * abs(each.value) for each in furthest], [50 * (e.high - e.low) for e in furthest]
            rows = [row + shift for row in range(len(names))]
            axes.errorbar(gaps, rows, xerr=reaches, fmt=marker, color=colour, ms=4, label=line_up)
        axes.axvspan(0, LEVEL, color="0.9")
        axes.set(title=f"{players} players", xlabel="points of win rate", xlim=(0, 34), ylim=(len(names) - 0.5, -0.5))
        axes.set_yticks(range(len(names)), names if axes is panels[0] else [""] * len(names))
        axes.grid(alpha=0.25)
    panels[0].legend(frameon=False, fontsize=8, loc="lower right")
    return figure


def answer(scale: float) -> Answer:
    games = {line_up: round(usual * scale) for line_up, usual in LINE_UPS.items()}
    line_ups = dict(zip(LINE_UPS, (HEURISTICS, (f"adept:learn={round(LEARNING_GAMES * scale)}",)), strict=True))
    rules = {name: load_rules().with_values(options=options) for name, options in VARIANTS.items()}
    rates: Rates = {
        (line_up, n, name): estimates(tournament(bots, players=n, games=games[line_up], rules=each, seed=SEED).seats)
        for line_up, bots in line_ups.items()
        for n in TABLE_SIZES
        for name, each in rules.items()
    }
    sample = (
        f"Grey is within {LEVEL} points. {games['heuristics']:,} games of the heuristics and {games['trained adept']:,}"
    )
    named = {f"{line_up}, {n} players, {name}": seats for (line_up, n, name), seats in rates.items()}
    return Answer(table(named, "table", "seat"), draw(rates, footnote(f"{sample} of adept for each")))


if __name__ == "__main__":
    publish(answer)
