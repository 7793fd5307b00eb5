"""`bigday-sim workbench`."""

from importlib.util import find_spec
from typing import Annotated, Any

from typer import Option

from bigday_sim.base.errors import InputError
from bigday_sim.cli.flags import with_options


@with_options("rules", "cards")
def workbench(
    options: Any,
    port: Annotated[
        int | None, Option(metavar="N", help="The port to listen on. By default 8765, or any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Print the address, and do not open it.")] = False,
    players: Annotated[
        str | None, Option(metavar="N", help="The numbers of players to judge, as 4 or 2-4. By default, all.")
    ] = None,
    games: Annotated[str | None, Option(metavar="N", help="The most games for each question of a verdict.")] = None,
    check: Annotated[str | None, Option(metavar="BOT", help="The bot for strong play. By default, adept.")] = None,
) -> None:
    """Change cards and the score sheet in a browser, and see at once what that does."""
    if not find_spec("nicegui"):
        raise InputError('The workbench needs its extra; run `make workbench`, or `pip install ".[workbench]"`.')
    from bigday_sim.workbench.server import serve

    serve(options["rules"], options["cards"], port, not no_browser, players=players, games=games, check=check)
