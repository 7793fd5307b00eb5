"""The weights file: for each number of players, the networks, and the rules that they were learned on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np

from bigday_agents.learning.features import Features, Layers

FORMAT, BOT = 1, "adept"
NO_EFFECT = ("name", "text")


@dataclass(frozen=True)
class Weights:
    rules: tuple[str, ...]
    """Digests, from `digest_of`."""
    games: int
    """Of self-play, in all."""
    policy: Layers
    critic: Layers
    """It is needed only to learn more."""
    chances: Layers
    styles: Mapping[str, Layers] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def digest_of(rules: Any) -> str:
    """Renaming a card, or changing its text, needs no new learning."""
    values = rules.model_dump(mode="json")
    cards = [{key: each for key, each in card.items() if key not in NO_EFFECT} for card in values.get("cards", ())]
    return sha256(json.dumps(values | {"cards": cards}, sort_keys=True).encode()).hexdigest()[:16]


def encode(features: Features, tables: Mapping[int, Weights]) -> bytes:
    def stored(layers: Layers) -> list[Any]:
        return [layer.astype(float).round(4).tolist() for layer in layers]

    entries = {
        str(players): vars(weights)
        | {name: stored(getattr(weights, name)) for name in ("policy", "critic", "chances")}
        | {"styles": {style: stored(layers) for style, layers in weights.styles.items()}}
        for players, weights in tables.items()
    }
    content = {"format": FORMAT, "bot": BOT, "game": features.game, "players": entries}
    return json.dumps(content, separators=(",", ":")).encode()


@lru_cache(maxsize=32)
def decode(features: Features, content: bytes) -> dict[int, Weights]:
    """Raises ValueError for anything else than what `encode` writes."""

    def layers(stored: Any, inputs: int, hidden: int | None, outputs: int) -> Layers:
        first, second = (np.array(layer, np.float64) for layer in stored)
        shapes = (inputs + 1, hidden or first.shape[1]), (first.shape[1] + 1, outputs)
        if (first.shape, second.shape) != shapes or not all((np.abs(each) < 1e4).all() for each in (first, second)):
            raise ValueError
        return first.astype(np.float32), second.astype(np.float32)

    def policy(stored: Any) -> Layers:
        return layers(stored, features.inputs, features.hidden, len(features.sizes))

    try:
        values = json.loads(content)
        if (values["format"], values["bot"], values["game"]) != (FORMAT, BOT, features.game):
            raise ValueError
        return {
            int(players): Weights(
                tuple(map(str, entry["rules"])),
                int(entry["games"]),
                policy(entry["policy"]),
                layers(entry["critic"], features.all_inputs, None, 1),
                layers(entry["chances"], features.all_inputs, None, 1),
                {style: policy(each) for style, each in entry["styles"].items()},
            )
            for players, entry in values["players"].items()
        }
    except (LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError from error
