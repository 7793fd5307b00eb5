"""What a heuristic thinks each use of a die is worth on the sheet in play, worked out before the games."""

from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Memory, Short, Struct, allocate, array
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day.state import BOXES, MAX_CARDS, SERVICES

DOLLAR = 0.5
"""In points: half of the unspent money is scored."""
TYPICAL_PIPS = 4
DEAREST = 2000
"""Prices are scaled so that no move's parts pass this, and their sum fits in 16 bits."""


class Prices(Struct):
    money_pip: Short
    chapel_pip: Short
    chapel_row: Short
    """On top of its pips, for the die that completes a row."""
    row_width: Short
    service_pip: Short
    service_begun: Short
    """For each box already filled."""
    service_paid: Short
    """For each pip already paid, when this box completes the service."""
    service_complete: list[Short] = array(SERVICES)
    party_circle: list[Short] = array(2)
    party_begun: list[Short] = array(2)
    stakes: list[Short] = array(MAX_CARDS + 8)
    """By card, for a move that helps in an open contest."""


def price_the_sheet(instance: BotInstance) -> Memory:
    return _prices(instance.setup.rules, **instance.bot.values)


@lru_cache(maxsize=64)
def _prices(rules: Any, **percentages: float) -> Memory:
    taste = {name: value / 100 for name, value in percentages.items()}
    heart_cash = fmean(rules.happiness.cash)

    def reward(rows: Any, dollar: float) -> float:
        return fmean(row.points + dollar * (row.cash + heart_cash) for row in rows)

    dollar = max(DOLLAR + reward(rules.money.rows, DOLLAR) / fmean(row.circles for row in rules.money.rows), 0)
    row_width = fmean(row.pink + row.blue for row in rules.chapel.rows)
    chapel_row = reward(rules.chapel.rows, dollar)
    completing = np.array([dollar * (service.cash + heart_cash) for _, service in rules.services])
    party = np.array([reward([row], dollar) / row.circles for _, row in rules.party])
    party_size = np.array([row.circles for _, row in rules.party])
    card_heart = dollar * heart_cash * rules.options.in_law_pays
    stakes = [card.reward * card_heart + card.cash * dollar + card.points + 0.2 * card.penalty for card in rules.deck]

    pip = 1 - DOLLAR + completing.mean() / (BOXES * TYPICAL_PIPS)
    points = {
        "money_pip": taste["money"] * dollar,
        "chapel_pip": taste["chapel"] * 0.7 * chapel_row / row_width,
        "chapel_row": taste["chapel"] * taste["finish"] * 0.1 * chapel_row,
        "service_pip": taste["services"] * 0.7 * pip,
        "service_begun": taste["services"] * taste["finish"] * 0.6,
        "service_paid": taste["services"] * taste["finish"] * 0.4,
        "service_complete": taste["services"] * taste["finish"] * 0.3 * completing,
        "party_circle": taste["party"] * 0.35 * party,
        "party_begun": taste["party"] * taste["finish"] * 0.9 * party / party_size,
        "stakes": taste["card"] * 0.5 * np.pad(stakes, (0, MAX_CARDS + 8 - len(stakes))),
    }
    most = {"money_pip": 6, "chapel_pip": 6, "service_pip": 6, "service_paid": 12, "party_begun": party_size}
    dearest = max(np.max(np.abs(price * most.get(name, 1))) for name, price in points.items())
    prices = allocate(Prices)
    for name, price in points.items():
        prices[name] = np.rint(price * min(40, DEAREST / max(dearest, 1)))
    prices["row_width"] = round(row_width / 2)
    return prices
