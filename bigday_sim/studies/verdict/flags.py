"""When a figure raises a flag. Each rule gives an answer of yes, no, or not known yet.

The numbers in the comments are the default limits, in percentage points.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bigday_sim.core.probes import Gained
from bigday_sim.sampling.samples import NO, STRICT_ALPHA, YES, Answer, Figure, all_of, any_of
from bigday_sim.stats.paired import Measure
from bigday_sim.stats.swings import Swing
from bigday_sim.studies.verdict.evidence import CardEvidence, DeckEvidence
from bigday_sim.studies.verdict.findings import Flag
from bigday_sim.studies.verdict.panel import Play
from bigday_sim.studies.verdict.request import Limits

LEEWAY, LEAST_LEEWAY = 0.1, 0.005
"""A figure may be called either way within a tenth of its limit, or within half a percentage point."""
AREA_THAT_COUNTS = 0.1
"""An area can be killed only if it gave over this share of the score."""
NOTICED = 0.25
"""A card that everyone holds is noticed if it moves the score or the length by this share of the limit for `dead`."""
RARE, GAMES_FOR_A_RARE_CARD = 0.01, 32_000


@dataclass(frozen=True)
class Question:
    """One way in which a flag could be raised, in one kind of play."""

    flag: Flag
    play: Play
    answer: Answer
    figure: Figure
    """The one that tells the reader most."""
    limit: float
    who: str = ""
    before: Figure | None = None


def leeway(limit: float) -> float:
    return max(LEEWAY * abs(limit), LEAST_LEEWAY)


def over(figure: Figure, limit: float, whole_win: float = 1, starting_at: float = 0) -> Answer:
    return figure.above(starting_at + limit * whole_win, leeway(limit) * whole_win)


def about_card(in_each_play: Sequence[CardEvidence], limits: Limits) -> list[Question]:
    """Every question about one card. It is dead only if it is so in every kind of play, and has no other flag."""
    questions = [question for card in in_each_play for question in _too_much(card, limits)]
    lead = in_each_play[0]
    if lead.is_basic:
        return questions
    # How near the card is to another flag says nothing of how near it is to being dead.
    has_another_flag = replace(any_of(each.answer for each in questions), is_near_limit=False)
    is_dead = all_of(_is_idle(card, limits) for card in in_each_play) & ~has_another_flag
    return [
        *questions,
        Question(Flag.DEAD, lead.deck.play, is_dead, _what_hangs_on(lead), limits.dead * lead.deck.whole_win),
    ]


def _what_hangs_on(card: CardEvidence) -> Figure:
    if card.holding:
        return card.holding.figure(lambda holding: holding.over_a_blank)
    if card.has_a_winner and not card.deck.rules.game.probes.zones:
        return card.weight
    if card.deck.blanks.games and card.over_a_blank and card.over_a_blank.estimate.games:
        return card.over_a_blank
    return card.ignoring_cost(card.ignoring) if card.ignoring else card.weight


def _too_much(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    if not card.is_basic:
        yield from _must_chase(card, limits)
        if card.has_a_winner:
            yield _swingy(card, limits)
        yield from _too_strong_or_weak(card, limits)
    yield from _kills_area(card, limits)
    yield from _favours_strategy(card, limits)
    yield from _favours_seat(card, limits)


def _must_chase(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    """A seat that ignores the card wins under half a fair share."""
    if not card.ignoring:
        return
    deck = card.deck
    if deck.is_for_points:  # losing half of a fair share stands for losing one standard deviation of the score
        cost, limit = card.ignoring_cost(card.ignoring), 1 - limits.must_chase * max(deck.play.players, 2)
        yield Question(Flag.MUST_CHASE, deck.play, over(cost, limit, deck.whole_win), cost, limit * deck.whole_win)
    else:
        wins = card.ignorers_wins(card.ignoring)
        yield Question(Flag.MUST_CHASE, deck.play, ~over(wins, limits.must_chase), wins, limits.must_chase)


def _swingy(card: CardEvidence, limits: Limits) -> Question:
    """The size of the swing is over 1.4 fair shares."""
    deck, backwards = card.deck, card.swing_figure(lambda swing: swing.swing.negated())
    answer = over(card.swing, limits.swingy, deck.whole_win) | over(backwards, limits.swingy, deck.whole_win)
    if answer.value is None and _is_too_rare_to_measure(card):
        answer = NO  # however large its swing is, such a card is dead
    return Question(Flag.SWINGY, deck.play, answer, card.swing, limits.swingy * deck.whole_win)


def _too_strong_or_weak(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    """Its holder's wins are over a quarter of a fair share from those of the holders of the others of its kind. With no
    others, they are over half a fair share from those with a blank."""
    if not (holding := card.holding):
        return
    if holding.has_others:
        gap, other = holding.figure(lambda each: each.over_the_others), holding.figure(lambda each: each.others)
        who, times = f"another {holding.kind}", 1
    else:
        gap, other = holding.figure(lambda each: each.over_a_blank), holding.figure(lambda each: each.blank)
        who, times = "a blank", 2
    wins, high, low = holding.figure(lambda each: each.holder), times * limits.too_strong, times * limits.too_weak
    yield Question(Flag.TOO_STRONG, card.deck.play, over(gap, high), wins, high, who, other)
    yield Question(Flag.TOO_WEAK, card.deck.play, ~over(gap, -low), wins, low, who, other)


def _is_too_rare_to_measure(card: CardEvidence) -> bool:
    sample = card.deck.swings
    if not sample.games:
        return False
    at_most = Swing.of(sample.total.sums, card.index, STRICT_ALPHA).separates.high
    return at_most < (RARE if sample.games >= GAMES_FOR_A_RARE_CARD else RARE / 2)


def _kills_area(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    """An area that gave over a tenth of the score falls to under a quarter of its points."""
    deck = card.deck
    for area, name in enumerate(deck.rules.game.scoring.areas if deck.play.leads else ()):
        answer = ~over(card.points_kept(area), limits.kills_area) & over(card.former_share(area), AREA_THAT_COUNTS)
        after, before = card.with_it(Measure.AREAS, area), card.without_it(Measure.AREAS, area)
        yield Question(Flag.KILLS_AREA, deck.play, answer, after, limits.kills_area, name, before)


def _favours_strategy(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    """A strategy gains over 5 from the card, and then wins over 5 above its fair share."""
    deck, limit = card.deck, limits.favours_strategy
    for bot, name in deck.play.strategies.items():
        leads = over(deck.bot_wins(bot), limit, starting_at=1 / deck.play.players)
        answer = leads & over(card.gain(Measure.BOT_WINS, bot), limit)
        after, before = card.with_it(Measure.BOT_WINS, bot), card.without_it(Measure.BOT_WINS, bot)
        yield Question(Flag.FAVOURS_STRATEGY, deck.play, answer, after, limit, name, before)


def _favours_seat(card: CardEvidence, limits: Limits) -> Iterator[Question]:
    """A seat gains over 2 from the card, and then wins over 5 above its fair share."""
    deck, players = card.deck, card.deck.play.players
    for seat in range(players if players > 1 else 0):
        leads = over(deck.seat_wins(seat), limits.whole_game, starting_at=1 / players)
        answer = leads & over(card.gain(Measure.SEAT_WINS, seat), limits.favours_seat)
        after, before = card.with_it(Measure.SEAT_WINS, seat), card.without_it(Measure.SEAT_WINS, seat)
        yield Question(Flag.FAVOURS_SEAT, deck.play, answer, after, limits.favours_seat, f"seat {seat}", before)


def _is_idle(card: CardEvidence, limits: Limits) -> Answer:
    """The card changes next to nothing, and ignoring it costs next to nothing."""

    def is_small(figure: Figure) -> Answer:
        return ~over(figure, limits.dead, card.deck.whole_win)

    costs_nothing = is_small(card.ignoring_cost(card.ignoring)) if card.ignoring else YES
    if not card.has_a_winner:
        return _held_card_is_idle(card, limits) & costs_nothing
    if not card.deck.rules.game.probes.zones:
        return is_small(card.weight) & costs_nothing
    if not card.deck.play.leads:
        return YES
    # In a user's game an ordinary card is worth as much as the one that it is swapped for, so its swing says nothing.
    is_dealt = ~over(card.swing_figure(lambda swing: swing.bought), 0.5)
    if _is_too_rare_to_measure(card) or is_dealt.value is False:
        return costs_nothing
    if is_dealt.value is None:
        return is_dealt
    if not card.over_a_blank:
        return NO
    if card.ignoring and costs_nothing.value is False:
        # Holding on to any card may cost, since it takes the place of a better one. A blank shows how much.
        cost_of_a_blank = card.ignoring_cost(card.ignoring_a_blank)
        cost = card.ignoring_cost(card.ignoring).estimate.value
        costs_nothing = cost_of_a_blank.above(
            cost - limits.dead * card.deck.whole_win, limits.dead * card.deck.whole_win
        )
    return is_small(card.over_a_blank) & costs_nothing


def _held_card_is_idle(card: CardEvidence, limits: Limits) -> Answer:
    """A blank would do as well. For a card on sale, the cost of doing without it says all."""
    if card.holding:
        gain = card.holding.figure(lambda holding: holding.over_a_blank)
        return ~over(gain, limits.dead) & over(gain, -limits.dead)
    if card.gained is Gained.BOUGHT:
        return YES
    (wins, shares), least_share = card.against_a_blank(), NOTICED * limits.dead
    moved = [over(figure, limits.dead) for figure in wins]
    return ~any_of(moved + [figure.above(least_share, LEEWAY * least_share) for figure in shares])


def about_game(deck: DeckEvidence, limits: Limits) -> list[Question]:
    """A seat wins over 5 above or below its fair share, or in strong play a strategy wins over 5 above it."""
    play, limit, questions = deck.play, limits.whole_game, []
    fair = 1 / play.players
    for bot, name in play.strategies.items() if play.is_strong else ():  # casual bots also differ in skill
        wins = deck.bot_wins(bot)
        questions.append(Question(Flag.FAVOURS_STRATEGY, play, over(wins, limit, starting_at=fair), wins, limit, name))
    for seat in range(play.players if play.players > 1 else 0):
        wins = deck.seat_wins(seat)
        answer = over(wins, limit, starting_at=fair) | ~over(wins, -limit, starting_at=fair)
        questions.append(Question(Flag.FAVOURS_SEAT, play, answer, wins, limit, f"seat {seat}"))
    return questions


def open_answers(questions: Sequence[Question]) -> list[Answer]:
    """Once a flag is raised in a kind of play, its other questions there need no more games."""
    raised = [(each.flag, each.play) for each in questions if each.answer.value]
    return [each.answer for each in questions if (each.flag, each.play) not in raised]
