"""Is it over early? Each player's chance of winning, at the end of each round."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present.document import Plot, Section, listed, number, percent, seat_name
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.stepped import SteppedPlan, reschedule
from bigday_sim.runs.summary import Summary
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence
from bigday_sim.studies.analyse.imagining import Imaginer
from bigday_sim.studies.common.result import entry

PLAYOUTS, DECIDED, ROUNDS_KEPT = 128, 0.8, 40
THOUSANDTHS = 1000


@dataclass(frozen=True)
class CoursePlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        runner, probe = self.loaded(grid, watch), self.rules.game.probes.cards
        self.begin(runner)
        moments = _paused_at_rounds(runner, probe.phases[0]) if probe else _gathered_by_round(runner)
        chances = [Imaginer(self, each, grid, PLAYOUTS).shares().mean(axis=0) / loop.WHOLE_WIN for each in moments]
        real = self.standings(runner, grid)
        return real, Summary(_sums(real, np.array([*chances, real.share / loop.WHOLE_WIN])))


def _paused_at_rounds(runner: BlockRunner, phase: int) -> Iterator[BlockRunner]:
    """For games that end their rounds together."""
    runner.context["single_step"] = False
    runner.context["pause_phases"] = 1 << phase
    while (runner.blocks["status"] == loop.PAUSED).any():
        yield runner
        runner.play()


def _gathered_by_round(runner: BlockRunner) -> Iterator[BlockRunner]:
    """For games that go at their own pace: copies that hold each game as a round began, or else as it ended."""
    games, copies = runner.blocks["state"]["games"], [runner.fork()]
    begun = np.ones(games.shape, int)
    while not (runner.blocks["status"] == loop.FINISHED).all():
        runner.play()
        reached = np.where(games["over"], ROUNDS_KEPT, np.minimum(games["rounds"], ROUNDS_KEPT))
        copies += [copies[-1].fork() for _ in range(min(games["rounds"].max(), ROUNDS_KEPT) - len(copies))]
        for nth, copy in enumerate(copies[1:], 2):
            due = (begun < nth) & (nth <= reached) | (games["over"] != 0) & (games["rounds"] < nth)
            copy.blocks["state"]["games"][due] = games[due]
        begun = np.maximum(begun, np.minimum(reached, len(copies)))
    for copy in copies:
        reschedule(copy, range(len(copy.blocks)))
        yield copy


def _sums(real: Results, chances: Memory) -> dict[str, Memory]:
    """`chances` is (round, seat, ...): at the start, after each round, and at the end."""
    grid, won, rounds = real.grid, real.share > 0, np.arange(len(chances)).reshape(-1, 1, 1, 1)
    winners = (chances * won).sum(axis=1) / np.maximum(won.sum(axis=0), 1)
    middle = np.take_along_axis(chances, np.minimum(real.rounds // 2, len(chances) - 1)[np.newaxis, np.newaxis], 0)[0]
    trailed, is_long = middle < 0.5 / grid.players, (real.rounds >= 2) & grid.played
    leader, changes = chances[0].argmax(axis=0), np.zeros(grid.shape, np.int64)
    for now in chances[1:]:
        passed = now.max(axis=0) > np.take_along_axis(now, leader[np.newaxis], 0)[0]
        leader, changes = np.where(passed, now.argmax(axis=0), leader), changes + passed
    decided = np.clip(((winners <= DECIDED) * (rounds + 1)).max(axis=0), 1, np.maximum(real.rounds, 1)) * grid.played
    kept = np.minimum(np.arange(ROUNDS_KEPT + 1), len(chances) - 1)
    return {
        "comebacks": grid.game_sums(real.share * trailed * is_long, is_long),
        "lead changes": grid.game_sums(changes * grid.played),
        "decided": grid.game_sums(decided),
        "decided by": grid.game_sums((decided <= np.arange(ROUNDS_KEPT + 1).reshape(-1, 1, 1, 1)) & grid.played),
        "winner": grid.game_sums(np.rint(THOUSANDTHS * winners[kept]) * grid.played),
        "start": grid.game_sums(np.rint(THOUSANDTHS * chances[0]) * grid.played),
        "rounds": grid.game_sums(real.rounds),
        "any comeback": grid.game_sums((real.share * trailed * is_long).sum(axis=0), is_long),
    }


def answer(evidence: Evidence) -> Answer:
    found = [evidence.summary("course", play).sums for play in evidence.plays]
    comebacks = [intervals.rate(sums["any comeback"], 1 / loop.WHOLE_WIN) for sums in found]
    changes, decided, rounds = (
        [intervals.mean(sums[key]) for sums in found] for key in ("lead changes", "decided", "rounds")
    )
    casual = [
        f" Among casual players it is {each}." if found[1:] else ""
        for each in (percent(comebacks[-1]), number(changes[-1]))
    ]
    summary = f"On average a game is decided by round {number(decided[0])}, of {number(rounds[0])}"
    sentences = [
        f"{summary}. From then on its winner's chance stays over {DECIDED:.0%}."
        + f" Among casual players it is round {number(decided[-1])}, of {number(rounds[-1])}." * bool(found[1:]),
        f"The winner comes back from under half a fair chance at half-time in {percent(comebacks[0])} of "
        f"games.{casual[0]}",
        *_late_starters(found[0], evidence.players),
        f"The likeliest winner changes {number(changes[0])} times in a game.{casual[1]}",
    ]
    last = min(int(1.3 * max(each.value for each in rounds)) + 1, ROUNDS_KEPT)
    names = [evidence.run.settings["course_bots"], "casual players"]
    panels = {
        title: {
            name: [intervals.rate(each, unit) for each in sums[key][: last + 1]]
            for name, sums in zip(names, found, strict=False)
        }
        for title, key, unit in (
            ("the winner's mean chance", "winner", 1 / THOUSANDTHS),
            ("games decided", "decided by", 1),
        )
    }
    arguments = (
        "Is it over early?",
        evidence.footnote(decided[0].games, names[0]),
        ("after round", "%"),
        range(last + 1),
        panels,
        100,
    )
    plot = Plot(
        "course", "The winner's chance after each round, and the share of games decided by then.", "bands", arguments
    )
    return Answer(
        f"{summary}, and {percent(comebacks[0])} of games are won from far behind.",
        Section("Is it over early?", sentences, [plot]),
        entry(
            comeback_rate=comebacks[0],
            lead_changes=changes[0],
            decided_by_round=decided[0],
            course_games=decided[0].games,
        ),
        {
            "comebacks": (comebacks[0], True),
            "changes of lead": (changes[0], False),
            "decided by round": (decided[0], False),
        },
    )


def _late_starters(sums: dict[str, Memory], players: int) -> list[str]:
    starts = [intervals.rate(each, 1 / THOUSANDTHS) for each in sums["start"]]
    behind: dict[int, Estimate] = {seat: rate for seat, rate in enumerate(starts) if rate.high < 0.5 / players}
    if not behind:
        return []
    seats = listed([f"the {seat_name(seat)}, at {percent(rate)}" for seat, rate in behind.items()])
    shares = listed([percent(intervals.rate(sums["comebacks"][seat], 1 / loop.WHOLE_WIN)) for seat in behind])
    return [f"The seats alone start some that far behind: {seats}. Their comebacks are {shares} of games."]
