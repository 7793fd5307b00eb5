"""The search: level the seats, judge the whole deck on fresh games, mend what is flagged, learn again, and go round."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from bigday_sim.core.luck import fresh_seed
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import MAX_GAMES
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Need, look, settle
from bigday_sim.sampling.versions import is_playable
from bigday_sim.stats.paired import Measure
from bigday_sim.studies.mending.cards import CardMender
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.findings import Mending, Share, Unmended
from bigday_sim.studies.mending.seats import Leveller
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import DeckEvidence
from bigday_sim.studies.verdict.findings import Flag, TableFindings, Verdict
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.judge import Trial
from bigday_sim.studies.verdict.panel import Panels, Play, seat_panels
from bigday_sim.studies.verdict.request import Request

ROUNDS, GAMES_FOR_A_FIRST_VERDICT = 6, 12_000
NOTICING, MENDING = 0.07, 0.14
"""Margins. A card that is this near a limit might fail on other games, so it is mended too, and to well within it."""
JUDGING_SEEDS, SEARCHING_SEEDS = 300, 400
"""For `fresh_seed`, with the number of the round added."""
MOST_SHARERS, LEAST_SHARE = 4, 0.01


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
        self._unmended: dict[str, Unmended] = {}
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
        best: Outcome | None = None
        tables: dict[int, Table] = {}
        for number in range(ROUNDS):
            learned = self._draft.rules
            if number:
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
                self._mend({size: table.trial for size, table in tables.items()}, verdict, panels, seed)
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
        trial.settle(limits.with_margin(NOTICING))
        return Table(rules, trial, trial.findings(limits), has_learned=rules == learned.at(size))

    def _mend(self, trials: Mapping[int, Trial], verdict: Verdict, panels: Panels, seed: int) -> None:
        limits = {size: self._request.limits(size) for size in trials}
        mender = CardMender(
            self._lab, self._remedies, panels, {n: limits[n].with_margin(MENDING) for n in trials}, seed
        )
        is_trusted, before = all(table.judge and table.judge.is_trusted for table in verdict.tables), self._draft
        raised: dict[str, dict[int, set[Flag]]] = {}
        for size, trial in trials.items():
            for name, cards in trial.cards.items():
                found = {
                    each.flag
                    for each in flags.about_card(cards, limits[size].with_margin(NOTICING))
                    if each.answer.value
                }
                # A weak judge may only be missing what a card is good for.
                if found and (is_trusted or found != {Flag.DEAD}):
                    raised.setdefault(name, {})[size] = found
        # A card that is far too strong makes others look weak, so those wait until it is mended.
        too_strong = [
            name for name, by_size in raised.items() if any(Flag.DEAD not in each for each in by_size.values())
        ]
        has_a_giant = any(Flag.MUST_CHASE in each for name in too_strong for each in raised[name].values())
        for name in too_strong:
            self._mend_card(mender, name, raised[name], verdict)
        if not (has_a_giant and self._draft is not before):
            for name in (name for name in raised if name not in too_strong):
                self._mend_card(mender, name, raised[name], verdict)
        if self._draft is before:  # what is left is the fault of no one card
            for size, trial in trials.items():
                for deck in trial.decks:
                    for question in flags.about_game(deck, limits[size]):
                        if question.answer.value and self._draft is before:
                            self._mend_together(mender, trial, question, seed)

    def _mend_card(self, mender: CardMender, name: str, raised: Mapping[int, set[Flag]], verdict: Verdict) -> None:
        size = max(raised, key=lambda size: (Flag.DEAD not in raised[size], size))
        is_basic = self._draft.card(name).get("basic")
        if not is_basic and (mended := mender.mended(self._draft, name, raised[size], size)):
            self._draft = mended
            self._unmended.pop(name, None)
            return
        flagged = [table.players for table in verdict.tables if verdict.at(table).standing(name).flags]
        if not flagged:  # it is only near a limit
            return
        smaller = (
            None if is_basic else self._without(name, flagged if 2 * len(flagged) <= len(verdict.tables) else [None])
        )
        if not (smaller and 2 * len(flagged) <= len(verdict.tables)):
            self._unmended[name] = Unmended(name, verdict.standing(name).flags, is_cut=bool(smaller))
        self._draft = smaller or self._draft

    def _without(self, name: str, sizes: Sequence[int | None]) -> Draft | None:
        """With the card left out at these sizes, or at all for None. It is None if the game needs the card."""
        draft: Draft | None = self._draft
        if sizes == [None] and draft:  # a card that is cut goes back to what its designer wrote
            draft = draft.with_card(
                name, {e.column: e.before for e in draft.edits.values() if e.card == name and not e.players}
            )
        for size in sizes:
            draft = draft and draft.with_card(name, {"copies": 0}, size)
        if draft and draft.rules.game.probes.zones:
            return (
                draft
                if all(is_playable(draft.rules, size, like=self._draft.rules) for size in self._request.sizes)
                else None
            )
        return draft

    def _mend_together(self, mender: CardMender, trial: Trial, question: Question, seed: int) -> None:
        """Find what each card brings to a fault of the whole game, and weaken the few that bring most."""
        place, size, doing = trial.plays.index(question.play), trial.players, "Sharing out a fault"
        if question.flag is Flag.FAVOURS_SEAT:
            measure, who = Measure.SEAT_WINS, int(question.who.removeprefix("seat "))
        else:
            measure, who = Measure.BOT_WINS, list(question.play.strategies.values()).index(question.who)
        direction = 1 if question.figure.estimate.value > 1 / size else -1
        gains = {name: cards[place].gain(measure, who) for name, cards in trial.cards.items()}
        settle(
            self._lab, lambda: (gain.above(direction * LEAST_SHARE, 2 * LEAST_SHARE) for gain in gains.values()), doing
        )
        ranked = sorted(gains, key=lambda name: -direction * gains[name].estimate.value)
        sharers = [name for name in ranked[:MOST_SHARERS] if direction * gains[name].estimate.value > LEAST_SHARE]
        self._shares |= {
            (name, question.who, size): Share(name, question.who, size, gains[name].estimate) for name in sharers
        }

        def is_cleared(draft: Draft) -> bool:
            deck, limits = (
                DeckEvidence(question.play, draft.rules, seed),
                self._request.limits(size).with_margin(MENDING),
            )
            look(self._lab, [Need(deck.seats)], doing)

            def asked() -> list[Question]:
                return [each for each in flags.about_game(deck, limits) if each.flag is question.flag]

            settle(self._lab, lambda: flags.open_answers(asked()), doing)
            return not any(each.answer.value for each in asked())

        draft = self._draft
        for name in (name for name in sharers if not self._draft.card(name).get("basic")):
            for rung in next(mender.weaker(draft, name), []):
                if Flag.DEAD in mender.flags_of(rung, name, size)[0]:
                    break
                draft = rung
                if is_cleared(draft):
                    self._draft = draft
                    return

    def _outcome(self, verdict: Verdict) -> Outcome:
        rules, draft = self._draft.finished(), self._draft
        left = {name: Unmended(name, verdict.standing(name).flags, is_cut=False) for name in verdict.cards}
        cut = {name: each for name, each in self._unmended.items() if each.is_cut}
        changed = {edit.card for edit in draft.edits.values()}
        mending = Mending(
            edits=list(draft.edits.values()),
            after=verdict,
            unmended=[*cut.values(), *(each for each in left.values() if each.flags and each.card not in cut)],
            shares=list(self._shares.values()),
            set_up=rules.set_up(self._request.sizes) if None in changed else [],
            meanings={name: text for name, text in rules.meanings().items() if name in changed},
            stale_text=draft.stale_text,
        )
        return Outcome(rules, mending)


def _faults(outcome: Outcome) -> int:
    verdict = outcome.mending.after
    return sum(len(verdict.standing(subject).flags) for subject in (*verdict.cards, None))
