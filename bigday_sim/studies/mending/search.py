"""The search: level the seats, judge the whole deck on fresh games, mend what is flagged, learn again, and go round."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bigday_sim.core.luck import fresh_seed
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import MAX_GAMES
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.versions import is_playable
from bigday_sim.studies.mending.cards import MOST_FULL_CHECKS, MOST_GAMES, CardMender
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.findings import Mending, Share, Unmended
from bigday_sim.studies.mending.seats import Leveller
from bigday_sim.studies.mending.together import shares_of, weakened
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.findings import Flag, TableFindings, Verdict
from bigday_sim.studies.verdict.judge import Trial
from bigday_sim.studies.verdict.panel import Panels, Play, seat_panels
from bigday_sim.studies.verdict.request import Request

ROUNDS, GAMES_FOR_A_FIRST_VERDICT = 6, 12_000
NOTICING, MENDING = 0.07, 0.14
"""Margins. A card that is this near a limit might fail on other games, so it is mended too, and to well within it."""
JUDGING_SEEDS, SEARCHING_SEEDS = 300, 400
"""For `fresh_seed`, with the number of the round added."""
GIANTS_SEED = 500
PATIENCE_NEAR_A_LIMIT = 4
GIANT = frozenset([Flag.MUST_CHASE, Flag.KILLS_AREA, Flag.SWINGY])


@dataclass(frozen=True)
class Outcome:
    rules: Rules
    mending: Mending


@dataclass(frozen=True)
class Table:
    """The last verdict at one table size."""

    rules: Rules
    trial: Trial
    findings: TableFindings
    has_learned: bool
    """Whether the strong bot had learned just these rules. Only then does the verdict confirm them."""


class Search:
    def __init__(
        self, lab: Lab, request: Request, start: Draft, on_round: Callable[[Outcome], None] | None = None
    ) -> None:
        """`on_round` is told of the best rules so far."""
        remedies = start.rules.game.probes.remedies
        assert remedies
        self._lab, self._remedies, self._on_round = lab, remedies, on_round
        self._request = replace(request, new_cards=[], against=None)
        self._draft = start
        self._cut: dict[str, list[Flag]] = {}
        self._left_near_a_limit: set[str] = set()
        self._shares: dict[tuple[str, str, int], Share] = {}

    def first_verdict(self, panels: Panels) -> Verdict:
        """Of the rules that it starts from. Once they are known to be unsound, small doubts are not worth settling."""

        def judged(most_games: int) -> Verdict:
            tables = []
            for size, plays in panels.items():
                capped = [replace(play, most_games=min(play.most_games, most_games)) for play in plays]
                tables.append(
                    Trial(self._lab, self._request, capped, in_full=False).findings(self._request.limits(size))
                )
            return Verdict(tables)

        verdict = judged(GAMES_FOR_A_FIRST_VERDICT)
        return judged(MAX_GAMES) if verdict.is_sound is None else verdict

    def run(self, panels: Panels, before: Verdict) -> Outcome:
        """The `panels` have learned the rules that it starts from, and `before` is the verdict on those."""
        if before.is_sound:
            return self._outcome(before)
        self._tame_giants(panels, before)
        best: Outcome | None = None
        tables: dict[int, Table] = {}
        for number in range(ROUNDS):
            learned = self._draft.rules
            if self._draft.edits:
                panels = seat_panels(self._lab.teacher, replace(self._request, rules=learned))
            seed = fresh_seed(self._request.seed, SEARCHING_SEEDS + number)
            for size, plays in panels.items():
                if not (size in tables and tables[size].has_learned and tables[size].rules == learned.at(size)):
                    tables[size] = self._judged(
                        plays, learned, seed, fresh_seed(self._request.seed, JUDGING_SEEDS + number)
                    )
            verdict, judged = Verdict([table.findings for table in tables.values()]), self._draft
            outcome, is_confirmed = self._outcome(verdict), all(table.has_learned for table in tables.values())
            if is_confirmed and (not best or _faults(outcome) <= _faults(best)):
                best = outcome
            if self._on_round:
                self._on_round(best or outcome)
            if number < ROUNDS - 1:
                self._mend(tables, verdict, panels, seed)
            if is_confirmed and self._draft.edits == judged.edits:
                return self._outcome(verdict) if best is outcome else best or outcome
        return best or outcome

    def _judged(self, plays: Sequence[Play], learned: Rules, seed: int, fresh: int) -> Table:
        """Level the seats, and then judge on `fresh` games, which no choice has been made on."""
        size = plays[0].players
        limits = self._request.limits(size)
        self._draft = Leveller(self._lab, self._remedies, plays, limits.whole_game, seed).levelled(self._draft)
        rules = self._draft.rules.at(size)
        trial = Trial(self._lab, replace(self._request, rules=rules, seed=fresh), plays, in_full=False)
        trial.settle(limits.with_margin(NOTICING), MOST_GAMES)
        return Table(rules, trial, trial.findings(limits), has_learned=rules == learned.at(size))

    def _tame_giants(self, panels: Panels, before: Verdict) -> None:
        """A card that decides games distorts the seats and every other card, so it comes before them all."""
        mender = self._mender(panels, fresh_seed(self._request.seed, GIANTS_SEED), set(Flag) - {Flag.FAVOURS_SEAT})
        for name in before.cards:
            raised = {each.players: GIANT.intersection(before.at(each).standing(name).flags) for each in before.tables}
            if any(raised.values()):
                self._mend_card(mender, name, {size: found for size, found in raised.items() if found}, before)

    def _mend(self, tables: Mapping[int, Table], verdict: Verdict, panels: Panels, seed: int) -> None:
        mender, unchanged = self._mender(panels, seed, set(Flag)), self._draft
        raised = self._near_or_past_a_limit(tables)
        # A card that is too strong makes others look weak, so it comes first.
        for name in sorted(raised, key=lambda name: all(Flag.DEAD in found for found in raised[name].values())):
            self._mend_card(mender, name, raised[name], verdict)
        for size, table in tables.items():
            limits = self._request.limits(size)
            for fault in (each for deck in table.trial.decks for each in flags.about_game(deck, limits)):
                if fault.answer.value and self._draft is unchanged:  # this is the fault of no one card
                    shares = shares_of(self._lab, table.trial, fault)
                    self._shares |= {(each.card, each.who, size): each for each in shares}
                    stricter = limits.with_margin(MENDING)
                    self._draft = weakened(self._lab, mender, self._draft, shares, fault, stricter, seed) or self._draft

    def _mender(self, panels: Panels, seed: int, asked: set[Flag]) -> CardMender:
        limits = {size: self._request.limits(size).with_margin(MENDING) for size in panels}
        return CardMender(self._lab, self._remedies, panels, limits, asked, seed)

    def _near_or_past_a_limit(self, tables: Mapping[int, Table]) -> dict[str, dict[int, frozenset[Flag]]]:
        """By card, and then by table size."""
        raised: dict[str, dict[int, frozenset[Flag]]] = {}
        for size, table in tables.items():
            limits, judge = self._request.limits(size).with_margin(NOTICING), table.findings.judge
            for name, cards in table.trial.cards.items():
                found = frozenset(each.flag for each in flags.about_card(cards, limits) if each.answer.best_guess)
                if not (judge and judge.is_trusted):  # a weak judge may only be missing what a card is good for
                    found -= {Flag.DEAD}
                if found:
                    raised.setdefault(name, {})[size] = found
        return raised

    def _mend_card(
        self, mender: CardMender, name: str, raised: Mapping[int, frozenset[Flag]], verdict: Verdict
    ) -> None:
        """If no number will do, it is left out at the few sizes where it is flagged, or else it is cut."""
        worst_size = max(raised, key=lambda size: (Flag.DEAD not in raised[size], size))
        flagged = [table.players for table in verdict.tables if verdict.at(table).standing(name).flags]
        if not flagged and name in self._left_near_a_limit:
            return
        patience = MOST_FULL_CHECKS if flagged else PATIENCE_NEAR_A_LIMIT
        if mended := mender.mended(self._draft, name, raised[worst_size], worst_size, patience):
            self._draft = mended
            return
        if not flagged:
            self._left_near_a_limit.add(name)
            return
        left_out = [size for size in self._request.sizes if not self._draft.has(name, size)]
        if 2 * len({*flagged, *left_out}) <= len(verdict.tables):
            self._draft = self._if_playable(self._draft.leaving_out(name, flagged)) or self._draft
        elif smaller := self._if_playable(self._draft.cutting(name)):
            self._draft, self._cut[name] = smaller, verdict.standing(name).flags

    def _if_playable(self, draft: Draft | None) -> Draft | None:
        """A user's game may count on a card being there."""
        if not (draft and draft.rules.game.probes.zones):
            return draft
        return draft if all(is_playable(draft.rules, n, like=self._draft.rules) for n in self._request.sizes) else None

    def _outcome(self, verdict: Verdict) -> Outcome:
        rules, draft = self._draft.finished(), self._draft
        cut = [Unmended(name, raised, is_cut=True) for name, raised in self._cut.items()]
        left = [Unmended(name, verdict.standing(name).flags, is_cut=False) for name in verdict.cards]
        changed = {edit.card for edit in draft.edits.values()}
        mending = Mending(
            edits=list(draft.edits.values()),
            after=verdict,
            unmended=[*cut, *(each for each in left if each.flags)],
            shares=list(self._shares.values()),
            set_up=rules.set_up(self._request.sizes) if None in changed else [],
            meanings={name: text for name, text in rules.meanings().items() if name in changed},
            stale_text=draft.stale_text,
        )
        return Outcome(rules, mending)


def _faults(outcome: Outcome) -> int:
    verdict = outcome.mending.after
    return sum(len(verdict.standing(subject).flags) for subject in (*verdict.cards, None))
