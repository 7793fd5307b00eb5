"""What it takes to add a game of your own."""

from bigday_sim.compiler.layout import array
from bigday_sim.core.scalar.state import State, pick, roll
from bigday_sim.kit.declarations import ALL, NOBODY, OWNER, field, per_seat, zone
from bigday_sim.kit.moves import CARD, SEAT
from bigday_sim.kit.simple import simple_game
from bigday_sim.kit.zones import (
    add_card,
    card_at,
    choose_together,
    count,
    draw,
    exchange,
    fill,
    known,
    maybe,
    move_all,
    move_card,
    show_count,
    show_together,
    show_zone,
    total,
)

__all__ = [
    "ALL",
    "CARD",
    "NOBODY",
    "OWNER",
    "SEAT",
    "State",
    "add_card",
    "array",
    "card_at",
    "choose_together",
    "count",
    "draw",
    "exchange",
    "field",
    "fill",
    "known",
    "maybe",
    "move_all",
    "move_card",
    "per_seat",
    "pick",
    "roll",
    "show_count",
    "show_together",
    "show_zone",
    "simple_game",
    "total",
    "zone",
]
