"""`bigday-sim rebalance`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.base.files import write_beside_others
from bigday_sim.cli.flags import (
    Bots,
    Games,
    Json,
    Out,
    PlayerRange,
    Trials,
    Vary,
    given,
    note,
    pairs,
    show,
    with_options,
)


@with_options()
def rebalance(
    options: Any,
    bots: Bots = None,
    vary: Vary = None,
    aim: Annotated[
        list[str] | None,
        Option("--aim", metavar="AIM", help="strategies, seats, seats=2 (points from a fair share) or rounds=7..9."),
    ] = None,
    trials: Trials = None,
    games: Games = None,
    players: PlayerRange = None,
    check: Annotated[str | None, Option(metavar="BOT", help="The strong bot that tries the result.")] = None,
    no_check: Annotated[bool, Option("--no-check", help="Skip strong play.")] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search for the smallest change to the rules that meets your aims, and write it to rebalanced.toml.

    By default it makes 200 trials of 30,000 games each.
    """
    settings = given(
        vary=pairs("--vary", vary, "options.start_money=0..10", options),
        trials=trials,
        games=games,
        players=players,
        check=False if no_check else check,
        out=out,
    )
    result = show(lambda: bigday_sim.rebalance(bots or [], aims=aim or [], **settings, **options), as_json, out)
    path = result.rules_file or write_beside_others(Path("rebalanced.toml"), result.rules.text.encode())
    (note if as_json else print)(f"The new rules are in {path}")
