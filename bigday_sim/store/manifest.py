"""`run.json`: what a run is. It is data, and reading it runs nothing."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from bigday_sim._version import __version__
from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.core.turn import MAX_PLAYERS
from bigday_sim.loading.user_folders import hash_of_file
from bigday_sim.rules.document import Rules
from bigday_sim.runs.identity import code_of_bot, code_of_game
from bigday_sim.runs.plan import MAX_GAMES

RUN_FORMAT = 2
MANIFEST = "run.json"
UNKNOWN_CODE = "unknown"
"""It stands for a hash that an earlier format lacks, or made otherwise. Only a replay can then show a change."""


class GameFacts(BaseModel):
    """Enough to show a run without its game's code."""

    name: str
    title: str
    notice: str
    score_unit: float
    score_parts: list[str]
    endings: list[str]
    for_points: bool
    card_verb: str | None
    """For a user's card game, the move that uses a card, or else an empty text."""
    code: str | None
    """For a user's game, a hash of its functions and of all that they read."""

    @classmethod
    def of(cls, rules: Rules) -> Self:
        game = rules.game
        return cls(
            name=game.name,
            title=game.title,
            notice=game.notice(rules.model),
            score_unit=game.scoring.unit,
            score_parts=list(game.scoring.parts),
            endings=list(game.scoring.endings),
            for_points=game.scoring.for_points,
            card_verb=game.probes.zones.verb if game.probes.zones else None,
            code=code_of_game(game),
        )


class BotEntry(BaseModel):
    name: str
    values: dict[str, Any]
    code: str | None
    """For a user's bot, a hash of its function and of all that it reads."""

    @classmethod
    def of(cls, bot: Bot) -> Self:
        return cls(name=bot.label, values=bot.values, code=code_of_bot(bot))


def has_changed(stored_code: str | None, code: str | None) -> bool:
    return stored_code not in (UNKNOWN_CODE, code)


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    package_version: str = __version__
    study: str
    game: GameFacts
    players: int = Field(ge=1, le=MAX_PLAYERS)
    seed: int = Field(ge=0, le=MAX_SEED)
    games: int = Field(ge=1, le=MAX_GAMES)
    bots: list[BotEntry] = Field(min_length=1)
    request: dict[str, Any] = {}
    """What else the study was asked, as its own typed request writes it. A run goes on only with the same request."""
    command: str
    caveats: list[str] = []
    data_files: dict[str, str] = {}
    """By path, a hash of each file that a user's bot read."""
    meanings: dict[str, str] = {}
    """Each card in plain English."""
    rules: dict[str, Any]
    rules_text: str

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def has_unknown_code(self) -> bool:
        return UNKNOWN_CODE in (self.game.code, *(bot.code for bot in self.bots))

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
        if has_changed(stored.game.code, self.game.code):
            return f"the code of {self.game.name}, a module or a file that it reads, or Python has changed since"
        for what, new, old in (("rules", self.rules, stored.rules), ("settings", self.request, stored.request)):
            if differing := [key for key in new | old if new.get(key) != old.get(key)]:
                return f"its {what} differ in {', '.join(differing)}"
        for bot, before in zip(self.bots, stored.bots, strict=True):
            # A later release may give a bot a further parameter.
            if not before.values.items() <= bot.values.items() or has_changed(before.code, bot.code):
                return f"the code of {bot.name} has changed since, or a module or a file that it reads, or Python"
        for file, digest in stored.data_files.items():
            if Path(file).is_file() and (now := hash_of_file(file)) and now.hex() != digest:
                return f"{file}, which a bot read, has changed since"
        return None
