"""For `check_game`: looks for a new deal of the secrets that a seat could rule out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bigday_sim.kit.card_state import sees
from bigday_sim.kit.declarations import ZonePlace

FIRST_DEALS, DEALS = 6, 60


def impossible_deal(before: Any, values: Sequence[int], rng: np.random.Generator) -> str | None:
    """For a whole position, and the `values` of the move or the chance that comes next."""
    after = before.after_event(values)
    for seat in range(0 if after.over else before.players):
        seen = after.seen_by(seat)
        if seen.imagine(rng).seen_by(seat).game_fields.tobytes() != seen.game_fields.tobytes():
            return f"seat {seat} could tell a new deal from the real one; move cards only with the kit's functions"
        if before.to_move is not None and (told := _told_by_a_field(before, after, values, seat, rng)):
            return told
    return None


def _told_by_a_field(before: Any, after: Any, values: Sequence[int], seat: int, rng: np.random.Generator) -> str | None:
    """The move is made in many deals. If a number that it sets for the seat always names a zone's cards, the seat has
    seen that zone."""
    old, new = _numbers_seen(before, seat), _numbers_seen(after, seat)
    changed = [key for key in new if new[key] != old[key]]
    if not changed:
        return None
    worlds = list(_made_in_other_deals(before, values, seat, FIRST_DEALS, rng))
    if all(numbers[key] == new[key] for numbers in (_numbers_seen(each, seat) for each in worlds) for key in changed):
        return None
    worlds = [after, *worlds, *_made_in_other_deals(before, values, seat, DEALS, rng)]
    numbers, seen = [_numbers_seen(world, seat) for world in worlds], after.seen_by(seat)
    for zone in after.rules.game_fields.zones:
        cards = [_cards(world, zone) for world in worlds]
        if sees(zone.viewers, seat) or all(_cards(seen.imagine(rng), zone) == cards[0] for _ in range(FIRST_DEALS)):
            continue
        for name, place in changed:
            told = [each[name, place] for each in numbers]
            # Two outcomes in everyone's sight are a win and a loss, from which a seat can only draw conclusions.
            fewest = 2 if _is_private(after, name) else 3
            if fewest <= len(set(cards)) and len(set(zip(told, cards, strict=True))) == len(set(told)) < len(told) / 2:
                return (
                    f"`{name}` tells seat {seat} what is in {zone}, but a search would still deal other cards there; "
                    "call show_zone(zone, seat) where the seat sees them"
                )
    return None


def _made_in_other_deals(
    before: Any, values: Sequence[int], seat: int, count: int, rng: np.random.Generator
) -> Iterator[Any]:
    seen = before.seen_by(seat)
    for world in (seen.imagine(rng) for _ in range(count)):
        if world.to_move == before.to_move and world.legal_words() and values[0] in (move.id for move in world.moves):
            yield world.after_event(values)


def _numbers_seen(view: Any, seat: int) -> dict[tuple[str, int], Any]:
    """By the name of a field and a place in it. What is secret is 0."""
    fields = view.seen_by(seat).game_fields
    return {
        (name, place): value
        for name in view.rules.game_fields.names
        if not fields[name].dtype.names
        for place, value in enumerate(np.ravel(fields[name]).tolist())
    }


def _cards(view: Any, zone: ZonePlace) -> tuple[int, ...]:
    """Cards with the same columns count as one."""
    alike = view.rules.first_alike()
    return tuple(sorted(np.repeat(alike, zone.of(view.game_fields)["counts"][: len(alike)]).tolist()))


def _is_private(view: Any, name: str) -> bool:
    declared = view.rules.game_fields.declared.get(name)
    return bool(declared) and not sees(declared.viewers(0), -1)
