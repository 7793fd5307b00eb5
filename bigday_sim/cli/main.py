"""The `bigday-sim` command: its subcommands, and the exit codes."""

import io
import os
import sys
import warnings
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from bigday_sim._version import __version__
from bigday_sim.base.errors import InputError, PlayError, may_end_process
from bigday_sim.base.files import write_error
from bigday_sim.cli import (
    analyse,
    balance,
    bots,
    compare,
    new_bot,
    new_game,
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
    workbench,
)
from bigday_sim.cli.flags import note

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_shown: set[str] = set()
COMMANDS = (
    workbench.workbench,
    tournament.tournament,
    compare.compare,
    balance.balance,
    analyse.analyse,
    sweep.sweep,
    rebalance.rebalance,
    report.report,
    replay.replay,
    play.play,
    solve.solve,
    rules.rules,
    bots.bots,
    new_bot.new_bot,
    new_game.new_game,
    tune.tune,
    train.train,
)


class PlainHelp:
    """Typer shows Python's types, such as `<bool>`, for whatever takes no value of its own."""

    def get_params(self, ctx: Any) -> list[Any]:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if parameter.param_type_name == "argument" or parameter.is_flag:
                parameter.display_type_rich = lambda ctx: None
        return parameters


class Command(PlainHelp, TyperCommand):
    pass


class Group(PlainHelp, TyperGroup):
    pass


app = typer.Typer(cls=Group, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")
for command in COMMANDS:
    app.command(cls=Command)(command)
app.command("analyze", cls=Command, hidden=True)(analyse.analyse)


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
        code = app(arguments, prog_name="bigday-sim", standalone_mode=False) or 0
        print(end="", flush=True)  # a full disk may show only now
        return code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        note(f"Error: {error.format_message()}")
        return BAD_INPUT
    except (InputError, PlayError) as error:
        return _report(error)
    except BrokenPipeError:
        return FAILED
    except OSError as error:
        if error.filename:
            return _report(InputError(f"{error.filename} cannot be used: {error.strerror}."))
        return _report(write_error("The output", error))


def _report(error: InputError | PlayError) -> int:
    note(f"Error: {error}")
    return BAD_INPUT if isinstance(error, InputError) else FAILED


def _resumes(arguments: list[str]) -> bool:
    has_out = any(word.partition("=")[0] == "--out" for word in arguments)
    return arguments[:1] == ["train"] or (has_out and arguments[:1] != ["replay"])


def main() -> None:
    for library in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":  # --jobs decides how many cores are used
        os.environ.setdefault(library, "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps some 50 MB that it has done with
    streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    warnings.showwarning = _show_warning
    may_end_process.set()
    code = run(sys.argv[1:])
    if code == INTERRUPTED:
        note("Stopped." + (" The same command goes on from what is stored." if _resumes(sys.argv[1:]) else ""))
    for stream in streams:
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if code == INTERRUPTED:
        os._exit(code)  # a user's compiled bot that never returns would hold up a normal exit
    sys.exit(code)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    if str(message) not in _shown:  # Python forgets what it has shown whenever a library changes its filters
        _shown.add(str(message))
        note(f"Warning: {message}")
