"""Hashes of all that decides a result, so that nothing stale is ever reused."""

import json
import sys
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bigday_sim.base.plugins import GAMES, plugins
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game
from bigday_sim.loading.late_imports import BotImports
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan


def experiment_id(plan: Plan) -> str:
    """It covers what is measured, the game's code, the rules, the bots, their weights and the seed."""
    return sha256(json.dumps([_installed_code(), _described(plan)], sort_keys=True).encode()).hexdigest()[:32]


def code_of_bot(bot: Bot) -> str | None:
    """None for one of our own, whose moves the tests hold fixed from one release to the next."""
    if not (getattr(bot.function, "__module__", None) or "").startswith("bigday_agents."):
        sources = bot.imports.sources if isinstance(bot.imports, BotImports) else ()
        return _code([Fingerprint(bot.function, own_code=True).digest, sources])
    return code_of_bot(bot.helper) if bot.helper else None


@lru_cache(maxsize=32)
def code_of_game(game: Game) -> str | None:
    """A hash of the user's functions, with the modules and the data that they read. None for one of our own games."""
    ours = (entry for entry in plugins() if entry.group == GAMES and entry.module.startswith("bigday_sim."))
    if any(entry.name == game.name and entry.load() is game for entry in ours):
        return None
    kernels = game.mechanics.start, game.mechanics.draw, game.mechanics.apply, game.mechanics.judge
    return _code([Fingerprint(part, own_code=True).digest for part in game.definition or (*kernels, game.pack)])


def _code(parts: object) -> str:
    """Bytecode differs between versions of Python, so each hash of it names the version."""
    return f"{sys.implementation.cache_tag} {sha256(repr(parts).encode()).hexdigest()[:16]}"


@cache
def _installed_code() -> str:
    """After an upgrade, a study plays its games again."""
    digest = sha256()
    for package in sorted({entry.module.partition(".")[0] for entry in plugins()}):
        spec = find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or ():
            for path in sorted(Path(folder).rglob("*.py")):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _described(value: Any) -> Any:
    if isinstance(value, Rules):
        return [value.game.name, code_of_game(value.game), _described(value.model)]
    if isinstance(value, BaseModel):
        return {key: _described(each) for key, each in value if key != "text"}  # a card's text has no effect
    if isinstance(value, Bot):
        parts = value.name, value.values, code_of_bot(value), value.helper, value.restriction
        return [*map(_described, parts), sha256(value.learned).hexdigest()]
    if is_dataclass(value):
        return [type(value).__name__, {field.name: _described(getattr(value, field.name)) for field in fields(value)}]
    if isinstance(value, frozenset):
        return sorted(value)
    return [_described(each) for each in value] if isinstance(value, tuple | list) else value
