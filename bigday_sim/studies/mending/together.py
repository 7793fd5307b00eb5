"""Cards that are broken together: what each brings to a fault of the whole game, and mending those that bring most."""

from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Need, look, settle
from bigday_sim.stats.paired import Measure
from bigday_sim.studies.mending.cards import MOST_GAMES, CardMender
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.mending.findings import Share
from bigday_sim.studies.verdict import flags
from bigday_sim.studies.verdict.evidence import DeckEvidence
from bigday_sim.studies.verdict.findings import Flag
from bigday_sim.studies.verdict.flags import Question
from bigday_sim.studies.verdict.judge import Trial
from bigday_sim.studies.verdict.request import Limits

MOST_SHARERS, LEAST_SHARE = 4, 0.01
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


def weakened(
    lab: Lab, mender: CardMender, draft: Draft, shares: list[Share], fault: Question, limits: Limits, seed: int
) -> Draft | None:
    """Each card in turn goes down as far as it can without dying, until the fault is gone. None if it never goes."""

    def is_cleared(trial: Draft) -> bool:
        deck = DeckEvidence(fault.play, trial.rules, seed)
        look(lab, [Need(deck.seats)], DOING)

        def asked() -> list[Question]:
            return [each for each in flags.about_game(deck, limits) if each.flag is fault.flag]

        settle(lab, lambda: flags.open_answers(asked()), DOING, 4 * MOST_GAMES)
        return not any(each.answer.best_guess for each in asked())

    for share in shares:
        for rung in next(mender.weaker(draft, share.card), []):
            if mender.raised_at(rung, share.card, share.players, [Flag.DEAD]):
                break
            if is_cleared(draft := rung):
                return draft
    return None
