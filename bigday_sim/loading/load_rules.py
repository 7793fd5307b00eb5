"""Rules with their game, which a file or an argument names."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError, plain, warn
from bigday_sim.base.files import read_text
from bigday_sim.core.game import Game
from bigday_sim.loading import registry
from bigday_sim.rules.card_files import Cards
from bigday_sim.rules.document import Rules, default_rules

RulesLike: TypeAlias = Rules | str | PathLike[str] | None


def load_rules(
    rules: RulesLike = None,
    game: str | Game | None = None,
    changes: Mapping[str, Any] | None = None,
    cards: Cards | None = None,
) -> Rules:
    """The rules in a file, or else the game's default rules, with the deck in `cards` and any `changes`."""
    given = rules
    if rules is None:
        rules = default_rules(registry.find_game(game or registry.DEFAULT_GAME))
    elif isinstance(rules, Rules):
        _game_for(rules.game.name, game or rules.game, rules.source)
    elif not isinstance(rules, str | PathLike):
        raise InputError(f"rules must be a path or what load_rules gave, not a {type(rules).__name__}; try `changes`.")
    else:
        rules = rules_from(read_text(Path(rules)), str(rules), game)
        rules.given_as = ["--rules", rules.source]
    loaded = (rules if cards is None or (isinstance(cards, str) and not cards) else rules.with_cards(cards)).changed(
        changes or {}
    )
    for warning in () if loaded is given else loaded.warnings():
        warn(warning)
    return loaded


def rules_from(content: str | dict[str, Any], source: str, game: str | Game | None) -> Rules:
    return Rules(content, source, lambda named: _game_for(named, game, source))


def _game_for(named: object, asked: str | Game | None, source: str) -> Game:
    try:
        game = registry.find_game(asked) if asked else registry.installed_game(str(named or registry.DEFAULT_GAME))
    except InputError as error:
        raise error if asked else InputError(f"{source}: {error}") from None
    if named is not None and plain(str(named)) != plain(game.name):
        raise InputError(f"{source} is for the game {named!r}, not {game.name!r}; change --game or the file.")
    return game
