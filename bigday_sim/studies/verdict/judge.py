"""Plays until every question is settled, and writes down the answers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bigday_sim.core.bot import Bot
from bigday_sim.loading.registry import find_bot
from bigday_sim.present.document import numbered, player_count
from bigday_sim.runs.plan import MAX_GAMES, Plan
from bigday_sim.sampling import versions
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.sampling.samples import Answer, Figure, Need, Sample, Sums, look, settle
from bigday_sim.stats.holdings import Holding
from bigday_sim.stats.intervals import ALPHA
from bigday_sim.stats.paired import Change, Changes, Measure
from bigday_sim.stats.swings import Swing, half_time_leader
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import FIRST_LOOK, QUICK_LOOK, CardEvidence, DeckEvidence
from bigday_sim.studies.verdict.findings import (
    TOO_LITTLE,
    CardFindings,
    Fault,
    Flag,
    GameFindings,
    Judge,
    Judgement,
    PlayFindings,
    TableFindings,
    Verdict,
    in_order,
)
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.panel import Learning, Panels, Play
from bigday_sim.studies.verdict.request import Limits, Request

GAMES_FOR_THE_REPORT = 32_000
"""The figures for the game as a whole rest on at least this many, however soon their questions are settled."""
GAMES_FOR_A_COMPARISON = 60_000
MOST_GAMES_FOR_A_RIVAL, CLEAR_LEAD = 16_000, 0.02
COMPARISONS = 40
"""A change is called clear only if it would be so among this many."""


def judge(lab: Lab, request: Request, panels: Panels) -> Verdict:
    return Verdict([Trial(lab, request, plays).findings(request.limits(size)) for size, plays in panels.items()])


class Trial:
    """The evidence at one table size. Each list of decks or cards has an entry for each kind of play."""

    def __init__(self, lab: Lab, request: Request, plays: Sequence[Play], in_full: bool = True) -> None:
        """Without `in_full`, it plays only what the flags need."""
        self._in_full = in_full
        evidence = partial(DeckEvidence, seed=request.seed, first_look=FIRST_LOOK if in_full else QUICK_LOOK)
        self._lab, self._request, self.plays, self.players = lab, request, plays, plays[0].players
        self.decks = [evidence(play, request.rules) for play in plays]
        self.cards: dict[str, list[CardEvidence]] = {}
        for index, card in enumerate(versions.deck_of(self.decks[0].rules)):
            if card["copies"]:
                self.cards[card["name"]] = [CardEvidence(deck, index) for deck in self.decks]
        self._alone: list[str] = []
        for rules in request.with_each:  # each new card is judged alone, as the last of the deck
            if (card := versions.deck_of(rules.at(self.players))[-1])["copies"]:
                last = len(rules.model.cards) - 1
                self._alone.append(card["name"])
                self.cards[card["name"]] = [
                    CardEvidence(evidence(each, rules), last, request.with_all) for each in plays
                ]
        self.together = []
        if request.with_all and len(request.new_cards) > 1:
            self.together = [evidence(play, request.with_all) for play in plays]

    def settle(self, limits: Limits, most_games: int = MAX_GAMES) -> None:
        doing = f"Judging {player_count(self.players)}"
        decks = [*self.decks, *self.together, *(card.deck for cards in self.cards.values() for card in cards)]
        look(self._lab, [Need(deck.seats) for deck in decks if not deck.seats.games], doing)

        def open_answers() -> list[Answer]:
            about = [flags.about_game(deck, limits) for deck in (*self.decks, *self.together)]
            answers = [answer for questions in about for answer in flags.open_answers(questions)]
            for cards in self.cards.values():
                answers += flags.open_answers(flags.about_card(cards, limits))
            return answers

        settle(self._lab, open_answers, doing, most_games)
        if self.together and (idle := [name for name in self._alone if self._is_dead(name, limits)]):
            # Such a card may count what only another new card gives, so it is judged again beside them all.
            names = [card["name"] for card in versions.deck_of(self.together[0].rules)]
            self.cards |= {name: [CardEvidence(deck, names.index(name)) for deck in self.together] for name in idle}
            self._alone = [name for name in self._alone if name not in idle]
            settle(self._lab, open_answers, doing, most_games)

    def _is_dead(self, name: str, limits: Limits) -> bool:
        return any(each.flag is Flag.DEAD and each.answer.value for each in flags.about_card(self.cards[name], limits))

    def findings(self, limits: Limits) -> TableFindings:
        in_full = self._in_full
        extras = [_Extras(self._request, deck, together) for deck, together in self._with_together()] if in_full else []
        self.settle(limits)
        if in_full:
            self._play_for_the_report(extras)
            self.settle(limits)  # the further games may have moved a figure that was near its limit
        check = self._check_the_judge()
        questions = {name: flags.about_card(cards, limits) for name, cards in self.cards.items()}
        new, plays = [card["name"] for card in self._request.new_cards], []
        for place, (deck, together) in enumerate(self._with_together()):
            cards = [
                _card_findings(cards[place], name in new, _judgement(questions[name], deck.play, check))
                for name, cards in self.cards.items()
            ]
            game = _game_findings(deck, _judgement(flags.about_game(deck, limits), deck.play))
            found = PlayFindings(deck.play.is_strong, deck.play.names, len(deck.play.learnings), game, cards)
            if together:
                found = replace(found, together=_judgement(flags.about_game(together, limits), deck.play))
            plays.append(extras[place].added_to(found) if in_full else found)
        return TableFindings(self.players, limits.in_points(), plays, check)

    def _with_together(self) -> list[tuple[DeckEvidence, DeckEvidence | None]]:
        return [(deck, self.together[place] if self.together else None) for place, deck in enumerate(self.decks)]

    def _play_for_the_report(self, extras: list["_Extras"]) -> None:
        """Every figure gets a first look, even where no flag needed it."""
        cards, doing = [card for each in self.cards.values() for card in each], "Measuring for the report"
        samples = [each for card in cards for each in (card.on_seats, card.on_strategies, card.ignoring) if each]
        samples += [card.holding.sample for card in cards if card.holding]
        needs = [Need(sample) for sample in samples if not sample.games]
        needs += [Need(card.deck.swings, card.index) for card in cards if not card.swing.estimate.games]
        look(self._lab, [*needs, *(need for each in extras for need in each.first_needs())], doing)
        whole = [sample for deck in self.decks for sample in (deck.seats, deck.strategies)]
        while look(self._lab, [Need(each) for each in whole if each.games < GAMES_FOR_THE_REPORT], doing):
            pass

    def _check_the_judge(self) -> Judge | None:
        """Each rival takes one seat at a table of the strong bot, with all the cards in play."""
        request, lead = self._request, self.plays[0]
        if not request.strong:
            return None
        deck = self.together[0] if self.together else self.decks[0]
        if len(request.new_cards) == 1 and request.with_all:
            deck = DeckEvidence(lead, request.with_all, request.seed)
        named = self.plays[-1].learnings[0].table if request.has_named_bots else ()
        rivals = [find_bot("random", deck.rules.game), *(bot for bot in named if bot.label != request.strong.label)]
        leads = {rival.label: _lead_over(rival, deck) for rival in rivals}
        whole_win = self.decks[0].whole_win

        def is_worse(rival: str) -> Answer:
            least_lead = CLEAR_LEAD if rival == "random" else -CLEAR_LEAD
            return leads[rival].below(least_lead * whole_win, CLEAR_LEAD * whole_win)

        settle(self._lab, lambda: map(is_worse, leads), f"Checking {request.strong.label}")
        for rival, figure in leads.items():
            # A handful of games cannot show that a bot beats `random`, and then no card may pass.
            if is_worse(rival).value or (rival == "random" and is_worse(rival).value is None):
                return Judge(request.strong.label, False, rival, figure.estimate)
        return Judge(request.strong.label, True)


def _lead_over(rival: Bot, deck: DeckEvidence) -> Figure:
    def plan(learning: Learning) -> Plan:
        return versions.in_first_place(deck.table_of(learning, learning.table[0]), rival)

    sample = deck.sample(plan, min(MOST_GAMES_FOR_A_RIVAL, deck.play.most_games), is_slow=not rival.is_fast)
    return Figure(sample, lambda sums, alpha: (paired := deck.paired(sums, alpha)).change(paired.aim))


def _judgement(questions: Sequence[Question], play: Play, judge: Judge | None = None) -> Judgement:
    asked = [each for each in questions if each.play is play]
    faults = [
        Fault(
            each.flag,
            each.figure.estimate,
            each.limit,
            each.who,
            each.before.estimate if each.before else None,
            each.answer.is_near_limit,
        )
        for each in asked
        if each.answer.value
    ]
    undecided = [each.flag for each in asked if each.answer.value is None]
    if judge and not judge.is_trusted and play.leads:
        # What a weak bot finds too strong is so. But it may miss what a card is good for, so nothing passes.
        faults = [fault for fault in faults if fault.flag not in TOO_LITTLE]
        undecided = [each.flag for each in asked]
    raised = {fault.flag for fault in faults}
    near_limit = {each.flag for each in asked if each.answer.value is False and each.answer.is_near_limit}
    return Judgement(faults, in_order(set(undecided) - raised), in_order(near_limit - raised - set(undecided)))


def _card_findings(card: CardEvidence, is_new: bool, judgement: Judgement) -> CardFindings:
    deck, swing, ignoring = card.deck, None, None
    if card.swing.estimate.games or (deck.swings.games and not card.has_a_winner):
        swing = deck.swings.read(lambda sums: Swing.of(sums, card.index))
    if card.ignoring and card.ignoring.games:
        (ignoring,) = _first_bots_changes(deck, card.ignoring, [card.card.name])
    changes = (
        _changes(deck, card.on_seats, card.on_strategies) if card.on_seats.games and card.on_strategies.games else None
    )
    return CardFindings(card.card.name, is_new, judgement, swing, ignoring, _holding(card), changes)


def _holding(card: CardEvidence) -> Change | None:
    if not (card.holding and card.holding.sample.games):
        return None
    found = card.holding.sample.read(Holding.of)
    is_clear = Holding.of(card.holding.sample.total.sums, ALPHA / COMPARISONS).over_a_blank.excludes_zero
    return Change(card.card.name, True, found.blank, found.holder, found.over_a_blank, is_clear)


def _game_findings(deck: DeckEvidence, judgement: Judgement) -> GameFindings:
    def read(sums: Sums) -> GameFindings:
        paired = deck.paired(sums)
        return GameFindings(
            judgement=Judgement(),
            bots=paired.estimates(Measure.BOT_WINS),
            seats=paired.estimates(Measure.SEAT_WINS),
            seat_scores=paired.estimates(Measure.SEAT_SCORES),
            strategy_spread=paired.spread(Measure.BOT_WINS),
            seat_spread=paired.spread(Measure.SEAT_WINS),
            rounds=paired.estimate(Measure.ROUNDS),
            margin=paired.estimate(Measure.MARGIN),
            endings=paired.endings,
        )

    by_seat = deck.seats.read(read)
    by_bot = deck.strategies.read(read) if deck.strategies.games else by_seat
    half_time = deck.swings.read(half_time_leader) if "half-time" in deck.swings.total.sums else None
    return replace(
        by_seat, judgement=judgement, bots=by_bot.bots, strategy_spread=by_bot.strategy_spread, half_time=half_time
    )


def _changes(deck: DeckEvidence, on_seats: Sample, on_strategies: Sample) -> Changes:
    def read(sums: Sums) -> Changes:
        return deck.paired(sums).compared(
            numbered(deck.play.names), list(deck.rules.game.scoring.areas), ALPHA / COMPARISONS
        )

    return replace(on_seats.read(read), bots=on_strategies.read(read).bots)


def _first_bots_changes(deck: DeckEvidence, sample: Sample, names: Sequence[str]) -> list[Change]:
    return sample.read(lambda sums: deck.paired(sums).restricted(names, ALPHA / COMPARISONS))


class _Extras:
    """The experiments of one kind of play that raise no flag, and are only for the report."""

    def __init__(self, request: Request, deck: DeckEvidence, together: DeckEvidence | None) -> None:
        self._deck, self._areas, self._together, self._against, self._others = deck, None, None, None, None
        self._area_bot = deck.play.learnings[0].table[0] if deck.play.is_strong else request.area_bot
        if deck.rules.game.probes.areas:
            self._areas = deck.sample(self._each_area_avoided)
        if together:
            self._together = _comparison(together, deck, None)
        if request.against:
            self._others = DeckEvidence(deck.play, request.against.rules, request.against.seed)
            self._against = _comparison(deck, self._others, min(GAMES_FOR_A_COMPARISON, deck.play.most_games))

    def first_needs(self) -> list[Need]:
        samples = [self._areas, *(self._together or ()), *(self._against or ())]
        needs = [Need(sample) for sample in samples if sample]
        return needs + [Need(self._others.swings, index) for index in self._other_cards.values() if self._others]

    def added_to(self, found: PlayFindings) -> PlayFindings:
        deck, other_swings = self._deck, {}
        for name, index in self._other_cards.items():
            assert self._others
            other_swings[name] = self._others.swings.read(partial(Swing.of, card=index)).swing
        return replace(
            found,
            area_bot=self._area_bot.label,
            areas=_first_bots_changes(deck, self._areas, list(deck.rules.game.probes.areas)) if self._areas else [],
            together_changes=_changes(deck, *self._together) if self._together else None,
            against=_changes(deck, *self._against) if self._against else None,
            other_swings=other_swings,
        )

    @property
    def _other_cards(self) -> dict[str, int]:
        deck = versions.deck_of(self._others.rules) if self._others else []
        return {card["name"]: index for index, card in enumerate(deck) if card["copies"]}

    def _each_area_avoided(self, learning: Learning) -> Plan:
        if self._deck.play.is_strong:
            return versions.each_area_avoided(self._deck.table_of(learning, learning.table[0]), learning.table[0])
        return versions.each_area_avoided(self._deck.plan(learning, learning.table), self._area_bot)


def _comparison(these: DeckEvidence, others: DeckEvidence, games: int | None) -> tuple[Sample, Sample]:
    """The samples for seats and for strategies. With a number of `games`, the first look plays them all."""

    def sample(is_for_seats: bool) -> Sample:
        def plan(learning: Learning) -> Plan:
            bots = learning.table if is_for_seats else learning.strategies
            return PairedPlan.of(these.plan(learning, bots), others.plan(learning, bots))

        if games is None:
            return these.sample(plan)
        return Sample(lambda cards: [plan(learning) for learning in these.play.learnings], games, games)

    for_seats = sample(True)
    return for_seats, for_seats if these.strategies is these.seats else sample(False)
