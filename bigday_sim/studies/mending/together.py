"""Cards that are broken together: what each brings to a fault of the whole game, and mending those that bring most."""

from collections.abc import Iterable, Iterator, Sequence

from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Need, look, settle
from bigday_sim.stats.paired import Measure
from bigday_sim.studies.mending.cards import CardMender
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.findings import Share
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import DeckEvidence
from bigday_sim.studies.verdict.findings import Flag
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.judge import Trial
from bigday_sim.studies.verdict.request import Limits

MOST_SHARERS, LEAST_SHARE = 4, 0.01
GAMES = 24_000
AIM = 0.6
"""As a share of the limit. The strong bot learns the changed rules afresh, and may then win some of the gain back."""
DOING = "Sharing out a fault"


def shares_of(lab: Lab, trial: Trial, fault: Question) -> list[Share]:
    """The cards that clearly push the way that the fault goes, from the one that pushes most."""
    if fault.flag is Flag.FAVOURS_SEAT:
        measure, who = Measure.SEAT_WINS, int(fault.who.removeprefix("seat "))
    else:
        measure, who = Measure.BOT_WINS, next(bot for bot, name in fault.play.strategies.items() if name == fault.who)
    direction = 1 if fault.figure.estimate.value > 1 / trial.players else -1
    gains = {name: cards[trial.plays.index(fault.play)].gain(measure, who) for name, cards in trial.cards.items()}
    settle(lab, lambda: (gain.above(direction * LEAST_SHARE, LEAST_SHARE) for gain in gains.values()), DOING)
    shares = [Share(name, fault.who, trial.players, gain.estimate) for name, gain in gains.items()]
    clear = [each for each in shares if each.effect.excludes_zero and direction * each.effect.value > LEAST_SHARE]
    return sorted(clear, key=lambda each: -abs(each.effect.value))[:MOST_SHARERS]


def weakened(lab: Lab, steps: Iterable[Draft], fault: Question, limits: Limits, seed: int) -> Draft | None:
    """The first of the `steps` that leaves the game well within the limit, or else the best that is within it."""
    best, least = None, limits.whole_game
    for step in steps:
        deck = DeckEvidence(fault.play, step.rules, seed, first_look=GAMES)
        figures = [each.figure for each in flags.about_game(deck, limits) if each.flag is fault.flag]
        look(lab, [Need(figure.sample) for figure in figures], DOING)
        gaps = [figure.estimate.value - 1 / fault.play.players for figure in figures]
        worst = max(map(abs, gaps)) if fault.flag is Flag.FAVOURS_SEAT else max(gaps)
        if worst < least:
            best, least = step, worst
        if worst <= AIM * limits.whole_game:
            break
    return best


def steps_down(mender: CardMender, draft: Draft, shares: list[Share]) -> Iterator[Draft]:
    """Each card in turn goes down as far as it can without dying."""
    for share in shares:
        for rung in next(mender.weaker(draft, share.card), []):
            if mender.raised_at(rung, share.card, share.players, [Flag.DEAD]):
                break
            yield (draft := rung)


def steps_out(draft: Draft, shares: list[Share], sizes: Sequence[int]) -> Iterator[Draft]:
    """Each card in turn is left out at the size that has the fault, if the deck can spare it there."""
    for share in shares:
        at = [share.players]
        if draft.can_spare(share.card, at, sizes) and (smaller := draft.leaving_out(share.card, at)):
            yield (draft := smaller)
