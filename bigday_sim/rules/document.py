"""Rules files: reading, checking and changing them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.items import AoT

from bigday_sim.base.errors import InputError, mapping, plain
from bigday_sim.base.files import write_atomically, writing
from bigday_sim.core.game import Game, Setup
from bigday_sim.rules.card_files import Card, Cards, read_cards, source_name
from bigday_sim.rules.keys import describe_errors, get_value, one_error, plain_python, set_value
from bigday_sim.rules.model import RULES_FORMAT, all_values, key_name
from bigday_sim.rules.toml_text import inline, parse_toml


class Rules:
    """A checked rules file. It never changes: `changed` gives a new one."""

    def __init__(self, content: str | dict[str, Any], source: str, game: Game | Callable[[object], Game]) -> None:
        """From a file's text, or from its values. `game` may be a function that finds it by the file's `game` key."""
        document = parse_toml(content, source) if isinstance(content, str) else None
        values = plain_python(content) if document is None else document.unwrap()
        self.source, self._text = source, None if document is None else document.as_string()
        named = _pop(values, "game")
        self.game = game if isinstance(game, Game) else game(named)
        _check_format(_pop(values, "format"), source)
        given = {key_name(key) for key in values}
        values |= {key: value for key, value in _default_values(self.game).items() if key not in given}
        try:
            self.model = self.game.model.model_validate(values)
        except ValidationError as error:
            raise one_error(source, describe_errors(error, values)) from None
        self._setups: dict[int, Setup] = {}
        self.given_as: list[str] | None = None
        """The flags that made these rules, where that is known."""

    @property
    def text(self) -> str:
        """As a rules file, with its comments."""
        return tomlkit.dumps(plain_python(self.stored_values())) if self._text is None else self._text

    def save(self, path: str | PathLike[str]) -> None:
        with writing(Path(path)):
            write_atomically(Path(path), self.text.encode())

    def with_values(self, source: str | None = None, **sections: Any) -> "Rules":
        """With whole sections replaced. It is much quicker than `changed`, and drops the comments."""
        return Rules(self.stored_values() | sections, source or self.source, self.game)

    def __getitem__(self, key: str) -> Any:
        """A value by its dotted path, such as `cards.Cake.points`."""
        return get_value(self.to_dict(), key, self.game.model.per_seat)

    def changed(self, changes: Mapping[str, Any]) -> "Rules":
        """These rules with new values at dotted paths. Comments are kept."""
        if not mapping("changes", changes, '{"cards.Cake.points": 3}'):
            return self
        changed = self._edited(changes, self.source.removesuffix(" with changes") + " with changes")
        changed.given_as = self.flags() + set_flags(changes)
        return changed

    def with_cards(self, cards: Cards) -> "Rules":
        """These rules with another deck."""
        changed = self._edited({"cards": read_cards(cards, self.game)}, source_name(cards))
        if isinstance(cards, str | PathLike) and "--set" not in self.flags():
            changed.given_as = [*self.flags(), "--cards", str(cards)]
        return changed

    def with_more_cards(self, path: str | PathLike[str]) -> "Rules":
        return self.with_added(self.new_cards(read_cards(path, self.game), str(path)), str(path))

    def with_added(self, cards: list[Card], source: str) -> "Rules":
        if not cards:
            return self
        cards = [{key: value for key, value in card.items() if value is not None} for card in cards]
        if isinstance(parse_toml(self.text, self.source).get("cards"), AoT):  # adding text keeps the deck's comments
            return Rules(f"{self.text}\n{tomlkit.dumps({'cards': cards})}", source, self.game)
        return self._edited({"cards": self.stored_values()["cards"] + cards}, source)

    def new_cards(self, cards: list[Card], source: str) -> list[Card]:
        """Without those that the deck already has, unchanged, so that a master list can be added as it is."""
        deck = list(map(_effect, self.stored_values().get("cards", ())))
        return [card for card in cards if _effect(self.checked(card, source)) not in deck]

    def checked(self, card: Card, source: str) -> Card:
        """One card on its own, with its defaults filled in."""
        try:
            return self.game.model.card_columns.card.model_validate(card).model_dump(mode="json")
        except ValidationError as error:
            raise one_error(source, describe_errors(error, card, f"cards.{card.get('name', 0)}")) from None

    def _edited(self, changes: Mapping[str, Any], source: str) -> "Rules":
        # Parsing is slow, and serves only to keep a file's comments.
        document = plain_python(self.stored_values()) if self._text is None else parse_toml(self._text, self.source)
        values = self.to_dict()
        for key, value in changes.items():
            set_value(document, values, key, value, self.game)
        return Rules(document if self._text is None else tomlkit.dumps(document), source, self.game)

    def flags(self) -> list[str]:
        """What gives these rules on the command line."""
        return _set_flags(self.differences()) if self.given_as is None else self.given_as

    def to_dict(self) -> dict[str, Any]:
        """Every value, with the defaults filled in."""
        return {"game": self.game.name, "format": RULES_FORMAT, **all_values(self.model)}

    def stored_values(self) -> dict[str, Any]:
        """The same, without optional keys that are not used."""
        return {"game": self.game.name, "format": RULES_FORMAT, **self.model.model_dump(mode="json")}

    def differences(self) -> dict[str, str]:
        """Where these differ from the default rules: dotted keys, each with its value as one line of TOML."""
        defaults = default_rules(self.game).stored_values()
        return {key: inline(value) for key, value in _differences(self.stored_values(), defaults)}

    def for_players(self, players: int) -> Setup:
        self.game.check_players(players)
        if players not in self._setups:
            try:
                self._setups[players] = Setup(self.game, self.model, players)
            except InputError as error:
                raise InputError(f"{self.source}: {error}") from None
        return self._setups[players]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.model)

    def __repr__(self) -> str:
        return f"<Rules of {self.game.title}: {self.source}>"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.game.title)}</b>: {escape(self.source)}</p><pre>{escape(self.text)}</pre>"


def _effect(card: Card) -> Card:
    return card | {"name": plain(card["name"]), "text": ""}


def set_flags(changes: Mapping[str, Any]) -> list[str]:
    return _set_flags({key: inline(plain_python(new)) for key, new in changes.items()})


def _set_flags(values: dict[str, str]) -> list[str]:
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


def _differences(values: dict[str, Any], defaults: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict) and None not in value.values():
            yield from ((f"{key}.{inner}", each) for inner, each in _differences(value, defaults[key]))
        elif value != defaults.get(key):
            yield key, value


@cache
def default_rules(game: Game) -> Rules:
    return Rules(game.default_rules, "the default rules", game)


@cache
def _default_values(game: Game) -> dict[str, Any]:
    values = parse_toml(game.default_rules, game.name).unwrap()
    return {key: value for key, value in values.items() if key not in ("game", "format")}


def _pop(values: dict[str, Any], key: str) -> Any:
    return values.pop(next((written for written in values if key_name(written) == key), key), None)


def _check_format(version: object, source: str) -> None:
    if version is not None and (type(version) is not int or version != RULES_FORMAT):
        raise InputError(
            f"{source}: format is {version!r}, but this bigday-sim reads format {RULES_FORMAT}; "
            "correct the key, or upgrade bigday-sim."
        )
