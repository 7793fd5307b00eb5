"""`bigday-sim new-bot`."""

import keyword
import sys
from enum import StrEnum
from importlib.metadata import packages_distributions
from importlib.resources import files
from string import Template
from typing import Annotated, Any

from typer import Argument, Option

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path, write_atomically, writing
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import Json, print_json, rules_of, with_options


class Kind(StrEnum):
    PYTHON = "python"
    NUMPY = "numpy"
    COMPILED = "compiled"


@with_options("game")
def new_bot(
    options: Any,
    name: Annotated[str, Argument(metavar="NAME", help="The bot's name. The file is NAME.py.")],
    style: Annotated[Kind, Option(metavar="STYLE", help="How it is written: python, numpy or compiled.")] = Kind.PYTHON,
    as_json: Json = False,
) -> None:
    """Write a working bot to start from."""
    game, path = rules_of(options).game, user_path(name.removesuffix(".py") + ".py")
    function = "_".join(path.stem.replace("-", " ").split())
    if not function.isidentifier() or keyword.iskeyword(function):
        raise InputError(f"{path.stem!r} cannot name a function; use letters, digits and _, as in my_bot.")
    if path.stem in sys.stdlib_module_names | packages_distributions().keys():
        raise InputError(f"{path} would hide the installed module {path.stem}; choose another name.")
    folder = files("bigday_sim.cli") / "templates"
    choices = (folder / f"{prefix}{style}.txt" for prefix in (f"{game.name}-", ""))
    template = next((each for each in choices if each.is_file()), None)
    if template is None:
        raise InputError(f"There is no {style} start for {game.title}; use --style python or --style numpy.")
    if path.exists():
        raise InputError(f"{path} exists already; choose another name.")
    with writing(path):
        write_atomically(path, Template(template.read_text(encoding="utf-8")).substitute(name=function).encode())
    if as_json:
        print_json({"file": str(path), "bot": f"{path}:{function}"})
    else:
        flag = ["--game", options["game"]] if options["game"] else []
        words = ["bigday-sim", "compare", f"{path}:{function}", game.bots.playout, *flag]
        print(f"Wrote {path}. Try it:\n  {command_line(words)}")
