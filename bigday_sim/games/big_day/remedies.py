"""The changes that `balance` tries, to mend a card or to level the seats."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bigday_sim.core.probes import Ladder, Remedies
from bigday_sim.games.big_day.card_model import NOT_TAKEN
from bigday_sim.games.big_day.state import STAKES

NUMBER = re.compile(r"\b\d+\b")
MOST_STEPS = 12
"""For a number that has no natural end, such as a prize that is raised."""
SHARES = 20


class InLawRemedies(Remedies):
    seat_variants = (
        {"options.draft": "snake"},
        {"options.ending": "equal_turns"},
        {"options.ending": "end_of_round"},
        {"options.first_player": "last_place"},
        {"options.draft": "snake", "options.ending": "equal_turns"},
    )
    seat_bonuses = (("options.start_money", 24), ("options.start_rerolls", 10), ("options.start_points", 80))

    def weaker(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        stakes = {key: card[key] for key in STAKES if card.get(key)}
        for key, stake in stakes.items():
            if isinstance(stake, int):
                yield [{key: int(stake * size / abs(stake))} for size in range(abs(stake) - 1, -1, -1)]
                continue
            for found in NUMBER.finditer(stake):
                yield [{key: _with(found, number)} for number in range(int(found[0]) - 1, -1, -1)]
            if not re.search(r"\d *\*|\* *\d", stake):
                yield [{key: f"({stake}) / {divisor}"} for divisor in range(2, MOST_STEPS)]
        yield [{"copies": copies} for copies in range(card["copies"] - 1, 0, -1)]

    def all_weaker(self, card: Mapping[str, Any]) -> Ladder:
        stakes = {key: card[key] for key in STAKES if card.get(key)}
        return [
            {
                key: round(stake * share / SHARES) if isinstance(stake, int) else f"({stake}) * {share} / {SHARES}"
                for key, stake in stakes.items()
            }
            for share in range(SHARES - 1, 0, -1)
        ]

    def livelier(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        steps = [sign * size for size in range(1, MOST_STEPS // 2 + 1) for sign in (-1, 1)]
        if card.get("goal") is not None:
            yield [{"goal": card["goal"] + step} for step in steps]
        for found in NUMBER.finditer(card["measure"][0]):
            yield [{"measure": _with(found, int(found[0]) + step)} for step in steps if int(found[0]) + step >= 0]
        for key in "points", "reward":
            if isinstance(card[key], int) and key not in NOT_TAKEN[card.get("when", "round")]:
                yield [{key: card[key] + step} for step in range(1, MOST_STEPS + 1 if key == "points" else 3)]


def _with(found: re.Match[str], number: int) -> str:
    return f"{found.string[: found.start()]}{number}{found.string[found.end() :]}"
