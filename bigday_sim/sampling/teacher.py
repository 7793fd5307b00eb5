"""Gives bots that learn their weights before any game is played, and keeps a copy in the run's folder."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from bigday_sim.base.files import read_bytes, write_atomically, writing
from bigday_sim.core.bot import Bot
from bigday_sim.core.learning import Lesson
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import AnyPlan
from bigday_sim.sampling.side_by_side import side_by_side

WEIGHTS = "weights"


class Teacher:
    def __init__(self, jobs: int, progress: bool) -> None:
        self._jobs, self._progress = jobs, progress
        self.run_folder: Path | None = None
        """Weights that are stored there are used as they are."""
        self.rivals: Sequence[Bot] = ()
        """The bots that the user named, against which a learner may say how it does."""
        self._learned: dict[str, bytes] = {}
        self._unstored: set[str] = set()

    def ready(self, plan: AnyPlan, versions: Sequence[Rules] = ()) -> AnyPlan:
        """The plan with bots that have learned these versions of the rules, or else the plan's own. All the versions
        share one set of weights, so that no difference between them comes from the luck of learning."""
        if not any(bot.learns and not bot.learned for bot in plan.every_bot):
            return plan
        return plan.with_bots(lambda bot: self.taught(bot, versions or plan.versions, plan.players))

    def teach_side_by_side(self, bot: Bot, versions: Sequence[Rules], players: int, attempts: int) -> None:
        """`taught` then finds the weights of each attempt ready. It only saves time."""
        if self._jobs > 1 and attempts > 1 and bot.learner and bot.learner.uses_one_core:
            first, *others = (partial(self.taught, bot, versions, players, attempt) for attempt in range(attempts))
            side_by_side(first, others, f"{bot.name} is learning")

    def taught(self, bot: Bot, versions: Sequence[Rules], players: int, attempt: int = 0) -> Bot:
        if bot.helper:
            bot = replace(bot, helper=self.taught(bot.helper, versions, players, attempt))
        if not bot.learner or bot.learned:
            return bot
        versions = [rules.at(players) for rules in versions]
        # A bot that consults no other has the same file as in a run from before it could.
        values = {key: value for key, value in bot.values.items() if value or key != bot.consults}
        about = [bot.name, values, players, [rules.stored_values() for rules in versions]]
        suffix = f"-{attempt}" if attempt else ""
        name = f"{bot.name}-{sha256(json.dumps(about, sort_keys=True).encode()).hexdigest()[:16]}{suffix}.json"
        if name in self._learned:
            return replace(bot, learned=self._learned[name])
        if self.run_folder and (path := self.run_folder / WEIGHTS / name).exists():
            self._learned[name] = read_bytes(path, limit=20_000_000)
        else:
            setups = [rules.for_players(players) for rules in versions]
            rivals = [rival for rival in self.rivals if not rival.learns]
            self._learned[name] = bot.learner.adapt(bot, Lesson(setups, self._jobs, self._progress, attempt, rivals))
            self._unstored.add(name)
        return replace(bot, learned=self._learned[name])

    def store(self) -> None:
        """Call it while the run's folder is held, and before its games are stored."""
        while self.run_folder and self._unstored:
            path = self.run_folder / WEIGHTS / self._unstored.pop()
            with writing(path):
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, self._learned[path.name])
