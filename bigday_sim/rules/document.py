"""Rules files: reading, checking and changing them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.items import AoT, Table

from bigday_sim.base.errors import InputError, mapping, plain
from bigday_sim.base.files import write_atomically, writing
from bigday_sim.core.game import Game, Setup
from bigday_sim.rules import set_words, table_sizes
from bigday_sim.rules.card_files import Card, Cards, read_cards, source_name
from bigday_sim.rules.checking import checked_card, checked_models
from bigday_sim.rules.keys import Step, get_value, plain_python, resolve, set_value
from bigday_sim.rules.model import AS_STORED, RULES_FORMAT, RulesModel, Section, all_values, key_name
from bigday_sim.rules.set_up import set_up_sentences
from bigday_sim.rules.table_sizes import Values, as_table
from bigday_sim.rules.toml_text import for_document, inline, read_toml


class Rules:
    """A checked rules file. It never changes: `changed` gives a new one."""

    def __init__(
        self,
        content: str | Values | RulesModel,
        source: str,
        game: Game | Callable[[object], Game],
        *,
        accepted: Container[str] = (),
        part_of: "Rules | None" = None,
    ) -> None:
        """From a file's text, or from its values. `game` may be a function that finds it by the file's `game` key.

        `accepted` are formulas to take as they are: see `AS_STORED`.
        `at` gives a model that is already checked, and the rules that it is `part_of`."""
        self.source, self._part_of = source, part_of
        toml = read_toml(content, source) if isinstance(content, str) else None
        self._text = None if toml is None else toml.text
        self._models: dict[int, Any]
        if isinstance(content, RulesModel):
            assert isinstance(game, Game)
            self.game, self._models = game, dict.fromkeys(game.players, content)
        else:
            values = plain_python(content) if toml is None else toml.values
            named = _pop(values, "game")
            self.game = game if isinstance(game, Game) else game(named)
            _check_format(_pop(values, "format"), source)
            if toml is not None and any(table_sizes.varying_keys(values)):
                _refuse_dotted_seats(toml.text, self.game, source)
            self._models = checked_models(_with_default_sections(values, self.game), self.game, source, accepted)
        self.model: Any = self._models.get(self.game.usual_players, self._models[self.game.players[0]])
        """Where set-up differs by table size, this is for the game's usual number of players. See `at`."""
        self.varies = any(model is not self.model for model in self._models.values())
        """Whether set-up differs by table size."""
        self.given_as: list[str] | None = None
        """The flags that made these rules, where that is known."""
        self._plain: dict[int, Rules] = {}
        self._setups: dict[int, Setup] = {}
        # Rules that are made from these may keep their formulas, but any new formula is checked in full.
        self._accepted = {*_texts(values), *_texts(self.stored_values())} if accepted is AS_STORED else accepted

    @property
    def text(self) -> str:
        """As a rules file, with its comments."""
        return tomlkit.dumps(for_document(self.stored_values())) if self._text is None else self._text

    def save(self, path: str | PathLike[str]) -> None:
        with writing(Path(path)):
            write_atomically(Path(path), self.text.encode())

    def at(self, players: int) -> "Rules":
        """The plain rules for one size of table. They keep every card, in order, even one that has no copies there."""
        self.game.check_players(players)
        if not self.varies:
            return self
        if players not in self._plain:
            self._plain[players] = Rules(
                self._models[players], self.source, self.game, accepted=self._accepted, part_of=self
            )
        return self._plain[players]

    def for_players(self, players: int) -> Setup:
        if self.at(players) is not self:
            return self.at(players).for_players(players)
        if players not in self._setups:
            try:
                self._setups[players] = Setup(self.game, self.model, players)
            except InputError as error:
                raise InputError(f"{self.source}: {error}") from None
        return self._setups[players]

    def __getitem__(self, key: str) -> Any:
        """A value by its dotted path, such as `cards.Cake.points`."""
        return get_value(self.to_dict(), key, self.game)

    def path_of(self, key: str) -> tuple[Step, ...]:
        """The same for every spelling of a dotted path."""
        return tuple(resolve(self.to_dict(), key, self.model.per_seat))

    def with_values(self, source: str | None = None, **sections: Any) -> "Rules":
        """With whole sections replaced. It parses no TOML, so it is quick, and drops the comments."""
        checked = {name: each for name, each in self.model if isinstance(each, Section) and name != "options"}
        return Rules(
            self.stored_values() | checked | sections, source or self.source, self.game, accepted=self._accepted
        )

    def changed(self, changes: Mapping[str, Any], *, as_stored: bool = False) -> "Rules":
        """These rules with new values at dotted paths. Comments are kept.

        `as_stored` is for the `set` lines of a record, whose formulas are taken as they were played."""
        if not mapping("changes", changes, '{"cards.Cake.points": 3}'):
            return self
        changed = self._edited(changes, with_changes(self.source), AS_STORED if as_stored else None)
        # Rules that a search made from values have no flags of their own, and get them only if they are asked.
        if self._text is not None or self.given_as is not None or self._part_of is not None:
            changed.given_as = self.flags() + set_flags(changes)
        return changed

    def with_cards(self, cards: Cards, *, uses_own_columns: bool = False) -> "Rules":
        """These rules with another deck."""
        deck = read_cards(cards, self.game, uses_own_columns=uses_own_columns)
        changed = self._edited({"cards": deck}, source_name(cards))
        if isinstance(cards, str | PathLike) and "--set" not in self.flags():
            changed.given_as = [*self.flags(), "--cards", str(cards)]
        return changed

    def with_more_cards(self, path: str | PathLike[str]) -> "Rules":
        return self.with_added(self.new_cards(read_cards(path, self.game), str(path)), str(path))

    def with_added(self, cards: list[Card], source: str, changes: Mapping[str, Any] | None = None) -> "Rules":
        """With these cards at the end of the deck. The changes may name them, and nothing is checked before that."""
        if not cards:
            return self.changed(changes or {})
        cards, values, document = plain_python(cards), self.to_dict(), None
        if self._text is not None:
            document = tomlkit.parse(self._text)
            if isinstance(document.get("cards"), AoT):  # Adding text keeps the deck's comments.
                document = tomlkit.parse(f"{self._text}\n{tomlkit.dumps({'cards': for_document(cards)})}")
            else:
                set_value(self.to_dict(), "cards", self.stored_values()["cards"] + cards, self.game, document)
        values["cards"] += [with_every_key(card, self.game) for card in cards]
        return self._after(changes or {}, values, document, with_changes(source) if changes else source, self._accepted)

    def new_cards(self, cards: list[Card], source: str) -> list[Card]:
        """Without those that the deck already has, unchanged, so that a master list can be added as it is."""
        deck, new = list(map(_effect, self.stored_values().get("cards", ()))), []
        for card in cards:
            with suppress(InputError):  # A card that is refused is not in the deck, and a change may yet mend it.
                if _effect(self.checked(card, source)) in deck:
                    continue
            new.append(card)
        return new

    def checked(self, card: Card, source: str) -> Card:
        """One card on its own, as it is stored: with its defaults filled in."""
        return checked_card(plain_python(card), self.game, source, self._accepted)

    def _edited(self, changes: Mapping[str, Any], source: str, accepted: Container[str] | None = None) -> "Rules":
        # Parsing is slow, and serves only to keep a file's comments.
        document = None if self._text is None else tomlkit.parse(self._text)
        return self._after(changes, self.to_dict(), document, source, accepted or self._accepted)

    def _after(
        self, changes: Mapping[str, Any], values: Values, document: Values | None, source: str, accepted: Container[str]
    ) -> "Rules":
        for key, value in changes.items():
            set_value(values, key, value, self.game, document)
            if key == "cards" and isinstance(value, list) and all(isinstance(card, dict) for card in value):
                # A later change may name a key that these cards leave at its default.
                values["cards"] = [with_every_key(card, self.game) for card in values["cards"]]
        return Rules(values if document is None else tomlkit.dumps(document), source, self.game, accepted=accepted)

    def flags(self) -> list[str]:
        """What gives these rules on the command line."""
        if self._part_of is not None:
            return self._part_of.flags()
        return self._flags_from_default if self.given_as is None else self.given_as

    @cached_property
    def _flags_from_default(self) -> list[str]:
        return set_words.set_flags(self._differing_values())

    def to_dict(self) -> Values:
        """Every value, with the defaults filled in. A table by size lists every size."""
        return self._with_tables(all_values(self.model))

    def stored_values(self) -> Values:
        """The same, without optional keys that are not used."""
        return self._with_tables(self.model.model_dump(mode="json"))

    def _with_tables(self, values: Values) -> Values:
        if self.varies:
            models = self._models.items()
            for option, _ in getattr(self.model, "options", ()):
                table = as_table({size: all_values(getattr(model.options, option)) for size, model in models})
                if isinstance(table, dict):
                    values["options"][option] = table
            for index, card in enumerate(values.get("cards", ())):
                card["copies"] = as_table({size: model.cards[index].copies for size, model in models})
        return {"game": self.game.name, "format": RULES_FORMAT, **values}

    def differences(self) -> dict[str, str]:
        """Where these differ from the default rules: dotted keys, each with its value as one line of TOML."""
        return {key: inline(value) for key, value in self._differing_values().items()}

    def _differing_values(self) -> Values:
        return dict(_differences(self.stored_values(), default_rules(self.game).stored_values()))

    def set_up(self, players: Iterable[int] | None = None) -> list[str]:
        """What each seat starts with, the options that are not the default, and whatever differs by table size.

        Each is a sentence such as "With 3 players, the third starts with $2." `players` limits them to some sizes."""
        return set_up_sentences(self._models, default_rules(self.game).model, players or self.game.players)

    def meanings(self) -> dict[str, str]:
        """Each card that is in play at any size of table, in plain English, by name."""
        found: dict[str, str] = {}
        for model in self._distinct_models():
            found = model.meanings() | found
        order = [card.name for card in getattr(self.model, "cards", ()) if card.name in found]
        return {name: found[name] for name in [*order, *found]}

    def warnings(self) -> list[str]:
        """What is allowed, but is unlikely to be meant, at any size of table."""
        return list(dict.fromkeys(warning for model in self._distinct_models() for warning in model.warnings()))

    def _distinct_models(self) -> Iterable[Any]:
        return {id(model): model for model in [self.model, *self._models.values()]}.values()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.model)

    def __repr__(self) -> str:
        return f"<Rules of {self.game.title}: {self.source}>"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.game.title)}</b>: {escape(self.source)}</p><pre>{escape(self.text)}</pre>"


def _with_default_sections(values: Values, game: Game) -> Values:
    given = {key_name(key) for key in values}
    return values | {key: value for key, value in _default_values(game).items() if key not in given}


def _refuse_dotted_seats(text: str, game: Game, source: str) -> None:
    """To TOML, `start_money.3 = 2` is a table by size, but after `--set` the same words name a seat."""
    options = next((table for heading, table in tomlkit.parse(text).items() if key_name(heading) == "options"), None)
    if not isinstance(options, dict):
        return
    for key, table in options.items():
        is_dotted = isinstance(table, OutOfOrderTableProxy) or (isinstance(table, Table) and table.is_super_table())
        if is_dotted and f"options.{key_name(key)}" in game.model.per_seat and any(map(str.isdecimal, table)):
            raise InputError(
                f"{source}: options.{key}.{next(iter(table))} could be a seat or a number of players. For seats, "
                f"write a list, as in {key} = [0, 0, 2]. For numbers of players, write {key} = {{ 3 = 2 }}."
            )


def with_every_key(card: Card, game: Game) -> Card:
    """A key that the card leaves out is None, so that a dotted path can still lead to it."""
    return dict.fromkeys(game.model.card_columns.card.model_fields) | {key_name(key): card[key] for key in card}


def with_changes(source: str) -> str:
    return source.removesuffix(" with changes") + " with changes"


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _effect(card: Card) -> Card:
    return card | {"name": plain(card["name"]), "text": ""}


def set_flags(changes: Mapping[str, Any]) -> list[str]:
    return set_words.set_flags({key: plain_python(new) for key, new in changes.items()})


def _differences(values: Values, defaults: Values) -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        is_section = isinstance(value, dict) and not table_sizes.is_by_size(value) and None not in value.values()
        if is_section and isinstance(defaults.get(key), dict):
            yield from ((f"{key}.{inner}", each) for inner, each in _differences(value, defaults[key]))
        elif value != defaults.get(key):
            yield key, value


@cache
def default_rules(game: Game) -> Rules:
    return Rules(game.default_rules, "the default rules", game)


@cache
def _default_values(game: Game) -> Values:
    values = read_toml(game.default_rules, game.name).values
    return {key: value for key, value in values.items() if key not in ("game", "format")}


def _pop(values: Values, key: str) -> Any:
    return values.pop(next((written for written in values if key_name(written) == key), key), None)


def _check_format(version: object, source: str) -> None:
    if version is not None and (type(version) is not int or version != RULES_FORMAT):
        raise InputError(
            f"{source}: format is {version!r}, but this bigday-sim reads format {RULES_FORMAT}; "
            "correct the key, or upgrade bigday-sim."
        )
