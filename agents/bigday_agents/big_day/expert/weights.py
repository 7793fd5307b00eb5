"""The weights file: a network for each number of players, and the rules that they were learned on."""

import json
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bigday_agents.big_day.expert.features import MAX_STAKES
from bigday_agents.big_day.expert.lookahead import Lookahead
from bigday_agents.big_day.expert.network import Network
from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes
from bigday_sim.compiler.layout import Memory, allocate, layout_of
from bigday_sim.core.game import Setup
from bigday_sim.core.parameters import Value
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.games.big_day.state import STAKES

WEIGHTS_FORMAT = 1
Weights: TypeAlias = dict[str, Memory]
SHIPPED = Path(str(files(__package__).joinpath("default-weights.json")))


class WeightsFile(NamedTuple):
    rules: dict[str, Any]
    networks: dict[int, Weights]


def encode(setups: list[Setup], networks: list[Weights], about: dict[str, Any]) -> bytes:
    stored = {
        str(setup.players): {
            name: np.vectorize(lambda x: float(f"{x:.5g}"))(values).tolist() for name, values in each.items()
        }
        for setup, each in zip(setups, networks, strict=True)
    }
    rules = setups[0].rules.model_dump(mode="json")
    return json.dumps(
        {"format": WEIGHTS_FORMAT, **about, "rules": rules, "networks": stored}, separators=(",", ":")
    ).encode()


def read_weights(path: Path) -> WeightsFile:
    try:
        return _decode(read_bytes(path, limit=5_000_000))
    except InputError as error:
        raise InputError(f"expert's weights: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise InputError(
            f"{path} is not a weights file of format {WEIGHTS_FORMAT}; `bigday-sim train` makes one."
        ) from None


@lru_cache(maxsize=4)
def _decode(content: bytes) -> WeightsFile:
    stored, layout = json.loads(content), layout_of(Network).dtype
    networks = {
        int(players): {
            name: np.array(network[name], np.float64).reshape(layout[name].shape) for name in layout.names or ()
        }
        for players, network in stored["networks"].items()
    }
    sane = all((np.abs(values) < 1e4).all() for network in networks.values() for values in network.values())
    if stored["format"] != WEIGHTS_FORMAT or not sane:
        raise ValueError
    return WeightsFile(dict(stored["rules"]), networks)


def find_weights(setup: Setup, values: Mapping[str, Value]) -> tuple[WeightsFile, Weights]:
    path = Path(str(values["weights"]) or SHIPPED)
    found = read_weights(path)
    if setup.players not in found.networks:
        counts = ", ".join(map(str, found.networks))
        raise InputError(f"{path} has weights for {counts} players; train it with --players {setup.players}.")
    return found, found.networks[setup.players]


def other_rules(setup: Setup, values: Mapping[str, Value]) -> str | None:
    learned_on, rules = find_weights(setup, values)[0].rules, setup.rules.model_dump(mode="json")
    warnings = []
    if differing := [section for section in rules | learned_on if rules.get(section) != learned_on.get(section)]:
        warnings.append(
            f"expert's weights are for other rules (they differ in {', '.join(differing)}), so it may play "
            "below its best; `bigday-sim train` learns these."
        )
    if unseen := _unseen(setup.rules):
        warnings.append(f"expert plays legally, but even when trained it takes no account of {', '.join(unseen)}.")
    return " ".join(warnings) or None


def _unseen(rules: Any) -> list[str]:
    cards = rules.in_play
    features = {
        "objectives": rules.objectives,
        "formula cards before they are face up": any(not card.is_simple_sum for card in rules.deck),
        "stakes that are formulas": any(isinstance(getattr(card, key), str) for card in cards for key in STAKES),
        "abilities": rules.held_cards,
        "nudges": any(card.nudges for card in cards),
        "the rerolls or income that a card gives": any(card.rerolls or card.each_round for card in cards),
        "fines or lost points": any(card.fine or card.lose_points for card in cards),
        "the dice's own faces": rules.dice.model_dump(),
    }
    return [name for name, is_used in features.items() if is_used]


def prepare_workspace(instance: BotInstance) -> Memory:
    return new_workspace(instance.setup, find_weights(instance.setup, instance.bot.values)[1])


def new_workspace(setup: Setup, weights: Weights) -> Memory:
    rules: Any = setup.rules
    workspace = allocate(Lookahead)
    for name, values in weights.items():
        workspace["network"][name] = values
    heart = 1 + fmean(rules.happiness.cash) * rules.options.in_law_pays
    fixed = ({key: value for key, value in card if isinstance(value, int)} for card in rules.deck)
    stakes = [card.get("reward", 1) * heart + card.get("cash", 0) + card.get("points", 0) for card in fixed]
    workspace["field"]["stakes"][0, : len(stakes)] = np.clip(np.rint(stakes), -MAX_STAKES, MAX_STAKES)
    return workspace
