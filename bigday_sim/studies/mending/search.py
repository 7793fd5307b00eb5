"""The search: level the seats, judge the whole deck on fresh games, mend what is flagged, learn again, and go round."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from bigday_sim.core.luck import fresh_seed
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import MAX_GAMES
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.versions import is_playable
from bigday_sim.studies.mending.cards import MOST_FULL_CHECKS, MOST_GAMES, CardMender
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.findings import Mending, Share, Unmended
from bigday_sim.studies.mending.seats import Leveller
from bigday_sim.studies.mending.together import shares_of, steps_down, steps_out, weakened
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.findings import TOO_LITTLE, Flag, TableFindings, Verdict, in_order
from bigday_sim.studies.verdict.judge import Trial
from bigday_sim.studies.verdict.panel import Panels, Play, seat_panels
from bigday_sim.studies.verdict.request import Request

ROUNDS, GAMES_FOR_A_FIRST_VERDICT = 8, 12_000
THOROUGH_ROUNDS = 3
"""Every change must be learned and judged again. So after this many rounds, what is only near a limit is left alone."""
NOTICING, MENDING = 0.07, 0.14
"""Margins. A card that is this near a limit might fail on other games, so it is mended too, and to well within it."""
JUDGING_SEEDS, SEARCHING_SEEDS = 300, 400
"""For `fresh_seed`, with the number of the round added."""
GIANTS_SEED = 500
PATIENCE_NEAR_A_LIMIT = 4
GIANT = frozenset([Flag.MUST_CHASE, Flag.KILLS_AREA, Flag.SWINGY, Flag.TOO_STRONG])
RELATIVE = frozenset([Flag.TOO_STRONG, Flag.TOO_WEAK])
"""A card has these only beside the others of its kind, so a change to one of those may clear or reverse them."""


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


@dataclass(frozen=True)
class Faulty:
    """A card to mend."""

    name: str
    raised: frozenset[Flag]
    size: int
    """The number of players at which it is worst."""
    flagged_at: list[int]
    """The table sizes at which it is past a limit, and not just near one."""

    @classmethod
    def of(cls, name: str, raised: Mapping[int, frozenset[Flag]], verdict: Verdict) -> "Faulty":
        worst = max(raised, key=lambda size: (not raised[size] & TOO_LITTLE, size))
        flagged_at = [table.players for table in verdict.tables if verdict.at(table).standing(name).flags]
        return cls(name, raised[worst], worst, flagged_at)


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
            for size, plays in panels.items():
                if not (size in tables and tables[size].has_learned and tables[size].rules == learned.at(size)):
                    tables[size] = self._judged(plays, learned, number)
            verdict, judged = Verdict([table.findings for table in tables.values()]), self._draft
            outcome, is_confirmed = self._outcome(verdict), all(table.has_learned for table in tables.values())
            if is_confirmed and (not best or _faults(outcome) <= _faults(best)):
                best = outcome
            if self._on_round:
                self._on_round(best or outcome)
            if number < ROUNDS - 1:
                self._mend(tables, verdict, panels, number)
            if is_confirmed and self._draft.edits == judged.edits:
                return self._outcome(verdict) if best is outcome else best or outcome
        return best or outcome

    def _judged(self, plays: Sequence[Play], learned: Rules, number: int) -> Table:
        """Level the seats, and then judge on fresh games, which no choice has been made on."""
        size, fresh = plays[0].players, fresh_seed(self._request.seed, JUDGING_SEEDS + number)
        limits = self._request.limits(size)
        if number < ROUNDS - 1:  # The last round changes nothing, so that it confirms the rules that it was given.
            leveller = Leveller(self._lab, self._remedies, plays, limits.whole_game, self._searching_seed(number))
            self._draft = leveller.levelled(self._draft, is_thorough=number < THOROUGH_ROUNDS)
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
                giant = Faulty.of(name, {size: found for size, found in raised.items() if found}, before)
                unmended = self._mend_card(mender, giant)
                if unmended and not unmended.raised <= RELATIVE:
                    self._give_up(unmended, before.standing(name).flags)

    def _searching_seed(self, number: int) -> int:
        return fresh_seed(self._request.seed, SEARCHING_SEEDS + number)

    def _mend(self, tables: Mapping[int, Table], verdict: Verdict, panels: Panels, number: int) -> None:
        seed, before = self._searching_seed(number), self._draft
        mender = self._mender(panels, seed, set(Flag))
        cards = [Faulty.of(name, found, verdict) for name, found in self._near_or_past_a_limit(tables).items()]
        self._mend_cards(mender, [card for card in cards if card.flagged_at], verdict)
        # Once a card is mended, a bonus may level seats that it could not before, so those wait for the next round.
        asked = {Flag.FAVOURS_STRATEGY, Flag.FAVOURS_SEAT} if self._draft is before else {Flag.FAVOURS_STRATEGY}
        for table in tables.values():
            self._mend_game(mender, table, asked, seed)
        if number < THOROUGH_ROUNDS:
            self._mend_cards(mender, [card for card in cards if not card.flagged_at], verdict)

    def _mend_game(self, mender: CardMender, table: Table, asked: set[Flag], seed: int) -> None:
        """One fault at a time, since the change that mends it moves the others too."""
        size = table.trial.players
        limits = self._request.limits(size)
        noticed, stricter = limits.with_margin(NOTICING), limits.with_margin(MENDING)
        for fault in (each for deck in table.trial.decks for each in flags.about_game(deck, noticed)):
            if fault.flag not in asked or not fault.answer.best_guess:
                continue
            shares = shares_of(self._lab, table.trial, fault)
            self._shares |= {(each.card, each.who, size): each for each in shares}
            left_out = filter(self._if_playable, steps_out(self._draft, shares, self._request.sizes))
            # A change that has been made since this table was judged may have been enough.
            as_it_is = [] if self._draft.rules.at(size) == table.rules else [self._draft]
            steps = chain(as_it_is, steps_down(mender, self._draft, shares), left_out)
            if mended := weakened(self._lab, steps, fault, stricter, seed):
                self._draft = mended
                return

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
                    found -= TOO_LITTLE
                if found:
                    raised.setdefault(name, {})[size] = found
        return raised

    def _mend_cards(self, mender: CardMender, cards: list[Faulty], verdict: Verdict) -> None:
        # A card that is too strong makes others look weak, so it comes first.
        waiting = sorted(cards, key=lambda card: bool(card.raised & TOO_LITTLE))
        while waiting:
            stuck = []
            for card in waiting:
                unmended = self._mend_card(mender, card)
                if unmended and unmended.raised <= RELATIVE:
                    stuck.append(unmended)
                elif unmended:
                    self._give_up(unmended, verdict.standing(card.name).flags)
            # A card with a relative flag is given up only when none of the others can be mended either.
            if len(stuck) == len(waiting):
                first = stuck.pop(0)
                self._give_up(first, in_order(first.raised))
            waiting = stuck

    def _mend_card(self, mender: CardMender, card: Faulty) -> Faulty | None:
        """Gives what is still wrong with the card, if no number will do."""
        if not card.flagged_at and card.name in self._left_near_a_limit:
            return None
        if card.raised <= RELATIVE and self._draft.edits:
            raised_now, size = mender.flags_of(self._draft, card.name, card.size)
            if not raised_now:
                return None
            card = replace(card, raised=frozenset(raised_now), size=size)
        patience = MOST_FULL_CHECKS if card.flagged_at else PATIENCE_NEAR_A_LIMIT
        if mended := mender.mended(self._draft, card.name, card.raised, card.size, patience):
            self._draft = mended
            return None
        return card

    def _give_up(self, card: Faulty, reasons: list[Flag]) -> None:
        """The card is left out at the few sizes where it is flagged, or else it is cut."""
        name = card.name
        if not card.flagged_at:
            self._left_near_a_limit.add(name)
        elif self._draft.can_spare(name, card.flagged_at, self._request.sizes):
            self._draft = self._if_playable(self._draft.leaving_out(name, card.flagged_at)) or self._draft
        elif smaller := self._if_playable(self._draft.cutting(name)):
            self._draft, self._cut[name] = smaller, reasons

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
