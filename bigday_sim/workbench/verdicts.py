"""The verdict on the draft: a quick look at each number of players, and then strong play at each."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from pydantic import BaseModel

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import writing
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.present.document import points
from bigday_sim.rules.document import Rules
from bigday_sim.runs.identity import code_of_game, installed_code
from bigday_sim.sampling.lab import shared_sums
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.sums import SUMS_FILE, Sums
from bigday_sim.studies.balance.result import BalanceResult
from bigday_sim.studies.balance.run import balance
from bigday_sim.studies.common.result import Result
from bigday_sim.studies.rebalance.deck_result import MendedDeck
from bigday_sim.studies.rebalance.run import rebalance
from bigday_sim.studies.verdict.words import in_brief
from bigday_sim.workbench.answers import Results, StoredDocument, report_of
from bigday_sim.workbench.job import Job

FIRST_GAMES, QUICK_GAMES = 2000, 20_000
FORMULA_COST, MOST_COST = 4, 16
"""In plain cards: what a formula costs the bots, and the most that QUICK_GAMES can judge in about a second."""
MOST_KEPT, MOST_SUMS_BYTES = 200, 100_000_000
VERDICT = "verdict-"


class Colour(StrEnum):
    """From the gravest."""

    RED = "red"
    AMBER = "amber"
    GREY = "grey"
    GREEN = "green"


class Light(NamedTuple):
    colour: Colour
    words: str
    swing: str = ""
    pinned_swing: str = ""
    rounded_swing: str = ""


LEFT_OUT = Light(Colour.GREY, "left out")


class Stage(NamedTuple):
    games: int | None
    is_strong: bool


class Run(BaseModel):
    """What to ask `balance`."""

    rules: Path
    against: Path | None
    players: int
    stage: Stage


class Verdict(BaseModel):
    """One run of `balance`, at one number of players."""

    run: Run
    document: StoredDocument
    caveats: list[str]
    cards: dict[str, Light] = {}
    whole: Light | None = None
    """For the game as a whole. A tier list has no lights."""

    def light(self, card: str | None) -> Light | None:
        return self.whole if card is None else self.cards.get(card, LEFT_OUT)


class RulesFile(NamedTuple):
    rules: Rules
    path: Path


@dataclass(frozen=True)
class Question:
    """The rules at one number of players. Its `digest` covers only what can change a game there, so that an edit to a
    card's text, to a card that is left out, or to another table size leaves it as it was."""

    rules: Path
    against: Path | None
    players: int
    digest: str

    @classmethod
    def of(cls, these: RulesFile, pinned: RulesFile | None, players: int) -> "Question":
        mine = _what_is_played(these.rules, players)
        other = _what_is_played(pinned.rules, players) if pinned else mine
        digest = sha256(json.dumps([mine, other, players, code_of_game(these.rules.game)]).encode()).hexdigest()
        return cls(these.path, pinned.path if pinned and other != mine else None, players, digest)


def _what_is_played(rules: Rules, players: int) -> dict[str, Any]:
    values = rules.at(players).to_dict()
    if rules.game.model.card_columns:
        values["cards"] = [card | {"text": ""} for card in values["cards"] if card["copies"]]
    return values


def is_slow(rules: Rules) -> bool:
    """Then a few games are played first, so that there is soon something to see."""
    if not isinstance(rules.model, BigDayModel):
        return False
    cards = rules.model.in_play
    return sum(1 if card.is_simple_sum and card.when == "round" else FORMULA_COST for card in cards) > MOST_COST


def _light(result: BalanceResult, name: str | None, is_strong: bool, is_changed: bool = False) -> Light:
    """It is green only if the card, or the game as a whole, is in line in both kinds of play."""
    verdict = result.findings.verdict
    standing, lead = verdict.standing(name), verdict.tables[0].lead
    if standing.flags:
        light = Light(Colour.RED, in_brief(standing))
    elif not is_strong:
        light = Light(Colour.GREY, "no flag yet")
    else:
        light = Light(Colour.GREEN if standing.is_in_line else Colour.AMBER, in_brief(standing))
    if not (name and (card := lead.card(name)) and card.swing):
        return light
    pinned = lead.other_swings.get(name) if is_changed else None
    swing = card.swing.swing
    rounded = f"{100 * swing.value:z.0f} ±{math.ceil(100 * swing.reach)}" if _shown(swing) else ""
    return Light(light.colour, light.words, _shown(swing), _shown(pinned) if pinned else "", rounded)


def _shown(swing: Estimate) -> str:
    return points(swing) if math.isfinite(swing.value + swing.reach) else ""


def _verdict(run: Run, result: Result) -> Verdict:
    found = Verdict(run=run, document=result.document(), caveats=result.caveats)
    if isinstance(result, BalanceResult):
        changed = [each["key"] for each in result.to_dict()["changed_rules"]]
        found.whole = _light(result, None, run.stage.is_strong)
        for name in result.findings.verdict.cards:
            is_changed = any(key.startswith(f"cards.{name}.") for key in changed)
            found.cards[name] = _light(result, name, run.stage.is_strong, is_changed)
    return found


@dataclass(frozen=True)
class Judging:
    """The flags of the command that say how to judge."""

    counts: Sequence[int]
    games: int | None = None
    check: str | None = None
    game: str | None = None


class Verdicts:
    def __init__(self, judging: Judging, first: int, results: Results) -> None:
        self.judging, self.first, self._results = judging, first, results
        quick = judging.games or QUICK_GAMES
        self._stages = Stage(min(FIRST_GAMES, quick), False), Stage(quick, False), Stage(judging.games, True)
        self.questions: dict[int, Question] = {}
        self.job: Job[None] | None = None
        self._found: dict[str, Verdict | str | None] = {}
        """By name. A text says why the rules cannot be judged."""
        self._playing = Lock()
        """A run that has been cancelled may still be storing its sums."""

    def ask(self, these: RulesFile | None, pinned: RulesFile | None = None) -> None:
        """Cancel the run before, and judge what has not been judged yet. None judges nothing."""
        order = sorted(self.judging.counts, key=lambda count: count != self.first)
        questions = {players: Question.of(these, pinned, players) for players in order} if these else {}
        is_the_same = [each.digest for each in questions.values()] == [each.digest for each in self.questions.values()]
        if is_the_same and self.job and self.job.running:
            return
        self.stop()
        names = [self._name(question, stage) for question in questions.values() for stage in self._stages]
        self._found = {name: self._found.get(name) or self._results.read(name, Verdict) for name in names}
        self.questions = questions
        if these:
            self.job = Job(partial(self._judge, list(questions.values()), is_slow(these.rules), self._found))

    def stop(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None

    def at(self, players: int) -> Verdict | None:
        """The best so far."""
        return next((each for each in self._answers(players) if isinstance(each, Verdict)), None)

    def refusal_at(self, players: int) -> str:
        """Why these rules cannot be judged for this many players, if they cannot."""
        return next((each for each in self._answers(players) if isinstance(each, str)), "")

    def lights(self, card: str | None) -> dict[int, Light | None]:
        """By number of players. None is for the game as a whole, and stands for a light that is still to come."""
        found = {players: self.at(players) for players in self.judging.counts}
        return {players: verdict.light(card) if verdict else None for players, verdict in found.items()}

    def report(self, verdict: Verdict) -> bytes:
        """The sums of its games are stored, so they are not played again."""
        with self._sharing_sums():
            return report_of(self._balance(verdict.run))

    def mend(self, rules: Path) -> MendedDeck:
        judging = self.judging
        with self._playing, self._sharing_sums():
            return rebalance(
                rules=rules, game=judging.game, players=judging.counts, games=judging.games, check=judging.check or True
            )

    def _name(self, question: Question, stage: Stage) -> str:
        about = [question.digest, stage, self.judging.check, installed_code()]
        return VERDICT + sha256(json.dumps(about).encode()).hexdigest()[:24]

    def _answers(self, players: int) -> list[Verdict | str | None]:
        question = self.questions.get(players)
        return [self._found.get(self._name(question, stage)) for stage in self._stages[::-1]] if question else []

    def _judge(self, questions: list[Question], is_slow: bool, found: dict[str, Verdict | str | None]) -> None:
        few, quick, strong = ([(question, stage) for question in questions] for stage in self._stages)
        # With a slow deck, strong play should not wait for more games at the other table sizes.
        steps = [*few, quick[0], strong[0], *quick, *strong] if is_slow else [*quick, *strong]
        with self._playing:
            self._make_room()
            for question, stage in steps:
                later = self._stages[self._stages.index(stage) :]
                if not any(found[self._name(question, each)] for each in later):
                    found[self._name(question, stage)] = self._judged(question, stage)

    def _judged(self, question: Question, stage: Stage) -> Verdict | str:
        run = Run(rules=question.rules, against=question.against, players=question.players, stage=stage)
        try:
            with self._sharing_sums():
                verdict = _verdict(run, self._balance(run))
        except InputError as error:
            return str(error).removeprefix(f"{question.rules}: ")
        self._results.write(self._name(question, stage), verdict)
        return verdict

    def _balance(self, run: Run) -> Result:
        return balance(
            rules=run.rules,
            game=self.judging.game,
            against=run.against,
            players=run.players,
            games=run.stage.games,
            check=run.stage.is_strong and (self.judging.check or True),
            fixes=False,
        )

    def _make_room(self) -> None:
        self._results.keep_newest(VERDICT, MOST_KEPT)
        if (file := self._results.folder / SUMS_FILE).exists() and file.stat().st_size > MOST_SUMS_BYTES:
            file.unlink()

    @contextmanager
    def _sharing_sums(self) -> Iterator[None]:
        sums = Sums(self._results.folder / SUMS_FILE, self._results.folder)
        with writing(sums.file):
            sums.run.mkdir(parents=True, exist_ok=True)
            sums.make_writable()
        token = shared_sums.set(sums)
        try:
            yield
        finally:
            shared_sums.reset(token)
