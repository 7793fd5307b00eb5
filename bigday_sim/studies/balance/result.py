"""A balance run's result."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bigday_sim.report.document import Document
from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.summary import Summary
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.findings import Component, Part
from bigday_sim.studies.balance.report import report
from bigday_sim.studies.balance.roster import RosterFindings, tier_of
from bigday_sim.studies.balance.sentences import flag_sentence
from bigday_sim.studies.common.effects import half_time_leader
from bigday_sim.studies.common.result import Result, entry, frame

if TYPE_CHECKING:
    from pandas import DataFrame

LISTS = ("flags", "undecided")


class BalanceResult(Result):
    """Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, manifest: Manifest, fetch: Callable[[Part], Summary]) -> None:
        super().__init__(manifest)
        kind = RosterFindings if "roster" in manifest.settings else DeckFindings
        self._findings = [kind(manifest, n, fetch) for n in manifest.settings.get("players", [manifest.players])]
        self._tables = [
            _roster_facts(found) if isinstance(found, RosterFindings) else _deck_facts(found)
            for found in self._findings
        ]

    @property
    def verdict(self) -> list[str]:
        """A sentence for each flag."""
        return self.document().verdict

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
    def tiers(self) -> "DataFrame":
        """For a roster, best first: the win rate against the rest, and the tier."""
        return frame(self._main_entries(), "name")

    @property
    def matchups(self) -> "DataFrame":
        return frame(self._tables[0].get("matchups", ()), ["name", "rival"])

    def _frame(self, key: str, index: str | None = None, if_empty: str = "") -> "DataFrame":
        rows = ({"players": table["players"], **row} for table in self._tables for row in table.get(key, ()))
        return frame(rows, index, if_empty)

    def _main_entries(self) -> list[dict[str, Any]]:
        if noun := self._manifest.settings.get("noun"):
            return [{key: row[key] for key in row if key not in LISTS} for row in self._tables[0][f"{noun}s"]]
        return [
            {"name": card["name"], "players": table["players"], **{key: " ".join(card[key]) for key in LISTS}}
            | {key: value for key, value in card.items() if key not in ("name", *LISTS, "bots", "seats")}
            for table in self._tables
            for card in table["cards"]
        ]

    def _facts(self) -> dict[str, Any]:
        run = self._manifest
        facts = next(table for table in self._tables if table["players"] == run.players) | run.options
        facts |= {"check_bot": run.settings.get("check"), "candidates": run.settings.get("candidates", [])}
        return facts | {"by_players": self._tables} if self._tables[1:] else facts

    def document(self) -> Document:
        return report(self._manifest, self._findings)


def _roster_facts(found: RosterFindings) -> dict[str, Any]:
    rows = [
        entry(name=each.name, tier=tier_of(rate.value), games=rate.games, win_rate=rate)
        | {"flags": found.flag_names(each), "undecided": found.undecided(each)}
        for each, rate in zip(found.components, map(found.rate, found.components), strict=True)
    ]
    pairs = ((a.name, b.name, found.matchup(a, b)) for a in found.components for b in found.components)
    return {
        "players": found.players,
        "flags": sorted({flag.name for flag in found.flags}),
        f"{found.run.settings['noun']}s": rows,
        "matchups": [entry(name=a, rival=b, games=rate.games, win_rate=rate) for a, b, rate in pairs if rate.games],
        "seats": [entry(seat=seat, win_rate=rate) for seat, rate in enumerate(found.seats)],
    }


def _deck_facts(found: DeckFindings) -> dict[str, Any]:
    run, whole = found.run, found.whole
    forks = found.fetch(Part("forks", found.players)) if run.settings["has_cards"] else None
    return entry(
        players=found.players,
        flags=found.flag_names(None),
        undecided=found.undecided(None),
        findings=[
            entry(
                flag=flag.name,
                card=flag.component and flag.component.name,
                check=flag.check,
                **({"second_opinion": flag.second_opinion} if flag.second_opinion else {}),
                sentence=flag_sentence(flag, found),
            )
            for flag in found.flags
        ],
        cards=[_card_facts(card, found) for card in found.components],
        bots=[
            entry(name=name, games=rate.games, win_rate=rate)
            for name, rate in zip(run.names, whole.rates("bots"), strict=True)
        ],
        seats=[entry(seat=seat, games=rate.games, win_rate=rate) for seat, rate in enumerate(whole.rates("seats"))],
        strategy_spread=whole.spread("bots"),
        seat_spread=whole.spread("seats"),
        mean_rounds=whole.mean("rounds"),
        mean_margin=whole.mean("margin"),
        **({"half_time_leader_wins": half_time_leader(forks)} if forks else {}),
        endings=[entry(ending=name, rate=rate) for name, rate in zip(run.game.endings, whole.endings, strict=True)],
        areas=[entry(**area, bot=run.settings["area_bot"], games=area["free"].games) for area in found.areas],
        differences=[entry(**each._asdict()) for each in found.differences],
        comparisons=found.comparisons,
    )


def _card_facts(card: Component, found: DeckFindings) -> dict[str, Any]:
    swing, effects = found.swing(card), found.effects(card)
    return entry(
        name=card.name,
        flags=found.flag_names(card),
        undecided=found.undecided(card),
        candidate=card.candidate is not None,
        resolutions=swing.all_tied.games,
        all_tied_rate=swing.all_tied,
        swing=swing.swing,
        swing_corrected_ci=found.swing(card, found.alpha).swing.interval,
        reward_effect=swing.reward,
        penalty_effect=swing.penalty,
        games=effects.rounds.games,
        rounds_effect=effects.rounds,
        bots=[entry(name=name, effect=effect) for name, effect in zip(found.run.names, effects.bots, strict=True)],
        seats=[entry(seat=seat, effect=effect) for seat, effect in enumerate(effects.seats)],
    )
