"""What all studies share: their options, their workers and their folder."""

import inspect
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from numbers import Real
from os import PathLike
from typing import Any, TypeAlias, TypedDict, TypeVar

from joblib import cpu_count

from bigday_sim.base.errors import InputError, suggest, warn, whole_number
from bigday_sim.base.files import user_path, writing
from bigday_sim.base.shell import command_line
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.engine.faults import BotFault
from bigday_sim.loading import registry
from bigday_sim.loading.load_rules import load_rules
from bigday_sim.loading.registry import BotLike
from bigday_sim.present.progress import Advance, progress_bar
from bigday_sim.rules.card_files import Cards
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.repeats import UNREPEATABLE
from bigday_sim.runs.runner import Runner
from bigday_sim.runs.summary import Summary
from bigday_sim.store.directory import RunDirectory
from bigday_sim.store.learned import LearnedWeights
from bigday_sim.store.manifest import BotEntry, GameFacts, Manifest
from bigday_sim.studies.common.result import Result

Bots: TypeAlias = BotLike | Iterable[BotLike]
Finished = TypeVar("Finished", bound=Result)
MAX_JOBS = 1024
MOVE_TIMEOUT = 10.0


class Options(TypedDict, total=False):
    """The keywords that every study takes. They mean what the flags of the same names do."""

    rules: "Rules | str | PathLike[str] | None"
    game: str | Game | None
    changes: Mapping[str, Any] | None
    """`--set`, as a mapping."""
    cards: Cards | None
    seed: int
    jobs: int | None
    cluster: str | None
    move_timeout: float | None
    """None for no limit."""
    progress: bool


class Study:
    def __init__(self, name: str, options: Options) -> None:
        for key in options.keys() - Options.__annotations__.keys():
            own = inspect.signature(getattr(sys.modules["bigday_sim"], name)).parameters.values()
            known = [each.name for each in own if each.kind is each.KEYWORD_ONLY] + list(Options.__annotations__)
            raise TypeError(f"{name}() has no keyword {key!r}; {suggest(key, known)}")
        self.name, self._game_named = name, options.get("game")
        self.rules = load_rules(options.get("rules"), options.get("game"), options.get("changes"), options.get("cards"))
        self.game, self.progress = self.rules.game, options.get("progress", True)
        self.seed = whole_number("--seed", options.get("seed", 0), 0, MAX_SEED)
        jobs, timeout = options.get("jobs"), options.get("move_timeout", MOVE_TIMEOUT)
        if timeout is not None and not (isinstance(timeout, Real) and float(timeout) > 0):
            raise InputError(f"--move-timeout must be a number of seconds above 0, not {timeout!r}.")
        self.move_timeout = math.inf if timeout is None else float(timeout)
        self.jobs = cpu_count() if jobs is None else whole_number("--jobs", jobs, 1, MAX_JOBS)
        self.runner = Runner(self.jobs, options.get("cluster"), self.move_timeout)
        self.weights = LearnedWeights(self.jobs, self.progress)
        self.directory: RunDirectory | None = None
        self.stored: Manifest | None = None
        self._advance: Advance | None = None

    def line_up(self, bots: Iterable[Bots], default: Sequence[str] = ()) -> tuple[Bot, ...]:
        """Bots may come one by one or in a list. With none, the game's own line-up plays."""
        named = [bot for each in registry.as_list(bots) for bot in registry.as_list(each)]
        return tuple(registry.find_bot(bot, self.game) for bot in named or default or self.game.bots.usual)

    def rivals(self, bots: Iterable[Bots], usual: Sequence[str], players: int | None) -> tuple[Bot, ...]:
        """For one seat. Solitaire needs none."""
        count = self.game.usual_players - 1 or (players or 1) - 1
        return self.line_up(bots, usual[:count]) if count or registry.as_list(bots) else ()

    def table_size(self, players: int | None, bots: int) -> int:
        if players is None:
            return max(min(bots, self.game.usual_players, self.game.players[-1]), self.game.players[0])
        self.game.check_players(players)
        return int(players)

    def command(self, name: str, *words: object, rules: Rules | None = None, seed: int | None = None) -> str:
        game = self._game_named if isinstance(self._game_named, str) else self.game.name
        flags = [*(["--game", game] if game != registry.DEFAULT_GAME else []), *(rules or self.rules).flags()]
        return command_line(["bigday-sim", name, *words, *flags, "--seed", self.seed if seed is None else seed])

    def manifest(self, plan: Plan, games: int, words: Sequence[object], **more: dict[str, Any]) -> Manifest:
        """`words` are the study's own part of the command that reproduces it."""
        return Manifest(
            study=self.name,
            game=GameFacts.of(self.game),
            players=plan.players,
            seed=self.seed,
            games=games,
            bots=[BotEntry.of(bot) for bot in plan.bots],
            command=self.command(self.name, *words),
            rules=self.rules.stored_values(),
            rules_text=self.rules.text,
            meanings=self.rules.model.meanings(),
            caveats=list(self.rules.model.warnings()),
            **more,  # type: ignore[arg-type]
        )

    @contextmanager
    def running(
        self, manifest: Manifest, plans: Mapping[str, Plan], out: "str | PathLike[str] | None" = None
    ) -> Iterator[None]:
        """Check everything, then hold the workers and the folder. `plans` are by their parts' names."""
        with ExitStack() as stack:
            stack.callback(self.runner.close)
            self.runner.repeats.on_caveat = lambda caveat: self._add_late_caveat(manifest, caveat)
            if out is not None and any(bot.learns for plan in plans.values() for bot in plan.every_bot):
                with writing(user_path(out)):
                    RunDirectory(user_path(out)).stored_run(manifest)  # refuse it before learning, and not after
            self.weights.run_folder = None if out is None else user_path(out)
            for plan in plans.values():
                self.prepare(plan, manifest)
            if out is not None:
                self.directory = RunDirectory(user_path(out))
                self.stored = stack.enter_context(self.directory.claimed(manifest))
                for part, plan in list(plans.items())[:1]:
                    self.require_same_play(plan, part)
                for caveat in self.stored.caveats if self.stored else ():
                    if caveat.startswith(UNREPEATABLE):  # it still holds for the stored games
                        add_caveat(manifest, caveat)
            yield

    def prepare(self, plan: Plan, manifest: Manifest) -> None:
        """Learn, compile, connect, and pass on what the bots have to say about these rules."""
        plan = self.weights.adapted(plan)
        plan.prepare()
        self.runner.workers_for(plan)
        for bot in plan.bots:
            if caveat := bot.caveat and bot.caveat(plan.rules.for_players(plan.players), bot.values):
                add_caveat(manifest, caveat)

    def _add_late_caveat(self, manifest: Manifest, caveat: str) -> None:
        add_caveat(manifest, caveat)
        self.aim_for(manifest)

    def require_same_play(self, plan: Plan, part: str) -> None:
        if self.directory and not self.runner.plays_as_stored(self.weights.adapted(plan), self.directory.store(part)):
            raise InputError(
                f"--out {self.directory.path} holds another run (its games no longer replay the same, so a "
                "bot's behaviour has changed, or does not come from its `rng`); use another folder."
            )

    def aim_for(self, manifest: Manifest) -> None:
        """Store the manifest. A run may grow, but not shrink."""
        if self.directory:
            if self.stored and self.stored.games > manifest.games:
                raise InputError(
                    f"--out {self.directory.path} holds a run of {self.stored.games:,} games; "
                    "ask for at least as many --games, or use another folder."
                )
            with writing(self.directory.path):
                self.directory.write_manifest(manifest)

    @contextmanager
    def bar(self, label: str, total: int) -> Iterator[Advance]:
        """One progress bar for all the games played inside it."""
        with progress_bar(label, total, self.progress) as self._advance:
            try:
                yield self._advance
            finally:
                self._advance = None

    def play(self, plan: Plan, games: int | range, part: str | None = None) -> Summary:
        """Play games, or find them stored under the name `part`."""
        span = games if isinstance(games, range) else range(games)
        store = self.directory.store(part) if self.directory and part else None
        plan = self.weights.adapted(plan)
        self.weights.store()
        with ExitStack() as stack:
            advance = self._advance or stack.enter_context(self.bar("Playing", len(span)))
            if self.directory:
                stack.enter_context(writing(self.directory.path))
            with self.explaining_faults(plan):
                return self.runner.total(plan, span, store, advance)

    def measure(
        self, run: Manifest, plan: Plan, games: int, part: str, label: str, learn_on: Sequence[Rules] | None = None
    ) -> Summary:
        """Prepare and play a part that `running` was not given. Bots that learn do so on these versions of the
        rules."""
        caveats, self.weights.learn_on = len(run.caveats), learn_on or self.weights.learn_on
        self.prepare(plan, run)
        if not all(registry.is_installed(bot.name) for bot in plan.bots):
            self.require_same_play(plan, part)
        if len(run.caveats) > caveats:
            self.aim_for(run)
        with self.bar(f"{label} at {plan.players} players", games):
            return self.play(plan, games, part)

    @contextmanager
    def explaining_faults(self, plan: Plan) -> Iterator[None]:
        try:
            yield
        except BotFault as fault:
            raise BotFault(
                f"{fault}\n\nTo reproduce it:\n  {self._replay_command(plan, fault.game)}", fault.game
            ) from None

    def _replay_command(self, plan: Plan, game: int) -> str:
        if all(registry.is_installed(bot.name) or ":" in bot.name for bot in plan.bots):
            words = [
                "--id",
                game,
                *(word for name in plan.names for word in ("--bot", name)),
                "--players",
                plan.players,
            ]
            words += ["--move-timeout", self.move_timeout] * (self.move_timeout != MOVE_TIMEOUT)
            return self.command("replay", *words, rules=plan.rules, seed=plan.seed)
        bots = ", ".join(repr(bot.label) if registry.is_installed(bot.name) else bot.name for bot in plan.bots)
        rules = ", rules=rules" if plan.rules.flags() or self._game_named else ""
        return f"bigday_sim.replay(id={game}, bots=[{bots}], players={plan.players}, seed={plan.seed}{rules})"

    def finish(self, result: Finished) -> Finished:
        if self.directory:
            result.save_report(self.directory.path)
        return result


def add_caveat(manifest: Manifest, caveat: str) -> None:
    if caveat not in manifest.caveats:
        manifest.caveats.append(caveat)
        warn(caveat)
