"""Do the intervals about strong play cover the luck of learning?

The same rules are learned and judged many times over. Each seat's interval should hold the mean of all the runs about
19 times in 20.
"""

import argparse
from dataclasses import replace

from pandas import DataFrame

from bigday_sim import load_rules
from bigday_sim.loading.registry import find_bot
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Need, look
from bigday_sim.studies.verdict.evidence import DeckEvidence
from bigday_sim.studies.verdict.judge import GAMES_FOR_THE_REPORT
from bigday_sim.studies.verdict.panel import STRONG_SEEDS, Learning, Play
from findings import RESULTS, SEED

RUNS, PLAYERS = 20, 4


def intervals() -> DataFrame:
    rules, lab, rows = load_rules(changes={"options.start_money": [2, 3, 4, 5]}), Lab(2, None, 10, True), []
    adept = find_bot("adept", rules.game)
    assert adept.learner
    for run in range(RUNS):
        # A verdict always uses the first attempts at learning, so each run here takes the next ones instead.
        attempts = range(run * adept.learner.attempts, (run + 1) * adept.learner.attempts)
        bots = {attempt: lab.teacher.taught(adept, [rules], PLAYERS, attempt) for attempt in attempts}
        learnings = [Learning((bot,), (bot,), bot, STRONG_SEEDS + attempt) for attempt, bot in bots.items()]
        play = Play(True, True, PLAYERS, learnings, GAMES_FOR_THE_REPORT, None)
        deck = DeckEvidence(replace(play, least_games=GAMES_FOR_THE_REPORT), rules, SEED)
        look(lab, [Need(deck.seats)], "Playing")
        rows += [{"run": run, "seat": seat, **deck.seat_wins(seat).estimate._asdict()} for seat in range(PLAYERS)]
    table = DataFrame(rows)
    mean = table.groupby("seat").value.transform("mean")
    return table.assign(holds_the_mean=(table.low <= mean) & (mean <= table.high))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    found = intervals()
    found.to_csv(RESULTS / "checks/learning_luck.csv", index=False, float_format="%.4f")
    reach = found.assign(reach=(found.high - found.low) / 2).groupby("seat")
    print(
        reach.agg(
            mean=("value", "mean"), sd=("value", "std"), reach=("reach", "median"), held=("holds_the_mean", "sum")
        )
    )
