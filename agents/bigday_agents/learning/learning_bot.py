"""A bot that learns any rules before it plays them: which weights it starts from, and where it keeps the new ones."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from bigday_agents.learning.features import Features, new_log
from bigday_agents.learning.weights import FORMAT, Weights, decode, digest_of, encode
from bigday_sim._version import __version__
from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.base.files import read_bytes, write_atomically
from bigday_sim.compiler.layout import Memory
from bigday_sim.compiler.native import cache_folder
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Kernel, Setup
from bigday_sim.core.parameters import Value
from bigday_sim.core.view import View
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.report.progress import Advance, progress_bar
from bigday_sim.runs.checkpoint import Checkpoint

if TYPE_CHECKING:
    from bigday_agents.learning.training import Training

NOISE_IN_A_LOGIT = 5
FOR_A_STYLE = 0.5
"""Its games, as a share of those of self-play."""
TRAINING_GAMES = 1_000_000
FOR_SEARCH = {"trust": 14.0, "margin": 0.5}
"""Its moves are usually right, so `mcts` needs more evidence to overrule it than a heuristic."""
LARGEST_FILE = 20_000_000


@dataclass(frozen=True, eq=False)
class LearningBot:
    """Its function must have the parameters `style`, `noise`, `learn` and `weights`."""

    features: Features
    shipped: Path
    styles: tuple[str, ...]

    def as_bot(self, function: Kernel, name: str) -> Bot:
        bot = Bot(function, Style.COMPILED, name, self.features.game, self.prepare, self.caveat, self.train)
        return replace(
            bot,
            training_games=TRAINING_GAMES,
            adapt=self.adapt,
            chances=self.chances,
            styles=self.styles,
            advice=FOR_SEARCH,
        )

    def prepare(self, instance: BotInstance) -> Memory:
        weights, values = self._weights(instance.bot, instance.setup), instance.bot.values
        style = _style(instance.bot, instance.setup)
        log = new_log(int(values["noise"]) / NOISE_IN_A_LOGIT) if values["noise"] else None
        return self.features.player(instance, weights.styles[style] if style else weights.policy, log)

    def chances(self, bot: Bot, view: View, seed: int) -> Memory:
        from bigday_agents.learning.chances import Judge

        weights = self._weights(bot, view.game_setup)
        return Judge(self.features, view.game_setup, weights.policy).chances(weights.chances, view, seed)

    def caveat(self, setup: Setup, values: Mapping[str, Value]) -> str | None:
        with suppress(InputError):  # a run has its own copy of a file that is gone
            if not values["learn"] and digest_of(setup.rules) not in self._start(values, setup.players).rules:
                return "adept has not learned these rules, because of learn=0, so it may play below its best."
        return None

    def adapt(self, bot: Bot, setups: Sequence[Setup], jobs: int, progress: bool) -> bytes:
        players, games, style = setups[0].players, int(bot.values["learn"]), _style(bot, setups[0])
        weights, digests = self._start(bot.values, players), sorted({digest_of(setup.rules) for setup in setups})
        setups = sorted({digest_of(setup.rules): setup for setup in setups}.values(), key=lambda s: digest_of(s.rules))

        def learned(label: str, count: int, learn: "Callable[[Training, Weights], Weights]") -> Weights:
            key = repr([__version__, label, count, digests]).encode() + encode(self.features, {players: weights})
            path = cache_folder() / f"weights-{sha256(key).hexdigest()[:32]}.json"
            with suppress(OSError, ValueError, KeyError):
                return decode(self.features, path.read_bytes())[players]
            from bigday_agents.learning.training import Training

            with progress_bar(f"{bot.name} is learning {label} at {players} players", count, progress) as advance:
                training = Training(self.features, setups, count, 0, jobs, advance)
                content = encode(self.features, {players: learn(training, weights)})
            with suppress(OSError):  # with nowhere to write, each run learns again
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            return decode(self.features, content)[players]

        if games and not set(digests) <= set(weights.rules):
            weights = learned("these rules", games, lambda training, start: training.self_play(start))
        if style and style not in weights.styles:
            if not games:
                raise InputError(f"{bot.label}: its weights have no such style yet; leave out learn=0, to learn it.")
            count = max(round(FOR_A_STYLE * games), 1)
            weights = learned(f"the {style} style", count, lambda training, start: training.with_style(start, style))
        return encode(self.features, {players: weights})

    def train(
        self, bot: Bot, setups: list[Setup], games: int, seed: int, jobs: int, advance: Advance, checkpoint: Checkpoint
    ) -> bytes:
        """With a style, it learns the rules as usual, and trains that style for longer."""
        from bigday_agents.learning.training import Training

        tables = {}
        for setup in setups:
            training = Training(self.features, [setup], games, seed, jobs, advance, checkpoint)
            if style := _style(bot, setup):
                start = self._weights(bot.using(style=""), setup)
                tables[setup.players] = training.with_style(start, style)
            else:
                tables[setup.players] = training.self_play(self._start(bot.values, setup.players))
        return encode(self.features, tables)

    def _weights(self, bot: Bot, setup: Setup) -> Weights:
        try:
            weights = decode(self.features, bot.learned or self.adapt(bot, [setup], 2, True))[setup.players]
            if (style := _style(bot, setup)) and style not in weights.styles:
                raise KeyError
        except (ValueError, KeyError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"The run's copy of the weights of {bot.label} is damaged; restore it.") from None
        return weights

    def _start(self, values: Mapping[str, Value], players: int) -> Weights:
        """A file for other numbers of players is no better a start than the shipped weights."""
        tables = self._read(Path(str(values["weights"]))) if values["weights"] else {}
        return tables.get(players) or self._read(self.shipped)[players]

    def _read(self, path: Path) -> dict[int, Weights]:
        try:
            content = read_bytes(path, limit=LARGEST_FILE)
        except InputError as error:
            raise InputError(f"adept's weights: {error}") from None
        try:
            return decode(self.features, content)
        except ValueError:
            raise InputError(
                f"{path} is not adept's weights, of format {FORMAT}; `bigday-sim train --bot adept` makes such a file."
            ) from None


def _style(bot: Bot, setup: Setup) -> str:
    style = plain(str(bot.values["style"]))
    if style and style not in setup.game.areas:
        raise InputError(f"{bot.name} has no style {bot.values['style']!r}; {suggest(style, setup.game.areas)}")
    return style
