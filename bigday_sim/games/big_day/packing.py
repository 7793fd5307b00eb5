"""From a checked rules file to the tables that the kernels read."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, allocate
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.model import BigDayModel, ChapelRow, InLawCard, Row, same_name


def pack(model: BigDayModel, players: int) -> Memory:
    memory = allocate(state.Rules)
    rules, options = memory[0], model.options
    if isinstance(options.start_money, tuple) and len(options.start_money) < players:
        raise InputError(
            f"options.start_money lists {len(options.start_money)} seats, but {players} play; add the rest."
        )
    rules["start_money"][:players] = np.atleast_1d(options.start_money)[:players]
    rules["reroll_every"], rules["max_rounds"] = options.reroll_every, options.max_rounds
    rules["in_law_pays"] = options.in_law_pays
    rules["all_tied_rewards"] = options.all_tied != "nothing"
    rules["all_tied_punishes"] = options.all_tied == "both"
    rules["rounds_up"] = options.money_rounding == "up"
    rules["exact_halves"] = options.money_rounding == "exact"

    rules["hearts"] = len(model.happiness.cash)
    _fill(rules["heart_cash"], np.cumsum([0, *model.happiness.cash]))
    for index, (_, service) in enumerate(model.services):
        colour = state.COLOURS.index(service.colour)
        rules["service_colour"][index], rules["service_cash"][index] = colour, service.cash
        rules["services_of"][colour] |= 1 << index
    for side, (_, row) in enumerate(model.party):
        rules["party"][side] = row.circles, row.points, row.cash
        circles = [getattr(chapel_row, state.COLOURS[side]) for chapel_row in model.chapel.rows]
        _pack_rows(rules["chapel"][side], circles, model.chapel.rows)
    _pack_rows(rules["money"], [row.circles for row in model.money.rows], model.money.rows)
    _pack_deck(rules["deck"], model.cards)
    return memory


def _fill(table: Memory, values: Any) -> None:
    """The last value repeats to the end of the table."""
    table[:], table[: len(values)] = values[-1], values


def _pack_rows(packed: Any, circles: list[int], rows: Sequence[Row | ChapelRow]) -> None:
    packed["circles"] = sum(circles)
    _fill(packed["next_end"], [*np.cumsum(circles), state.NEVER])
    _fill(packed["points"], np.cumsum([0, *(row.points for row in rows)]))
    _fill(packed["next_cash"], [*(row.cash for row in rows), 0])


def _pack_deck(deck: Any, cards: Sequence[InLawCard]) -> None:
    copies = [(card, copy) for card in cards for copy in range(card.copies)]
    deck["size"] = len(copies)
    for index, (card, copy) in enumerate(copies):
        for field, names in ("measures", measures.COMMON), ("rare_measures", measures.RARE):
            deck[field][index] = sum(1 << bit for bit, name in enumerate(names) if name in card.measure)
        deck["sign"][index] = 1 if card.wants == "most" else -1
        deck["goal"][index] = state.NO_GOAL if card.goal is None else card.goal
        for field in "reward", "cash", "points", "penalty":
            deck[field][index] = getattr(card, field)
        deck["name_hash"][index] = int.from_bytes(sha256(f"{same_name(card.name)}#{copy}".encode()).digest()[:4])
