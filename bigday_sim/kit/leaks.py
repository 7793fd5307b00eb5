"""For `check_game`: changes a game's secrets, and looks for anything that changes with them in a seat's sight."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bigday_sim.kit.card_state import sees
from bigday_sim.kit.notation import cards_in, next_draw

OTHER_DEALS = 4


def leak_in(view: Any, values: Sequence[int] | None, rng: np.random.Generator) -> str | None:
    """For a whole position, and the `values` of the chance that comes next, if it does."""
    if view.to_move is not None:
        seen = view.seen_by(view.to_move)
        for other in (seen.imagine(rng) for _ in range(OTHER_DEALS)):
            if other.moves != view.moves:
                return f"the legal moves of seat {view.to_move} depend on what it cannot see"
        return None
    assert values
    for seat in range(view.players):
        for first, second in _secret_outcomes(view, values, seat):
            if told := _differences(first.seen_by(seat), second.seen_by(seat)):
                return (
                    f"a card or a die that seat {seat} cannot see changes {told}, which it can; make that secret too, "
                    "or reveal it with a move"
                )
    return None


def _secret_outcomes(view: Any, values: Sequence[int], seat: int) -> Iterator[tuple[Any, Any]]:
    """Pairs of positions that differ by one card or one die, which is in a place that this seat does not see."""
    real, fields = view.after_event(values), view.rules.game_fields
    if zones := next_draw(view):
        is_secret = not any(sees(zone.viewers, seat) for zone in zones)
        others = [[card] for card in cards_in(view, zones[0]) if is_secret and card != values[0]][:OTHER_DEALS]
    else:
        sides = view.sides_to_roll
        others = [[*values[:die], values[die] % most + 1, *values[die + 1 :]] for die, most in enumerate(sides)]
    for other in map(view.after_event, others):
        mine, theirs = real.seen_by(seat), other.seen_by(seat)
        is_turned_up = any(
            (zone.of(real.game_fields)["counts"] != zone.of(other.game_fields)["counts"]).any()
            for zone in fields.zones
            if sees(zone.viewers, seat)
        )
        is_kept_secret = any(
            mine.field_value(name) == theirs.field_value(name) and real.field_value(name) != other.field_value(name)
            for name in fields.declared
        )
        if is_kept_secret and not (is_turned_up or real.over or other.over):
            yield real, other


def _differences(first: Any, second: Any) -> str:
    names = ["seat", "rounds", *first.rules.game_fields.names]
    return " and ".join(f"`{name}`" for name in names if first.field_value(name) != second.field_value(name))
