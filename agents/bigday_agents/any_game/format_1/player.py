"""Reads such weights, and prepares the memory with which they play."""

from functools import lru_cache, partial
from typing import Any

from bigday_agents.any_game.format_1.choice import MOST_PARTS, Source, kernels_for
from bigday_agents.any_game.format_1.numbers import numbers_of
from bigday_agents.any_game.player import choose, decider
from bigday_agents.learning.features import Encoding, Features, new_log
from bigday_agents.learning.network import LARGEST, UNIT
from bigday_agents.learning.weights import Weights, decode, encoding_in
from bigday_sim.compiler.layout import Memory, allocate, layout_of
from bigday_sim.compiler.native import native
from bigday_sim.core.game import Game, Kernel, Setup
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.kit.model import KitModel
from bigday_sim.kit.moves import CARD

MOST_PRICES, MOST_WHOLE_MOVES = 256, 128
IN_THE_OPEN, WITH_SECRETS, NOISE_IN_A_LOGIT = 0.02, 0.7, 5
"""The first two are temperatures."""


def weights_in(content: bytes, setup: Setup) -> Weights | None:
    """None if it has none for this many players. Raises ValueError for anything but weights for this game."""
    return decode(_features(setup.game, encoding_in(content, setup.players)), content).get(setup.players)


def seat(instance: BotInstance, weights: Weights) -> Memory:
    """The bot's memory, as a `Decider`."""
    features, noise = _features(instance.setup.game, weights.encoding), int(instance.bot.values["noise"])
    work = features.player(instance, weights.policy, new_log(features.temperature + noise / NOISE_IN_A_LOGIT))
    return decider(int(work["decide"][0]), instance.keep(work))


@lru_cache(maxsize=32)
def _features(game: Game, encoding: Encoding) -> Features:
    prices = _power_of_two(min(len(_price_names(game)), MOST_PRICES), 8)
    workspace, describe, decide = kernels_for(_power_of_two(len(encoding), 32), prices)
    new_workspace = partial(_new_workspace, workspace, decide, encoding)
    temperature = WITH_SECRETS if game.mechanics.hide else IN_THE_OPEN
    return Features(game.name, workspace, new_workspace, describe, choose, [1] * prices, {}, encoding, temperature)


def _power_of_two(count: int, least: int) -> int:
    """So that few sizes of kernel are ever compiled."""
    return max(1 << (count - 1).bit_length(), least)


def _parts(game: Game, move: int, alike: list[int]) -> list[Any]:
    """A move is worth a price for its kind, one for each argument, and one for them together."""
    if not issubclass(game.model, KitModel):
        return [move]
    moves = game.model.move_list
    _, name, values = moves.entries[move]
    is_card = {key: moves.kinds[name][key] is CARD and value < len(alike) for key, value in values.items()}
    arguments = [(name, key, alike[value] if is_card[key] else value) for key, value in values.items()]
    parts = [name, *arguments]
    if len(arguments) > 1 and len(moves) <= MOST_WHOLE_MOVES:
        parts.append(tuple(arguments))
    return parts[:MOST_PARTS]


@lru_cache(maxsize=8)
def _price_names(game: Game) -> dict[Any, int]:
    names = dict.fromkeys(part for move in range(game.mechanics.moves) for part in _parts(game, move, []))
    return {name: price % MOST_PRICES for price, name in enumerate(names)}


def _new_workspace(
    workspace: type, decide: Kernel, encoding: Encoding, instance: BotInstance, explores: bool
) -> Memory:
    work, setup = allocate(workspace), instance.setup
    work["decide"], reader = native(decide).address, work["reader"]
    sources, parts = _tables(setup, encoding)
    reader["code"], reader["blanked"] = setup.code, instance.keep(allocate(setup.game.mechanics.state))
    games, reader["games_offset"] = layout_of(setup.game.mechanics.state).dtype.fields["games"][:2]  # type: ignore[index]
    reader["game_size"], reader["sources"], reader["source_count"] = (
        games.base.itemsize,
        instance.keep(sources),
        len(sources),
    )
    for move, prices in enumerate(parts):
        reader["part_counts"][0, move], reader["parts"][0, move, : len(prices)] = len(prices), prices
    labels = _labels(encoding)
    reader["number_count"] = len(labels)
    work["ramps"][0, : len(encoding)] = [
        (labels[label], low, LARGEST if is_last else UNIT, UNIT / (high - low))
        for label, low, high, is_last in encoding
    ]
    return work


def _labels(encoding: Encoding) -> dict[str, int]:
    return {label: number for number, label in enumerate(dict.fromkeys(ramp[0] for ramp in encoding))}


@lru_cache(maxsize=256)
def _tables(setup: Setup, encoding: Encoding) -> tuple[Memory, list[list[int]]]:
    numbers, game = numbers_of(setup), setup.game
    reads = [(number, read) for label, number in _labels(encoding).items() for read in numbers.get(label, ())]
    sources, alike = (
        allocate(Source, len(reads)),
        setup.rules.first_alike() if isinstance(setup.rules, KitModel) else [],
    )
    for source, (number, read) in zip(sources, reads, strict=True):
        source["number"], source["kind"], source["by_seat"][: setup.players] = number, *read
    prices = _price_names(game)
    return sources, [[prices[part] for part in _parts(game, move, alike)] for move in range(game.mechanics.moves)]
