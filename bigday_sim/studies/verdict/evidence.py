"""The experiments on a deck and on each of its cards, and the figures that they give. A figure only says which sample
it needs, and `judge` has that played."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from bigday_sim.core.bot import Bot
from bigday_sim.core.probes import Gained
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan, Seating
from bigday_sim.sampling import holdings, versions
from bigday_sim.sampling.paired import PairedPlan
from bigday_sim.sampling.samples import Figure, Sample, Sums
from bigday_sim.stats.holdings import Holding
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.stats.paired import Measure, Paired
from bigday_sim.stats.swings import Swing
from bigday_sim.studies.verdict.panel import Learning, Play

FIRST_LOOK, QUICK_LOOK = 4000, 1500
"""The second is enough where only the flags are wanted, and no figure will be shown."""
OTHER = 1
"""The second version of a paired experiment: the one without the card, or in which a seat ignores it."""
SLOW = 8
"""A slow bot begins with this many times fewer games."""


class DeckEvidence:
    """One set of rules, in one kind of play."""

    def __init__(self, play: Play, rules: Rules, seed: int, first_look: int = FIRST_LOOK) -> None:
        self.play, self.rules, self.seed = play, rules.at(play.players), seed
        self._first_look = first_look if all(bot.is_fast for bot in play.learnings[0].table) else first_look // SLOW
        self._first_look = max(self._first_look, play.least_games or 0)
        self.seats = self.sample(lambda learning: PairedPlan.of(self.plan(learning, learning.table)))
        self.strategies = self.seats
        if len(play.learnings[0].strategies) > len(play.learnings[0].table):
            self.strategies = self.sample(lambda learning: PairedPlan.of(self.plan(learning, learning.strategies)))
        self.swings = self._sample_for_cards(lambda cards: ())
        """Each game is finished twice: once as it was, and once with the card voided or swapped."""
        self.blanks = self._sample_for_cards(lambda cards: [versions.with_blank(self.rules, card) for card in cards])
        """In a user's game, each game is played again with a blank in the card's place."""

    def seat_wins(self, seat: int) -> Figure:
        return Figure(self.seats, lambda sums, alpha: self.paired(sums, alpha).estimate(Measure.SEAT_WINS, seat))

    def bot_wins(self, bot: int) -> Figure:
        return Figure(self.strategies, lambda sums, alpha: self.paired(sums, alpha).estimate(Measure.BOT_WINS, bot))

    @property
    def is_for_points(self) -> bool:
        return self.rules.for_players(self.play.players).for_points

    @property
    def whole_win(self) -> float:
        """What a limit of 100% stands for. Where points are the aim, it is two standard deviations of the score."""
        return max(2 * self.paired(self.seats.total.sums).score_deviation, 1) if self.is_for_points else 1

    def paired(self, sums: Sums, alpha: float = ALPHA) -> Paired:
        return Paired(sums, self.rules.game.scoring.unit, alpha)

    def plan(self, learning: Learning, bots: Sequence[Bot], seating: Seating = Seating.EVERY_ORDER) -> Plan:
        if len(bots) == 1 and bots[0].learns:
            seating = Seating.OWN_DICE
        return Plan(self.rules, tuple(bots), self.play.players, learning.seed(self.seed), seating=seating)

    def table_of(self, learning: Learning, bot: Bot) -> Plan:
        """The bot in every seat, with its first place open to another bot."""
        return self.plan(learning, [bot] * self.play.players, Seating.OWN_DICE)

    def sample(self, plan: Callable[[Learning], Plan], most_games: int | None = None, is_slow: bool = False) -> Sample:
        def plans(cards: tuple[int, ...]) -> list[Plan]:
            return [plan(learning) for learning in self.play.learnings]

        return Sample(plans, FIRST_LOOK // SLOW if is_slow else self._first_look, most_games or self.play.most_games)

    def _sample_for_cards(self, blanked: Callable[[tuple[int, ...]], Sequence[Rules]]) -> Sample:
        """Its games measure all the cards whose questions are open. In a large deck, each comes up less often."""

        def plans(cards: tuple[int, ...]) -> list[Plan]:
            blanks = blanked(cards)
            return [versions.swings(self.plan(each, each.table), cards, blanks) for each in self.play.learnings]

        kinds = len(getattr(self.rules.model, "cards", ()))
        return Sample(plans, self._first_look, self.play.most_games * max(kinds // (2 * versions.USUAL_DECK), 1))


class CardEvidence:
    """One card of that deck."""

    def __init__(self, deck: DeckEvidence, index: int, among: Rules | None = None) -> None:
        """A card that is dealt is set against the others of its kind `among` these rules, or else in the deck's."""
        self.deck, self.index, self.card = deck, index, deck.rules.model.cards[index]
        self.gained = holdings.how_gained(deck.rules, index)
        self.holding = (
            HoldingEvidence(deck, self.card.name, among or deck.rules) if self.gained is Gained.DEALT else None
        )
        self.on_seats = deck.sample(lambda learning: self._left_out(learning, learning.table))
        self.on_strategies = self.on_seats
        if deck.strategies is not deck.seats:
            self.on_strategies = deck.sample(lambda learning: self._left_out(learning, learning.strategies))
        can_be_pursued = versions.ignoring(deck.play.learnings[0].good_bot, deck.rules, index) is not None
        self.ignoring = self._ignoring_in(deck.rules) if deck.play.leads and can_be_pursued else None

    @property
    def is_basic(self) -> bool:
        """Whether the designer means it to be needed."""
        return getattr(self.card, "basic", False)

    @property
    def has_a_winner(self) -> bool:
        return self.gained in (None, Gained.WON)

    # What the card does to those who win it and those who lose it.

    def swing_figure(self, part: Callable[[Swing], Estimate], sample: Sample | None = None) -> Figure:
        return Figure(
            sample or self.deck.swings, lambda sums, alpha: part(Swing.of(sums, self.index, alpha)), self.index
        )

    @property
    def swing(self) -> Figure:
        return self.swing_figure(lambda swing: swing.swing)

    @property
    def weight(self) -> Figure:
        """The size of its swing, times how often it separates the players."""
        return self.swing_figure(lambda swing: _size_times(swing.swing, swing.separates))

    @cached_property
    def over_a_blank(self) -> Figure | None:
        """In a user's game: the size of what the card adds for its holder, times how often it has one. None if the game
        cannot be played with a blank in its place."""
        if not versions.is_playable(self._blanked, self.deck.play.players):
            return None
        return self.swing_figure(lambda swing: _size_times(swing.for_winner, swing.separates), self.deck.blanks)

    # What a seat loses by playing as if the card were not there.

    def ignoring_cost(self, sample: Sample) -> Figure:
        return Figure(sample, lambda sums, alpha: (paired := self.deck.paired(sums, alpha)).change(paired.aim))

    def ignorers_wins(self, sample: Sample) -> Figure:
        return Figure(
            sample, lambda sums, alpha: self.deck.paired(sums, alpha).estimate(Measure.BOT_WINS, version=OTHER)
        )

    @cached_property
    def ignoring_a_blank(self) -> Sample:
        return self._ignoring_in(self._blanked)

    # What the card changes.

    def gain(self, measure: Measure, who: int) -> Figure:
        return Figure(self._sample_of(measure), lambda sums, alpha: self.deck.paired(sums, alpha).change(measure, who))

    def with_it(self, measure: Measure, who: int) -> Figure:
        return Figure(
            self._sample_of(measure), lambda sums, alpha: self.deck.paired(sums, alpha).estimate(measure, who)
        )

    def without_it(self, measure: Measure, who: int) -> Figure:
        sample = self._sample_of(measure)
        return Figure(sample, lambda sums, alpha: self.deck.paired(sums, alpha).estimate(measure, who, version=OTHER))

    def against_a_blank(self) -> tuple[list[Figure], list[Figure]]:
        """The size of each change: first in wins, and then as a share of the score or of the game's length.

        A blank takes its turn in the deck as the card does, so these are the card's own doing."""

        def size(measure: Measure, who: int, whole: Measure | None = None) -> Figure:
            def read(sums: Sums, alpha: float) -> Estimate:
                paired = self.deck.paired(sums, alpha)
                scale = 1 / max(abs(paired.estimate(whole).value), 1) if whole else 1
                return _size_times(
                    paired.change(measure, who), Estimate(scale, scale, scale, paired.estimate(measure).games)
                )

            return Figure(self._with_a_blank, read)

        play, areas = self.deck.play, range(len(self.deck.rules.game.scoring.areas))
        wins = [size(Measure.SEAT_WINS, seat) for seat in range(play.players)]
        wins += [size(Measure.BOT_WINS, bot) for bot in play.strategies]
        shares = [size(Measure.SCORE, 0, Measure.SCORE), size(Measure.ROUNDS, 0, Measure.ROUNDS)]
        return wins, shares + [size(Measure.AREAS, area, Measure.SCORE) for area in areas]

    @cached_property
    def _with_a_blank(self) -> Sample:
        def plans(learning: Learning) -> Plan:
            plan = self.deck.plan(learning, learning.strategies, Seating.FEW_ORDERS)
            return PairedPlan.of(plan, replace(plan, rules=self._blanked))

        return self.deck.sample(plans)

    def former_share(self, area: int) -> Figure:
        """Of the score, without the card."""
        return self._ratio(
            lambda paired: (paired.estimate(Measure.AREAS, area, OTHER), paired.estimate(Measure.SCORE, 0, OTHER))
        )

    def points_kept(self, area: int) -> Figure:
        """The area's points with the card, as a share of those without it."""
        return self._ratio(
            lambda paired: (paired.estimate(Measure.AREAS, area), paired.estimate(Measure.AREAS, area, OTHER))
        )

    def _ratio(self, parts: Callable[[Paired], tuple[Estimate, Estimate]]) -> Figure:
        return Figure(self.on_seats, lambda sums, alpha: _divided(*parts(self.deck.paired(sums, alpha))))

    def _sample_of(self, measure: Measure) -> Sample:
        return self.on_strategies if measure is Measure.BOT_WINS else self.on_seats

    def _left_out(self, learning: Learning, bots: Sequence[Bot]) -> Plan:
        plan = self.deck.plan(learning, bots, Seating.FEW_ORDERS)
        return PairedPlan.of(plan, replace(plan, rules=self._without))

    def _ignoring_in(self, rules: Rules) -> Sample:
        def plan(learning: Learning) -> Plan:
            ignorer = versions.ignoring(learning.good_bot, rules, self.index)
            assert ignorer
            return versions.in_first_place(
                replace(self.deck.table_of(learning, learning.good_bot), rules=rules), ignorer
            )

        return self.deck.sample(plan)

    @cached_property
    def _without(self) -> Rules:
        return versions.without_card(self.deck.rules, self.index, self.deck.play.players)

    @cached_property
    def _blanked(self) -> Rules:
        return versions.with_blank(self.deck.rules, self.index)


class HoldingEvidence:
    """A card that is dealt to one seat."""

    def __init__(self, deck: DeckEvidence, name: str, among: Rules) -> None:
        rules = among.at(deck.play.players)
        index = [card.name for card in rules.model.cards].index(name)
        assert rules.game.probes.holdings
        self.kind = rules.game.probes.holdings.kind(rules.model, index)
        self.has_others = bool(holdings.others_of_its_kind(rules, index))

        def plan(learning: Learning) -> Plan:
            usual, blanked = deck.plan(learning, learning.table), versions.with_blank(rules, index)
            return holdings.HoldingPlan(
                rules, usual.bots, usual.players, usual.seed, index, blanked, seating=usual.seating
            )

        self.sample = deck.sample(plan)

    def figure(self, part: Callable[[Holding], Estimate]) -> Figure:
        return Figure(self.sample, lambda sums, alpha: part(Holding.of(sums, alpha)))


def _size_times(effect: Estimate, rate: Estimate) -> Estimate:
    """The ends of both intervals are taken together, so this one errs wide."""
    least = 0 if effect.low <= 0 <= effect.high else min(abs(effect.low), abs(effect.high))
    most = max(abs(effect.low), abs(effect.high))
    return Estimate(abs(effect.value) * rate.value, least * rate.low, most * rate.high, rate.games)


def _divided(part: Estimate, whole: Estimate) -> Estimate:
    """This errs wide in the same way. Where the whole is surely nothing, so is the share."""
    if whole.value <= 0:
        return Estimate(0, 0, 0, whole.games)
    high = part.high / whole.low if whole.low > 0 else np.inf
    return Estimate(part.value / whole.value, part.low / whole.high, high, whole.games)
