"""A balance run's result."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from bigday_sim.present.document import Document
from bigday_sim.rules.document import Rules
from bigday_sim.store.directory import RunFolder
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.facts import table_facts
from bigday_sim.studies.balance.findings import Findings
from bigday_sim.studies.balance.report import report
from bigday_sim.studies.balance.roster import ROSTER, TierList
from bigday_sim.studies.common.result import Result, frame

if TYPE_CHECKING:
    from pandas import DataFrame

LISTS = ("flags", "undecided")


def reopen(run: RunFolder) -> Result:
    if ROSTER in run.manifest.request:
        return TierList(run.manifest, run.finished(ROSTER, run.manifest.games), run.findings()["thresholds"])
    return BalanceResult(run.manifest, TypeAdapter(Findings).validate_python(run.findings()))


class BalanceTables:
    """For one kind of play. Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self._tables = tables

    @property
    def cards(self) -> "DataFrame":
        """By card, largest swing first: its flags, its swing, the cost of ignoring it, and its effect on the length."""
        return frame(self._main_entries(), "name")

    @property
    def effects(self) -> "DataFrame":
        """By card, and by bot or seat: the win rate with the card less that without it."""
        rows = [
            {"card": card["name"], "on": _who(each), "players": table["players"]}
            | {"effect": each["effect"], "effect_ci": each["effect_ci"]}
            for table in self._tables
            for card in table["cards"]
            for each in (*card["bots"], *card["seats"])
        ]
        return frame(rows, ["card", "on"])

    @property
    def flags(self) -> "DataFrame":
        """Each flag, with its telling figure, and whether it held for the strong bot."""
        return self._frame("findings", if_empty="players flag card check figure figure_low figure_high sentence")

    @property
    def bots(self) -> "DataFrame":
        return self._frame("bots", "name")

    @property
    def seats(self) -> "DataFrame":
        return self._frame("seats", "seat")

    @property
    def areas(self) -> "DataFrame":
        return self._frame("areas", "area")

    @property
    def differences(self) -> "DataFrame":
        """With `against` or `replace`: each measure under these rules and the others, and whether it differs."""
        return self._frame("differences", "measure")

    @property
    def together(self) -> "DataFrame":
        """With several new cards: each bot's and seat's win rate with all of them in the deck, and their effect."""
        rows = [
            {"on": _who(each), "players": table["players"]}
            | {key: each[key] for key in each if key not in ("name", "seat")}
            for table in self._tables
            if (together := table["together"])
            for each in (*together["bots"], *together["seats"])
        ]
        return frame(rows, "on")

    def _frame(self, key: str, index: str | None = None, if_empty: str = "") -> "DataFrame":
        rows = ({"players": table["players"], **row} for table in self._tables for row in table.get(key) or ())
        return frame(rows, index, if_empty)

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            {"name": card["name"], "players": table["players"], **{key: " ".join(card[key]) for key in LISTS}}
            | {key: value for key, value in card.items() if key not in ("name", *LISTS, "bots", "seats")}
            for table in self._tables
            for card in table["cards"]
        ]


class BalanceResult(BalanceTables, Result):
    """Its own tables have the figures of casual play, with the flags of both kinds. `strong` has those of strong play.
    `fixed_rules` hold the fixes and any new cards."""

    def __init__(self, manifest: Manifest, findings: Findings, fixed_rules: Rules | None = None) -> None:
        Result.__init__(self, manifest)
        verdict = findings.verdict
        tables = [table_facts(manifest, findings, table, verdict.at(table)) for table in verdict.tables]
        BalanceTables.__init__(self, tables)
        self.findings, self.fixed_rules = findings, fixed_rules
        self.fixed_file: Path | None = None
        self.strong = BalanceTables([each["strong"] for each in tables]) if tables[0]["strong"] else None

    @property
    def sound(self) -> bool | None:
        """True if every card and the game are in line at every size, False if anything is flagged, and else None."""
        return self.findings.verdict.is_sound

    @property
    def verdict(self) -> list[str]:
        """The sentences of the first screen."""
        return self.document().verdict

    @property
    def fixes(self) -> "DataFrame":
        columns = "players", "card", "flag", "set", "confirmed"
        rows = ({key: fix[key] for key in columns} for table in self._tables for fix in table["fixes"] or ())
        return frame(rows, if_empty=" ".join(columns))

    @property
    def pairs(self) -> "DataFrame":
        return self._frame("pairs", if_empty="players cards on interaction interaction_low interaction_high games")

    def _main_entries(self) -> list[dict[str, Any]]:
        rows = super()._main_entries()
        strong = {(row["players"], row["name"]): row for row in self.strong._main_entries()} if self.strong else {}  # noqa: SLF001
        for row in rows:
            if found := strong.get((row["players"], row["name"])):
                row |= {f"strong_{key}": found[key] for key in ("flags", "swing", "swing_ci")}
        return rows

    def _facts(self) -> dict[str, Any]:
        run, findings = self._manifest, self.findings
        (main,) = findings.verdict.at_size(run.players).tables
        facts = table_facts(run, findings, main, findings.verdict)
        facts |= {"check_bot": run.request["check"], "candidates": run.request["candidates"]}
        facts["unmended"] = [each.card for each in findings.mending.unmended] if findings.mending else []
        return facts | {"by_players": self._tables} if len(self._tables) > 1 else facts

    def document(self) -> Document:
        return report(self._manifest, self.findings)


def _who(row: dict[str, Any]) -> str:
    return row["name"] if "name" in row else f"seat {row['seat']}"
