"""Judging the cards of a deck, and the game as a whole."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bigday_sim.runs.manifest import Manifest
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.balance.findings import FAILED, HELD, UNTOLD, Component, Findings, Flag, Part
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT, FAVOURS_STRATEGY, SWINGY
from bigday_sim.studies.common.effects import Effects, Swing
from bigday_sim.studies.common.paired import Paired


class Difference(NamedTuple):
    """Between the rules and those they are set against."""

    measure: str
    is_rate: bool
    these: Estimate
    other: Estimate
    change: Estimate
    clear: bool


class DeckFindings(Findings):
    def __init__(self, run: Manifest, players: int, fetch: Callable[[Part], Summary]) -> None:
        super().__init__(run, players, fetch)
        deck, candidates = run.settings["cards"], run.settings["candidates"]
        cards = [Component(name, index, None) for index, name in enumerate(deck)]
        cards += [Component(card["name"], len(deck), number) for number, card in enumerate(candidates)]
        self.whole = Paired(fetch(Part("effects", players)), run.game.score_unit)
        each = len(self.bots) + players
        versions = len(cards) + bool(run.settings["against"])
        self.comparisons = len(run.settings["players"]) * (versions * (each + 2) + each)
        self.components = sorted(cards, key=lambda card: -abs(self.swing(card).swing.value))
        if run.settings["check"]:
            self._check_flags()

    def swing(self, card: Component, alpha: float = ALPHA) -> Swing:
        return Swing.of(self.fetch(Part("forks", self.players, card.candidate)), card.index, alpha)

    def effects(self, card: Component, alpha: float = ALPHA) -> Effects:
        version = 1 + card.index if card.candidate is None else 1
        return Effects.of(self.fetch(Part("effects", self.players, card.candidate)), version, alpha)

    def judge(self) -> list[tuple[Flag, bool | None]]:
        whole = Paired(self.fetch(Part("effects", self.players)), alpha=self.alpha)
        return [answer for card in self.components for answer in self._card_answers(card)] + [
            (Flag(name, None, who), self.thresholds.wins_too_often(rate, self.players))
            for name, of in ((FAVOURS_STRATEGY, "bots"), (FAVOURS_SEAT, "seats"))
            for who, rate in enumerate(whole.rates(of))
        ]

    def _card_answers(self, card: Component) -> list[tuple[Flag, bool | None]]:
        swing, effects, limits = self.swing(card, self.alpha), self.effects(card, self.alpha), self.thresholds
        if dead := limits.is_dead(swing):
            return [(Flag(DEAD, card), dead)]
        return [
            (Flag(DEAD, card), dead),
            (Flag(SWINGY, card), limits.is_swingy(swing)),
            *((Flag(FAVOURS_STRATEGY, card, bot), limits.favours_bot(effects, bot)) for bot in range(len(self.bots))),
            *((Flag(FAVOURS_SEAT, card, seat), limits.favours(effects, seat)) for seat in range(self.players)),
        ]

    def _check_flags(self) -> None:
        """The strong bot plays every seat. It has no one strategy, so to test a favoured bot it takes
        the place of that bot's weakest rival instead."""
        alpha, limits = ALPHA / max(len(self.flags), 1), self.thresholds
        for flag in self.flags:
            who, place = flag.who or 0, self._weakest_rival(flag) if flag.name == FAVOURS_STRATEGY else "all"
            kind = "forks" if flag.name in (DEAD, SWINGY) else "effects"
            where = (flag.component.candidate, place, flag.component.index) if flag.component else (None, place, None)
            summary = self.fetch(Part(kind, self.players, *where))
            of = "bots" if flag.name == FAVOURS_STRATEGY else "seats"
            if flag.component is None:
                answer = limits.wins_too_often(Paired(summary, alpha=alpha).rates(of)[who], self.players)
                flag.second_opinion = Paired(summary).rates(of)[who]
            elif kind == "forks":
                test = limits.is_dead if flag.name == DEAD else limits.is_swingy
                answer = test(Swing.of(summary, flag.component.index, alpha))
                flag.second_opinion = Swing.of(summary, flag.component.index).swing
            else:
                answer = (limits.favours_bot if of == "bots" else limits.favours)(Effects.of(summary, 1, alpha), who)
                flag.second_opinion = Paired(summary).rate_changes(of, 1)[who]
            flag.check = UNTOLD if answer is None else HELD if answer else FAILED

    def _weakest_rival(self, flag: Flag) -> str:
        rates = self.effects(flag.component).win_rates if flag.component else self.whole.rates("bots")
        return str(np.argmin([2 if bot == flag.who else np.nan_to_num(rate.value) for bot, rate in enumerate(rates)]))

    @cached_property
    def areas(self) -> list[dict[str, Any]]:
        """The good bot's win rate when free, and when forbidden each area."""
        if not self.run.settings["areas"]:
            return []
        paired = Paired(self.fetch(Part("areas", self.players)))
        return [
            {
                "area": area,
                "free": paired.rates("bots")[0],
                "forbidden": paired.rates("bots", version)[0],
                "cost": paired.rate_changes("bots", version)[0],
            }
            for version, area in enumerate(self.run.settings["areas"], 1)
        ]

    @cached_property
    def differences(self) -> list[Difference]:
        if not self.run.settings["against"]:
            return []
        version, whole = 1 + len(self.run.settings["cards"]), self.whole
        labels = {"bots": self.bots, "seats": [f"seat {seat}" for seat in range(self.players)]}
        strict = Paired(self.fetch(Part("effects", self.players)), self.run.game.score_unit, self.alpha)
        found = [
            Difference(label, True, these, other, change, _excludes_zero(corrected))
            for of, names in labels.items()
            for label, these, other, change, corrected in zip(
                names,
                whole.rates(of),
                whole.rates(of, version),
                whole.rate_changes(of, version),
                strict.rate_changes(of, version),
                strict=True,
            )
        ]
        for of in "rounds", "margin":
            estimates = whole.mean(of), whole.mean(of, version), whole.mean_change(of, version)
            found.append(Difference(of, False, *estimates, _excludes_zero(strict.mean_change(of, version))))
        return found


def _excludes_zero(estimate: Estimate) -> bool:
    return estimate.low > 0 or estimate.high < 0
