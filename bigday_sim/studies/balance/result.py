"""A balance run's result."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigday_sim.present.document import Document
from bigday_sim.rules.document import Rules
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.facts import deck_facts, roster_facts
from bigday_sim.studies.balance.findings import Findings
from bigday_sim.studies.balance.measures import Fetch
from bigday_sim.studies.balance.report import report
from bigday_sim.studies.balance.roster import RosterFindings
from bigday_sim.studies.common.result import Result, frame

if TYPE_CHECKING:
    from pandas import DataFrame

LISTS = ("flags", "undecided")


def findings_of(run: Manifest, fetch: Fetch) -> list[Findings]:
    """For each number of players."""
    kind = RosterFindings if "roster" in run.settings else DeckFindings
    return [kind(run, players, fetch) for players in run.settings.get("players", [run.players])]


class BalanceTables:
    """For one kind of play. Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self._tables = tables

    @property
    def cards(self) -> "DataFrame":
        """By card, largest swing first: its flags, ties, swing, and effect on the game's length."""
        return frame(self._main_entries(), "name")

    @property
    def effects(self) -> "DataFrame":
        """By card, and by bot or seat: the win rate with the card less that without it."""
        rows = [
            {"card": card["name"], "on": each.get("name", f"seat {each.get('seat')}"), "players": table["players"]}
            | {"effect": each["effect"], "effect_ci": each["effect_ci"]}
            for table in self._tables
            for card in table.get("cards", ())
            for each in (*card["bots"], *card["seats"])
        ]
        return frame(rows, ["card", "on"])

    @property
    def flags(self) -> "DataFrame":
        """Each flag, and whether it held for the strong bot."""
        return self._frame("findings", if_empty="players flag card check sentence")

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
            {"on": each.get("name", f"seat {each.get('seat')}"), "players": table["players"]}
            | {key: value for key, value in each.items() if key not in ("name", "seat")}
            for table in self._tables
            if (together := table.get("together"))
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
    """Its own tables are for the bots that were named, and `strong` has the same for strong play. `fixed_rules` hold
    the confirmed fixes and any new cards."""

    def __init__(self, manifest: Manifest, findings: Sequence[Findings], fixed_rules: Rules | None = None) -> None:
        Result.__init__(self, manifest)
        tables = [deck_facts(each) if isinstance(each, DeckFindings) else roster_facts(each) for each in findings]
        BalanceTables.__init__(self, tables)
        self._findings, self.fixed_rules = findings, fixed_rules
        self.fixed_file: Path | None = None
        self.strong = BalanceTables([each["strong"] for each in tables]) if tables[0].get("strong") else None

    @property
    def verdict(self) -> list[str]:
        """A sentence for each flag and each fix."""
        return self.document().verdict

    @property
    def fixes(self) -> "DataFrame":
        columns = "players", "card", "flag", "set", "confirmed"
        rows = ({key: fix[key] for key in columns} for table in self._tables for fix in table.get("fixes") or ())
        return frame(rows, if_empty=" ".join(columns))

    @property
    def pairs(self) -> "DataFrame":
        return self._frame("pairs", if_empty="players cards on interaction interaction_low interaction_high games")

    @property
    def tiers(self) -> "DataFrame":
        """For a roster, best first: the win rate against the rest, and the tier."""
        return frame(self._main_entries(), "name")

    @property
    def matchups(self) -> "DataFrame":
        return frame(self._tables[0].get("matchups", ()), ["name", "rival"])

    def _main_entries(self) -> list[dict[str, Any]]:
        if noun := self._manifest.settings.get("noun"):
            return [{key: row[key] for key in row if key not in LISTS} for row in self._tables[0][f"{noun}s"]]
        strong = {
            (table["players"], card["name"]): card
            for table in self._tables
            for card in (table["strong"] or {}).get("cards", ())
        }
        return [row | _strong_columns(strong.get((row["players"], row["name"]))) for row in super()._main_entries()]

    def _facts(self) -> dict[str, Any]:
        run = self._manifest
        facts = next(table for table in self._tables if table["players"] == run.players)
        facts = facts | {key: value for key, value in run.options.items() if key == "thresholds"}
        facts |= {"check_bot": run.settings.get("check"), "candidates": run.settings.get("candidates", [])}
        return facts | {"by_players": self._tables} if self._tables[1:] else facts

    def document(self) -> Document:
        return report(self._manifest, self._findings)


def _strong_columns(card: dict[str, Any] | None) -> dict[str, Any]:
    if not card:
        return {}
    return {"strong_flags": " ".join(card["flags"]), "strong_swing": card["swing"], "strong_swing_ci": card["swing_ci"]}
