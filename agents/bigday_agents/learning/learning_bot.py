"""A bot that learns any rules before it plays them: which weights it starts from, and what it has yet to learn."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from bigday_agents.learning.cache import Stage, learned_once
from bigday_agents.learning.features import Features, new_log
from bigday_agents.learning.weights import FORMAT, Weights, decode, digest_of, encode
from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.base.files import read_bytes
from bigday_sim.compiler.layout import Memory
from bigday_sim.compiler.native import cache_folder
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Kernel, Setup
from bigday_sim.core.learning import Lesson, Trainer
from bigday_sim.core.parameters import Value
from bigday_sim.core.view import View
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.present.progress import Advance
from bigday_sim.store.checkpoint import Checkpoint

NOISE_IN_A_LOGIT = 5
FOR_A_STYLE = 0.75
"""Its games, as a share of those of self-play."""
FOR_STALE_CHANCES = 0.3
"""The same, for learning each seat's chances once a study asks for them."""
TRAINING_GAMES = 1_000_000
FOR_SEARCH = {"trust": 14.0, "margin": 0.5}
"""Its moves are usually right, so `mcts` needs more evidence to overrule it than a heuristic."""
LARGEST_FILE = 20_000_000


@dataclass(frozen=True, eq=False)
class LearningBot:
    """Its function must have the parameters `noise`, `learn` and `weights`, and may have `style`."""

    features: Features
    shipped: Path | None = None
    styles: tuple[str, ...] = ()
    attempts: int = 3

    def as_bot(self, function: Kernel, name: str, game: str | None) -> Bot:
        trainer = Trainer(self.train, TRAINING_GAMES)
        return Bot(
            function, Style.COMPILED, name, game, self.prepare, caveat=self.caveat, learner=self, trainer=trainer
        )

    @property
    def uses_one_core(self) -> bool:
        return False

    @property
    def advice(self) -> Mapping[str, Value]:
        return FOR_SEARCH

    @property
    def judges_positions(self) -> bool:
        return True

    def prepare(self, instance: BotInstance) -> Memory:
        weights, values = self._weights(instance.bot, instance.setup), instance.bot.values
        style = _style(instance.bot, instance.setup)
        features = self.features.with_topics(weights.topics)
        log = new_log(features.temperature + int(values["noise"]) / NOISE_IN_A_LOGIT) if values["noise"] else None
        return features.player(instance, weights.policy_for(instance.setup.rules, style), log)

    def chances(self, bot: Bot, view: View, seed: int) -> Memory:
        from bigday_agents.learning.chances import Judge

        setup = view.game_setup
        weights = self._weights(bot, setup)
        features = self.features.with_topics(weights.topics)
        if weights.has_stale_chances and bot.values["learn"]:
            weights = _with_chances(features, weights, setup, math.ceil(FOR_STALE_CHANCES * int(bot.values["learn"])))
        assert weights.chances
        return Judge(features, setup, weights.policy_for(setup.rules)).chances(weights.chances, view, seed)

    def caveat(self, setup: Setup, values: Mapping[str, Value]) -> str | None:
        with suppress(InputError):  # a run has its own copy of a file that is gone
            if (
                not values["learn"]
                and (start := self._start(values, setup))
                and digest_of(setup.rules) not in start.rules
            ):
                return "adept has not learned these rules, because of learn=0, so it may play below its best."
        return None

    def adapt(self, bot: Bot, lesson: Lesson) -> bytes:
        setups = lesson.setups
        players, games, style = setups[0].players, int(bot.values["learn"]), _style(bot, setups[0])
        weights, digests = self._start(bot.values, setups[0]), sorted({digest_of(setup.rules) for setup in setups})
        setups = sorted({digest_of(setup.rules): setup for setup in setups}.values(), key=lambda s: digest_of(s.rules))
        is_new = bool(games) and not (weights and set(digests) <= set(weights.rules))
        if not (weights or is_new):
            raise InputError(f"{bot.label} has no weights for this game at {players} players; leave out learn=0.")
        if weights and is_new:
            weights = weights.with_topics(self.features.topics_for(setups))
        features, lesson = self.features.with_topics(weights.topics if weights else ()), replace(lesson, setups=setups)
        earlier = weights
        if is_new:
            stage = Stage("these rules", games, lambda training, start: training.adapted(start))
            weights = learned_once(cache_folder(), features.suited_to(games), lesson, stage, weights)
        assert weights
        if style and style not in weights.styles:
            if not games:
                raise InputError(f"{bot.label}: its weights have no such style yet; leave out learn=0, to learn it.")
            count = max(round(FOR_A_STYLE * games), 1)
            stage = Stage(
                f"the {style} style", count, lambda training, start: training.with_style(start, style, earlier), earlier
            )
            weights = learned_once(cache_folder(), features, lesson, stage, weights)
        return encode(features, {players: weights})

    def train(
        self, bot: Bot, setups: list[Setup], games: int, seed: int, jobs: int, advance: Advance, checkpoint: Checkpoint
    ) -> bytes:
        """With a style, it learns the rules as usual, and trains that style for longer."""
        from bigday_agents.learning.training import Training

        tables = {}
        for setup in setups:
            features, first = self.features, self._start(bot.values, setup)
            training = Training(features, [setup], games, seed, jobs, advance, checkpoint)
            if style := _style(bot, setup):
                start = self._weights(bot.using(style=""), setup)
                training = replace(training, features=self.features.with_topics(start.topics))
                tables[setup.players] = training.with_style(start, style)
            else:
                tables[setup.players] = training.self_play(first)
        return encode(self.features, tables)

    def _weights(self, bot: Bot, setup: Setup) -> Weights:
        try:
            weights = decode(self.features, bot.learned or self.adapt(bot, Lesson([setup], 2, True)))[setup.players]
            if (style := _style(bot, setup)) and style not in weights.styles:
                raise KeyError
        except (ValueError, KeyError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"The run's copy of the weights of {bot.label} is damaged; restore it.") from None
        return weights

    def _start(self, values: Mapping[str, Value], setup: Setup) -> Weights | None:
        """A file for other numbers of players is no better a start than the shipped weights."""
        tables = self._read(Path(str(values["weights"])), setup) if values["weights"] else {}
        return tables.get(setup.players) or (self._read(self.shipped, setup)[setup.players] if self.shipped else None)

    def _read(self, path: Path, setup: Setup) -> dict[int, Weights]:
        try:
            content = read_bytes(path, limit=LARGEST_FILE)
        except InputError as error:
            raise InputError(f"adept's weights: {error}") from None
        try:
            return decode(self.features, content)
        except ValueError:
            raise InputError(
                f"{path} is not adept's weights for {setup.game.title}, of format {FORMAT}; `bigday-sim train "
                f"--bot adept` makes such a file."
            ) from None


@lru_cache(maxsize=8)
def _with_chances(features: Features, weights: Weights, setup: Setup, games: int) -> Weights:
    stage = Stage("to judge positions", games, lambda training, start: training.with_chances(start))
    return learned_once(cache_folder(), features, Lesson([setup], jobs=1, progress=False), stage, weights)


def _style(bot: Bot, setup: Setup) -> str:
    style = plain(str(bot.values.get("style", "")))
    if style and style not in setup.game.probes.areas:
        raise InputError(f"{bot.name} has no style {bot.values['style']!r}; {suggest(style, setup.game.probes.areas)}")
    return style
