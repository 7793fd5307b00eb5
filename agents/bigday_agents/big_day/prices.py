"""What a heuristic thinks each use of a die is worth on the sheet in play, worked out before the games."""

import math
from statistics import fmean
from typing import Any

import numpy as np

from bigday_agents.big_day.ability_worth import (
    CROSSED_HEART,
    DOLLAR,
    DOLLAR_IN_HAND,
    NUDGE,
    REROLL,
    Appraiser,
    dollar_gained,
)
from bigday_agents.big_day.goals import Units, fixed_stake, is_goal, pack_goals
from bigday_agents.big_day.progress import TYPICAL_PIPS
from bigday_agents.big_day.trials import Goals
from bigday_sim.compiler.layout import Address, Ints, Memory, Short, Struct, allocate, array
from bigday_sim.games.big_day.does import Trigger
from bigday_sim.games.big_day.state import BOXES, COLOURS, MAX_CARDS, SERVICES

ROUNDS_OF_INCOME = 4
DEAREST = 2000
"""Prices are scaled so that no move's parts pass this, and their sum fits in 16 bits."""


class Side(Struct):
    """Of the chapel and the party. `guest` is the worth of each, and `chapel` and `party` that of any die."""

    lean: Ints
    guest: Ints
    seats: Ints
    to_finish: Ints
    """The guests that would complete a row."""
    chapel: Ints
    party: Ints


class Outlook(Struct):
    """The parts of a move's worth that stay the same all turn, whatever is rerolled."""

    services: list[Ints] = array(SERVICES)
    spending: Ints
    """What the face-up card takes off any service."""
    money: Ints
    sides: list[Side] = array(2)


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
    """By card, for a move that helps in an open contest. It is 0 for a goal."""
    outlook: Outlook
    ticket: int
    """The mind that has the same is the one that the outlook is for."""
    planner: Address
    """A kernel that chooses instead, for rules that need it. The rest is for that."""
    goals: Goals
    nudge: Short
    """The least that one must gain."""
    keep: Short
    """What a die must do for the goals, so as not to be rerolled."""
    poor: Short
    mean_face: list[Short] = array(3)
    offers: Address
    """0 for rules in which no card is played or bought."""
    heeded: int
    """A bit for each card with a modifier."""
    dollar_saved: Short


def price_the_sheet(rules: Any, **percentages: float) -> tuple[Memory, Memory]:
    """The prices, and the goals."""
    taste = {name: value / 100 for name, value in percentages.items()}
    heart_cash = fmean(rules.happiness.cash)

    def reward(rows: Any, dollar: float) -> float:
        return fmean(row.points + dollar * (row.cash + heart_cash) for row in rows)

    dollar = dollar_gained(rules)
    row_width = fmean(row.pink + row.blue for row in rules.chapel.rows)
    chapel_row = reward(rules.chapel.rows, dollar)
    completing = np.array([dollar * (service.cash + heart_cash) for _, service in rules.services])
    party = np.array([reward([row], dollar) / row.circles for _, row in rules.party])
    party_size = np.array([row.circles for _, row in rules.party])
    card_heart = dollar * heart_cash * rules.options.in_law_pays
    goals, appraiser = [card for card in rules.in_play if is_goal(card)], Appraiser(rules)

    def stake_prices(card: Any) -> dict[str, float]:
        times = ROUNDS_OF_INCOME if card.each_round else 1
        usual = {"reward": card_heart, "cash": dollar * times, "points": 1, "penalty": CROSSED_HEART}
        return usual | {"rerolls": REROLL * times, "nudges": NUDGE * times, "fine": DOLLAR, "lose_points": 1}

    def at_stake(card: Any) -> float:
        total = appraiser.of_card(card) if card.measure else 0.0
        for stake, price in stake_prices(card).items():  # not sum(), whose rounding differs between Pythons
            total += (fixed_stake(card, stake) or 0) * price
        return total

    stakes = [0 if card in goals else at_stake(card) for card in rules.deck]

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
    dearest = max([dearest, *(abs(taste["card"] * at_stake(card)) for card in goals)])
    prices, scale = allocate(Prices), min(40, DEAREST / max(dearest, 1))
    for name, price in points.items():
        prices[name] = np.rint(price * scale)
    prices["row_width"] = round(row_width / 2)
    prices["poor"], prices["dollar_saved"] = percentages["poor"], round(scale * DOLLAR_IN_HAND)
    for place, card in enumerate(rules.held_cards):
        if any(ability.trigger is Trigger.ALWAYS for ability in card.abilities):
            prices["heeded"] |= 1 << place
    prices["nudge"], prices["keep"] = max(round(scale * NUDGE / 2), 1), round(scale * REROLL)
    prices["mean_face"] = [math.ceil(fmean(getattr(rules.dice, colour))) for colour in COLOURS]
    units = [{stake: scale * taste["card"] * price for stake, price in stake_prices(card).items()} for card in goals]
    return prices, pack_goals(rules, Units(units, scale * taste["card"]))
