"""The verdict on the draft: a quick look at each number of players, and then strong play at each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

from bigday_sim.base.errors import InputError
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.present.document import Document, points
from bigday_sim.rules.document import Rules
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.balance.result import BalanceResult
from bigday_sim.studies.balance.run import balance
from bigday_sim.studies.verdict.words import in_brief
from bigday_sim.workbench.job import Job

FIRST_GAMES, QUICK_GAMES = 2000, 20_000
FORMULA_COST, MOST_COST = 4, 16
"""In plain cards: what a formula costs the bots, and the most that QUICK_GAMES can judge in about a second."""
MOST_KEPT = 200


class Question(NamedTuple):
    """Files are named for their content, so a verdict cannot be shown for rules other than its own."""

    rules: Path
    pinned: Path | None
    is_slow: bool = False
    """Then a few games are played first, so that there is soon something to see."""


def is_slow(rules: Rules) -> bool:
    cards = cast(BigDayModel, rules.model).in_play
    return sum(1 if card.is_simple_sum and card.when == "round" else FORMULA_COST for card in cards) > MOST_COST


class Stage(NamedTuple):
    games: int | None
    is_strong: bool


class Light(NamedTuple):
    colour: str
    words: str
    swing: str = ""
    pinned_swing: str = ""


@dataclass(frozen=True, eq=False)
class Verdict:
    """One run of `balance`, at one number of players."""

    result: BalanceResult
    facts: dict[str, Any]
    document: Document

    @property
    def is_strong(self) -> bool:
        return bool(self.facts["strong"])

    def light(self, name: str | None) -> Light:
        """For a card, or for the game as a whole. It is green only if that is in line in both kinds of play."""
        verdict = self.result.findings.verdict
        standing, lead = verdict.standing(name), verdict.tables[0].lead
        colour, words = "red" if standing.flags else "amber" if standing.undecided else "green", in_brief(standing)
        if not (standing.flags or self.is_strong):
            colour, words = "grey", "no flag yet"
        if not name:
            return Light(colour, words)
        if not (card := lead.card(name)):
            return Light("grey", "left out")
        if not card.swing:
            return Light(colour, words)
        is_changed = any(each["key"].startswith(f"cards.{name}.") for each in self.facts["changed_rules"])
        pinned = lead.other_swings.get(name) if is_changed else None
        return Light(colour, words, _shown(card.swing.swing), _shown(pinned) if pinned else "")


def _shown(swing: Estimate) -> str:
    return points(swing) if math.isfinite(swing.reach) else "not known"


class Verdicts:
    def __init__(self, counts: Sequence[int], first: int, games: int | None, check: str | None) -> None:
        self.counts, self.first, self.games, self.check = counts, first, games, check
        quick = games or QUICK_GAMES
        self._stages = Stage(min(FIRST_GAMES, quick), False), Stage(quick, False), Stage(games, True)
        self.question: Question | None = None
        self.job: Job[None] | None = None
        self._found: dict[tuple[Question, int, Stage], Verdict | str] = {}

    def ask(self, question: Question | None) -> None:
        """Cancel the run before, and judge what has not been judged yet. None judges nothing."""
        if self.job:
            self.job.cancel()
        for key in list(self._found)[:-MOST_KEPT]:
            del self._found[key]
        self.question, order = question, sorted(self.counts, key=lambda count: count != self.first)
        self.job = Job(lambda: self._judge(question, order)) if question else None

    def at(self, players: int) -> Verdict | None:
        """The best so far."""
        return next((each for each in self._answers(players) if isinstance(each, Verdict)), None)

    @property
    def has_flags(self) -> bool:
        return any(found.result.sound is False for found in map(self.at, self.counts) if found)

    def refusal_at(self, players: int) -> str:
        """Why these rules cannot be judged for this many players, if they cannot."""
        return next((each for each in self._answers(players) if isinstance(each, str)), "")

    def _answers(self, players: int) -> list[Verdict | str | None]:
        question = self.question
        return [self._found.get((question, players, stage)) for stage in self._stages[::-1]] if question else []

    def _judge(self, question: Question, order: list[int]) -> None:
        few, quick, strong = ([(players, stage) for players in order] for stage in self._stages)
        # With a slow deck, strong play should not wait for more games at the other table sizes.
        steps = [*few, quick[0], strong[0], *quick, *strong] if question.is_slow else [*quick, *strong]
        for players, stage in steps:
            if (key := (question, players, stage)) not in self._found:
                self._found[key] = self._balance(*key)

    def _balance(self, question: Question, players: int, stage: Stage) -> Verdict | str:
        check = stage.is_strong and (self.check or True)
        try:
            result = balance(
                rules=question.rules,
                against=question.pinned,
                players=players,
                games=stage.games,
                check=check,
                fixes=False,
            )
        except InputError as error:
            return str(error).removeprefix(f"{question.rules}: ")
        return Verdict(result, result.to_dict(), result.document())
