"""Cards from a spreadsheet, a DataFrame, a list of dicts, or a TOML file of `[[cards]]`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError, warn
from bigday_sim.base.files import read_text
from bigday_sim.core.game import Game
from bigday_sim.rules.card_headings import known_headings
from bigday_sim.rules.card_table import CardTable
from bigday_sim.rules.keys import plain_python
from bigday_sim.rules.model import Columns, key_name
from bigday_sim.rules.spreadsheets.cells import Sheet
from bigday_sim.rules.spreadsheets.files import SheetFile
from bigday_sim.rules.spreadsheets.headers import find_header
from bigday_sim.rules.toml_text import read_toml

Card: TypeAlias = dict[str, Any]
Cards: TypeAlias = str | PathLike[str] | Iterable[Mapping[str, Any]]
"""A DataFrame will do too."""


def source_name(cards: Cards) -> str:
    return str(cards) if isinstance(cards, str | PathLike) else "the cards given"


def read_cards(cards: Cards, game: Game | Columns, *, checks_values: bool = True) -> list[Card]:
    """Each card's keys and values, as they are written. Every faulty row is named in one error.

    A caller that is about to change the cards may check their values itself, afterwards."""
    source, columns = source_name(cards), columns_of(game, source_name(cards))
    if not isinstance(cards, str | PathLike):
        table = CardTable(
            source,
            _from_python(cards),
            columns,
            is_a_list=not hasattr(cards, "reset_index"),
            checks_values=checks_values,
        )
    elif Path(cards).suffix.casefold() == ".toml":
        return _from_toml(Path(cards), columns)
    else:
        first, *others = decks_in(SheetFile.read(Path(cards)), columns)
        if others:
            names = ", ".join(sheet.name for sheet in others)
            also = f"{names} also has cards: name it as {source}:{others[0].name}."
            warn(f"{source}: the sheet {first.name} was read. {also}")
        table = CardTable(source, first, columns, checks_values=checks_values)
    if notice := table.notice():
        warn(f"{source}: {notice}")
    return table.cards


def columns_of(game: Game | Columns, source: str) -> Columns:
    if not isinstance(game, Game):
        return game
    if not game.model.card_columns:
        raise InputError(f"{game.title} has no cards, so it cannot take {source}.")
    return game.model.card_columns


def decks_in(file: SheetFile, columns: Columns) -> list[Sheet]:
    """The sheets that have a header for cards. There is at least one."""
    test = partial(known_headings, columns)
    decks = [sheet for sheet in file.sheets(test) if find_header(sheet.rows, test) is not None]
    if not decks:
        raise InputError(f"{file.path} has no header row; add one with the columns `{'` and `'.join(columns.needed)}`.")
    return decks


def is_deck(path: Path, game: Game) -> bool:
    with suppress(InputError):
        return bool(decks_in(SheetFile.read(path), columns_of(game, str(path))))
    return False


def _from_toml(path: Path, columns: Columns) -> list[Card]:
    values = {key_name(key): value for key, value in read_toml(read_text(path), str(path)).values.items()}
    cards = values.get("cards")
    if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
        raise InputError(f"{path} has no cards; write each as [[cards]], with its {' and '.join(columns.needed)}.")
    return [{key_name(key): value for key, value in card.items()} for card in cards]


def _from_python(cards: Any) -> Sheet:
    if hasattr(cards, "reset_index"):
        frame = cards.reset_index(drop=cards.index.name is None).astype(object)
        cards = frame.where(frame.notna(), None).to_dict("records")
    given = list(cards) if isinstance(cards, Iterable) else [cards]
    if not all(isinstance(card, Mapping) for card in given):
        raise InputError('cards must be a file, a DataFrame or a list of dicts, as in cards=[{"name": "Feast", ...}].')
    keys = list(dict.fromkeys(key for card in given for key in card))
    return Sheet(
        [keys, *(["" if card.get(key) is None else plain_python(card[key]) for key in keys] for card in given)]
    )
