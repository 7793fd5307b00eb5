"""A user's game as Python bots, NumPy bots and people see it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, allocate, duplicate
from bigday_sim.compiler.native import KernelError
from bigday_sim.core.luck import Luck
from bigday_sim.core.positions import Positions
from bigday_sim.core.scalar.text import ScalarView
from bigday_sim.core.view import Move
from bigday_sim.kit.card_state import Zone, sees
from bigday_sim.kit.declarations import BELIEFS, Declared, ZonePlace


class KitView(ScalarView):
    """A zone is a list of its cards' names. A card or a number that is secret is None."""

    @property
    def blanked_for(self) -> int | None:
        """The seat that it is seen by, or None if it shows everything."""
        fields = self.game_fields
        return int(fields["blanked_for"]) if self.game_setup.game.mechanics.hide and fields["is_blanked"] else None

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self.rules.move_list.named(move.id, self.rules) for move in super().moves)

    @property
    def scores(self) -> tuple[Any, ...]:
        """Until the game is over they count only what can be seen, and are None if they cannot be told from that."""
        try:
            return super().scores
        except KernelError:
            if self.blanked_for is None:
                raise
            return (None,) * self.players

    @property
    def rounds(self) -> int:
        return int(self.game_fields["rounds"])

    def imagine(self, rng: np.random.Generator) -> Self:
        """One way that the secrets could be, drawn at random."""
        if self.blanked_for is None:
            return self
        state, luck = self._alone(), allocate(Luck)
        luck["key"] = rng.integers(2**32, size=(2, 1))
        self.game_setup.kernel("redeal")(state, self.game_setup.packed, luck)
        return type(self)(self.game_setup, state, self.block_lane)

    def known_in(self, zone: str, seat: int | None = None) -> list[str]:
        """The names of the cards that the viewer knows to be in a zone. Give the `seat` for one that is by seat."""
        place = self._zone_named(zone, seat)
        belief = self._belief(place)
        return self._names(place.of(self.game_fields)["counts"] if belief is None else belief["known"])

    def maybe_in(self, zone: str, seat: int | None = None) -> list[str]:
        """The cards from which the rest of the zone's come: those that may be there, for all that the viewer knows."""
        belief = self._belief(self._zone_named(zone, seat))
        return [] if belief is None else self._names(belief["maybe"])

    def _zone_named(self, name: str, seat: int | None) -> ZonePlace:
        places = [place for place in self.rules.game_fields.zones if (place.seat or 0) < self.players]
        for place in places:
            if (place.name, place.seat) == (name, seat):
                return place
        wanted = ZonePlace(name, seat, 0)
        raise InputError(f"There is no zone '{wanted}'; the zones are: {', '.join(map(str, places))}.")

    def _belief(self, place: ZonePlace) -> Memory | None:
        """None for a zone that is in sight."""
        zone = place.of(self.game_fields)
        if self.blanked_for is None or not zone["hidden"]:
            return None
        return self.game_fields[BELIEFS][max(self.blanked_for, 0), zone["slot"]]["cards"]

    def _names(self, counts: Memory) -> list[str]:
        return [card.name for card, count in zip(self.rules.deck, counts, strict=False) for _ in range(count)]

    def after_event(self, values: Sequence[int]) -> Self:
        if (seat := self.blanked_for) is None:
            return super().after_event(values)
        return self.imagine(np.random.default_rng(0)).after_event(values).seen_by(seat)

    @cached_property
    def block_outcome(self) -> Memory:
        if self.blanked_for is None:
            return super().block_outcome
        return ScalarView(self.game_setup, self._alone(), self.block_lane).block_outcome

    def _alone(self) -> Memory:
        """With this game in every lane, so that no other can fail for it."""
        state = duplicate(self.block_state)
        state["games"][0], state["live"][0] = self.game_fields, np.arange(state["live"].shape[1]) == self.block_lane
        return state

    def field_value(self, name: str) -> Any:
        declared, value = self.rules.game_fields.declared.get(name), self.game_fields[name]
        if not declared:
            return value.tolist()
        if declared.by_seat:
            return [self._shown(declared, seat, value[seat]) for seat in range(self.players)]
        return self._shown(declared, 0, value)

    def _shown(self, declared: Declared, owner: int, value: Any) -> Any:
        is_seen = self.blanked_for is None or sees(declared.viewers(owner), self.blanked_for)
        if declared.kind is not Zone:
            return (value if is_seen else np.full(value.shape, None)).tolist()
        return self._names(value["counts"]) if is_seen else [None] * int(value["size"])


def observe(positions: Positions) -> dict[str, Memory]:
    """The seat to move, and the game's own fields, in seat order. What is secret is 0."""
    fields, arrays = positions.rules.game_fields, {"seat": positions.read_field("games", "seat")}
    for name in fields.names:
        values, declared = positions.read_field("games", name), fields.declared.get(name)
        values = values[:, : positions.players] if declared and declared.by_seat else values
        if declared and declared.kind is Zone:
            counts = values["counts"][..., : len(positions.rules.deck)] * (values["hidden"] == 0)[..., np.newaxis]
            arrays |= {name: counts, f"{name}_size": values["size"]}
        elif not values.dtype.names:
            arrays[name] = values
    return arrays
