"""A user's game's rules file: its options and its cards, and how compiled code gets them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, ClassVar, TypeAlias
from zlib import crc32

from pydantic import AfterValidator, StrictBool, StrictStr, create_model

from bigday_sim.compiler.layout import Memory, allocate, array, struct_named
from bigday_sim.kit.card_state import MOST_IN_A_ZONE
from bigday_sim.kit.declarations import Fields, SecretPlace, refuse
from bigday_sim.kit.moves import MoveList
from bigday_sim.kit.secrets import Secret
from bigday_sim.rules.cards import OTHER_HEADINGS, YES_OR_NO, CardName, refuse_namesakes, same_name
from bigday_sim.rules.model import Columns, RulesModel, Section, key_name, one_of, optional, whole

Option: TypeAlias = bool | tuple[int, int, int] | Sequence[str]
OF_EVERY_CARD = ("name", "copies", "text")
BASIC: dict[str, Any] = {"basic": (StrictBool, optional(False))}
"""It tells the verdict that a card is meant to be needed. Compiled code never sees it, unless the game declares it."""


class KitModel(RulesModel):
    game_fields: ClassVar[Fields]
    move_list: ClassVar[MoveList]
    option_specs: ClassVar[Mapping[str, Option]]
    column_specs: ClassVar[Mapping[str, Option]]

    @property
    def deck(self) -> Sequence[Any]:
        return getattr(self, "cards", ())

    def meanings(self) -> dict[str, str]:
        def meaning(card: Any) -> str:
            values = ", ".join(f"{key} {str(getattr(card, key)).lower()}" for key in (*self.column_specs, "copies"))
            sentence = f"{values.capitalize()}."
            return f"{sentence} Its text: “{card.text}”" if card.text else sentence

        return {card.name: meaning(card) for card in self.deck if card.copies}

    def first_alike(self) -> list[int]:
        """For each card, the first that has the same columns. With no columns, only their order tells cards apart."""
        values = [[getattr(card, key) for key in self.column_specs] or card.name for card in self.deck]
        return list(map(values.index, values))


def rules_model(
    options: Mapping[str, Option], columns: Mapping[str, Option], capacity: int, fields: Fields, moves: MoveList
) -> Any:
    """`capacity` is how many different cards a deck may have, or 0 for a game without cards."""
    taken = ["kit_tables"]
    if capacity:
        taken.append("cards")
    if moves.has_arguments:
        taken.append("moves")
    section: Any = create_model("Options", __base__=Section, **_keys("option", options, taken))
    sections: dict[str, Any] = {"options": (section, section())}
    card: Any = create_model(
        "Card",
        __base__=Section,
        name=(CardName, ...),
        copies=(Annotated[int, whole(0, 1000)], 1),
        **BASIC | _keys("column", columns, (*OF_EVERY_CARD, "kinds")),
        text=(StrictStr, optional("", max_length=2000)),
    )
    if capacity:
        sections["cards"] = Annotated[tuple[card, ...], AfterValidator(partial(_valid_deck, capacity))], ()
    model: Any = create_model("Model", __base__=KitModel, **sections)
    model.game_fields, model.move_list, model.option_specs, model.column_specs = fields, moves, options, columns
    if capacity:
        headings = {other: key for other, key in OTHER_HEADINGS.items() if other not in columns}
        model.card_columns = Columns(card, ("name",), headings, partial(_read_cell, columns))
    return model


def _keys(noun: str, specs: Mapping[str, Option], taken: Sequence[str]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, spec in specs.items():
        if key != key_name(key) or not key.isidentifier() or key in taken:
            refuse(f"the {noun} {key!r} needs another name: one in lower_case, that the harness does not use.")
        values: list[Any] = list(spec) if isinstance(spec, list | tuple) else []
        if isinstance(spec, bool):
            keys[key] = StrictBool, spec
        elif values and all(isinstance(each, str) and each == key_name(each) for each in values):
            keys[key] = Annotated[str, one_of(*values)], values[0]
        elif len(values) == 3 and all(isinstance(each, int) for each in values) and values[1] <= values[0] <= values[2]:
            keys[key] = Annotated[int, whole(*values[1:])], values[0]
        else:
            refuse(
                f"the {noun} {key!r} cannot be {spec!r}. Write True, False, (default, lowest, highest), or a list of "
                f"words in lower_case to choose from. For a list of numbers, give each its own {noun}, or make "
                f"them cards."
            )
    return keys


def _valid_deck(capacity: int, cards: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(cards) > capacity:
        raise ValueError(
            f"has {len(cards)} different cards, and the game has room for {capacity}; raise its `most_cards`."
        )
    if (size := sum(card.copies for card in cards)) > MOST_IN_A_ZONE:
        raise ValueError(f"has {size:,} cards, counting copies; the limit is {MOST_IN_A_ZONE:,}.")
    return refuse_namesakes(cards)


def _read_cell(columns: Mapping[str, Option], key: str, text: str) -> Any:
    spec = columns.get(key)
    if isinstance(spec, bool) or (spec is None and key in BASIC):
        return YES_OR_NO.get(text.casefold())
    return text if key in ("name", "text") or (spec and isinstance(spec[0], str)) else None


def rules_struct(model: type[KitModel], capacity: int, secrets: int) -> type:
    moves, columns = model.move_list, ["copies", *model.column_specs]
    lengths = {"viewers": len(model.game_fields.zones), "name_hashes": capacity, "possible": len(moves)}
    tables = struct_named(
        "Tables",
        dict.fromkeys(lengths, list[int])
        | {"secrets": list[Secret], "secret_count": int, "kinds": int, "choices": int},
        secrets=array(max(secrets, 1)),
        **{name: array(max(length, 1)) for name, length in lengths.items()},
    )
    hints: dict[str, Any] = dict.fromkeys(model.option_specs, int) | {"kit_tables": tables}
    if capacity:
        by_column = dict.fromkeys(columns, list[int]) | {"kinds": int}
        hints["cards"] = struct_named("Cards", by_column, **dict.fromkeys(columns, array(capacity)))
    if not moves.has_arguments:
        return struct_named("Rules", hints)
    return struct_named("Rules", hints | {"moves": list[moves.struct]}, moves=array(len(moves)))  # type: ignore[name-defined]


def pack(struct: type, secrets: Sequence[SecretPlace], model: Any, players: int) -> Memory:
    memory, moves, deck = allocate(struct), model.move_list, model.deck
    for key, spec in model.option_specs.items():
        memory[key] = _number(getattr(model.options, key), spec)
    tables, possible = memory["kit_tables"][0], [moves.is_possible(n, len(deck), players) for n in range(len(moves))]
    for name, values in (
        ("viewers", [place.viewers for place in model.game_fields.zones]),
        ("name_hashes", [crc32(same_name(card.name).encode(errors="replace")) for card in deck]),
        ("possible", possible),
        ("secrets", list(secrets)),
    ):
        tables[name][: len(values)] = values
    tables["secret_count"], tables["kinds"] = len(secrets), len(deck)
    tables["choices"] = max((move + 1 for move, can in enumerate(possible) if can), default=1)
    if model.card_columns:
        memory["cards"]["kinds"] = len(deck)
        for key, spec in {"copies": True, **model.column_specs}.items():
            memory["cards"][key][0, : len(deck)] = [_number(getattr(card, key), spec) for card in deck]
    if moves.has_arguments:
        memory["moves"] = moves.table()
    return memory


def _number(value: Any, spec: Any) -> int:
    """A word is its place in its list."""
    return list(spec).index(value) if isinstance(value, str) else value
