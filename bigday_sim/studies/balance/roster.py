"""A tier list, for a game in which each player is dealt a character."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.engine.python_bots import Watch
from bigday_sim.present import plots
from bigday_sim.present.document import Document, Plot, Table, in_percent, listed, percent
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats import intervals
from bigday_sim.stats.intervals import ALPHA, SHARE_UNIT, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.arguments import game_count, player_counts
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.common.study import Options, Out, Study
from bigday_sim.studies.verdict.arguments import Arguments
from bigday_sim.studies.verdict.findings import Flag, Standing
from bigday_sim.studies.verdict.request import read_thresholds
from bigday_sim.studies.verdict.words import DOES

if TYPE_CHECKING:
    from pandas import DataFrame

ROSTER, USUAL_GAMES = "roster", 400_000
THRESHOLDS = {"too_strong": 58.0, "too_weak": 42.0}
TIERS = {"S": 0.58, "A": 0.52, "B": 0.48, "C": 0.42, "D": 0.0}
"""The least win rate for each."""


@dataclass(frozen=True)
class RosterPlan(SteppedPlan):
    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        roster, games = self.rules.game.probes.roster, self.begin(grid, watch)
        assert roster
        games.finish()
        results, size = self.standings(games, grid), len(roster.names(self.rules.model))
        dealt = grid.from_blocks(roster.dealt(games.states))[:2, 0].reshape(2, -1)  # by (seat, deal)
        sums = intervals.ratio_sums(grid.by_deal(results.share)[..., None], grid.by_deal(grid.played)[:, None])
        matchups = np.zeros((size, size, 6))
        np.add.at(matchups, (dealt, dealt[::-1]), sums)
        return results, Summary({"matchups": matchups, "seats": grid.game_sums(results.share)})


def tier_list(given: Arguments, pairs: bool, out: Out, options: Options) -> "TierList":
    study = Study("balance", options)
    game, roster = study.game, study.game.probes.roster
    assert roster
    if given.sources or given.swaps:
        raise InputError(f"{game.title} has no cards, so --add and --replace do not apply.")
    for_decks = {
        "--against": given.against,
        "--against-seed": given.against_seed is not None,
        "--area-bot": given.area_bot,
        "--check": not isinstance(given.check, bool),
        "--players": given.players is not None and player_counts(given.players, game) != [2],
        "--pairs": pairs,
    }
    if unused := [flag for flag, is_given in for_decks.items() if is_given]:
        raise InputError(f"{game.title}'s balance is a tier list, one on one; leave out {unused[0]}.")
    bots, thresholds = (
        study.line_up(given.bots, [game.bots.playout]),
        read_thresholds(given.thresholds, list(THRESHOLDS)),
    )
    games = USUAL_GAMES if given.games is None else game_count(given.games)
    words: list[object] = [*(bot.label for bot in bots), "--players", 2, "--games", games]
    words += [word for name, value in thresholds.items() for word in ("--threshold", f"{name}={value:g}")]
    manifest = study.manifest(bots, 2, games, words, {ROSTER: roster.names(study.rules.model), "noun": roster.noun})
    with study.running(manifest, out):
        summary = study.lab.play(RosterPlan(study.rules, bots, 2, study.seed), games, ROSTER)
        if study.folder:
            study.folder.write_findings({"thresholds": thresholds})
        return study.finish(TierList(manifest, summary, thresholds))


def tier_of(rate: float) -> str:
    return next(tier for tier, least in TIERS.items() if rate >= least)


class TierList(Result):
    def __init__(self, manifest: Manifest, summary: Summary, thresholds: Mapping[str, float]) -> None:
        super().__init__(manifest)
        self._names, self._noun = manifest.request[ROSTER], manifest.request["noun"]
        self._seats, self._thresholds = summary.sums["seats"], THRESHOLDS | dict(thresholds)
        is_a_mirror_match = np.eye(len(self._names), dtype=bool)[..., np.newaxis]
        self._matchups = np.where(is_a_mirror_match, 0, summary.sums["matchups"])
        played = [name for name in self._names if self._rate(name).games]
        self._ranked = sorted(played, key=lambda name: -self._rate(name).value)

    @property
    def tiers(self) -> "DataFrame":
        """Best first: the win rate against the rest, and the tier."""
        return frame(self._main_entries(), "name")

    @property
    def matchups(self) -> "DataFrame":
        return frame(self._facts()["matchups"], ["name", "rival"])

    @property
    def verdict(self) -> list[str]:
        lines, undecided = [], []
        for name in self._ranked:
            standing, rate = self._standing(name), percent(self._rate(name))
            lines += [f"{name} {DOES[flag]}: it wins {rate} against the field." for flag in standing.flags]
            if standing.undecided and not standing.flags:
                undecided.append(name)
        if undecided:
            lines.append(f"Undecided, since --games ran out: {listed(undecided)}.")
        return lines or [
            f"Every {self._noun} is in line." if self._ranked else "No two different ones met; add --games."
        ]

    def _rate(self, name: str, alpha: float = ALPHA) -> Estimate:
        """Against the rest of the roster."""
        return intervals.rate(self._matchups[self._names.index(name)].sum(axis=0), SHARE_UNIT, alpha)

    def _matchup(self, name: str, rival: str) -> Estimate:
        return intervals.rate(self._matchups[self._names.index(name), self._names.index(rival)], SHARE_UNIT)

    def _standing(self, name: str) -> Standing:
        """A flag needs the whole of an interval that allows for the size of the roster."""
        rate = self._rate(name, ALPHA / len(self._ranked))
        most, least = self._thresholds["too_strong"] / 100, self._thresholds["too_weak"] / 100
        surely = {Flag.TOO_STRONG: rate.low > most, Flag.TOO_WEAK: rate.high < least}
        perhaps = {Flag.TOO_STRONG: rate.high >= most, Flag.TOO_WEAK: rate.low <= least}
        return Standing([f for f in surely if surely[f]], [f for f in surely if perhaps[f] and not surely[f]])

    def _main_entries(self) -> list[dict[str, Any]]:
        rates = {name: self._rate(name) for name in self._ranked}
        return [
            entry(name=name, tier=tier_of(rate.value), games=rate.games, win_rate=rate) for name, rate in rates.items()
        ]

    def _facts(self) -> dict[str, Any]:
        rows = [row | vars(self._standing(row["name"])) for row in self._main_entries()]
        matchups = ((name, rival, self._matchup(name, rival)) for name in self._ranked for rival in self._ranked)
        return {
            "flags": sorted({flag for row in rows for flag in row["flags"]}),
            f"{self._noun}s": rows,
            "matchups": [
                entry(name=a, rival=b, games=rate.games, win_rate=rate) for a, b, rate in matchups if rate.games
            ],
            "seats": [entry(seat=n, win_rate=intervals.rate(sums, SHARE_UNIT)) for n, sums in enumerate(self._seats)],
            "thresholds": self._thresholds,
        }

    def document(self) -> Document:
        run, sample = self._manifest, f"{self._manifest.games:,} games, one on one"
        document = new_document(run, "balance", sample, self.verdict)
        rows = []
        for name in self._ranked:
            rate = self._rate(name)
            tiers = " to ".join(dict.fromkeys([tier_of(rate.high), tier_of(rate.low)]))
            rows.append([tiers, name, f"{rate.games:,}", percent(rate)])
        note = f"Tiers start at {listed([f'{least:.0%} ({tier})' for tier, least in TIERS.items() if least])}."
        document.tables = [Table("Tier list", ["tier", self._noun, "games", "win rate"], rows, note, (0, 1))]
        document.plots = self._plots(footnote_for(run, sample)) if self._ranked else []
        document.method = [f"The verdict rests on {listed(run.names)}."]
        return document

    def _plots(self, footnote: str) -> list[Plot]:
        names, meaning = self._ranked, "percentage points above an even 50%"
        cells, reach = in_percent([[self._matchup(name, rival) for rival in names] for name in names])
        title = f"Match-ups, each to ±{reach:.1f} or better"
        heat_map = partial(plots.heat_map, title, footnote, names, names, cells, 50, "% of games that the row wins")
        leads = {meaning: [self._rate(name).less(0.5) for name in names]}
        limits = {meaning: [limit - 50 for limit in self._thresholds.values()]}
        flagged = {meaning: [bool(self._standing(name).flags) for name in names]}
        tiers = partial(plots.interval_rows, "Against the field", footnote, names, leads, 100, limits, flagged)
        return [
            Plot("matchups", "How often each row beats each column.", heat_map),
            Plot("tiers", "Win rates against the field.", tiers),
        ]
