"""Everything that the open pages show: the project, and the work that is being done on it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.loading.registry import installed_bots
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import parse_value
from bigday_sim.studies.analyse.run import analyse
from bigday_sim.studies.analyse.scores.hints import Hints, from_pairs
from bigday_sim.studies.analyse.scores.read import Subject, read_pasted_scores
from bigday_sim.studies.common.result import Result
from bigday_sim.studies.rebalance.deck_result import MendedDeck
from bigday_sim.studies.rebalance.run import rebalance
from bigday_sim.studies.review import review
from bigday_sim.studies.tournament.run import tournament
from bigday_sim.workbench.answers import Answer, answer
from bigday_sim.workbench.draft import Draft
from bigday_sim.workbench.human_game import HumanGame
from bigday_sim.workbench.job import Job
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.verdicts import Question, Verdicts, is_slow


class Workbench:
    def __init__(self, project: Project, verdicts: Verdicts) -> None:
        self.project, self.verdicts = project, verdicts
        self.bots = [bot.name for bot in installed_bots(BIG_DAY)]
        self.jobs: dict[str, Job[Answer]] = {}
        """The last tournament, analysis and review."""
        self.game: HumanGame | None = None
        self.game_job: Job[None] | None = None
        self.mending: Job[MendedDeck] | None = None
        self.mended: MendedDeck | None = None
        self._asked: object = None
        project.on_change = self._follow_edits
        self._follow_edits()

    def judge_first(self, players: int) -> None:
        self.verdicts.first = players
        self._follow_edits()

    def mend(self) -> None:
        """Search for changes at every table size. The verdict waits, so that the search has all the cores."""
        verdicts, file = self.verdicts, self.project.rules_file(self.project.sound_rules())
        if not (self.mending and self.mending.running):
            if verdicts.job:
                verdicts.job.cancel()
            options: dict[str, Any] = {"games": verdicts.games, "check": verdicts.check or True}
            self.mending = Job(partial(rebalance, rules=file, players=verdicts.counts, **options))
            self.mended = None

    def look(self) -> None:
        """Take up what has been finished on other threads. Only the server's own thread changes the project."""
        if (job := self.mending) and not job.running and not job.error:
            self.mending, self.mended, self._asked = None, job.result, None
            if job.result and not job.cancelled:
                self.project.edit(Draft.of(job.result.rules))
            self._follow_edits()

    def _follow_edits(self) -> None:
        """Have the verdict be about the rules as they now stand."""
        project, draft = self.project, self.project.draft
        rules, pinned = None if draft.faults else draft.rules, project.pinned
        if (asked := (rules and rules.text, pinned.text, self.verdicts.first)) != self._asked:
            self._asked = None
            if self.mending:  # Its changes would be to rules that are gone.
                self.mending.cancel()
                self.mending = None
            self.verdicts.ask(None)  # so that a failure to write leaves no older figure on the screen
            if rules:
                against = None if pinned == rules else project.rules_file(pinned)
                self.verdicts.ask(Question(project.rules_file(rules), against, is_slow(rules)))
            self._asked = asked

    def is_current(self, rules: Rules) -> bool:
        draft = self.project.draft
        return not draft.faults and (rules is draft.rules or rules == draft.rules)

    def run_tournament(self, bots: Sequence[str], players: int, games: str, seed: str) -> None:
        if not bots:
            raise InputError("Pick at least one bot.")
        self._ask("tournament", partial(tournament, self._installed(bots), players=players, games=games), seed)

    def run_analysis(self, players: int | None, games: str, seed: str, scores: str, read_as: str = "") -> None:
        """`read_as` has a `KEY=VALUE` on each line. Scores that could mean two things raise `Ambiguity` at once."""
        study = partial(analyse, players=players, games=games.strip() or None)
        if scores.strip():
            hints = from_pairs(read_as.splitlines())
            read_pasted_scores(scores, "The pasted table", Subject.of(BIG_DAY), Hints.of(hints))
            study = partial(study, playtests=self.project.stored("playtests", scores, ".csv"), read_as=hints)
        self._ask("analysis", study, seed)

    def begin_game(self, rivals: Sequence[str], seat: int, seed: str) -> None:
        rules = self.project.sound_rules()
        if seat > len(rivals):
            raise InputError(f"With {len(rivals) + 1} players the last seat is {len(rivals)}; choose another seat.")
        begin = partial(
            HumanGame.begin, rules, self.project.rules_file(rules), self._installed(rivals), seat, _seed(seed)
        )
        self.play(begin)

    def play(self, step: Callable[[], HumanGame]) -> None:
        """One step at a time: a click while the bots are moving does nothing."""

        def work() -> None:
            self.game = step()

        if not (self.game_job and self.game_job.running):
            if stale := self.jobs.pop("review", None):
                stale.cancel()
            self.game_job = Job(work, "Playing")

    def review_game(self, game: HumanGame) -> None:
        """The rules go in a file of their own, and not in the record, which keeps the command short."""
        moves = re.sub(r"(?m)^set .*\n", "", game.record.to_text())
        record, rules = self.project.stored("game", moves, ".txt"), self.project.rules_file(game.rules)
        self._start("review", game.rules, lambda: review(record, rules=rules))

    def _ask(self, name: str, study: Callable[..., Any], seed: str) -> None:
        rules = self.project.sound_rules()
        self._start(name, rules, partial(study, rules=self.project.rules_file(rules), seed=_seed(seed)))

    def _start(self, name: str, rules: Rules, study: Callable[[], Result]) -> None:
        if name in self.jobs:
            self.jobs[name].cancel()
        self.jobs[name] = Job(lambda: answer(rules, study))

    def _installed(self, bots: Sequence[str]) -> list[str]:
        """Any other name could be a file to run."""
        if unknown := [bot for bot in bots if bot not in self.bots]:
            raise InputError(f"{unknown[0]!r} is not an installed bot; pick one from the list.")
        return list(bots)


def _seed(text: str) -> int:
    return whole_number("The seed", parse_value(text), 0, MAX_SEED)
