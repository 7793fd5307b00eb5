"""The weights file: for each number of players, the networks, and the rules that they were learned on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np

from bigday_agents.learning.features import Encoding, Features, Layers
from bigday_agents.learning.log import MOST_INPUTS
from bigday_agents.learning.network import GROUP
from bigday_sim.compiler.layout import Memory

FORMAT, BOT = 1, "adept"
OPTIONAL = ("encoding", "has_stale_chances", "leanings", "topics")
"""A file leaves these keys out where they are empty or false."""
NO_EFFECT = ("name", "text")
Leanings = Mapping[str, Memory]
"""By a card's digest, with the card that matters most first: what is added to the last layer of the policy."""


@dataclass(frozen=True, eq=False)
class Weights:
    rules: tuple[str, ...]
    """Digests, from `digest_of`."""
    games: int
    """Of self-play, in all."""
    policy: Layers
    critic: Layers
    """It is needed only to learn more."""
    chances: Layers | None
    styles: Mapping[str, Layers] = field(default_factory=dict)
    encoding: Encoding = ()
    has_stale_chances: bool = False
    """Whether `chances` was learned on other rules. Few studies need it, so it is learned again only on demand."""
    leanings: Leanings = field(default_factory=dict)
    topics: tuple[str, ...] = ()
    """The names of the policy's last prices. `Features` explains them."""

    def with_topics(self, topics: tuple[str, ...]) -> "Weights":
        """It keeps what was learned about any of them."""
        usual = self.policy[1].shape[1] - len(self.topics)

        def rearranged(last: Memory) -> Memory:
            known, nothing = dict(zip(self.topics, last.T[usual:], strict=True)), np.zeros_like(last[:, 0])
            return np.column_stack([last[:, :usual], *(known.get(name, nothing) for name in topics)])

        return replace(
            self,
            policy=(self.policy[0], rearranged(self.policy[1])),
            styles={style: (first, rearranged(last)) for style, (first, last) in self.styles.items()},
            leanings={card: rearranged(last) for card, last in self.leanings.items()},
            topics=topics,
        )

    def policy_for(self, rules: Any, style: str = "") -> Layers:
        return leaning(self.styles[style] if style else self.policy, self.leanings, rules)


def leaning(policy: Layers, leanings: Leanings, rules: Any) -> Layers:
    """Of the cards in these rules, only the one that matters most counts, since two plans do not add up to one."""
    first, last = policy
    for card, change in leanings.items():
        if card in card_digests(rules):
            return first, last + change
    return policy


@lru_cache(maxsize=1024)
def digest_of(rules: Any) -> str:
    """Renaming a card, or changing its text, needs no new learning."""
    values = rules.model_dump(mode="json")
    return _digest(values | {"cards": _cards_in(values)})


@lru_cache(maxsize=1024)
def card_digests(rules: Any) -> frozenset[str]:
    """Cards that differ only in their names and texts count as one."""
    return frozenset(map(_digest, _cards_in(rules.model_dump(mode="json"))))


def _cards_in(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [{key: each for key, each in card.items() if key not in NO_EFFECT} for card in values.get("cards", ())]


def _digest(values: dict[str, Any]) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def encode(features: Features, tables: Mapping[int, Weights]) -> bytes:
    def rounded(values: Memory) -> list[Any]:
        return values.astype(float).round(4).tolist()

    def stored(layers: Layers) -> list[Any]:
        return [rounded(layer) for layer in layers]

    entries = {
        str(players): {name: value for name, value in vars(weights).items() if value or name not in OPTIONAL}
        | {name: stored(layers) for name in ("policy", "critic", "chances") if (layers := getattr(weights, name))}
        | {"styles": {style: stored(layers) for style, layers in weights.styles.items()}}
        | ({"leanings": {card: rounded(each) for card, each in weights.leanings.items()}} if weights.leanings else {})
        for players, weights in tables.items()
    }
    content = {"format": FORMAT, "bot": BOT, "game": features.game, "players": entries}
    return json.dumps(content, separators=(",", ":")).encode()


@lru_cache(maxsize=32)
def encoding_in(content: bytes, players: int) -> Encoding:
    """It raises as `decode` does."""
    try:
        return _encoding(json.loads(content)["players"].get(str(players), {}))
    except (LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError from error


def _encoding(entry: dict[str, Any]) -> Encoding:
    ramps = tuple(
        (str(label), int(low), int(high), bool(rises)) for label, low, high, rises in entry.get("encoding", ())
    )
    if len(ramps) > MOST_INPUTS or not all(-(2**14) < low < high < 2**14 for _, low, high, _ in ramps):
        raise ValueError
    return ramps


@lru_cache(maxsize=32)
def decode(features: Features, content: bytes) -> dict[int, Weights]:
    """The tables that have these features' encoding. Raises ValueError for anything else than what `encode` writes."""

    def layers(stored: Any, inputs: int, hidden: int | None, outputs: int) -> Layers:
        first, second = (np.array(layer, np.float64) for layer in stored)
        shapes = (inputs + 1, hidden or first.shape[1]), (first.shape[1] + 1, outputs)
        if (first.shape, second.shape) != shapes or not all((np.abs(each) < 1e4).all() for each in (first, second)):
            raise ValueError
        return first.astype(np.float32), second.astype(np.float32)

    def topics(entry: Any) -> tuple[str, ...]:
        names = tuple(map(str, entry.get("topics", ())))
        if len(names) % GROUP or len(names) > features.most_topics:
            raise ValueError
        return names

    def policy(stored: Any, entry: Any) -> Layers:
        return layers(stored, features.inputs, features.hidden, features.usual_prices + len(topics(entry)))

    def last_layer(stored: Any, entry: Any) -> Memory:
        values = np.array(stored, np.float64)
        if (
            values.shape != (features.hidden + 1, features.usual_prices + len(topics(entry)))
            or not (np.abs(values) < 1e4).all()
        ):
            raise ValueError
        return values.astype(np.float32)

    try:
        values = json.loads(content)
        if (values["format"], values["bot"], values["game"]) != (FORMAT, BOT, features.game):
            raise ValueError
        return {
            int(players): Weights(
                tuple(map(str, entry["rules"])),
                int(entry["games"]),
                policy(entry["policy"], entry),
                layers(entry["critic"], features.all_inputs, None, 1),
                None if features.encoding else layers(entry["chances"], features.all_inputs, None, 1),
                {style: policy(each, entry) for style, each in entry["styles"].items()},
                features.encoding,
                bool(entry.get("has_stale_chances")),
                {card: last_layer(each, entry) for card, each in entry.get("leanings", {}).items()},
                topics(entry),
            )
            for players, entry in values["players"].items()
            if _encoding(entry) == features.encoding
        }
    except (LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise ValueError from error
