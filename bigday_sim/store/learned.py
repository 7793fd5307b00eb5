"""Gives bots that learn their weights before any game is played, and keeps a copy in the run's folder."""

import json
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from bigday_sim.base.files import read_bytes, write_atomically, writing
from bigday_sim.core.bot import Bot
from bigday_sim.core.learning import Lesson
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan

WEIGHTS = "weights"


class LearnedWeights:
    def __init__(self, jobs: int, progress: bool) -> None:
        self._jobs, self._progress = jobs, progress
        self.run_folder: Path | None = None
        """Weights that are stored there are used as they are."""
        self.learn_on: Sequence[Rules] = ()
        """Rules that one set of weights is to learn for all plans, in place of each plan's own."""
        self._used: dict[str, bytes] = {}
        self._plans: dict[tuple[Plan, tuple[Rules, ...]], Plan] = {}

    def adapted(self, plan: Plan) -> Plan:
        """All the versions of a plan share one set of weights, so that no difference between them comes from the
        luck of learning."""
        if not any(bot.learns for bot in plan.every_bot):
            return plan
        versions = tuple(self.learn_on or plan.versions)
        if (plan, versions) not in self._plans:
            self._plans[plan, versions] = plan.with_bots(lambda bot: self.taught(bot, versions, plan.players))
        return self._plans[plan, versions]

    def taught(self, bot: Bot, versions: Sequence[Rules], players: int) -> Bot:
        if bot.helper:
            return replace(bot, helper=self.taught(bot.helper, versions, players))
        if not bot.learner:
            return bot
        about = [bot.name, bot.values, players, [rules.stored_values() for rules in versions]]
        name = f"{bot.name}-{sha256(json.dumps(about, sort_keys=True).encode()).hexdigest()[:16]}.json"
        if name not in self._used:
            if self.run_folder and (path := self.run_folder / WEIGHTS / name).exists():
                self._used[name] = read_bytes(path, limit=20_000_000)
            else:
                setups = [rules.for_players(players) for rules in versions]
                self._used[name] = bot.learner.adapt(bot, Lesson(setups, self._jobs, self._progress))
        return replace(bot, learned=self._used[name])

    def store(self) -> None:
        """Call it while the run's folder is held, and before its games are stored."""
        for name, content in self._used.items():
            if self.run_folder and not (path := self.run_folder / WEIGHTS / name).exists():
                with writing(path):
                    path.parent.mkdir(exist_ok=True)
                    write_atomically(path, content)
