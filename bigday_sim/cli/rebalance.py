"""`bigday-sim rebalance`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bigday_sim
from bigday_sim.base.files import write_beside_others
from bigday_sim.cli.flags import (
    Add,
    Bots,
    Details,
    Games,
    Json,
    Out,
    PlayerRange,
    Thresholds,
    Trials,
    Vary,
    given,
    note,
    pairs,
    show,
    with_options,
)

PAGE = "rebalanced.html"


@with_options()
def rebalance(
    options: Any,
    bots: Bots = None,
    add: Add = None,
    players: PlayerRange = None,
    lock: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A card, or a key such as cards.Cake.points, that must not change."),
    ] = None,
    threshold: Thresholds = None,
    vary: Vary = None,
    aim: Annotated[
        list[str] | None,
        Option("--aim", metavar="AIM", help="strategies, seats, seats=2 (points from a fair share) or rounds=7..9."),
    ] = None,
    trials: Trials = None,
    games: Games = None,
    check: Annotated[str | None, Option(metavar="BOT", help="The bot for strong play. By default, adept.")] = None,
    no_check: Annotated[bool, Option("--no-check", help="With --vary, skip strong play.")] = False,
    details: Details = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Mend the deck and the set-up until they are sound, and write the rules to rebalanced.toml.

    With --vary and --aim, it finds the smallest change to those values that meets your own aims instead.
    """
    settings = given(
        add=add,
        lock=lock,
        thresholds=pairs("--threshold", threshold, "swingy=30"),
        vary=pairs("--vary", vary, "options.start_money=0..10", options),
        aims=aim,
        trials=trials,
        games=games,
        players=players,
        check=False if no_check else check,
        out=out,
    )
    result = show(lambda: bigday_sim.rebalance(bots or [], **settings, **options), as_json, out, details=details)
    say = note if as_json else print
    if not out:
        result.save_files(Path())
    say(f"The new rules are in {result.rules_file}")
    if vary:
        return
    for path in result.sheet_files:
        say(f"Your spreadsheet, with the changes, is {path}")
    if not out:
        from bigday_sim.present.page import as_page

        page = write_beside_others(Path(PAGE), as_page(result.document(), {}).encode(errors="replace"))
        say(f"The page for a publisher is {page}")
