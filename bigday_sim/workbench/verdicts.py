"""The verdict on the draft: a quick look at each number of players, and then strong play at each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bigday_sim.base.errors import InputError
from bigday_sim.report.document import Document, points
from bigday_sim.studies.balance.fix_sentences import DOES
from bigday_sim.studies.balance.run import balance
from bigday_sim.studies.common.result import Result, estimate_in
from bigday_sim.workbench.job import Job

QUICK_GAMES = 20_000
MOST_KEPT = 200


class Question(NamedTuple):
    """Files are named for their content, so a verdict cannot be shown for rules other than its own."""

    rules: Path
    pinned: Path | None


class Light(NamedTuple):
    colour: str
    words: str
    swing: str = ""
    pinned_swing: str = ""


@dataclass(frozen=True)
class Verdict:
    """One run of `balance`, at one number of players."""

    result: Result
    facts: dict[str, Any]
    document: Document

    @property
    def is_strong(self) -> bool:
        return bool(self.facts["strong"])

    def light(self, name: str | None) -> Light:
        """For a card, or for the game as a whole. Strong play leads, as it does in the report."""
        lead = self.facts["strong"] or self.facts
        judged, casual = (_entry(play, "cards", name) if name else play for play in (lead, self.facts))
        flags = [DOES[flag] for flag in judged["flags"]]
        flags += [f"{DOES[flag]} in casual play" for flag in casual["flags"] if flag not in judged["flags"]]
        if flags:
            colour, words = "red", ", ".join(flags)
        else:
            colour, words = ("amber", "too close to tell") if judged["undecided"] else ("green", "in line")
        if not name:
            return Light(colour, words)
        is_changed = any(each["key"].startswith(f"cards.{name}.") for each in self.facts["changed_rules"])
        pinned = _entry(lead, "other_cards", name) if is_changed else {}
        return Light(colour, words, self._swing(judged), self._swing(pinned) if pinned else "")

    @property
    def fixes(self) -> list[dict[str, Any]]:
        """Each change once: one may clear several flags, and level seats may mend a card too."""
        return list({tuple(fix["set"]): fix for fix in self.facts["fixes"] or ()}.values())

    def _swing(self, card: dict[str, Any]) -> str:
        if card["swing"] is None or None in card["swing_ci"]:
            return "not known"
        return points(estimate_in(card | {"games": self.facts["games"]}, "swing"))


def _entry(play: dict[str, Any], key: str, name: str) -> dict[str, Any]:
    return next((each for each in play[key] if each["name"] == name), {})


class Verdicts:
    def __init__(self, counts: Sequence[int], first: int, games: int | None, check: str | None) -> None:
        self.counts, self.first, self._games, self._check = counts, first, games, check
        self.question: Question | None = None
        self.job: Job[None] | None = None
        self._found: dict[tuple[Question, int, bool], Verdict | str] = {}

    def ask(self, question: Question | None) -> None:
        """Cancel the run before, and judge what has not been judged yet. None judges nothing."""
        self.stop()
        self.question, order = question, sorted(self.counts, key=lambda count: count != self.first)
        self.job = Job(lambda: self._judge(question, order)) if question else None

    def stop(self) -> None:
        if self.job:
            self.job.cancel()

    def at(self, players: int) -> Verdict | None:
        """The best so far."""
        found = (self._answer(players, strong) for strong in (True, False))
        return next((each for each in found if isinstance(each, Verdict)), None)

    def refusal_at(self, players: int) -> str:
        """Why these rules cannot be judged for this many players, if they cannot."""
        found = (self._answer(players, strong) for strong in (False, True))
        return next((each for each in found if isinstance(each, str)), "")

    def _answer(self, players: int, strong: bool) -> Verdict | str | None:
        return self._found.get((self.question, players, strong)) if self.question else None

    def _judge(self, question: Question, order: list[int]) -> None:
        for strong in False, True:
            for players in order:
                key = question, players, strong
                self._found[key] = self._found.pop(key, None) or self._balance(*key)
        for key in list(self._found)[:-MOST_KEPT]:
            self._found.pop(key, None)

    def _balance(self, question: Question, players: int, strong: bool) -> Verdict | str:
        try:
            result = balance(
                rules=question.rules,
                against=question.pinned,
                players=players,
                games=self._games or (None if strong else QUICK_GAMES),
                check=strong and (self._check or True),
            )
        except InputError as error:
            return str(error)
        return Verdict(result, result.to_dict(), result.document())
