"""A plan says what game N is, and what to keep of it. Every study is made of plans."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from math import comb
from typing import Self, TypeVar

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, duplicate, round_up
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.game import Setup
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.late_imports import BotImports
from bigday_sim.loading.user_folders import user_folder
from bigday_sim.records.match import Match
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.seating import seating_of, seating_orders
from bigday_sim.runs.summary import Summary, histogram

MAX_GAMES = 4_000_000_000
MOST_IN_A_CHUNK = 1 << 16
FEW_ORDERS = 8
SCORE_KEYS = 1 << 16
"""In the histogram of scores, a key is `bot * SCORE_KEYS + score + SCORE_KEYS // 2`."""


class Seating(StrEnum):
    EVERY_ORDER = auto()
    """Each deal is played in every rotation of an order of the bots, and deals go through all the orders."""
    FEW_ORDERS = auto()
    """Deals go through every table, but only a few orders of each. A short run then fills its lanes."""
    OWN_DICE = auto()
    """Each rotation has dice of its own. It is for a table of one steady bot, which would repeat the same game, with
    at most one other bot in the first place."""


@dataclass
class Chunk:
    span: range
    summary: Summary
    traces: Memory
    """A checksum of each game's moves, by which a replay knows that it is the same game."""
    rows: bytes | None = None
    """A Parquet file."""
    data_files: dict[str, str] = field(default_factory=dict)
    """By path, a hash of each file that a user's bot has read. Only the process that played can tell."""


@dataclass(frozen=True)
class Plan:
    """A tournament. A subclass overrides `summarise` to measure something else."""

    rules: Rules
    bots: tuple[Bot, ...]
    players: int
    seed: int
    seating: Seating = field(default=Seating.EVERY_ORDER, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", self.rules.at(self.players))

    @property
    def setup(self) -> Setup:
        return self.rules.for_players(self.players)

    @property
    def orders(self) -> Memory:
        orders = seating_orders(len(self.bots), self.players, self.seed)
        if self.seating is Seating.FEW_ORDERS:
            tables = comb(len(self.bots), self.players % len(self.bots))
            return orders[: round_up(FEW_ORDERS, tables)]
        return orders[:1] if self.seating is Seating.OWN_DICE else orders

    @property
    def most_in_a_chunk(self) -> int:
        return MOST_IN_A_CHUNK

    @property
    def least_in_a_chunk(self) -> int:
        """A chunk that plays each game many times takes as long with its lanes empty as full, so it must fill them,
        unless a bot is slow for each game."""
        if self.plays_per_game == 1 or not all(bot.is_fast for bot in self.every_bot):
            return self.players
        return max(self.players * min(len(self.orders), 24) * WIDTH, 512)

    @property
    def plays_per_game(self) -> int:
        return 1

    @property
    def needs_python(self) -> bool:
        return any(bot.style is not Style.COMPILED for bot in self.every_bot)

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
        BlockRunner(self.setup, self.bots, self.seed).compile()

    def play(self, span: range, watch: Watch, keep_rows: bool = False) -> Chunk:
        results, summary = self.summarise(Grid(self.orders, len(self.bots), span), watch)
        summary.sums["games"] = np.array(len(span))
        chunk = Chunk(span, summary, results.grid.in_order(results.trace))
        for folder in {bot.imports.folder for bot in self.every_bot if isinstance(bot.imports, BotImports)}:
            chunk.data_files |= user_folder(folder).data_read()
        if keep_rows:
            from bigday_sim.runs.rows import to_parquet

            chunk.rows = to_parquet(results, self.names, self.rules.game.scoring.unit)
        return chunk

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        results = self.results(grid, watch)
        summary = tally(results)
        if self.setup.for_points:
            summary.sums["seat scores"] = grid.game_sums(results.score)
        return results, summary

    def results(self, grid: Grid, watch: Watch) -> Results:
        results, runner = Results(grid, self.setup), self.runner(watch)
        self.load(runner, grid, results.memory)
        runner.play()
        results.decisions = runner.decisions
        return results

    def load(self, runner: BlockRunner, grid: Grid, results: Memory | None = None) -> None:
        if self.seating is not Seating.OWN_DICE:
            runner.load(grid.jobs, self.players, results)
            return
        jobs = duplicate(grid.jobs)
        jobs["first_deal"] = jobs["first_deal"] * self.players + jobs["rotation"]
        jobs["deal_step"], jobs["rotation"] = jobs["deal_step"] * self.players, 0
        runner.load(jobs, 1, results)

    def runner(self, watch: Watch) -> BlockRunner:
        return BlockRunner(self.setup, self.bots, self.seed, watch)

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


AnyPlan = TypeVar("AnyPlan", bound=Plan)
