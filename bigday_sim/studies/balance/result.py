"""A balance run's result."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bigday_sim.report.document import Document
from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.summary import Summary
from bigday_sim.studies.balance.experiments import fork_games
from bigday_sim.studies.balance.findings import Card, Findings, Part
from bigday_sim.studies.balance.measures import half_time_leader
from bigday_sim.studies.balance.sentences import flag_sentence
from bigday_sim.studies.result import Result, entry, frame

if TYPE_CHECKING:
    from pandas import DataFrame

LISTS = ("flags", "undecided")


def games_for(part: Part, run: Manifest) -> int:
    games = run.settings["check_games"] if part.check else run.games
    if part.kind == "forks":
        return fork_games(games, run.settings["deck"])
    return max(games // 2, 1) if part.kind == "areas" else games


class BalanceResult(Result):
    """Each DataFrame has a `players` column, since a run may cover several table sizes."""

    def __init__(self, manifest: Manifest, fetch: Callable[[Part], Summary]) -> None:
        super().__init__(manifest)
        self._findings = [Findings(manifest, players, fetch) for players in manifest.settings["players"]]
        for findings in self._findings if manifest.settings["check"] else ():
            findings.check_flags()

    @property
    def verdict(self) -> list[str]:
        """A sentence for each flag."""
        return self._document().verdict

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
            for table in map(_table_facts, self._findings)
            for card in table["cards"]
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

    def _frame(self, key: str, index: str | None = None, if_empty: str = "") -> "DataFrame":
        tables = map(_table_facts, self._findings)
        return frame(({"players": table["players"], **row} for table in tables for row in table[key]), index, if_empty)

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            {"name": card["name"], "players": table["players"], **{key: " ".join(card[key]) for key in LISTS}}
            | {key: value for key, value in card.items() if key not in ("name", *LISTS, "bots", "seats")}
            for table in map(_table_facts, self._findings)
            for card in table["cards"]
        ]

    def _facts(self) -> dict[str, Any]:
        run, tables = self._manifest, [_table_facts(findings) for findings in self._findings]
        facts = next(table for table in tables if table["players"] == run.players)
        facts = facts | {"thresholds": run.options["thresholds"], "check_bot": run.settings["check"]}
        facts["candidates"] = run.settings["candidates"]
        return facts | {"by_players": tables} if len(tables) > 1 else facts

    def _document(self) -> Document:
        from bigday_sim.studies.balance.write_up import write_up

        return write_up(self)


def _table_facts(found: Findings) -> dict[str, Any]:
    run, whole = found.run, found.whole
    forks = found.fetch(Part("forks", found.players)) if run.settings["has_rounds"] else None
    return entry(
        players=found.players,
        flags=found.flag_names(None),
        undecided=found.undecided(None),
        findings=[
            entry(
                flag=flag.name,
                card=flag.card and flag.card.name,
                check=flag.check,
                **({"second_opinion": flag.second_opinion} if flag.second_opinion else {}),
                sentence=flag_sentence(flag, found),
            )
            for flag in found.flags
        ],
        cards=[_card_facts(card, found) for card in found.cards],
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


def _card_facts(card: Card, found: Findings) -> dict[str, Any]:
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
