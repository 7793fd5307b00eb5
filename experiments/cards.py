"""Which in-law cards matter?"""

from bigday_sim import balance
from bigday_sim.present import plots
from bigday_sim.stats.intervals import Estimate
from findings import HEURISTICS, SEED, Answer, estimates, footnote, publish, table


def answer(scale: float) -> Answer:
    runs = {"strong play": (("adept",), round(150_000 * scale)), "casual play": (HEURISTICS, round(150_000 * scale))}
    measured: dict[str, dict[str, Estimate]] = {}
    for name, (bots, games) in runs.items():
        result = balance(bots, games=games, least_games=games, check=False, seed=SEED)
        forked = result.cards.assign(games=result.cards.resolutions)
        measured |= {f"{name}: {each}": estimates(forked, each) for each in ("swing", "all_tied_rate")}
        measured[f"{name}: rounds_effect"] = estimates(result.cards, "rounds_effect")
    cards = list(measured["strong play: swing"])
    panels = {
        f"swing in {name}, percentage points": [measured[f"{name}: swing"][card] for card in cards] for name in runs
    }
    note = footnote(f"{runs['strong play'][1]:,} games of each kind of play, at 4 players")
    figure = plots.interval_rows("What winning a card is worth", note, cards, panels, 100)
    return Answer(table(measured, "measure", "card", "value"), figure)


if __name__ == "__main__":
    publish(answer)
