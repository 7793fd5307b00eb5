"""`adept` for users' games: which weights it plays with, and what it has yet to learn."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from bigday_agents.any_game.format_1 import player as format_1
from bigday_agents.any_game.inputs import Inputs
from bigday_agents.any_game.player import SeatedPlayer, Tables, choose
from bigday_agents.any_game.weights import Weights, decode, encode, format_of
from bigday_agents.learning.learning_bot import FOR_SEARCH, LARGEST_FILE
from bigday_agents.learning.weights import Weights as FirstWeights
from bigday_agents.learning.weights import digest_of
from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes
from bigday_sim.compiler.layout import Memory
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Game, Setup
from bigday_sim.core.learning import Lesson, Trainer
from bigday_sim.core.parameters import Value
from bigday_sim.core.view import View
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.present.progress import Advance
from bigday_sim.store.checkpoint import Checkpoint

Stored: TypeAlias = Weights | FirstWeights
TRAINING_GAMES = 1_000_000


class AnyGameLearner:
    styles: tuple[str, ...] = ()
    attempts = 3
    uses_one_core = True
    advice: Mapping[str, Value] = FOR_SEARCH
    judges_positions = False

    def adapt(self, bot: Bot, lesson: Lesson) -> bytes:
        from bigday_agents.any_game.lessons import learned_once

        first = lesson.setups[0]
        content, stored = _in_file(bot.values, first)
        has_learned = stored and all(digest_of(setup.rules) in stored.rules for setup in lesson.setups)
        if stored and (has_learned or not bot.values["learn"]):
            return encode(first.game.name, {first.players: stored}) if isinstance(stored, Weights) else content
        if not bot.values["learn"]:
            raise InputError(f"{bot.label} has no weights for this game at {first.players} players; leave out learn=0.")
        return learned_once(bot, lesson, stored if isinstance(stored, Weights) else None)

    def chances(self, bot: Bot, view: View, seed: int) -> NoReturn:
        raise TypeError("It values only its own moves, so positions are judged by playing them out.")


def prepare(instance: BotInstance) -> Memory:
    bot, setup = instance.bot, instance.setup
    content, weights = bot.learned or LEARNER.adapt(bot, Lesson([setup], 1, True)), None
    with suppress(ValueError):
        weights = _weights_in(content, setup)
    if not weights:
        raise InputError(f"The run's copy of the weights of {bot.label} is damaged; restore it.")
    if not isinstance(weights, Weights):
        return format_1.seat(instance, weights)
    inputs, tables = _laid_out(weights, setup.game, setup.rules, setup.players)
    return SeatedPlayer(setup, inputs, tables, weights.manner, int(bot.values["noise"])).decider(instance)


def caveat(setup: Setup, values: Mapping[str, Value]) -> str | None:
    with suppress(InputError):  # A run has its own copy of a file that is gone.
        _, stored = _in_file(values, setup)
        if stored and not values["learn"] and digest_of(setup.rules) not in stored.rules:
            return "adept has not learned these rules, because of learn=0, so it may play below its best."
    return None


def train(
    bot: Bot, setups: Sequence[Setup], games: int, seed: int, jobs: int, advance: Advance, checkpoint: Checkpoint
) -> bytes:
    from bigday_agents.any_game.lessons import trained

    tables = {}
    for setup in setups:
        _, stored = _in_file(bot.values, setup)
        start = stored if isinstance(stored, Weights) else None
        tables[setup.players] = trained(setup, games, seed, start, bot.helper, advance, checkpoint)
    return encode(setups[0].game.name, tables)


@lru_cache(maxsize=64)
def _laid_out(weights: Weights, game: Game, rules: Any, players: int) -> tuple[Inputs, Tables]:
    """A bot sits down anew for every chunk of games."""
    inputs = Inputs(weights.encoding, [Setup(game, rules, players)])
    return inputs, weights.tables(inputs)


def _in_file(values: Mapping[str, Value], setup: Setup) -> tuple[bytes, Stored | None]:
    if not values["weights"]:
        return b"", None
    path = Path(str(values["weights"]))
    try:
        content = read_bytes(path, limit=LARGEST_FILE)
    except InputError as error:
        raise InputError(f"adept's weights: {error}") from None
    try:
        return content, _weights_in(content, setup)
    except ValueError:
        raise InputError(
            f"{path} is not adept's weights for {setup.game.title}; `bigday-sim train --bot adept` makes such a file."
        ) from None


def _weights_in(content: bytes, setup: Setup) -> Stored | None:
    """None if there are none for this many players. Raises ValueError for anything but weights for this game."""
    if format_of(content) == 1:
        return format_1.weights_in(content, setup)
    return decode(setup.game.name, content).get(setup.players)


LEARNER = AnyGameLearner()
adept = Bot(
    choose,
    Style.COMPILED,
    "adept",
    prepare=prepare,
    caveat=caveat,
    learner=LEARNER,
    trainer=Trainer(train, TRAINING_GAMES),
    consults="teacher",
)
