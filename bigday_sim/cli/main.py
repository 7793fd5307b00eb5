"""The `bigday-sim` command: its subcommands, and the exit codes."""

import io
import os
import sys
import warnings
from contextlib import suppress
from typing import Annotated

import typer

from bigday_sim._version import __version__
from bigday_sim.base.errors import InputError, PlayError, may_end_process
from bigday_sim.cli import (
    balance,
    bots,
    compare,
    new_bot,
    play,
    rebalance,
    replay,
    report,
    rules,
    solve,
    sweep,
    tournament,
    train,
    tune,
)
from bigday_sim.cli.flags import note

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
COMMANDS = (
    tournament.tournament,
    compare.compare,
    balance.balance,
    sweep.sweep,
    rebalance.rebalance,
    report.report,
    replay.replay,
    play.play,
    solve.solve,
    rules.rules,
    bots.bots,
    new_bot.new_bot,
    tune.tune,
    train.train,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for command in COMMANDS:
    app.command()(command)


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Play millions of seeded dice games between bots, and learn what is true about the game."""
    if version or not context.invoked_subcommand:
        print(f"bigday-sim {__version__}" if version else context.get_help())
        raise typer.Exit


def run(arguments: list[str]) -> int:
    try:
        return app(arguments, prog_name="bigday-sim", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        note(f"Error: {error.format_message()}")
        return BAD_INPUT
    except (InputError, PlayError) as error:
        note(f"Error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --jobs decides how many cores are used
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    may_end_process.set()
    code = run(sys.argv[1:])
    if code == INTERRUPTED:
        note("Stopped." + (" The same command goes on from what is stored." if "--out" in sys.argv else ""))
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)  # a user's compiled bot that never returns would hold up a normal exit
    sys.exit(code)
