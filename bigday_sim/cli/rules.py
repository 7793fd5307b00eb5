"""`bigday-sim rules`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from bigday_sim.cli.flags import RULES_FLAGS, Json, Players, print_json, rules_of, with_options


@with_options(*RULES_FLAGS)
def rules(
    options: Any,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A rules file to check.")] = None,
    add: Annotated[Path | None, Option(metavar="FILE", help="Add the cards in this file to the deck.")] = None,
    players: Players = None,
    as_json: Json = False,
) -> None:
    """Print the default rules file, with its comments and any changes, or check one."""
    checked = rules_of(options | ({"rules": file} if file else {}))
    if add:
        checked = checked.with_more_cards(add)
    if players is not None:
        checked.for_players(players)
    if as_json:
        print_json(checked.to_dict())
    elif file and not add:
        print(f"{file} is a valid rules file for {checked.game.title}.")
    else:
        print(checked.text, end="")
