"""A plan says what game N is, and what to keep of it. Every study is made of plans."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, duplicate
from bigday_sim.core.bot import Bot, Style
from bigday_sim.engine import loop
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.records.match import Match
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.seating import seating_of, seating_orders
from bigday_sim.runs.summary import Summary, histogram

MAX_GAMES = 4_000_000_000
MOST_IN_A_CHUNK = 1 << 17
SHARE_UNIT = 1 / loop.WHOLE_WIN
SCORE_KEYS = 1 << 16
"""In the histogram of scores, a key is `bot * SCORE_KEYS + score + SCORE_KEYS // 2`."""


@dataclass
class Chunk:
    span: range
    summary: Summary
    traces: Memory
    """A checksum of each game's moves, by which a replay knows that it is the same game."""
    rows: bytes | None = None
    """A Parquet file."""


@dataclass(frozen=True)
class Plan:
    """A tournament. A subclass overrides `summarise` to measure something else."""

    rules: Rules
    bots: tuple[Bot, ...]
    players: int
    seed: int
    own_dice: bool = field(default=False, kw_only=True)
    """Whether each game of a deal has its own dice. One steady bot in every seat would repeat the same game."""
    needed_sums: ClassVar[tuple[str, ...]] = ()
    """A stored chunk that lacks one comes from a release that did not keep it, and is played again."""

    @property
    def orders(self) -> Memory:
        orders = seating_orders(len(self.bots), self.players, self.seed)
        return orders[:1] if self.own_dice and not self.bots[1:] else orders  # they are all alike, and one fills lanes

    @property
    def most_in_a_chunk(self) -> int:
        return MOST_IN_A_CHUNK

    @property
    def least_in_a_chunk(self) -> int:
        """A chunk that plays each game many times takes as long with its lanes empty as full, so it must fill them,
        unless a bot is slow for each game."""
        is_slow = self.needs_python or any(bot.consults for bot in self.every_bot)
        return self.players * (1 if is_slow or self.plays_per_game == 1 else min(len(self.orders), 24) * WIDTH)

    @property
    def plays_per_game(self) -> int:
        return 1

    @property
    def needs_python(self) -> bool:
        return any(bot.style is not Style.COMPILED for bot in self.bots)

    @property
    def every_bot(self) -> tuple[Bot, ...]:
        return self.bots

    @property
    def versions(self) -> tuple[Rules, ...]:
        """The rules that a bot must learn, to play this plan well."""
        return (self.rules,)

    def with_bots(self, change: Callable[[Bot], Bot]) -> Self:
        return replace(self, bots=tuple(map(change, self.bots)))

    def prepare(self) -> None:
        """Check and compile all that playing needs, before any clock starts or any file is written."""
        self.orders  # noqa: B018 - refuses a league that is too large
        BlockRunner(self.rules.for_players(self.players), self.bots, self.seed).compile()

    def play(self, span: range, watch: Watch, keep_rows: bool = False) -> Chunk:
        results, summary = self.summarise(Grid(self.orders, len(self.bots), span), watch)
        summary.sums["games"] = np.array(len(span))
        chunk = Chunk(span, summary, results.grid.in_order(results.trace))
        if keep_rows:
            from bigday_sim.runs.rows import to_parquet

            chunk.rows = to_parquet(results, self.names, self.rules.game.scoring.unit)
        return chunk

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results = self.results(grid, watch)
        summary = tally(results)
        if self.rules.for_players(self.players).for_points:
            summary.sums["seat scores"] = grid.game_sums(results.score)
        return results, summary

    def results(self, grid: Grid, watch: Watch) -> Results:
        results, runner = self.empty_results(grid), self.runner(watch)
        self.load(runner, grid, results.memory)
        runner.play()
        results.decisions = runner.decisions
        return results

    def load(self, runner: BlockRunner, grid: Grid, results: Memory | None = None) -> None:
        jobs = duplicate(grid.jobs) if self.own_dice else grid.jobs
        if self.own_dice:
            jobs["first_deal"] = jobs["first_deal"] * self.players + jobs["rotation"]
            jobs["deal_step"], jobs["rotation"] = jobs["deal_step"] * self.players, 0
        runner.load(jobs, 1 if self.own_dice else self.players, results)

    def empty_results(self, grid: Grid) -> Results:
        return Results(grid, self.rules.for_players(self.players))

    def runner(self, watch: Watch) -> BlockRunner:
        return BlockRunner(self.rules.for_players(self.players), self.bots, self.seed, watch)

    def match(self, game: int, watch: Watch | None = None) -> Match:
        seats = [self.bots[index] for index in seating_of(game, self.orders)]
        return Match(self.rules, seats, self.seed, game, self.players, watch)

    @property
    def names(self) -> list[str]:
        return [bot.label for bot in self.bots]


def tally(results: Results) -> Summary:
    grid = results.grid
    sums = {
        "wins": grid.bot_sums(results.share),
        "scores": np.stack([grid.bot_sums(each) for each in (results.score, *results.parts)], axis=1),
        "seats": grid.game_sums(results.share),
        "rounds": grid.game_sums(results.rounds),
        "decisions": np.array(results.decisions),
    }
    return Summary(sums, {"scores": _score_counts(results), "rounds": histogram(results.rounds[grid.played])})


def _score_counts(results: Results) -> Memory:
    grid, low = results.grid, int(results.score.min())
    width = int(results.score.max()) - low + 1
    counts, unplayed = np.zeros(grid.bots * width, np.int64), np.flatnonzero(~grid.played)
    for scores, seated in zip(results.score, grid.seated, strict=True):  # a seat at a time stays in the cache
        keys = (scores + (seated.astype(np.intp) * width - low)[..., np.newaxis]).ravel()
        counts += np.bincount(keys, minlength=len(counts)) - np.bincount(keys[unplayed], minlength=len(counts))
    bot, score = np.divmod(np.flatnonzero(counts), width)
    return np.stack([bot * SCORE_KEYS + score + low + SCORE_KEYS // 2, counts[counts > 0]])


def score_histogram(summary: Summary, bot: int) -> tuple[Memory, Memory]:
    keys, counts = summary.counts["scores"]
    mine = keys // SCORE_KEYS == bot
    return keys[mine] % SCORE_KEYS - SCORE_KEYS // 2, counts[mine]
