"""`bigday-sim new-bot`."""

from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import Json, print_json, rules_of, with_options
from bigday_sim.cli.starters import TEMPLATES, name_in_python, write_from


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
    function = name_in_python(path, "my_bot")
    choices = (TEMPLATES / f"{prefix}{style}.txt" for prefix in (f"{game.name}-", ""))
    template = next((each for each in choices if each.is_file()), None)
    if template is None:
        raise InputError(f"There is no {style} start for {game.title}; use --style python or --style numpy.")
    write_from({path: template}, name=function)
    if as_json:
        print_json({"file": str(path), "bot": f"{path}:{function}"})
    else:
        flag = ["--game", options["game"]] if options["game"] else []
        words = ["bigday-sim", "compare", f"{path}:{function}", game.bots.playout, *flag]
        print(f"Wrote {path}. Try it:\n  {command_line(words)}")
