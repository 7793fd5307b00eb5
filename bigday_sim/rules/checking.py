"""From the values of a rules file to the game's model of them, at each size of table."""

import json
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from bigday_sim.core.game import Game
from bigday_sim.rules import table_sizes
from bigday_sim.rules.faults import Fault, RulesError, faults_in
from bigday_sim.rules.model import Section
from bigday_sim.rules.table_sizes import Values, as_table, players_in_words


def checked_models(values: Values, game: Game, source: str, accepted: Container[str]) -> dict[int, Any]:
    """Sizes whose rules are the same share one model. A fault that not every size has says which do."""
    by_size, faults = table_sizes.split(values, game.players, game.model.per_seat)
    if faults:
        raise RulesError(source, faults)
    models: dict[int, Any] = {}
    sizes_at_fault: dict[Fault, list[int]] = {}
    for sizes, plain_values in _alike(by_size) if by_size else [(list(game.players), values)]:
        try:
            model = game.model.model_validate(_with_known_cards(plain_values, game), context=accepted)
        except ValidationError as error:
            for fault in faults_in(error, plain_values):
                sizes_at_fault.setdefault(fault, []).extend(sizes)
        else:
            models |= dict.fromkeys(sizes, next((other for other in models.values() if other == model), model))
    for fault, sizes in sizes_at_fault.items():
        is_everywhere = set(sizes) == set(game.players)
        faults.append(fault if is_everywhere else fault._replace(where=f"with {players_in_words(sorted(set(sizes)))}"))
    if faults:
        raise RulesError(source, faults)
    return {size: models[size] for size in game.players}


def _alike(by_size: dict[int, Values]) -> list[tuple[list[int], Values]]:
    """Sizes with the same values, which need only be checked once. `repr` tells `true` from 1, as `==` does not."""
    groups: dict[str, list[int]] = {}
    for size, values in by_size.items():
        groups.setdefault(repr(values), []).append(size)
    return [(sizes, by_size[sizes[0]]) for sizes in groups.values()]


def _with_known_cards(values: Values, game: Game) -> Values:
    """A search checks thousands of decks that differ in one card, so a card that was valid is not checked again."""
    if not game.model.card_columns or not isinstance(values.get("cards"), list):
        return values
    cards = list(values["cards"])
    for index, card in enumerate(cards):
        with suppress(TypeError, ValidationError):  # The whole model then tells what is wrong with it.
            cards[index] = _valid_card(game.model.card_columns.card, json.dumps(card))
    return values | {"cards": cards}


@lru_cache(maxsize=4096)
def _valid_card(model: type[Section], card: str) -> Section:
    return model.model_validate(json.loads(card))


def checked_card(card: Values, game: Game, source: str, accepted: Container[str] = ()) -> Values:
    decks, faults = table_sizes.split({"cards": [card]}, game.players, ())
    if faults:
        raise RulesError(source, faults)
    versions = {size: deck["cards"][0] for size, deck in decks.items()} or {game.players[0]: card}
    try:
        models = {
            size: game.model.card_columns.card.model_validate(each, context=accepted) for size, each in versions.items()
        }
    except ValidationError as error:
        raise RulesError(source, faults_in(error, card, ("cards", str(card.get("name", 0))))) from None
    copies = as_table({size: model.copies for size, model in models.items()})
    return models[game.players[0]].model_dump(mode="json") | {"copies": copies}
