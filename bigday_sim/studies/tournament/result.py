"""A tournament's result."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigday_sim.base.errors import InputError, PlayError, suggest, whole_number
from bigday_sim.present.document import Document, numbered
from bigday_sim.records.viewer import viewer
from bigday_sim.runs.plan import Plan
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.standings import Standings
from bigday_sim.store.directory import RunFolder, folder_for, open_run
from bigday_sim.store.manifest import Manifest
from bigday_sim.store.sums import ROWS
from bigday_sim.studies.common.result import Result, entry, frame
from bigday_sim.studies.replay import replay
from bigday_sim.studies.tournament.by_players import Tournaments
from bigday_sim.studies.tournament.league import League
from bigday_sim.studies.tournament.report import Findings, Timing, report

if TYPE_CHECKING:
    from pandas import DataFrame

    from bigday_sim.store.stored_rows import StoredRows

QUANTILES = (5, 25, 50, 75, 95)


def reopen(run: RunFolder) -> Result:
    if counts := run.manifest.request.get("players"):
        inner = {count: open_run(folder_for(run.path, int(count))) for count in counts}
        return Tournaments(run.manifest, {count: _stored(each) for count, each in inner.items()})
    return _stored(run)


def _stored(run: RunFolder) -> "TournamentResult":
    return TournamentResult(run.manifest, run.sums.of(ROWS).total(), run)


class TournamentResult(Result):
    def __init__(
        self,
        manifest: Manifest,
        summary: Summary,
        folder: RunFolder | None,
        timing: Timing | None = None,
        plan: Plan | None = None,
    ) -> None:
        """Without the `plan`, games can be shown only if the game and the bots are installed."""
        super().__init__(manifest)
        self._summary, self._folder, self._timing, self._plan = summary, folder, timing, plan
        self.standings = Standings(summary, manifest.game.score_unit)
        self._names = numbered(manifest.names)

    @property
    def games(self) -> int:
        return self.standings.games

    @property
    def bots(self) -> "DataFrame":
        """By bot: games, win rate, the score's mean, spread and quantiles, and in a league the rating."""
        return frame(self._bot_entries(), "name")

    @property
    def seats(self) -> "DataFrame":
        return frame(self._seat_entries(), "seat")

    @property
    def points(self) -> "DataFrame":
        """By bot: the mean points from each part of the score."""
        names = enumerate(self._manifest.names)
        return frame((entry(name=name, **self._points(bot)) for bot, name in names), "name")

    @property
    def lengths(self) -> "DataFrame":
        """How many games lasted each number of rounds."""
        return frame(({"rounds": r, "games": n} for r, n in self._summary.counts["rounds"].T), "rounds")

    @property
    def head_to_head(self) -> "DataFrame":
        """In a league: how often each bot finishes ahead of each rival that it meets."""
        return frame(self._pair_entries(), ["bot", "rival"])

    def rows(self, **wanted: Any) -> "DataFrame":
        """Stored rows, one for each player of each game. A keyword keeps those whose column has that
        value, or is in that list or range: `rows(bot="mcts", game=range(1000))`."""
        from bigday_sim.store.stored_rows import choices

        wanted = {name: choices(value) for name, value in wanted.items()}
        for bot in wanted.get("bot", ()):
            if bot not in self._manifest.names:
                raise InputError(f"This run has no bot {bot!r}; {suggest(str(bot), self._manifest.names)}")
        return self._stored_rows().matching(wanted).to_pandas()

    def notable_games(self, count: int = 5) -> "DataFrame":
        """Stored games that are worth a look: the closest, the longest, and those with the highest scores."""
        return frame(self._stored_rows().notable(whole_number("count", count, 1, 1_000_000)))

    def _add_to_page(self, document: Document) -> None:
        if not (self._folder and self.games):
            return
        from bigday_sim.store.stored_rows import release_idle_memory

        release_idle_memory()  # the games, the viewer and the plots each take tens of megabytes, one after another
        folder = self._folder.path
        bots, played = (self._plan.bots, self._plan.rules.game) if self._plan else ((), None)
        try:
            notable = {
                f"The {each['kind']}: game {each['game']:,}": each["game"] for each in self._stored_rows().notable(1)
            }
            document.viewer = viewer(
                (title, replay(folder, game, bots=bots, game=played, progress=False)) for title, game in notable.items()
            )
        except (InputError, PlayError) as error:
            document.notes.append(f"The notable games are not shown. {error}")
        release_idle_memory()

    def _export(self, path: Path) -> list[Path]:
        return self._stored_rows().export(path)

    def _stored_rows(self) -> "StoredRows":
        from bigday_sim.store.stored_rows import StoredRows

        if not self._folder:
            raise InputError("This tournament kept no rows; run it with --out DIR (in Python, out=DIR).")
        return StoredRows(self._folder.sums.of(ROWS), self._manifest.players)

    @cached_property
    def _league(self) -> League | None:
        games = [rate.games for rate in self.standings.win_rates]
        return League(self._summary, games) if "chosen" in self._summary.sums else None

    def _points(self, bot: int) -> dict[str, Any]:
        parts = (part.replace(" ", "_") for part in self._manifest.game.score_parts)
        return dict(zip(parts, self.standings.points(bot), strict=True))

    def _bot_entries(self) -> list[dict[str, Any]]:
        standings = self.standings
        return [
            entry(
                name=name,
                games=standings.win_rates[bot].games,
                win_rate=standings.win_rates[bot],
                mean_score=standings.mean_score(bot),
                score_sd=standings.score_spread(bot),
                **{f"score_q{q:02}": standings.score_quantile(bot, q / 100) for q in QUANTILES},
                **({"rating": self._league.ratings[bot]} if self._league else {}),
            )
            for bot, name in enumerate(self._manifest.names)
        ]

    def _seat_entries(self) -> list[dict[str, Any]]:
        rows = [entry(seat=s, games=rate.games, win_rate=rate) for s, rate in enumerate(self.standings.seat_rates)]
        return [
            row | entry(mean_score=mean) for row, mean in zip(rows, self.standings.seat_scores, strict=False)
        ] or rows

    def _pair_entries(self) -> list[dict[str, Any]]:
        return [
            entry(bot=self._names[bot], rival=self._names[rival], games=ahead.games, ahead=ahead)
            for bot, row in enumerate(self._league.ahead if self._league else ())
            for rival, ahead in enumerate(row)
            if ahead.games
        ]

    def _facts(self) -> dict[str, Any]:
        seconds, played = (self._timing.seconds, self._timing.games) if self._timing else (None, 0)
        facts = entry(
            games=self.games,
            seconds=seconds,
            games_per_second=played / seconds if seconds else seconds,
            games_played_now=played,
            decisions=int(self._summary.sums["decisions"]),
            mean_rounds=self.standings.rounds,
            bots=[row | {"points": entry(**self._points(bot))} for bot, row in enumerate(self._bot_entries())],
            seats=self._seat_entries(),
        )
        if self._league:
            facts |= {"head_to_head": self._pair_entries(), "cycle": [self._names[b] for b in self._league.cycle]}
        return facts

    def document(self) -> Document:
        return report(Findings(self._manifest, self._names, self.standings, self._league), self._timing)
