"""Rules with their game, which a file or an argument names."""

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from bigday_sim.base.errors import InputError, mapping, plain, warn
from bigday_sim.base.files import read_text
from bigday_sim.core.game import Game
from bigday_sim.loading import registry
from bigday_sim.rules.card_files import Card, Cards, read_cards, source_name
from bigday_sim.rules.document import Rules, default_rules, with_every_key
from bigday_sim.rules.keys import resolve, set_value
from bigday_sim.rules.model import AS_STORED

RulesLike: TypeAlias = Rules | str | PathLike[str] | None


class WithNewCards(NamedTuple):
    rules: Rules
    """With the new cards at the end of the deck, and every change."""
    without: Rules
    """Without the new cards, and without the changes to them."""
    new_cards: list[Card]
    """As `rules` store them, so at their new values."""
    changes_to_new_cards: dict[str, Any]


def load_rules(
    rules: RulesLike = None,
    game: str | Game | None = None,
    changes: Mapping[str, Any] | None = None,
    cards: Cards | None = None,
) -> Rules:
    """The rules in a file, or else the game's default rules, with the deck in `cards` and any `changes`."""
    loaded = _unchanged(rules, game, cards).changed(changes or {})
    for warning in () if loaded is rules else loaded.warnings():
        warn(warning)
    return loaded


def load_with_new_cards(
    rules: RulesLike = None,
    game: str | Game | None = None,
    changes: Mapping[str, Any] | None = None,
    cards: Cards | None = None,
    add: Iterable[Cards | Mapping[str, Any]] = (),
) -> WithNewCards:
    """As `load_rules`, with the cards of each file, table or dict in `add` at the end of the deck.

    `changes` may name those cards. They are checked only afterwards, as part of the whole deck. A card that the deck
    already has, just as it is, is not new."""
    base, changes = _unchanged(rules, game, cards), mapping("changes", changes, '{"cards.Cake.points": 3}')
    sources = [[each] if isinstance(each, Mapping) else each for each in add]
    source = " and ".join(dict.fromkeys(map(source_name, sources)))
    # With no changes to come, a fault is better told at once, with its row.
    given = [card for each in sources for card in read_cards(each, base.game, checks_values=not changes)]
    new = base.new_cards(given, source)
    _, to_new = changes_to_new_cards(base, new, changes)
    without = base.changed({key: value for key, value in changes.items() if key not in to_new})
    whole = without.with_added(new, source, to_new)
    for warning in () if whole is rules else whole.warnings():
        warn(warning)
    return WithNewCards(whole, without, whole.stored_values()["cards"][-len(new) :] if new else [], to_new)


def changes_to_new_cards(base: Rules, new: list[Card], changes: Mapping[str, Any]) -> tuple[list[Card], dict[str, Any]]:
    """The cards after the changes, still unchecked, and those of the changes that were for them."""
    if not (new and changes):
        return new, {}
    values = base.to_dict()
    first_new, found = len(values["cards"]), {}
    values["cards"] += [with_every_key(card, base.game) for card in new]
    for key, value in changes.items():
        match resolve(values, key, base.model.per_seat):
            case ["cards"]:  # The new cards join the deck that this gives.
                kept = values["cards"][first_new:]
                set_value(values, key, value, base.game)
                first_new, values["cards"] = len(values["cards"]), values["cards"] + kept
                continue
            case ["cards", int(index), *_] if index >= first_new:
                found[key] = value
        set_value(values, key, value, base.game)  # A later change may use a name that this one gives.
    return values["cards"][first_new:], found


def game_of(rules: RulesLike, game: str | Game | None) -> Game:
    return _unchanged(rules, game, None).game


def _unchanged(rules: RulesLike, game: str | Game | None, cards: Cards | None) -> Rules:
    if rules is None:
        rules = default_rules(registry.find_game(game or registry.DEFAULT_GAME))
    elif isinstance(rules, Rules):
        _game_for(rules.game.name, game or rules.game, rules.source)
    elif isinstance(rules, str | PathLike):
        source = str(rules)
        rules = Rules(read_text(Path(rules)), source, partial(_game_for, asked=game, source=source))
        rules.given_as = ["--rules", source]
    else:
        raise InputError(f"rules must be a path or what load_rules gave, not a {type(rules).__name__}; try `changes`.")
    return rules if cards is None or (isinstance(cards, str) and not cards) else rules.with_cards(cards)


def rules_from(content: str | dict[str, Any], source: str, game: str | Game | None) -> Rules:
    """Rules that were stored. They open as they were played, even with a formula that a file could not have today."""
    return Rules(content, source, partial(_game_for, asked=game, source=source), accepted=AS_STORED)


def _game_for(named: object, asked: str | Game | None, source: str) -> Game:
    try:
        game = registry.find_game(asked) if asked else registry.installed_game(str(named or registry.DEFAULT_GAME))
    except InputError as error:
        raise error if asked else InputError(f"{source}: {error}") from None
    if named is not None and plain(str(named)) != plain(game.name):
        raise InputError(f"{source} is for the game {named!r}, not {game.name!r}; change --game or the file.")
    return game
