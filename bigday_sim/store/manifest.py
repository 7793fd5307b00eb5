"""`run.json`: what a run is. It is data, and reading it runs nothing."""

import json
import sys
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError

from bigday_sim._version import __version__
from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes
from bigday_sim.compiler.fingerprint import Fingerprint
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.runs.plan import MAX_GAMES

RUN_FORMAT = 1
MANIFEST = "run.json"
HASHED_BY = f"{sys.implementation.cache_tag}/own-code"


class GameFacts(BaseModel):
    """Enough to show a run without its game's code."""

    name: str
    title: str
    notice: str
    score_unit: float
    score_parts: list[str]
    endings: list[str]
    for_points: bool = False
    card_verb: str | None = None
    """For a game whose cards are judged by swapping them: the move that uses one, or else empty."""

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(
            name=game.name,
            title=game.title,
            notice=game.notice,
            score_unit=game.scoring.unit,
            score_parts=list(game.scoring.parts),
            endings=list(game.scoring.endings),
            for_points=game.scoring.for_points,
            card_verb=game.probes.zones.verb if game.probes.zones else None,
        )

    @property
    def swaps_cards(self) -> bool:
        return self.card_verb is not None


class BotEntry(BaseModel):
    name: str
    values: dict[str, Any]
    code: str | None = None
    """For a user's bot, a hash of its own bytecode, after the name of the method that made it."""

    @classmethod
    def of(cls, bot: Bot) -> Self:
        built_in = (getattr(bot.function, "__module__", None) or "").startswith("bigday_agents.")
        code = None if built_in else f"{HASHED_BY} {Fingerprint(bot.function, own_code=True).digest[:16]}"
        code = code or (cls.of(bot.helper).code if bot.helper else None)
        return cls(name=bot.label, values=bot.values, code=code)

    def has_other_code_than(self, other: "BotEntry") -> bool:
        """Hashes made in different ways cannot be compared. Then the stored checksums of the moves decide."""
        mine, theirs = (self.code or "").partition(" "), (other.code or "").partition(" ")
        return mine[0] == theirs[0] and mine[2] != theirs[2]


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    package_version: str = __version__
    study: str
    game: GameFacts
    players: int = Field(ge=1, le=MAX_PLAYERS)
    seed: int = Field(ge=0, le=MAX_SEED)
    games: int = Field(ge=1, le=MAX_GAMES)
    bots: list[BotEntry] = Field(min_length=1)
    settings: dict[str, Any] = {}
    """The study's own. They decide which games are played."""
    options: dict[str, Any] = {}
    """The study's own. They may change when a run is resumed."""
    found: dict[str, Any] = {}
    """What the study's searches found, since only its game's code could search again."""
    command: str
    caveats: list[str] = []
    meanings: dict[str, str] = {}
    """Each card in plain English."""
    rules: dict[str, Any]
    rules_text: str

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    def is_for_points(self, players: int | None = None) -> bool:
        return self.game.for_points or (players or self.players) == 1

    def conflict_with(self, stored: "Manifest") -> str | None:
        """How a stored run differs from this one, if this one cannot go on from it."""
        for what, mine, theirs in (
            ("command", self.study, stored.study),
            ("game", self.game.name, stored.game.name),
            ("bots", " ".join(self.names), " ".join(stored.names)),
            ("--players", self.players, stored.players),
            ("--seed", self.seed, stored.seed),
        ):
            if mine != theirs:
                return f"its {what}: {theirs}, not {mine}"
        for what, new, old in (("rules", self.rules, stored.rules), ("settings", self.settings, stored.settings)):
            if differing := [key for key in new | old if new.get(key) != old.get(key)]:
                return f"its {what} differ in {', '.join(differing)}"
        for bot, before in zip(self.bots, stored.bots, strict=True):
            if bot.values != before.values or bot.has_other_code_than(before):
                return f"the code of {bot.name} has changed since"
        return None


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        raise InputError(f"{folder} is not a run: it has no {MANIFEST}. Name a folder that --out made.")
    content = read_bytes(path, limit=20_000_000)
    try:
        values = json.loads(content)
        if values["format"] != RUN_FORMAT:
            raise InputError(
                f"{path} has format {values['format']!r}, and this bigday-sim reads {RUN_FORMAT}; upgrade it."
            )
        if "has_rounds" in values["settings"]:  # its first name
            values["settings"]["has_cards"] = values["settings"].pop("has_rounds")
        return Manifest.model_validate(values)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError, ValidationError):
        raise InputError(f"{path} is damaged, or is not a run's; restore it, or use another folder.") from None
