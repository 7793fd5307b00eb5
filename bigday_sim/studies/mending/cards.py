"""Mending one card: the first change, of those that keep its idea, after which it is in line at every table size."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from bigday_sim.core.probes import Ladder, Remedies
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Answer, Need, look, settle
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import QUICK_LOOK, CardEvidence, DeckEvidence
from bigday_sim.studies.verdict.findings import TOO_LITTLE, Flag
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.panel import Play
from bigday_sim.studies.verdict.request import Limits

MOST_GAMES = 12_000
"""For one question of one trial. A figure that needs more is near the stricter limit, so a best guess will do."""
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
        self._panels, self._asked = panels, asked

    def mended(
        self, draft: Draft, name: str, raised: Collection[Flag], size: int, patience: int = MOST_FULL_CHECKS
    ) -> Draft | None:
        """`size` is the number of players at which the flags are worst. None if no number will do, of the first
        `patience` that clear those flags there."""
        needs_more, has_gone_on = bool(TOO_LITTLE.intersection(raised)), False
        for ladder in self._ladders_that_clear(draft, name, raised, size):
            for trial in ladder:
                left, where = self.flags_of(trial, name, size)
                if not left:
                    return trial
                if not (patience := patience - 1):
                    return None
                if bool(TOO_LITTLE & left) != needs_more:  # it has gone too far, and later rungs only go further
                    # A long shot may matter too little once its prize is lower, and then need an easier goal as well.
                    if not (needs_more or has_gone_on):
                        has_gone_on = True
                        if livelier := self.mended(trial, name, left, where, min(patience, 3)):
                            return livelier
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

    def _livelier(self, draft: Draft, name: str) -> Iterator[list[Draft]]:
        changed = {edit.column for edit in draft.edits.values() if edit.card == name}
        for ladder in self._remedies.livelier(draft.card(name)):
            would_undo_a_change = changed.intersection(*ladder[:1])
            if not would_undo_a_change and (rungs := self._rungs(draft, name, ladder)):
                yield rungs

    def _ladders_that_clear(
        self, draft: Draft, name: str, raised: Collection[Flag], size: int
    ) -> Iterator[Iterator[Draft]]:
        """Of each ladder, the rungs that clear these flags at this size."""
        known: dict[int, bool] = {}

        def clears(trial: Draft) -> bool:
            if id(trial) not in known:
                known[id(trial)] = not self.raised_at(trial, name, size, raised)
            return known[id(trial)]

        ladders = self._livelier if TOO_LITTLE.intersection(raised) else self.weaker
        for rungs in list(ladders(draft, name)):
            # A figure may turn on the way, so the start or the middle of a ladder can do where its end does not.
            if any(map(clears, (rungs[0], rungs[-1], rungs[len(rungs) // 2]))):
                yield filter(clears, rungs)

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

        settle(self._lab, open_answers, doing, MOST_GAMES)
        found = questions()
        return {each.flag for each in found if each.answer.value} or {e.flag for e in found if e.answer.best_guess}
