"""Everything that the open pages show: the project, and the work that is being done on it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import Any

from pydantic import JsonValue

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.core.game import Game
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.loading.registry import installed_bots
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import parse_value
from bigday_sim.studies.analyse.run import analyse
from bigday_sim.studies.analyse.scores.hints import Hints, from_pairs
from bigday_sim.studies.analyse.scores.read import Subject, read_pasted_scores
from bigday_sim.studies.common.arguments import main_count
from bigday_sim.studies.common.result import Result
from bigday_sim.studies.interactive import InteractiveGame
from bigday_sim.studies.rebalance.deck_result import MendedDeck
from bigday_sim.studies.review import review
from bigday_sim.studies.tournament.run import tournament
from bigday_sim.workbench.answers import Answer, Results, Shown, answer, digest_of_rules
from bigday_sim.workbench.code_watch import CodeWatch
from bigday_sim.workbench.draft import Draft, rules_in
from bigday_sim.workbench.human_game import HumanGame
from bigday_sim.workbench.job import Job
from bigday_sim.workbench.project import Project
from bigday_sim.workbench.session import GameSoFar, Seating, Session
from bigday_sim.workbench.verdicts import Judging, RulesFile, Verdicts

FIRST = "verdict.first"


class Task(StrEnum):
    """What the user may ask for. The last answer to each is kept."""

    TOURNAMENT = "tournament"
    ANALYSIS = "analysis"
    REVIEW = "review"
    MEND = "mend"


class Workbench:
    """Work is done on other threads, but only the server's own thread changes anything here. See `look`."""

    def __init__(self, project: Project, judging: Judging, own_bots: Sequence[str] = ()) -> None:
        self.project, self._judging, self._own_bots = project, judging, own_bots
        self.session, self.code = Session.read(project.folder), CodeWatch(project.files)
        self._results = Results(project.folder / "results")
        self.answers = {task: Answer(shown) for task in Task if (shown := self._results.read(task, Shown))}
        self.jobs: dict[Task, Job[Answer]] = {}
        self.edits_taken: set[str] = set()
        """The ids of those that browsers have sent, since one may be sent twice."""
        self.game: HumanGame | None = None
        self.game_job: Job[HumanGame] | None = None
        self.digest: str | None = None
        """Of the rules as they stand. None while they have a fault."""
        self._file_digests = project.state.digests
        self._set_up_for(project.game)

    def start(self) -> None:
        """Begin to judge, and take up any game in progress."""
        self.project.on_change = self._follow_edits
        self._follow_edits()
        if so_far := self.session.game:
            self.game_job = Job(partial(self._resumed, so_far), "Setting up your game")

    def _set_up_for(self, game: Game) -> None:
        self.bots = [*(bot.name for bot in installed_bots(game)), *self._own_bots]
        counts = [count for count in self._judging.counts or game.players if count in game.players] or list(
            game.players
        )
        first = self.session.inputs.get(FIRST)
        first = first if isinstance(first, int) and first in counts else main_count(counts, game)
        self.verdicts = Verdicts(replace(self._judging, counts=counts), first, self._results)

    def remember(self, name: str, value: JsonValue) -> None:
        """What a box holds."""
        self.session.inputs[name] = value
        self.session.write(self.project.folder)

    def is_current(self, digest: str) -> bool:
        return digest == self.digest

    def look(self) -> None:
        """Take up what has been finished. A run that was stopped, or that failed, leaves the last answer as it is."""
        for task, job in list(self.jobs.items()):
            if not job.running and not job.error:
                del self.jobs[task]
                if job.result and not job.cancelled:
                    self._take(task, job.result)
                self._follow_edits()
            elif task is Task.MEND and job.error and not self.verdicts.job:
                self._follow_edits()
        if (playing := self.game_job) and not playing.running and playing.result:
            self.game_job, self.game = None, playing.result
            if self.session.game != self.game.so_far:
                self.forget(Task.REVIEW)
                self.session.game = self.game.so_far
                self.session.write(self.project.folder)

    def look_at_files(self) -> None:
        if (game := self.code.changed_game()) and game is not self.project.game:
            self.verdicts.stop()
            self._set_up_for(game)
            self.project.change_game(game)
        if self.project.files.changed_since(self._file_digests):
            self.project.follow_files()
            self._file_digests = self.project.files.digests()

    def close(self) -> None:
        self.verdicts.stop()
        for job in filter(None, [self.game_job, *self.jobs.values()]):
            job.cancel()

    def forget(self, task: Task) -> None:
        if job := self.jobs.pop(task, None):
            job.cancel()
        self.answers.pop(task, None)
        self._results.remove(task)

    def _take(self, task: Task, found: Answer) -> None:
        if isinstance(found.result, MendedDeck):
            self.project.edit(_mended(self.project.draft, found.result))
        self.answers[task] = found
        self._results.write(task, found.shown)

    def judge_first(self, players: int) -> None:
        self.verdicts.first = players
        self.remember(FIRST, players)
        self._follow_edits()

    @property
    def is_mending(self) -> bool:
        return Task.MEND in self.jobs and self.jobs[Task.MEND].running

    def mend(self) -> None:
        """Search for changes at every table size. The verdict waits, so that the search has all the cores."""
        file, verdicts = self.project.rules_file(self.project.sound_rules()), self.verdicts

        def search() -> Answer:
            result = verdicts.mend(file)
            return Answer(Shown(rules=digest_of_rules(result.rules), document=result.document()), result)

        if not self.is_mending:
            verdicts.stop()
            self.jobs[Task.MEND] = Job(search, "Mending")

    def _follow_edits(self) -> None:
        """Have the verdict be about the rules as they now stand."""
        project, before = self.project, self.digest
        rules = None if project.draft.faults else project.draft.rules
        self.digest = digest_of_rules(rules) if rules else None
        if self.digest != before and Task.MEND in self.jobs:  # Its changes would be to rules that are gone.
            self.jobs.pop(Task.MEND).cancel()
        if self.is_mending:
            return
        try:
            can_compare = not (project.pinned.faults or project.game.probes.roster)
            pinned = self._in_a_file(project.pinned.rules) if can_compare else None
            self.verdicts.ask(self._in_a_file(rules) if rules else None, pinned)
        except BaseException:  # A failure to write must leave no older figure on the screen.
            self.verdicts.ask(None)
            raise

    def _in_a_file(self, rules: Rules) -> RulesFile:
        return RulesFile(rules, self.project.rules_file(rules))

    def run_tournament(self, bots: Sequence[str], players: int, games: str, seed: str) -> None:
        if not bots:
            raise InputError("Pick at least one bot.")
        self._ask(Task.TOURNAMENT, partial(tournament, self._offered(bots), players=players, games=games), seed)

    def run_analysis(self, players: int | None, games: str, seed: str, scores: str, read_as: str = "") -> None:
        """`read_as` has a `KEY=VALUE` on each line. Scores that could mean two things raise `Ambiguity` at once."""
        study = partial(analyse, players=players, games=games.strip() or None)
        if scores.strip():
            hints = from_pairs(read_as.splitlines())
            read_pasted_scores(scores, "The pasted table", Subject.of(self.project.game), Hints.of(hints))
            study = partial(study, playtests=self.project.stored("playtests", scores, ".csv"), read_as=hints)
        self._ask(Task.ANALYSIS, study, seed)

    def begin_game(self, rivals: Sequence[str], seat: int, seed: str) -> None:
        rules = self.project.sound_rules()
        if seat > len(rivals):
            raise InputError(f"With {len(rivals) + 1} players the last seat is {len(rivals)}; choose another seat.")
        so_far = GameSoFar(rules=rules.text, seating=Seating(rivals=self._offered(rivals), seat=seat, seed=_seed(seed)))
        if self.game_job:
            self.game_job.cancel()
        self.game_job = Job(partial(self._begun, so_far), "Setting up your game")

    def _begun(self, so_far: GameSoFar) -> HumanGame:
        self._offered(so_far.seating.rivals)
        rules = rules_in(so_far.rules, self.project.game)
        return HumanGame.begin(so_far, rules, self.project.rules_file(rules), self.project.files.game)

    def _resumed(self, so_far: GameSoFar) -> HumanGame:
        try:
            return self._begun(so_far)
        except InputError as error:
            raise InputError(f"Your last game cannot be taken up again, so start a new one. {error}") from None

    def play(self, game: HumanGame, step: Callable[[], HumanGame]) -> None:
        """One step at a time: a click while the bots are moving does nothing, nor does one on an earlier moment."""
        self.look()
        if game is self.game and not (self.game_job and self.game_job.running):
            self.game_job = Job(step, "Playing")

    def hint(self) -> None:
        if self.game:
            self.play(self.game, self.game.with_hints)

    def take_back(self) -> None:
        if self.game:
            self.play(self.game, partial(self.game.after, InteractiveGame.undo))

    def review_game(self, game: HumanGame) -> None:
        """The rules go in a file of their own, and not in the record, which keeps the command short."""
        moves, rules = re.sub(r"(?m)^set .*\n", "", game.record.to_text()), game.record.rules
        record, file = self.project.stored("game", moves, ".txt"), self.project.rules_file(rules)
        self._start(
            Task.REVIEW, rules, partial(review, record, seat=game.seat, rules=file, game=self.project.files.game)
        )

    def _ask(self, task: Task, study: Callable[..., Any], seed: str) -> None:
        rules = self.project.sound_rules()
        file = self.project.rules_file(rules)
        self._start(task, rules, partial(study, rules=file, game=self.project.files.game, seed=_seed(seed)))

    def _start(self, task: Task, rules: Rules, study: Callable[[], Result]) -> None:
        if task in self.jobs:
            self.jobs[task].cancel()
        self.jobs[task] = Job(lambda: answer(rules, study))

    def _offered(self, bots: Sequence[str]) -> list[str]:
        """Any other name could be a file to run."""
        if unknown := [bot for bot in bots if bot not in self.bots]:
            raise InputError(f"{unknown[0]!r} is not an installed bot; pick one from the list.")
        return list(bots)


def _mended(draft: Draft, result: MendedDeck) -> Draft:
    """The text of a card that has changed is marked as out of date."""
    new = draft.with_rules(result.rules)
    rows = [
        row.model_copy(update={"stale_text": row.cells["text"]}) if row.name in result.stale_text else row
        for row in new.rows
    ]
    return replace(new, rows=rows)


def _seed(text: str) -> int:
    return whole_number("The seed", parse_value(text), 0, MAX_SEED)
