"""`bigday-sim rules`."""

import textwrap
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bigday_sim.base.errors import InputError
from bigday_sim.cli.flags import RULES_FLAGS, Json, Players, print_json, with_options

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


@with_options(*RULES_FLAGS)
def rules(
    options: Any,
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A rules file, or a spreadsheet of cards, to check and read back.")
    ] = None,
    add: Annotated[Path | None, Option(metavar="FILE", help="Add the cards in this file to the deck.")] = None,
    measures: Annotated[bool, Option("--measures", help="List what a card can measure.")] = False,
    players: Players = None,
    as_json: Json = False,
) -> None:
    """Print the default rules file, with its comments and any changes, or check one and read its cards back."""
    from bigday_sim.loading.load_rules import load_with_new_cards

    is_deck = file is not None and file.suffix.casefold().partition(":")[0] in SPREADSHEETS
    options = options | ({"cards" if is_deck else "rules": file} if file else {})
    given = (options["rules"], options["game"], options["changes"], options["cards"])
    checked = load_with_new_cards(*given, add=[add] if add else []).rules
    if players is not None:
        checked.for_players(players)
    if measures and not checked.model.measures:
        raise InputError(f"{checked.game.title} has no cards, so it has no --measures.")
    if as_json:
        print_json(checked.model.measures if measures else checked.to_dict())
    elif measures:
        _print_list(checked.model.measures)
    elif file and not add:
        print(f"{file} is a valid {'deck' if is_deck else 'rules file'} for {checked.game.title}.")
        if set_up := checked.set_up(None if players is None else [players]):
            print()
            _print_sentences(set_up)
        if meanings := checked.at(players).meanings() if players else checked.meanings():
            print()
            _print_list(meanings)
    else:
        print(checked.text, end="")


def _print_sentences(sentences: list[str]) -> None:
    from bigday_sim.present.terminal import literal

    for sentence in sentences:
        print(textwrap.fill(literal(sentence).plain, 100, subsequent_indent="  "))


def _print_list(entries: dict[str, str]) -> None:
    from bigday_sim.present.terminal import literal

    width = min(max(map(len, entries)), 24) + 2
    for name, text in entries.items():
        print(textwrap.fill(literal(f"{name}  ".ljust(width) + text).plain, 100, subsequent_indent=" " * width))
