"""`bigday-sim new-game`."""

from typing import Annotated

from typer import Argument

from bigday_sim.base.errors import InputError, plain
from bigday_sim.base.files import user_path
from bigday_sim.base.shell import command_line
from bigday_sim.cli.flags import Json, print_json
from bigday_sim.cli.starters import TEMPLATES, name_in_python, write_from


def new_game(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name. Its rules go in NAME.py.")],
    as_json: Json = False,
) -> None:
    """Write a small working card game to start from, with a deck, a bot and a test."""
    from bigday_sim.loading.registry import game_names

    path = user_path(name.removesuffix(".py") + ".py")
    game_name = name_in_python(path, "my_game").replace("_", "-").lower()
    if plain(game_name) in map(plain, game_names()):
        raise InputError(f"There is an installed game named {game_name} already; choose another name.")
    deck, test = path.with_suffix(".csv"), path.with_name(f"test_{path.name}")
    templates = {path: TEMPLATES / "game.txt", deck: TEMPLATES / "game-deck.txt", test: TEMPLATES / "game-test.txt"}
    write_from(templates, name=path.stem, game_name=game_name)
    game, bot = f"{path}:game", f"{path}:thrifty"
    if as_json:
        print_json({"files": list(map(str, templates)), "game": game, "bot": bot})
    else:
        print(f"Wrote the game and a bot in {path}, its cards in {deck}, and a test in {test}. Try them:")
        for words in ["play", bot], ["tournament", bot, "random"]:
            print(f"  {command_line(['bigday-sim', *words, '--game', game])}")
