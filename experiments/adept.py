"""How strong is `adept`, how well does it learn other rules, and how far can its chances be trusted?"""

from typing import Any

import numpy as np

import reference
from bigday_agents.big_day.adept.bot import FEATURES, LEARNING_GAMES, SHIPPED
from bigday_agents.learning.chances import Judge, shared_out
from bigday_agents.learning.training import Training
from bigday_agents.learning.weights import decode
from bigday_sim import load_rules, tournament
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs
from bigday_sim.engine.blocks import FINISHED
from bigday_sim.loading.registry import find_bot
from bigday_sim.present import plots
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from findings import SEED, Answer, estimates, expanded, footnote, publish, table

NAMESAKES = {"money": "greedy-money", "chapel": "chapel-rusher", "services": "service-hoarder"}
LADDER = {f"adept:noise={noise}": 48_000 for noise in (40, 20, 10, 5)} | {"adept": 240_000}
LADDER |= {"mcts:sims=2048,playout=adept": 4800}
ONES = {"name": "Ones", "when": "end", "measure": "ones > 0", "points": "12 * ones"}
SETUP, WEIGHTS = load_rules().for_players(4), decode(FEATURES, SHIPPED.read_bytes())[4]


def win_rate(bot: Any, field: Any, games: float, **options: Any) -> Estimate:
    rates = tournament(bot, field, games=max(round(games), 4), seed=SEED, **options).bots
    return next(iter(estimates(rates[:1]).values()))


def mean_of(totals: Any, counts: Any) -> Estimate:
    """Each entry is one game's."""
    return intervals.rate(intervals.ratio_sums(totals, counts))


def on_other_rules(scale: float) -> dict[str, dict[str, Estimate]]:
    cases = {
        "the reference field, in_law_pays = false": (
            load_rules(changes={"options.in_law_pays": False}),
            reference.FIELD,
        ),
        "the reference field, 12 points for each 1": (
            load_rules(cards=[*load_rules()["cards"], ONES]),
            reference.FIELD,
        ),
        "three balanced, with the expansion": (expanded(), ["balanced"] * 3),
    }
    bots = {"adept:learn=0": "adept:learn=0", "adept, trained": f"adept:learn={round(LEARNING_GAMES * scale)}"}
    return {
        case: {name: win_rate(bot, field, 48_000 * scale, rules=rules) for name, bot in bots.items()}
        for case, (rules, field) in cases.items()
    }


def dice_spent(bot: str, games: int) -> dict[str, Estimate]:
    """The share of its dice that it puts into each area, among three plain adepts."""
    runner, jobs = BlockRunner(SETUP, [find_bot(each, SETUP.game) for each in (bot, "adept")], SEED), plain_jobs(games)
    seats, areas = np.arange(len(jobs)) % 4, SETUP.game.probes.areas
    jobs["seating"][:, :4] = np.arange(4) != seats[:, np.newaxis]
    runner.load(jobs, 1)
    runner.context["single_step"] = True
    states, counts = runner.blocks["state"], np.zeros((len(areas), len(jobs), WIDTH))
    while not (runner.blocks["status"] == FINISHED).all():
        chooses = (states["moving"] != 0) & (states["seat"] == seats)[:, np.newaxis] & (states["live"] != 0)
        runner.play()
        counts += [chooses & np.isin(runner.blocks["event"]["values"][:, 0], list(moves)) for moves in areas.values()]
    by_game = counts.reshape(len(areas), -1)
    return {area: mean_of(row, by_game.sum(axis=0)) for area, row in zip(areas, by_game, strict=True)}


def calibration(games: int) -> dict[str, dict[str, Estimate]]:
    """What it said, and what happened, for the positions whose chance is in each tenth of the range."""
    assert WEIGHTS.chances
    judge, sums = Judge(FEATURES, SETUP, WEIGHTS.policy), np.zeros((2, 10, 6))
    for first in range(0, games, 4096):
        played = judge.positions(SEED, range(first, min(first + 4096, games)))
        said = shared_out(WEIGHTS.chances, played.inputs)
        by_game, cells = np.zeros((3, 10, 4096)), (np.minimum(said * 10, 9).astype(int), played.games[:, np.newaxis])
        for totals, values in zip(by_game, (said, played.shares[played.games], np.ones_like(said)), strict=True):
            np.add.at(totals, cells, values)
        sums += intervals.ratio_sums(by_game[:2], by_game[2])
    tenths = [f"{10 * tenth} to {10 * tenth + 10}%" for tenth in range(10)]
    names = "chance given", "games then won"
    return {
        name: dict(zip(tenths, map(intervals.rate, row), strict=True)) for name, row in zip(names, sums, strict=True)
    }


def exploiter(scale: float) -> Estimate:
    """A network of the same size, trained only to beat three adepts."""
    policy = Training(FEATURES, [SETUP], round(1_000_000 * scale), SEED + 1, 2, lambda *_: None).against(WEIGHTS)
    return win_rate(FEATURES.playing_with(policy), ["adept"] * 3, 480_000 * scale)


def answer(scale: float) -> Answer:
    styles = {f"adept:style={style}": namesake for style, namesake in NAMESAKES.items()}
    ladder = {bot: win_rate(bot, reference.FIELD, games * scale) for bot, games in LADDER.items()}
    rates = {
        "the reference field": ladder,
        "three experts": {"adept": win_rate("adept", ["expert"] * 3, 48_000 * scale)},
        "three of its namesake": {bot: win_rate(bot, [each] * 3, 48_000 * scale) for bot, each in styles.items()},
        "three adepts": {bot: win_rate(bot, ["adept"] * 3, 48_000 * scale) for bot in styles}
        | {"a bot trained to beat them": exploiter(scale)},
        **on_other_rules(scale),
        **{f"dice spent by {bot}": dice_spent(bot, max(round(12_800 * scale), 128)) for bot in ("adept", *styles)},
        **calibration(max(round(100_000 * scale), 256)),
    }
    note = footnote("One bot against the three of the reference field; the table gives the games")
    return Answer(table(rates, "case", "of", "rate"), plots.rate_bars("A ladder of skill", note, [ladder], 0.25))


if __name__ == "__main__":
    publish(answer)
