"""What came of a search for the smallest change that meets some aims."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bigday_sim.base.files import user_path, write_beside_others
from bigday_sim.present import plots
from bigday_sim.present.document import Document, Plot, Table, in_words, listed, number, numbered, percent
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import inline
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Measure, Paired
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, entry, footnote_for, frame, new_document
from bigday_sim.studies.rebalance.aims import Aim
from bigday_sim.studies.rebalance.deck_result import RULES_FILE

if TYPE_CHECKING:
    from pandas import DataFrame


class StrongPlay(NamedTuple):
    """The new rules, played by the strong bot in every seat, and if strategies matter by its styles."""

    names: list[str]
    alone: Paired
    styles: Paired | None

    def misses(self, aims: list[Aim]) -> list[Aim]:
        return [
            aim
            for aim in aims
            if (paired := self.styles if aim.name == "strategies" else self.alone) and aim.miss(paired)
        ]

    def measures(self) -> dict[str, Estimate]:
        styles = dict(zip(self.names, self.styles.estimates(Measure.BOT_WINS), strict=True)) if self.styles else {}
        seats = {f"seat {seat}": rate for seat, rate in enumerate(self.alone.estimates(Measure.SEAT_WINS))}
        return styles | seats | {"rounds": self.alone.estimate(Measure.ROUNDS)}


class Outcome(NamedTuple):
    """At one number of players. In `confirmed`, version 0 is the new rules and version 1 the old."""

    players: int
    aims: list[Aim]
    confirmed: Paired
    strong: StrongPlay | None


class Rebalancing(Result):
    """`rules` are the new rules, and `met` says whether they met every aim on fresh games. `met_in_strong_play` says
    the same of the strong bot, and is None if that did not play."""

    def __init__(
        self, manifest: Manifest, rules: Rules, changes: dict[str, tuple[Any, Any]], outcomes: list[Outcome]
    ) -> None:
        super().__init__(manifest)
        self.rules, self._changes, self._outcomes = rules, changes, outcomes
        self.rules_file: Path | None = None
        self.met = not any(aim.miss(each.confirmed) for each in outcomes for aim in each.aims)
        strong = [not each.strong.misses(each.aims) for each in outcomes if each.strong]
        self.met_in_strong_play = all(strong) if strong else None

    @property
    def changes(self) -> "DataFrame":
        return frame(self._change_entries(), "key")

    @property
    def table(self) -> "DataFrame":
        """Each win rate and the length, before and after."""
        return frame(self._main_entries(), "measure")

    def save_files(self, folder: str | PathLike[str]) -> None:
        self.rules_file = write_beside_others(user_path(folder) / RULES_FILE, self.rules.text.encode())

    def _at(self, outcome: Outcome) -> str:
        return f" at {outcome.players} players" if len(self._outcomes) > 1 else ""

    def _measures(self, outcome: Outcome, version: int) -> dict[str, Estimate]:
        names = [*numbered(self._manifest.names), *(f"seat {seat}" for seat in range(outcome.players))]
        rates = [
            *outcome.confirmed.estimates(Measure.BOT_WINS, version),
            *outcome.confirmed.estimates(Measure.SEAT_WINS, version),
        ]
        return dict(zip(names, rates, strict=True)) | {
            "rounds": outcome.confirmed.estimate(Measure.ROUNDS, version=version)
        }

    def _entries(self, outcome: Outcome) -> list[dict[str, Any]]:
        before = self._measures(outcome, 1)
        return [
            entry(measure=name, games=after.games, before=before[name], after=after, players=outcome.players)
            for name, after in self._measures(outcome, 0).items()
        ]

    def _main_entries(self) -> list[dict[str, Any]]:
        return [row for outcome in self._outcomes for row in self._entries(outcome)]

    def _change_entries(self) -> list[dict[str, Any]]:
        return [entry(key=key, before=before, after=after) for key, (before, after) in self._changes.items()]

    def _facts(self) -> dict[str, Any]:
        def facts(outcome: Outcome) -> dict[str, Any]:
            aims = [{"aim": aim.words, "met": not aim.miss(outcome.confirmed)} for aim in outcome.aims]
            strong = outcome.strong and {
                "met": not outcome.strong.misses(outcome.aims),
                "measures": [
                    entry(measure=name, games=each.games, after=each)
                    for name, each in outcome.strong.measures().items()
                ],
            }
            return {"players": outcome.players, "aims": aims, "measures": self._entries(outcome), "strong": strong}

        tables = list(map(facts, self._outcomes))
        main = next(table for table in tables if table["players"] == self._manifest.players)
        whole = {"met": self.met, "met_in_strong_play": self.met_in_strong_play, "changes": self._change_entries()}
        return whole | main | ({"by_players": tables} if tables[1:] else {})

    def _verdict(self) -> list[str]:
        verdict = []
        for outcome in self._outcomes:
            at = self._at(outcome)
            verdict += [
                f"{'NOT met' if aim.miss(outcome.confirmed) else 'Met'}{at}: {aim.words}." for aim in outcome.aims
            ]
        moves = [
            f"{key} from {inline(old) if old is not None else 'none'} to {inline(new)}"
            for key, (old, new) in self._changes.items()
        ]
        verdict.append(
            f"Change {listed(moves)}." if moves else "No change is needed." if self.met else "No change helped."
        )
        if not self.met:
            return [*verdict, "This is the nearest found; try wider ranges, other values, or more --trials or --games."]
        missed = [
            aim.words + self._at(each)
            for each in self._outcomes
            for aim in (each.strong.misses(each.aims) if each.strong else ())
        ]
        if strong := self._outcomes[0].strong:
            only = f"This holds only for casual players. In strong play it does not clearly give {listed(missed)}."
            verdict.append(
                f"{only} To search with strong play, name {strong.names[-1]} as the bot."
                if missed
                else "It holds in strong play too."
            )
        return verdict

    def document(self) -> Document:
        games, counts = (
            self._outcomes[0].confirmed.estimate(Measure.ROUNDS).games,
            [str(each.players) for each in self._outcomes],
        )
        document = new_document(
            self._manifest,
            "rebalance",
            f"Confirmed on {games:,} fresh games at {listed(counts)} players",
            self._verdict(),
        )
        document.rules_text, document.meanings = self.rules.text, self.rules.meanings()
        for outcome in self._outcomes:
            tail, suffix = (f", at {outcome.players} players", f"_{outcome.players}") if counts[1:] else ("", "")
            columns = {"before": self._measures(outcome, 1), "after": self._measures(outcome, 0)}
            footnote = footnote_for(self._manifest, f"{games:,} fresh games at {outcome.players} players")
            for title in "after", "before":
                rates = {name: rate for name, rate in columns[title].items() if name != "rounds"}
                named = [(in_words(name).removeprefix("the "), rate) for name, rate in rates.items()]
                groups = [dict(named[: -outcome.players]), dict(named[-outcome.players :])]
                draw = partial(plots.rate_bars, title.capitalize() + tail, footnote, groups, 1 / outcome.players)
                document.plots.append(Plot(title + suffix, f"Win rates {title} the change.", draw))
            note = ""
            if strong := outcome.strong:
                note = f"Strong play is {strong.alone.estimate(Measure.ROUNDS).games:,} games of {strong.names[-1]}."
                columns["after, in strong play"] = strong.measures()
            rows = [
                [
                    in_words(name),
                    *(
                        (number if name == "rounds" else percent)(each[name]) if name in each else ""
                        for each in columns.values()
                    ),
                ]
                for name in dict.fromkeys(name for each in columns.values() for name in each)
            ]
            document.tables.append(Table(f"Before and after{tail}", ["measure", *columns], rows, note))
        return document
