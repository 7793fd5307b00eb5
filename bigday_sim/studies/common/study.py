"""What all studies share: their options, their lab and their folder."""

import inspect
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from numbers import Real
from os import PathLike
from pathlib import Path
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
from bigday_sim.loading.user_folders import files_read_by_users_code
from bigday_sim.rules.card_files import Cards
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.repeats import UNREPEATABLE
from bigday_sim.sampling.lab import Lab
from bigday_sim.store import directory
from bigday_sim.store.manifest import BotEntry, GameFacts, Manifest
from bigday_sim.store.sums import ROWS
from bigday_sim.studies.common.result import Result

Bots: TypeAlias = BotLike | Iterable[BotLike]
Out: TypeAlias = str | PathLike[str] | None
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
    def __init__(self, name: str, options: Options, rules: Rules | None = None) -> None:
        """A study that loads its `rules` in a way of its own gives them here."""
        for key in options.keys() - Options.__annotations__.keys():
            own = inspect.signature(getattr(sys.modules["bigday_sim"], name)).parameters.values()
            known = [each.name for each in own if each.kind is each.KEYWORD_ONLY] + list(Options.__annotations__)
            raise TypeError(f"{name}() has no keyword {key!r}; {suggest(key, known)}")
        self.name, self._game_named = name, options.get("game")
        self.rules = rules or load_rules(
            options.get("rules"), options.get("game"), options.get("changes"), options.get("cards")
        )
        self.game, self.progress = self.rules.game, options.get("progress", True)
        self.seed = whole_number("--seed", options.get("seed", 0), 0, MAX_SEED)
        jobs, timeout = options.get("jobs"), options.get("move_timeout", MOVE_TIMEOUT)
        if timeout is not None and not (isinstance(timeout, Real) and float(timeout) > 0):
            raise InputError(f"--move-timeout must be a number of seconds above 0, not {timeout!r}.")
        self.move_timeout = math.inf if timeout is None else float(timeout)
        self.jobs = cpu_count() if jobs is None else whole_number("--jobs", jobs, 1, MAX_JOBS)
        self.lab = Lab(self.jobs, options.get("cluster"), self.move_timeout, self.progress)
        self.lab.runner.explain = self.with_command
        self.folder: directory.RunFolder | None = None
        self.stored: Manifest | None = None
        """What the folder held before."""
        self.inputs: list[Path] = []
        """The files that it reads, which its result must never replace."""
        self.note_inputs(options.get("rules"), options.get("cards"))

    def note_inputs(self, *sources: object) -> None:
        self.inputs += [user_path(each) for each in sources if isinstance(each, str | PathLike)]

    def line_up(self, bots: Iterable[Bots], default: Sequence[str] = ()) -> tuple[Bot, ...]:
        """Bots may come one by one or in a list. With none, the game's own line-up plays."""
        named = [bot for each in registry.as_list(bots) for bot in registry.as_list(each)]
        line_up = tuple(registry.find_bot(bot, self.game) for bot in named or default or self.game.bots.usual)
        if named and not self.lab.teacher.rivals:
            self.lab.teacher.rivals = line_up
        return line_up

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

    def manifest(
        self, bots: Sequence[Bot], players: int, games: int, words: Sequence[object], request: Any = None
    ) -> Manifest:
        """`words` are the study's own part of the command that reproduces it."""
        return Manifest(
            study=self.name,
            game=GameFacts.of(self.rules),
            players=players,
            seed=self.seed,
            games=games,
            bots=[BotEntry.of(bot) for bot in bots],
            request=request or {},
            command=self.command(self.name, *words),
            rules=self.rules.stored_values(),
            rules_text=self.rules.text,
            meanings=self.rules.meanings(),
            caveats=self.rules.warnings(),
        )

    @contextmanager
    def running(self, manifest: Manifest, out: Out = None, first: Plan | None = None) -> Iterator[None]:
        """Hold the workers and the folder. The `first` plan is made ready before the folder is touched, so that a bot
        which cannot play leaves nothing behind."""
        with ExitStack() as stack:
            stack.callback(self.lab.runner.close)
            self.lab.on_caveat = lambda caveat: self.add_caveat(manifest, caveat)
            self.lab.runner.on_data_files = lambda files: self._note_data_files(manifest, files)
            if out is not None:
                self.lab.teacher.run_folder = path = user_path(out)
                with writing(path):
                    directory.check_folder(path, manifest)  # a refusal should not wait for a bot to learn
            first = first and self.lab.prepare(first)
            if out is not None:
                if stored := stack.enter_context(directory.claimed(path, manifest)):
                    self._go_on_from(stored, manifest, first)
                self.folder = directory.take_over(path, manifest)
                self.lab.sums = self.folder.sums
            yield

    def _go_on_from(self, stored: directory.RunFolder, manifest: Manifest, first: Plan | None) -> None:
        self.stored = stored.manifest
        manifest.data_files |= stored.manifest.data_files
        if stored.manifest.games > manifest.games:
            raise InputError(
                f"--out {stored.path} holds a run of {stored.manifest.games:,} games; "
                "ask for at least as many --games, or use another folder."
            )
        with writing(stored.path):
            is_sound = stored.sums.is_sound()
        if first and is_sound:
            self.lab.require_same_play(first, stored.sums.of(ROWS), stored.manifest.has_unknown_code)
        for caveat in stored.manifest.caveats:
            if caveat.startswith(UNREPEATABLE):  # it still holds for the stored games
                self.add_caveat(manifest, caveat)

    def _note_data_files(self, manifest: Manifest, files: dict[str, str]) -> None:
        """A file in the current folder is named from there, so that the whole folder can be moved."""
        named = {file.removeprefix(f"{Path.cwd()}{os.sep}"): digest for file, digest in files.items()}
        if self.folder and named.keys() - manifest.data_files.keys():
            manifest.data_files = named | manifest.data_files
            self.folder.write_manifest()

    def add_caveat(self, manifest: Manifest, caveat: str) -> None:
        if caveat not in manifest.caveats:
            manifest.caveats.append(caveat)
            warn(caveat)
            if self.folder:
                self.folder.write_manifest()

    def with_command(self, fault: BotFault, plan: Plan) -> BotFault:
        return BotFault(f"{fault}\n\nTo reproduce it:\n  {self._replay_command(plan, fault.game)}", fault.game)

    def _replay_command(self, plan: Plan, game: int) -> str:
        if all(registry.is_installed(bot.name) or ":" in bot.name for bot in plan.bots):
            words = [
                "--id",
                game,
                *(word for name in plan.names for word in ("--bot", name)),
                "--players",
                plan.players,
            ]
            if self.move_timeout != MOVE_TIMEOUT:
                words += ["--move-timeout", self.move_timeout]
            return self.command("replay", *words, rules=plan.rules, seed=plan.seed)
        bots = ", ".join(repr(bot.label) if registry.is_installed(bot.name) else bot.name for bot in plan.bots)
        rules = ", rules=rules" if plan.rules.flags() or self._game_named else ""
        return f"bigday_sim.replay(id={game}, bots=[{bots}], players={plan.players}, seed={plan.seed}{rules})"

    def finish(self, result: Finished) -> Finished:
        result.inputs = [*self.inputs, *files_read_by_users_code()]
        if self.folder:
            self.folder.write_manifest()
            result.save_report(self.folder.path)
        return result
