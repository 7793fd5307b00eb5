"""`bigday-sim balance`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.base.errors import InputError
from bigday_sim.cli.flags import (
    Add,
    Bots,
    Details,
    Export,
    Games,
    Json,
    Out,
    PlayerRange,
    Thresholds,
    given,
    note,
    pairs,
    show,
    with_options,
)


@with_options()
def balance(
    options: Any,
    bots: Bots = None,
    games: Games = None,
    least_games: Annotated[
        str | None, Option(metavar="N", help="Play at least this many for each figure, for narrower intervals.")
    ] = None,
    players: PlayerRange = None,
    add: Add = None,
    replace: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Swap a card for one from --add, or from a file.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Set another rules file beside these, on the same dice.")
    ] = None,
    against_seed: Annotated[
        int | None, Option(metavar="N", help="Play those other rules on this seed's dice instead.")
    ] = None,
    check: Annotated[str | None, Option(metavar="BOT", help="The bot for strong play. By default, adept.")] = None,
    no_check: Annotated[
        bool, Option("--no-check", help="Take a quick look, with no strong play and no fixes.")
    ] = False,
    check_games: Annotated[
        str | None, Option(metavar="N", help="The most games for a question of strong play.")
    ] = None,
    area_bot: Annotated[
        str | None, Option(metavar="BOT", help="The casual bot that must avoid each area in turn.")
    ] = None,
    threshold: Thresholds = None,
    pairs_too: Annotated[bool, Option("--pairs", help="Look for two cards that act on each other.")] = False,
    no_fixes: Annotated[bool, Option("--no-fixes", help="Judge, and do not look for fixes.")] = False,
    details: Details = False,
    out: Out = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Say which card is broken, whether the game as a whole is fair, and what fixes it.

    Each question is played until it is settled. --games sets the most that one may take.
    """
    if no_check and (check or check_games):
        raise InputError("--no-check skips what --check and --check-games set up; leave one out.")
    settings = given(
        games=games,
        least_games=least_games,
        players=players,
        add=add,
        replace=pairs("--replace", replace, "Cake=Band"),
        against=against,
        against_seed=against_seed,
        check=False if no_check else check,
        check_games=check_games,
        area_bot=area_bot,
        thresholds=pairs("--threshold", threshold, "swingy=30"),
        pairs=pairs_too,
        fixes=not no_fixes,
        out=out,
    )
    result = show(lambda: bigday_sim.balance(bots or [], **settings, **options), as_json, out, export, details)
    if getattr(result, "fixed_file", None):
        (note if as_json else print)(f"The rules with these fixes, and with any new cards, are in {result.fixed_file}")
