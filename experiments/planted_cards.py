"""Does the verdict flag every broken card, and spare the sound ones?

No label comes from the verdict. Each card is played in plain tournaments, and its points are then taken off the final
scores to see whose win they were. A card is broken if a figure is well past its limit, and sound if none is near.
"""

import argparse
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame

from bigday_sim import balance, load_rules
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid
from bigday_sim.runs.plan import Plan, Seating
from bigday_sim.sampling.teacher import Teacher
from findings import HEURISTICS, RESULTS, SEED

PLAYERS, GAMES, CARDS_IN_A_RUN = 4, 12_000, 6
LEVEL_SEATS = {"options.start_money": [2, 2, 4, 5]}
POINTS_ONLY = {"reward": 0, "penalty": 0}


def contest(measure: str, points: int, **more: Any) -> dict[str, Any]:
    return {"measure": measure, "points": points, **POINTS_ONLY, **more}


def goal(measure: str, points: int | str, when: str = "end") -> dict[str, Any]:
    return {"when": when, "measure": measure, "points": points, "reward": 0}


CARDS = [
    # Large prizes, in one copy and in several.
    contest("dj", 25),
    contest("photo + cake", 30),
    contest("money", 25, wants="least"),
    contest("pink_dice", 30, copies=4),
    contest("best_men", 15, copies=4),
    goal("guests", 25),
    goal("rows >= 2", 25, "first"),
    goal("round > 0", "4 * dj"),
    # Long shots.
    goal("pink_dice = 0", 40),
    goal("ones >= 5", 50),
    goal("services >= 5", 45),
    goal("party_rows >= 2 and guests = 0", 40),
    # Prizes that everyone changes their game for.
    goal("open_services = 6", 50),
    goal("guests = 0", 45),
    goal("boxes = 0", 40),
    goal("round > 0", "2 * guests"),
    # Small prizes that one plan takes again and again.
    contest("guests", 4, copies=6),
    contest("money", 4, copies=6),
    contest("boxes", 4, copies=6),
    # Cards that do next to nothing.
    contest("dj", 0),
    contest("round", 10),
    goal("round > 0", 10),
    goal("sixes >= 15", 5),
    goal("services >= 6 and guests >= 30", 8, "first"),
    # Modest cards.
    *(contest(measure, 4) for measure in ("cake", "dress", "photo", "food", "dj", "invite", "bridesmaids", "best_men")),
    *(contest(measure, 3) for measure in ("pink_dice", "blue_dice", "gained(spent)", "cake + dj", "ones", "boxes")),
    contest("guest_gap", 4, wants="least"),
    contest("photo", 2, copies=2),
    *(goal(measure, 4) for measure in ("longest_run", "pink_dice", "dress + food", "best_men >= 3")),
    goal("party_rows >= 1", 3, "first"),
    goal("dj_boxes >= 2", 3, "first"),
    goal("round > 0", "bridesmaids"),
    goal("invite >= 8", 3),
]


@dataclass(frozen=True)
class Played:
    """What one tournament shows. Shares of wins are in percentage points."""

    swing: float
    """What the card's points add to the wins of whoever got most of them, less those of whoever got fewest."""
    separates: float
    bots: Any
    seats: Any
    areas: Any
    """Each area's share of the score."""
    area_points: Any


def played(rules: Rules, bots: tuple[str, ...]) -> Played:
    seating = Seating.EVERY_ORDER if len(bots) > 1 else Seating.OWN_DICE
    plan = Plan(rules, tuple(find_bot(bot, rules.game) for bot in bots), PLAYERS, SEED, seating=seating)
    plan, scoring = Teacher(1, False).ready(plan), rules.game.scoring
    results = plan.results(grid := Grid(plan.orders, len(bots), range(GAMES)), Watch())
    scores = results.score[:, grid.played].astype(float)
    parts = dict(zip(scoring.parts, results.parts[:, :, grid.played].astype(float), strict=True))
    prizes = parts["cards"]
    gains, differ = _wins(scores) - _wins(scores - prizes), np.ptp(prizes, axis=0) > 0
    most, fewest = ((prizes == each) & differ for each in (prizes.max(axis=0), prizes.min(axis=0)))
    swing = gains[most].mean() - gains[fewest].mean() if differ.any() else 0
    by_bot = grid.bot_sums(results.share)[:, 2]
    points = np.array([sum(parts[part].mean() for part in area) for area in scoring.areas.values()])
    seats = 100 * _wins(scores).mean(axis=1)
    return Played(100 * swing, differ.mean(), 100 * by_bot / by_bot.sum(), seats, points / scores.mean(), points)


def _wins(scores: Any) -> Any:
    is_top = scores == scores.max(axis=0)
    return is_top / is_top.sum(axis=0)


def measured(card: dict[str, Any], base: Rules, without: dict[str, Played]) -> dict[str, Any]:
    rules = base.with_added([card], "the planted card")
    with_it = {"strong": played(rules, ("adept",)), "casual": played(rules, HEURISTICS)}
    strong, casual = with_it.values()
    counts = without["strong"].areas > 0.1
    figures = {
        "swing": max(abs(each.swing) for each in with_it.values()),
        "weight": max(abs(each.swing) * each.separates for each in with_it.values()),
        "area_kept": 100 * (strong.area_points / without["strong"].area_points)[counts].min(),
        "strategy_gain": np.minimum(casual.bots - without["casual"].bots, casual.bots - 25).max(),
        "seat_lead": max(each.seats.max() for each in with_it.values()) - 25,
    }
    faults = {
        "swingy": figures["swing"] > 42 and figures["weight"] > 1,
        "kills-area": figures["area_kept"] < 18,
        "favours-strategy": figures["strategy_gain"] > 7,
        "dead": figures["weight"] < 0.5,
    }
    is_sound = figures["swing"] < 30 and figures["weight"] > 3 and figures["area_kept"] > 40
    is_sound &= figures["strategy_gain"] < 4 and figures["seat_lead"] < 4.5
    label = "broken" if any(faults.values()) else "sound" if is_sound else "near a limit"
    return {"card": card["name"], "label": label, "why": " ".join(name for name in faults if faults[name]), **figures}


def named(card: dict[str, Any]) -> dict[str, Any]:
    words = [card.get("when"), card.get("wants"), card["measure"], f"for {card['points']}"]
    copies = f", {card['copies']} copies" if "copies" in card else ""
    return card | {"name": " ".join(filter(None, words)) + copies}


def checked(cards: list[dict[str, Any]]) -> DataFrame:
    base, rows = load_rules(changes=LEVEL_SEATS), []
    without = {"strong": played(base, ("adept",)), "casual": played(base, HEURISTICS)}
    for first in range(runs := -(-len(cards) // CARDS_IN_A_RUN)):
        batch = list(map(named, cards[first::runs]))
        verdict = balance(rules=base, add=batch, fixes=False, seed=SEED + 1).findings.verdict
        for card in batch:
            standing = verdict.standing(card["name"])
            said = " ".join(standing.flags) or ("undecided" if standing.undecided else "in line")
            rows.append(measured(card, base, without) | {"games": GAMES, "verdict": said})
    return DataFrame(rows).sort_values(["label", "why", "card"])


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    table = checked(CARDS)
    table.to_csv(RESULTS / "checks/planted_cards.csv", index=False, float_format="%.1f")
    print(table.to_string(index=False, float_format="{:.1f}".format))
    print(table.assign(passes=table.verdict == "in line").groupby("label").passes.agg(["size", "sum"]))
