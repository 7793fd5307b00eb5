"""Finds games and bots by name: among entry points, in a module, or in a file."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.base.files import read_bytes, user_path
from bigday_sim.base.plugins import BOTS, GAMES, plugins
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.core.bot import Bot, Style, name_of
from bigday_sim.core.game import Game
from bigday_sim.core.scalar.lift import LiftedMechanics
from bigday_sim.engine.faults import own_traceback
from bigday_sim.loading.late_imports import BotImports, home_of
from bigday_sim.loading.pickling import teach_pickle
from bigday_sim.loading.user_folders import UserFolder, importing_from, user_folder

DEFAULT_GAME = "big-day"
BotLike: TypeAlias = str | Bot | Callable[..., Any]
SETTINGS = re.compile(r":\s*([\w-]+\s*=.*)$")
_first_seen: WeakKeyDictionary[object, list[str]] = WeakKeyDictionary()

teach_pickle()  # here, since every game and bot is found through this module


class UntrustedBot(InputError):
    """Finding it would run code that the user has not named."""


def _entries(group: str) -> list[EntryPoint]:
    return [entry for entry in plugins() if entry.group == group]


def game_names() -> list[str]:
    return [entry.name for entry in _entries(GAMES)]


def installed_game(name: str) -> Game:
    """Only by an entry point's name, so it is safe for a name that comes from a file."""
    for entry in _entries(GAMES):
        if plain(entry.name) == plain(name):
            return entry.load()
    raise InputError(
        f"There is no game {name!r}; {suggest(name, game_names())} Give your own with --game FILE.py:NAME."
    )


def find_game(game: str | Game) -> Game:
    if isinstance(game, Game):
        _require_unchanged(game, game.definition, game.name, "calls simple_game")
        return game
    if not isinstance(game, str):
        raise InputError(f"game must be a name such as {DEFAULT_GAME!r}, or what simple_game gave, not {game!r}.")
    found = _load(game)[0] if ":" in game else installed_game(game)
    if not isinstance(found, Game):
        raise InputError(f"{game} is not a game.")
    return found


def _require_unchanged(made: object, code: Iterable[Any], name: str, line: str) -> None:
    """Compiled code keeps the helpers and constants that it had at first, whatever a notebook does to them later."""
    digests = [Fingerprint(part, own_code=True).digest for part in code]
    if _first_seen.setdefault(made, digests) != digests:
        raise InputError(
            f"A function or a value that {name} uses has changed since it was compiled; "
            f"run the code that {line} again, and use what that gives."
        )


def installed_bots(game: Game) -> list[Bot]:
    bots = (_installed(entry, game) for entry in _entries(BOTS))
    return sorted((bot for bot in bots if bot.game in (None, game.name)), key=lambda bot: bot.name)


def _installed(entry: EntryPoint, game: Game) -> Bot:
    bot = _as_bot(entry.load(), entry.name)
    return bot.for_scalar_games if bot.for_scalar_games and isinstance(game.mechanics, LiftedMechanics) else bot


def is_installed(label: str) -> bool:
    """Whether a bot's label can be looked up without running anything that the label names."""
    return SETTINGS.sub("", label) in [entry.name for entry in _entries(BOTS)]


def as_list(bots: Any) -> list[Any]:
    """One bot may stand for a list of it."""
    return [bots] if isinstance(bots, str) or not isinstance(bots, Iterable) else list(bots)


def names_code(label: str) -> bool:
    """Whether looking a bot up would run a file or a module that its label names."""
    name = SETTINGS.sub("", label).strip()
    return ":" in name or name.endswith(".py")


def find_bot(bot: BotLike, game: Game, trusted: bool = True) -> Bot:
    """`NAME`, `FILE.py:NAME` or `package.module:NAME`, each with an optional `:key=value,key=value`.

    A name that comes from a stored run is not `trusted`, and must never load a file or a module.
    """
    if isinstance(bot, str) and not trusted and not is_installed(bot):
        raise UntrustedBot(f"{bot} is not an installed bot.")
    found = _named(bot, game) if isinstance(bot, str) else _given(bot)
    if found.game not in (None, game.name):
        raise InputError(f"{found.name} plays {found.game}, not {game.name}; name another bot, or set --game.")
    if found.consults and not found.helper and (name := str(found.values[found.consults])):
        return replace(found, helper=find_bot(name, game, trusted))
    return found


def _given(given: Any) -> Bot:
    bot = _as_bot(given, None)
    if (getattr(bot.function, "__module__", None) or "").startswith("bigday_"):
        return bot
    if bot.style is Style.COMPILED:
        _require_unchanged(bot.function, [bot.function], bot.name, "defines it")
    elif not isinstance(bot.imports, BotImports):
        imports = BotImports.of(bot.function, home_of(bot.function))
        if imports.sources:
            return replace(bot, imports=imports)
    return bot


def _named(written: str, game: Game) -> Bot:
    name, settings = SETTINGS.sub("", written).strip(), SETTINGS.search(written)
    entries = [entry for entry in _entries(BOTS) if plain(entry.name) == plain(name)]
    head, _, tail = name.partition(":")
    if entries:
        namesakes = [_installed(entry, game) for entry in entries]
        bot = next((each for each in namesakes if each.game in (None, game.name)), namesakes[0])
    elif tail and is_installed(head):
        raise InputError(f"{written}: write a bot's settings as key=value, as in mcts:sims=200.")
    elif names_code(written):
        found, folder = _load(name)
        bot = _as_bot(found, name)
        bot = replace(bot, imports=BotImports.of(bot.function, folder))
    else:
        raise InputError(f"There is no bot {name!r}; {suggest(name, (bot.name for bot in installed_bots(game)))}")
    for setting in settings[1].split(",") if settings else ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{written}: write {setting!r} as key=value.")
        bot = bot.using(**{key.strip(): value.strip()})
    return bot


def _as_bot(found: Any, name: str | None) -> Bot:
    if isinstance(found, Bot):
        bot = replace(found, name=name) if name else found
    elif callable(found):
        bot = Bot(found, Style.PYTHON, name or name_of(found))
    else:
        raise InputError(f"{name or repr(found)} is not a bot: a bot is a name, or a function of (view, rng).")
    try:
        inspect.signature(bot.function).bind(*range(bot.fixed_arguments))
    except (TypeError, ValueError):
        wanted = {Style.PYTHON: "view, rng", Style.NUMPY: "positions, rng", Style.COMPILED: "game, rules, mind"}
        raise InputError(f"{bot.name} must take ({wanted[bot.style]}), and have defaults for the rest.") from None
    return bot


def _load(reference: str) -> tuple[Any, str]:
    """What a reference names, and the folder that its imports come from."""
    place, _, name = reference.rpartition(":")
    if not name.isidentifier():
        raise InputError(f"{reference}: add the name of what to use, as in {reference}:NAME.")
    file = user_path(place) if place.endswith(".py") else None
    try:
        folder = user_folder(str(file.resolve().parent if file else Path.cwd().resolve()))
        folder.refresh()
        if folder.path not in sys.path:  # so that a bot may import from its game's folder
            sys.path.append(folder.path)
        with importing_from(folder.path):
            module = _run_file(file, folder) if file else _import(place)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{place} could not be loaded:\n{own_traceback(error).rstrip()}") from None
    if not hasattr(module, name):
        public = (key for key, value in vars(module).items() if callable(value) or isinstance(value, Bot | Game))
        raise InputError(f"{place} has no {name!r}; {suggest(name, public)}")
    return getattr(module, name), folder.path


def _run_file(path: Path, folder: UserFolder) -> ModuleType:
    """Run once for each content, so that an edit shows at once in a notebook."""
    source = read_bytes(path, limit=100_000_000)
    name = f"{path.stem.replace('.', '_')}_{sha256(bytes(path.resolve()) + source).hexdigest()[:12]}"
    if name not in folder.files:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        exec(compile(source, path, "exec"), vars(module))
        folder.files[name] = module
    return folder.files[name]


def _import(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise InputError(f"There is no module {name!r}; install it, or name a file as FILE.py:NAME.") from None
