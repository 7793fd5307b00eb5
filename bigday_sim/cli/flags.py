"""The flags that commands share, and how a result is printed."""

import functools
import inspect
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path

if TYPE_CHECKING:
    from bigday_sim.studies.common.result import Result
    from bigday_sim.studies.common.study import Options

Command = Callable[..., Any]
BOT_HELP = "NAME, NAME:key=value,..., FILE.py:NAME or package.module:NAME. `bigday-sim bots` lists names."
RULES, RUNNING = "Rules", "Running"

Bots = Annotated[list[str] | None, Argument(metavar="[BOT]...", help=BOT_HELP, show_default=False)]
Games = Annotated[str | None, Option("--games", metavar="N", help="How many games: 5000, 250k, 2M or 1e6.")]
Players = Annotated[int | None, Option("--players", metavar="N", help="Seats at the table.")]
PlayerRange = Annotated[str | None, Option("--players", metavar="N", help="Seats at the table: 4, or 2-5 for each.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Store the run and its report here, or resume it.")]
Vary = Annotated[
    list[str] | None, Option("--vary", metavar="KEY=VALUES", help="A key of the rules, with 0..6, 0..20:5 or a,b,c.")
]
Trials = Annotated[int | None, Option("--trials", metavar="N", help="How many sets of values to try.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document, and nothing else.")]
Add = Annotated[
    list[Path] | None, Option("--add", metavar="FILE", help="New cards, from a .csv, .xlsx, .ods or .toml file.")
]
Thresholds = Annotated[
    list[str] | None, Option("--threshold", metavar="FLAG=N", help="Move a threshold, as in swingy=30.")
]
Details = Annotated[bool, Option("--details", help="Print every fault and the main tables too.")]
Export = Annotated[Path | None, Option("--export", metavar="FILE.csv", help="Write CSV for a spreadsheet.")]


def _shared(name: str, kind: Any, default: Any, metavar: str, help: str, panel: str) -> inspect.Parameter:
    flag = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=help, rich_help_panel=panel)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag])


SHARED = [
    _shared("game", str | None, None, "NAME", "The game: big-day, unless the rules file says another.", RULES),
    _shared("rules", Path | None, None, "FILE", "A rules file. `bigday-sim rules` prints the default.", RULES),
    _shared("cards", Path | None, None, "FILE", "The deck, from a .csv, .xlsx, .ods or .toml file.", RULES),
    _shared("set", list[str] | None, None, "KEY=VALUE", "Change a rule, as in cards.Cake.points=3.", RULES),
    _shared("seed", int, 0, "N", "The same seed gives the same games.", RUNNING),
    _shared("jobs", int | None, None, "N", "Cores to use. By default, all.", RUNNING),
    _shared("cluster", str | None, None, "ADDRESS", "Play on this Dask scheduler's workers.", RUNNING),
    _shared("move_timeout", float, 10.0, "SECONDS", "Stop if a Python bot takes longer for a move.", RUNNING),
]
RULES_FLAGS = ("game", "rules", "cards", "set")


def with_options(*only: str) -> Callable[[Command], Command]:
    """Gives a command the shared flags, or `only` these, and hands them to it as its `options`."""
    shared = [flag for flag in SHARED if not only or flag.name in only]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> Any:
            options = {flag.name: arguments.pop(flag.name) for flag in shared}
            if "set" in options:
                _read_changes(options)
            paths = {name: user_path(value) for name, value in arguments.items() if isinstance(value, Path)}
            if export := paths.get("export"):
                from bigday_sim.store.outputs import refuse_an_input

                others = [value for name, value in (arguments | options).items() if name != "export"]
                refuse_an_input("--export", export, _paths_among(others))
            return command(options, **arguments | paths)

        flags = [*list(inspect.signature(command).parameters.values())[1:], *shared]
        run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
        run.__annotations__ = {flag.name: flag.annotation for flag in flags}
        return run

    return decorate


def _paths_among(values: list[Any]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, Path):
            yield user_path(value)
        elif isinstance(value, list):
            yield from _paths_among(value)


def pairs(flag: str, texts: list[str] | None, example: str, options: "Options | None" = None) -> dict[str, str]:
    """A repeated flag's `NAME=VALUE` texts. With `options`, the names are keys of those rules."""
    found = {}
    for text in texts or ():
        key, value = _pair(flag, text, example, options)
        if flag == "--vary" and key in found:
            raise InputError(f"--vary names {key} twice; leave one out.")
        found[key] = value
    return found


def _pair(flag: str, text: str, example: str, options: "Options | None") -> tuple[str, str]:
    """A card's name may hold `=`, and so may a value. Then the longest key that the rules have is meant."""
    places = [place for place, letter in enumerate(text) if letter == "="] or [len(text)]
    place = places[0]
    if options is not None and places[1:] and "." in text[:place]:
        with suppress(InputError), warnings.catch_warnings(action="ignore"):  # the command itself loads them again
            rules = rules_of(options)
            for each in places:
                with suppress(InputError, LookupError):
                    rules[text[:each].strip()]
                    place = each
    key, value = text[:place].strip(), text[place + 1 :].strip()
    if not (key and value):
        raise InputError(f"{flag} {text} needs a name, `=` and a value, as in {flag} {example}.")
    return key, value


def _read_changes(options: Any) -> None:
    from bigday_sim.base.shell import without_codes
    from bigday_sim.rules.set_words import read_set_value

    changes: dict[str, Any] = {}
    options["changes"] = changes
    for text in options.pop("set") or ():
        key, value = _pair("--set", text, "options.start_money=2", options)
        key = without_codes(key)
        changes.pop(key, None)  # so that the last to be given wins, even over another spelling of its key
        changes[key] = read_set_value(value)


def given(**values: Any) -> dict[str, Any]:
    """Only the flags that were given, so that each default is stated once, in the function."""
    return {name: value for name, value in values.items() if value is not None}


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False))


def note(text: str) -> None:
    with suppress(OSError):  # there is nowhere else to say it
        print(text, file=sys.stderr)


def show(
    study: "Callable[[], Result]",
    as_json: bool,
    out: Path | None = None,
    export: Path | None = None,
    details: bool = False,
) -> Any:
    """Run a study and print its result. What bots print goes to stderr."""
    from bigday_sim.present.terminal import print_document
    from bigday_sim.store.export import check_export

    if export and export.suffix.casefold() != ".csv":
        raise InputError(f"--export {export} must be a file name that ends in .csv.")
    if export:
        check_export(export := user_path(export))
    with redirect_stdout(sys.stderr):
        result = study()
    if as_json:
        print_json(result.to_dict())
    else:
        print_document(result.document(), in_full=details)
        if out and (out / "report.html").exists():
            print(f"The report is {out / 'report.html'}")
    exported = result.export(export) if export else []  # last, so that a failure does not cost the result
    if exported and not as_json:
        print(f"Exported {exported[0]}" + (f" and {len(exported) - 1} more files" if exported[1:] else ""))
    return result


def rules_of(options: "Options") -> Any:
    from bigday_sim.loading.load_rules import load_rules

    return load_rules(options.get("rules"), options.get("game"), options.get("changes"), options.get("cards"))
