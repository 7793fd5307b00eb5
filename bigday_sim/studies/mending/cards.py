"""Mending one card: the first change, of those that keep its idea, after which it is in line at every table size."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from bigday_sim.core.probes import Ladder, Remedies
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Answer, Need, look, settle
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import QUICK_LOOK, CardEvidence, DeckEvidence
from bigday_sim.studies.verdict.findings import Flag
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.panel import Play
from bigday_sim.studies.verdict.request import Limits

MOST_GAMES = 32_000
"""For one trial of one change. A figure that needs more is near the stricter limit, so well within the real one."""
MOST_FULL_CHECKS = 8


class CardMender:
    def __init__(
        self,
        lab: Lab,
        remedies: Remedies,
        panels: Mapping[int, Sequence[Play]],
        limits: Mapping[int, Limits],
        asked: set[Flag],
        seed: int,
    ) -> None:
        """The `limits` are stricter than a verdict's, so that a card which passes here also passes on other games."""
        self._lab, self._remedies, self._limits, self._seed = lab, remedies, limits, seed
        self._asked = asked
        self._panels = {
            size: [replace(play, most_games=min(play.most_games, MOST_GAMES)) for play in plays]
            for size, plays in panels.items()
        }

    def mended(
        self, draft: Draft, name: str, raised: Collection[Flag], size: int, may_go_on: bool = True
    ) -> Draft | None:
        """`size` is the number of players at which the flags are worst. None if no number will do."""
        full_checks = 0
        for trial in self._clearing(draft, name, raised, size):
            left, where = self.flags_of(trial, name, size)
            if not left:
                return trial
            # A long shot may matter too little once its prize is lower, and then need an easier goal as well.
            if left == {Flag.DEAD} and Flag.DEAD not in raised and may_go_on:
                if livelier := self.mended(trial, name, left, where, may_go_on=False):
                    return livelier
                may_go_on = False
            if (full_checks := full_checks + 1) == MOST_FULL_CHECKS:
                break
        return None

    def flags_of(self, draft: Draft, name: str, first_size: int) -> tuple[set[Flag], int]:
        """The first that are found, and the number of players at which they are."""
        for size in sorted(self._panels, key=lambda size: size != first_size):
            if found := self.raised_at(draft, name, size, self._asked):
                return found, size
        return set(), first_size

    def weaker(self, draft: Draft, name: str) -> Iterator[list[Draft]]:
        for ladder in self._remedies.weaker(draft.card(name)):
            if rungs := self._rungs(draft, name, ladder):
                yield rungs

    def _clearing(self, draft: Draft, name: str, raised: Collection[Flag], size: int) -> Iterator[Draft]:
        """The changes that clear these flags at this size, in the order in which a designer would like them."""

        def clears(trial: Draft) -> bool:
            return not self.raised_at(trial, name, size, raised)

        if Flag.DEAD in raised or Flag.TOO_WEAK in raised:
            changed = {edit.column for edit in draft.edits.values() if edit.card == name}
            for ladder in self._remedies.livelier(draft.card(name)):
                if not changed.intersection(*ladder[:1]):  # that would undo an earlier change
                    yield from filter(clears, self._rungs(draft, name, ladder))
            return
        for rungs in self.weaker(draft, name):
            # A swing may pass through 0 on the way down, so the middle of a ladder can do where its end does not.
            if clears(rungs[-1]) or (len(rungs) > 2 and clears(rungs[len(rungs) // 2])):
                yield from filter(clears, rungs)

    def _rungs(self, draft: Draft, name: str, ladder: Ladder) -> list[Draft]:
        return [rung for values in ladder if (rung := draft.with_card(name, values))]

    def raised_at(self, draft: Draft, name: str, size: int, asked: Collection[Flag]) -> set[Flag]:
        """It stops at the first flag that is raised."""
        index, doing = draft.index_of(name), f"Mending {name}"
        if not draft.has(name, size):
            return set()
        cards = [
            CardEvidence(DeckEvidence(play, draft.rules, self._seed, QUICK_LOOK), index) for play in self._panels[size]
        ]
        if cards[0].deck.is_for_points:
            look(self._lab, [Need(card.deck.seats) for card in cards], doing)

        def questions() -> list[Question]:
            return [each for each in flags.about_card(cards, self._limits[size]) if each.flag in asked]

        def open_answers() -> list[Answer]:
            answers = [each.answer for each in questions()]
            return [] if any(answer.value for answer in answers) else answers

        settle(self._lab, open_answers, doing)
        return {each.flag for each in questions() if each.answer.value}
