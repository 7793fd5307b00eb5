"""`bigday-sim analyse`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.cli.flags import Bots, Export, Games, Json, Out, PlayerRange, given, show, with_options


@with_options()
def analyse(
    options: Any,
    bots: Bots = None,
    games: Games = None,
    players: PlayerRange = None,
    against: Annotated[Path | None, Option(metavar="FILE", help="Set another rules file beside these.")] = None,
    playtests: Annotated[
        Path | None, Option(metavar="FILE", help="Compare the scores of real games, from a .csv, .xlsx or .ods file.")
    ] = None,
    read_as: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Settle what the playtests' file means, as in scores=Total or seats=unknown."),
    ] = None,
    out: Out = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Answer what a publisher asks: luck or skill, is it over early, what is never used, and how to play well.

    With no bot named, strong players play. --games is for the cheapest questions: by default, 24,000.
    """
    from bigday_sim.studies.analyse.scores.hints import from_pairs

    settings = given(games=games, players=players, against=against, playtests=playtests, out=out)
    settings["read_as"] = from_pairs(read_as or ())
    show(lambda: bigday_sim.analyse(bots or [], **settings, **options), as_json, out, export)
