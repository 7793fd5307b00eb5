"""Names every number of a glimpse that a seat can see. Seats are counted from the one that looks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bigday_agents.any_game.glimpses import GlimpseKernels, glimpse_kernels
from bigday_sim.compiler.layout import Array, Layout, Number, Record, layout_of
from bigday_sim.core.game import Setup
from bigday_sim.core.scalar.lift import LiftedMechanics
from bigday_sim.core.scalar.state import State
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.kit.card_state import EVERYONE, CardState, sees
from bigday_sim.kit.declarations import BELIEFS
from bigday_sim.kit.model import KitModel

SHORT, LONG, FRACTION = range(3)
KINDS = {"int16": SHORT, "int64": LONG, "float64": FRACTION}


@dataclass(frozen=True)
class Place:
    """A part of a glimpse, with its offset in bytes."""

    label: str
    layout: Layout
    offset: int

    def field(self, name: str) -> "Place":
        assert isinstance(self.layout, Record)
        fields: Any = self.layout.dtype.fields
        return Place(f"{self.label}.{name}", dict(self.layout.fields)[name], self.offset + fields[name][1])

    def fields(self) -> dict[str, "Place"]:
        assert isinstance(self.layout, Record)
        return {name: self.field(name) for name, _ in self.layout.fields}

    def item(self, index: int) -> "Place":
        assert isinstance(self.layout, Array)
        item = self.layout.item
        return Place(f"{self.label}.{index}", item, self.offset + index * item.dtype.itemsize)

    @property
    def kind(self) -> int:
        assert isinstance(self.layout, Number)
        return KINDS[self.layout.element]


@dataclass(frozen=True)
class CardCounts:
    """The counts of a zone's cards, or of those that the seat knows to be in it."""

    places: tuple[str, ...]
    """Its own label, and then those of wider places that it is part of, such as all of one seat's zones."""
    offsets: list[int]
    """By card."""


def kernels_of(setup: Setup) -> GlimpseKernels:
    assert isinstance(setup.game.mechanics, LiftedMechanics)
    return glimpse_kernels(setup.game.mechanics.scalar)


def numbers_seen(setup: Setup, seat: int, seat_fields: Sequence[str]) -> Iterator[Place]:
    """All but the counts of cards."""
    summary = _glimpse(setup).field("summary")
    for name, place in summary.fields().items():
        if isinstance(place.layout, Number):
            yield place
        elif name == "scores":
            yield from map(place.item, range(setup.players))
    for index, name in enumerate(seat_fields):
        yield replace(summary.field("seats_named").item(index), label=f"{name} as a seat")
    for place in own_fields(setup).values():
        yield from _numbers_in(place, setup, seat, True)


def own_fields(setup: Setup) -> dict[str, Place]:
    """The game's own, by their labels."""
    fields = _glimpse(setup).field("game").fields()
    harness = layout_of(CardState if _has_zones_or_secrets(setup) else State).dtype.names or ()
    kept = (place for name, place in fields.items() if name == "rounds" or name not in (*harness, BELIEFS))
    return {place.label: place for place in kept}


def cards_seen(setup: Setup, seat: int) -> Iterator[CardCounts]:
    if not isinstance(setup.rules, KitModel):
        return
    game, cards, zones = _glimpse(setup).field("game"), range(len(setup.rules.deck)), setup.rules.game_fields.zones
    slots = [zone for zone in zones if zone.viewers != EVERYONE]
    for zone in zones:
        place, label, wider = game.field(zone.name), zone.name, []
        if zone.seat is not None:
            if zone.seat >= setup.players:
                continue
            owner = (zone.seat - seat) % setup.players
            place, label, wider = place.item(zone.seat), f"{zone.name}.{owner}", [f"the zones of seat {owner}"]
        yield CardCounts((label, *wider), [place.field("counts").item(card).offset for card in cards])
        if setup.has_secrets and not sees(zone.viewers, seat):
            beliefs = game.field(BELIEFS).item(seat).item(slots.index(zone)).field("cards")
            offsets = [beliefs.item(card).field("known").offset for card in cards]
            yield CardCounts((f"known in {label}", *wider), offsets)


def _glimpse(setup: Setup) -> Place:
    return Place("", layout_of(kernels_of(setup).glimpse), 0)


def _has_zones_or_secrets(setup: Setup) -> bool:
    return setup.game.mechanics.hide is not None


def _numbers_in(place: Place, setup: Setup, seat: int, is_outermost: bool) -> Iterator[Place]:
    layout, players = place.layout, setup.players
    if isinstance(layout, Number):
        if layout.element in KINDS:
            yield place
    elif isinstance(layout, Array):
        # Turning an array that is not by seat loses nothing, since the seat is one of the numbers.
        by_seat = layout.length == setup.game.players[-1] or (is_outermost and layout.length in (players, MAX_PLAYERS))
        for index in range(layout.length):
            turned = (index + seat) % players if by_seat and index < players else index
            item = replace(place.item(turned), label=f"{place.label}.{index}")
            yield from _numbers_in(item, setup, seat, False)
    elif layout.name == "Zone" and _has_zones_or_secrets(setup):
        yield place.field("size")
    else:
        for field in place.fields().values():
            yield from _numbers_in(field, setup, seat, False)
