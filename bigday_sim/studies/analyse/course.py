"""Is it over early? Each player's chance of winning, at the end of each round."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.stepping import Stepper
from bigday_sim.present import plots
from bigday_sim.present.document import Plot, Section, in_words, listed, percent, seat_name
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.samples import Sums
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import SHARE_UNIT, Estimate
from bigday_sim.studies.analyse.evidence import Answer, Evidence, Headline, amount
from bigday_sim.studies.analyse.imagining import imagined_ends
from bigday_sim.studies.analyse.request import Kind
from bigday_sim.studies.common.result import entry

PLAYOUTS, DECIDED, ROUNDS_KEPT = 128, 0.8, 40
THOUSANDTHS = 1000


@dataclass(frozen=True)
class CoursePlan(SteppedPlan):
    playouts: int = PLAYOUTS

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        games, probe = self.begin(grid, watch), self.rules.game.probes.cards
        halves = []
        for moment in _paused_at_rounds(games, probe.phases[0]) if probe else _gathered_by_round(games):
            ends = imagined_ends(self, moment, grid, self.playouts)
            halves.append(ends.reshape(2, -1, *ends.shape[1:]).mean(axis=1))
        real = self.standings(games, grid)
        by_half = np.array([*halves, [real.share, real.share]]).swapaxes(0, 1) / WHOLE_WIN
        return real, Summary(_sums(real, by_half))


def _paused_at_rounds(games: Stepper, phase: int) -> Iterator[Stepper]:
    """For games that end their rounds together."""
    while not games.is_over:
        yield games
        games.play_until([phase])


def _gathered_by_round(games: Stepper) -> Iterator[Stepper]:
    """For games that go at their own pace: copies that hold each game as a round began, or else as it ended."""
    fields, copies = games.states["games"], [games.fork()]
    begun = np.ones(fields.shape, int)
    while not games.is_over:
        games.step()
        reached = np.where(fields["over"], ROUNDS_KEPT, np.minimum(fields["rounds"], ROUNDS_KEPT))
        copies += [copies[-1].fork() for _ in range(min(fields["rounds"].max(), ROUNDS_KEPT) - len(copies))]
        for nth, copy in enumerate(copies[1:], 2):
            has_begun_it = (begun < nth) & (nth <= reached)
            ended_before_it = (fields["over"] != 0) & (fields["rounds"] < nth)
            copy.states["games"][has_begun_it | ended_before_it] = fields[has_begun_it | ended_before_it]
        begun = np.maximum(begun, np.minimum(reached, len(copies)))
    for copy in copies:
        copy.reschedule(range(len(copy.states)))
        yield copy


def _sums(real: Results, by_half: Memory) -> dict[str, Memory]:
    """`by_half` is (half of the playouts, moment, seat, ...). A moment is the start, a round's end or the end."""
    grid, won, chances = real.grid, real.share > 0, by_half.mean(axis=0)
    winners = (chances * won).sum(axis=1) / np.maximum(won.sum(axis=0), 1)
    middle = np.take_along_axis(chances, np.minimum(real.rounds // 2, len(chances) - 1)[np.newaxis, np.newaxis], 0)[0]
    has_half_time = (real.rounds >= 2) & grid.played
    comebacks = real.share * (middle < 0.5 / grid.players) * has_half_time
    last_open = ((winners <= DECIDED) * np.arange(1, len(chances) + 1).reshape(-1, 1, 1, 1)).max(axis=0)
    decided = np.clip(last_open, 1, np.maximum(real.rounds, 1)) * grid.played
    kept = np.minimum(np.arange(ROUNDS_KEPT + 1), len(chances) - 1)
    return {
        "comebacks": grid.game_sums(comebacks, has_half_time),
        "any comeback": grid.game_sums(comebacks.sum(axis=0), has_half_time),
        "lead changes": intervals.ratio_sums(
            grid.by_deal(lead_changes(by_half) * grid.played), grid.by_deal(grid.played)
        ),
        "decided": grid.game_sums(decided),
        "decided by": grid.game_sums((decided <= np.arange(ROUNDS_KEPT + 1).reshape(-1, 1, 1, 1)) & grid.played),
        "winner": grid.game_sums(np.rint(THOUSANDTHS * winners[kept]) * grid.played),
        "start": grid.game_sums(np.rint(THOUSANDTHS * chances[0]) * grid.played),
        "rounds": grid.game_sums(real.rounds),
    }


def lead_changes(by_half: Memory) -> Memory:
    """Noise adds changes of lead, and twice as many with half the playouts. So that difference is taken off again."""
    with_all = _changes_seen(by_half.mean(axis=0))
    with_half = (_changes_seen(by_half[0]) + _changes_seen(by_half[1])) / 2
    return with_all - (with_half - with_all)


def _changes_seen(chances: Memory) -> Memory:
    leader = chances[0].argmax(axis=0)
    changes = np.zeros(leader.shape, np.int64)
    for now in chances[1:]:
        is_passed = now.max(axis=0) > np.take_along_axis(now, leader[np.newaxis], 0)[0]
        leader, changes = np.where(is_passed, now.argmax(axis=0), leader), changes + is_passed
    return changes


@dataclass(frozen=True)
class Course:
    comebacks: Estimate
    lead_changes: Estimate
    decided: Estimate
    rounds: Estimate
    winners_chance: list[Estimate]
    """By round, as is the next."""
    games_decided: list[Estimate]

    @classmethod
    def of(cls, sums: Sums) -> "Course":
        changes = intervals.mean(sums["lead changes"])
        return cls(
            comebacks=intervals.rate(sums["any comeback"], SHARE_UNIT),
            lead_changes=changes._replace(value=max(changes.value, 0.0)),  # The correction for noise can overshoot.
            decided=intervals.mean(sums["decided"]),
            rounds=intervals.mean(sums["rounds"]),
            winners_chance=[intervals.rate(each, 1 / THOUSANDTHS) for each in sums["winner"]],
            games_decided=[intervals.rate(each) for each in sums["decided by"]],
        )


def answer(evidence: Evidence) -> Answer:
    course, casual_sums = Course.of(evidence.sums(Kind.COURSE)), evidence.casual_sums(Kind.COURSE)
    casual = Course.of(casual_sums) if casual_sums else None
    summary = f"On average a game is decided by round {amount(course.decided)}, of {amount(course.rounds)}"
    decided = f"{summary}. It is decided once its winner's chance stays over {DECIDED:.0%}, or else at its end."
    changes = f"The likeliest winner changes {amount(course.lead_changes)} times in a game."
    if casual:
        decided += f" Among casual players it is round {amount(casual.decided)}, of {amount(casual.rounds)}."
        changes += f" Among casual players it is {amount(casual.lead_changes)}."
    sentences = [decided, changes]
    figures = {"changes of lead": Headline(course.lead_changes), "decided by round": Headline(course.decided)}
    if not course.comebacks.games:
        summary = f"None of {course.rounds.games:,} games lasted beyond its first round, so none was over early"
        sentences = [f"{summary}."]
    else:
        summary += f", and {percent(course.comebacks)} of games are won from far behind"
        comebacks = (
            f"The winner comes back from under half a fair chance at half-time in {percent(course.comebacks)} of games."
        )
        if casual and casual.comebacks.games:
            comebacks += f" Among casual players it is {percent(casual.comebacks)}."
        sentences += [comebacks, *_late_starters(evidence.sums(Kind.COURSE), evidence.players)]
        figures = {"comebacks": Headline(course.comebacks, is_rate=True), **figures}
    facts = entry(
        comeback_rate=course.comebacks,
        lead_changes=course.lead_changes,
        decided_by_round=course.decided,
        course_games=course.decided.games,
    )
    return Answer(
        f"{summary}.", Section("Is it over early?", sentences, [_plot(evidence, course, casual)]), facts, figures
    )


def _plot(evidence: Evidence, course: Course, casual: Course | None) -> Plot:
    bots = in_words(evidence.request.course_bots or "")
    courses = {bots: course, "casual players": casual} if casual else {bots: course}
    shown = min(int(1.3 * max(each.rounds.value for each in courses.values())) + 1, ROUNDS_KEPT) + 1
    panels = {
        "the winner's mean chance": {name: each.winners_chance[:shown] for name, each in courses.items()},
        "games decided": {name: each.games_decided[:shown] for name, each in courses.items()},
    }
    footnote = evidence.footnote(course.decided.games, bots)
    draw = partial(plots.bands, "Is it over early?", footnote, ("after round", "%"), range(shown), panels, scale=100)
    return Plot("course", "The winner's chance after each round, and the share of games decided by then.", draw)


def _late_starters(sums: Sums, players: int) -> list[str]:
    starts = [intervals.rate(each, 1 / THOUSANDTHS) for each in sums["start"]]
    behind = {seat: rate for seat, rate in enumerate(starts) if rate.high < 0.5 / players}
    if not behind:
        return []
    seats = listed([f"the {seat_name(seat)}, at {percent(rate)}" for seat, rate in behind.items()])
    shares = listed([percent(intervals.rate(sums["comebacks"][seat], SHARE_UNIT)) for seat in behind])
    return [f"The seats alone start some that far behind: {seats}. Their comebacks are {shares} of games."]
