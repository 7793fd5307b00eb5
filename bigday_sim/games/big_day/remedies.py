"""The changes that are tried, to mend a card or to level the seats. Each keeps the card's idea: what is counted, and
which way, never changes, and neither does any stake of the designer's own go down to nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from bigday_sim.core.probes import Ladder, Remedies, printable_above, printable_below
from bigday_sim.games.big_day import ability_remedies
from bigday_sim.games.big_day.card_model import NOT_TAKEN
from bigday_sim.games.big_day.number_steps import MOST_STEPS, higher, lower, moved_goals, steps_from

PRIZES = ("points", "cash", "lose_points", "fine", "rerolls", "nudges")
HEARTS = ("reward", "penalty")


class InLawRemedies(Remedies):
    seat_bonuses = ("start_money", "start_points")

    def weaker(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        if card.get("does"):
            yield from ability_remedies.weaker(card)
        prizes = {key: lower(card[key]) for key in PRIZES if card.get(key)}
        yield from ([{key: amount} for amount in amounts] for key, amounts in prizes.items())
        hearts = {key: lower(card[key]) for key in HEARTS if card.get(key)}
        yield from ([{key: amount} for amount in amounts] for key, amounts in hearts.items())
        if isinstance(card["points"], int) and card["points"] < 0:  # the points are the price of another prize
            yield [{"points": -amount} for amount in printable_above(-card["points"], MOST_STEPS)]
        if isinstance(card["copies"], int):
            yield [{"copies": copies} for copies in printable_below(card["copies"])]
        if not card.get("measure"):
            return
        # A heart comes with every card unless it is turned off, so it may go if another stake stays.
        without_hearts = [{key: 0} for key in hearts if prizes or len(hearts) > 1]
        if prizes and len(hearts) > 1:
            without_hearts.append(dict.fromkeys(hearts, 0))
        yield without_hearts
        yield from _goals(card, harder=True)
        yield from _goals(card, harder=False)
        together = _together(prizes)
        yield together
        yield [rung | {"copies": 1} for rung in together if card["copies"] != 1]
        yield from ([rung | others for rung in together] for others in without_hearts)

    def livelier(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        if card.get("does"):
            yield from ability_remedies.livelier(card)
        if not card.get("measure"):
            return
        yield from _goals(card, harder=False)
        yield from _goals(card, harder=True)
        own = [key for key in (*PRIZES, *HEARTS) if card.get(key)]
        for key in own or [key for key in ("points",) if key not in NOT_TAKEN[card.get("when", "round")]]:
            yield [{key: amount} for amount in higher(card[key])]


def _together(prizes: Mapping[str, list[int | str]]) -> Ladder:
    """Every prize goes down its own ladder, a rung at a time."""
    rungs = max(map(len, prizes.values()), default=0)
    ladder: Ladder = [
        {key: amounts[rung * len(amounts) // rungs] for key, amounts in prizes.items() if amounts}
        for rung in range(rungs)
    ]
    return ladder or [{}]


def _goals(card: Mapping[str, Any], harder: bool) -> Iterator[Ladder]:
    if card.get("goal") is not None:
        step = 1 if harder == (card["wants"] == "most") else -1
        yield [{"goal": goal} for goal in steps_from(card["goal"], step)]
    for formulas in moved_goals(" + ".join(card.get("measure", ())), harder):
        yield [{"measure": formula} for formula in formulas]
