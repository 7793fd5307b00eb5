"""What has been learned for one number of players, and the file that holds it."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from bigday_agents.any_game.cards import OF_A_CARD, Identity, likeness
from bigday_agents.any_game.glimpses import MOST_SEAT_FIELDS
from bigday_agents.any_game.inputs import Encoding, Inputs, Span
from bigday_agents.any_game.network import UNITS, new_rows
from bigday_agents.any_game.player import Manner, Tables
from bigday_sim.compiler.layout import Memory

FORMAT, BOT = 2, "adept"
STORED = np.dtype("<f2")
LARGEST_WEIGHT, MOST_ROWS_OF_A_NUMBER = 60_000, 256


@dataclass(frozen=True, eq=False)
class Weights:
    rules: Sequence[str]
    """Digests of the rules that were learned."""
    games: int
    encoding: Encoding
    manner: Manner
    cards: Sequence[Identity]
    names: Sequence[str]
    value: Memory
    """(weight, unit), in the order of `names`, as is the next."""
    glance: Memory | None
    """None for a game that never had so many moves as to need it."""

    def arranged(self, network: Memory, inputs: Inputs) -> Memory:
        """One of the networks, in the order of other inputs' names. A card that was not learned is taken for a blend of
        those that were, and any other weight that is missing is 0."""
        places, known = {name: place for place, name in enumerate(self.names)}, {card.name for card in self.cards}
        blends = {name: likeness(card, self.cards) for name, card in inputs.cards.items() if name not in known}
        rows = np.zeros((len(inputs.names), UNITS), np.float32)
        for row, name in zip(rows, inputs.names, strict=True):
            if name in places:
                row[:] = network[places[name]]
            elif OF_A_CARD in name:
                place, _, card = name.rpartition(OF_A_CARD)
                for other, share in blends.get(card, {}).items():
                    if (source := places.get(f"{place}{OF_A_CARD}{other}")) is not None:
                        row += np.float32(share) * network[source]
        return rows

    def tables(self, inputs: Inputs) -> Tables:
        glance = None if self.glance is None else _table_of(inputs, self.arranged(self.glance, inputs))
        return Tables(_table_of(inputs, self.arranged(self.value, inputs)), glance)


def _table_of(inputs: Inputs, weights: Memory) -> Memory:
    table = new_rows(inputs.matrix.shape[0])
    table[:] = inputs.matrix @ weights
    return table


Finite = Annotated[float, Field(allow_inf_nan=False)]


class Entry(BaseModel):
    rules: list[str]
    games: int
    spans: dict[str, Span]
    seat_fields: list[str] = Field(max_length=MOST_SEAT_FIELDS)
    point_worth: Finite
    surprise: Finite
    plays_by_glance: bool
    patience: int = Field(ge=0, lt=2**31)
    cards: dict[str, dict[str, Finite]]
    names: list[str]
    value: str
    glance: str | None


class File(BaseModel):
    format: Literal[2]
    bot: Literal["adept"]
    game: str
    players: dict[int, Entry]


def encode(game: str, tables: Mapping[int, Weights]) -> bytes:
    def text(network: Memory) -> str:
        return b64encode(network.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT).astype(STORED).tobytes()).decode()

    entries = {
        players: Entry(
            rules=list(weights.rules),
            games=weights.games,
            spans=dict(weights.encoding.spans),
            seat_fields=list(weights.encoding.seat_fields),
            **vars(weights.manner),
            cards={card.name: dict(card.traits) for card in weights.cards},
            names=list(weights.names),
            value=text(weights.value),
            glance=None if weights.glance is None else text(weights.glance),
        )
        for players, weights in tables.items()
    }
    return File(format=2, bot="adept", game=game, players=entries).model_dump_json().encode()


@lru_cache(maxsize=32)
def format_of(content: bytes) -> object:
    try:
        return json.loads(content)["format"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


@lru_cache(maxsize=32)
def decode(game: str, content: bytes) -> dict[int, Weights]:
    """Raises ValueError for anything but what `encode` wrote for this game."""
    file = File.model_validate_json(content)
    if file.game != game:
        raise ValueError
    return {players: _weights_in(entry) for players, entry in file.players.items()}


def _weights_in(entry: Entry) -> Weights:
    def network(text: str) -> Memory:
        rows = np.frombuffer(b64decode(text, validate=True), STORED).reshape(len(entry.names), UNITS)
        if not np.isfinite(rows).all():
            raise ValueError
        return rows.astype(np.float32)

    if not all(map(_is_sound, entry.spans.values())):
        raise ValueError
    return Weights(
        entry.rules,
        entry.games,
        Encoding(entry.spans, entry.seat_fields),
        Manner(entry.point_worth, entry.patience, entry.surprise, entry.plays_by_glance),
        [Identity(name, traits) for name, traits in entry.cards.items()],
        entry.names,
        network(entry.value),
        None if entry.glance is None else network(entry.glance),
    )


def _is_sound(span: Span) -> bool:
    """Compiled code finds rows by these numbers, without checking them."""
    if not (0 <= span.shift <= 17 and span.low <= 0 <= span.high):
        return False
    step = 1 << span.shift
    return span.low % step == span.high % step == 0 and span.high - span.low <= MOST_ROWS_OF_A_NUMBER * step
