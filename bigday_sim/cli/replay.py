"""`bigday-sim replay`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import bigday_sim
from bigday_sim.base.errors import InputError
from bigday_sim.base.files import unused_name, user_path, write_atomically, writing
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import RULES_FLAGS, Json, Players, given, note, print_json, rules_of, with_options

REVIEW = "Review"


@with_options(*RULES_FLAGS, "seed", "jobs", "move_timeout")
def replay(
    options: Any,
    sources: Annotated[
        list[str] | None, Argument(metavar="[RECORD... | DIR]", help="Written-down games, or a run's folder.")
    ] = None,
    number: Annotated[int | None, Option("--id", metavar="N", help="Which game of the run.")] = None,
    notable: Annotated[bool, Option("--notable", help="List the run's closest, longest and highest games.")] = False,
    bots: Annotated[
        list[str] | None, Option("--bot", metavar="BOT", help="Your own bots of the run; with no DIR, the line-up.")
    ] = None,
    players: Players = None,
    as_record: Annotated[bool, Option("--record", help="Print the game's record.")] = False,
    brief: Annotated[bool, Option("--brief", help="Draw only the last position.")] = False,
    review: Annotated[
        bool, Option("--review", help="Plot who was winning, and list the costly moves.", rich_help_panel=REVIEW)
    ] = False,
    review_bot: Annotated[
        str | None, Option(metavar="BOT", help="The bot that judges positions.", rich_help_panel=REVIEW)
    ] = None,
    review_seat: Annotated[
        int | None, Option(metavar="N", help="Judge only this seat's moves, as yours.", rich_help_panel=REVIEW)
    ] = None,
    playouts: Annotated[
        int | None, Option(metavar="N", help="Play every move out this many times.", rich_help_panel=REVIEW)
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new folder for its report. By default, only review.png.", rich_help_panel=REVIEW),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check and show written-down games, or show a game of a run."""
    from bigday_sim.present.game_log import print_game
    from bigday_sim.store.directory import is_litter

    if notable:
        _list_notable(sources or [], as_json)
        return
    if not review and (out or review_bot or playouts or review_seat is not None):
        raise InputError("--out, --review-bot, --review-seat and --playouts are for a review; add --review.")
    if out and ((sources or [])[1:] or (out.exists() and (out.is_file() or not all(map(is_litter, out.iterdir()))))):
        raise InputError(f"--out {out} must be a new folder, for the --review of one game.")
    if options["rules"]:
        rules_of(options | {"changes": None})  # a fault here is the flag's, not each record's
    entries: list[dict[str, Any]] = []
    for source in sources or [""]:
        try:
            with redirect_stdout(sys.stderr):
                record = bigday_sim.replay(source or None, number, bots=bots or (), players=players, **options)
        except InputError as error:
            if not source or user_path(source).is_dir():
                raise
            note(f"Error: {error}")
            entries.append({"file": source, "error": str(error), "line": getattr(error, "line", None)})
            continue
        entry = {"file": source, **record.position.to_dict()}
        entry |= {"game": number, "bots": list(record.names)} if number is not None else {}
        entry |= {"record": record.to_text()} if as_record else {}
        if as_record and not as_json:
            print(entry["record"], end="")
        elif not as_json:
            print_game(record, f"{source} game {number}".strip() if number is not None else source, brief or review)
        if review:
            reviewed = bigday_sim.review(
                record, **given(bot=review_bot, playouts=playouts, seat=review_seat), **options
            )
            entry["review"] = _show_review(reviewed, out, as_json)
        entries.append(entry)
    if as_json:
        print_json(entries)
    if any("error" in entry for entry in entries):
        raise Exit(2)


def _show_review(review: Any, out: Path | None, as_json: bool) -> dict[str, Any]:
    from bigday_sim.present.style import as_png
    from bigday_sim.present.terminal import print_document

    path = review.save_report(out) if out else unused_name(Path("review.png"))
    if not as_json:
        print()
        print_document(review.document())
        if not out:
            with writing(path):
                write_atomically(path, as_png(review.plot()))
        print(f"The plot is in {path}")
    return review.to_dict()


def _list_notable(sources: list[str], as_json: bool) -> None:
    result = bigday_sim.load(sources[0]) if len(sources) == 1 else None
    if not hasattr(result, "notable_games") or result is None:
        raise InputError("--notable needs the folder of one tournament.")
    games = result.notable_games()
    if as_json:
        print_json(games.to_dict("records"))
    else:
        print(games.to_string(index=False, float_format="{:g}".format))
        command = command_line(["bigday-sim", "replay", sources[0], "--id", "N"])
        print(f"\nOut of {result.games:,} games. See one with: {command}")
